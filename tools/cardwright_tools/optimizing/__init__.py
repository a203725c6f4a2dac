"""Finds the strongest legal armies. `finals.optimize` is the way in."""
