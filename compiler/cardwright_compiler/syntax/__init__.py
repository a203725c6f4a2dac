"""Reads .rules files into syntax trees."""

from .parser import parse_expression, parse_rules

__all__ = ["parse_expression", "parse_rules"]
