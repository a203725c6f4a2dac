"""Writes checked cards as data, as a spreadsheet, or as a prototype to print or to play with."""
