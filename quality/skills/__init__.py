"""Guidance for agents and the judge, loaded only where the sources call for it."""
