"""Reads and runs .scenarios files, which docs/scenarios.md describes."""
