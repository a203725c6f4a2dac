"""Turns checked rules into the program of one mode, which both engines run."""
