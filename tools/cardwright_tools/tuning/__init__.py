"""Sweeps numbers on cards, against given sides or against a field. `curve.tune` is the way in."""
