"""Reads positions, prices and rates out of whatever tables the sources hold."""
