"""Writes checked cards as a .cards file, JSON, CSV or printable HTML."""
