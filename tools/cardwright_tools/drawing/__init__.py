"""Draws a battle from what its game declares: `scene` decides what to show, the others lay it out."""
