"""Plays the policy `trained`. `cardwright.contract.terms` explains it, and the tools train it."""
