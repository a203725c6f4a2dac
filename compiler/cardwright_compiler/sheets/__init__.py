"""Spreadsheets as sources of cards."""
