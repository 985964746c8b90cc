"""Agents' traces: one small reader for each format, onto one model."""
