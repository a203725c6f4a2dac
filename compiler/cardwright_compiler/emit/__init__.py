"""Writes a program as Cython. Python decides, and the templates lay out."""
