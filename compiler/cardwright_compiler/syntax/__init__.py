"""Reads .rules files into syntax trees."""
