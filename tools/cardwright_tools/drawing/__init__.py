"""Draws a battle from what its game declares. `stage` makes a `scene`; `text` and `page` lay it out."""
