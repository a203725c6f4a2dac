"""Writes a small matchup a second time, to play one battle in each lane of a vector. See lanes.h."""
