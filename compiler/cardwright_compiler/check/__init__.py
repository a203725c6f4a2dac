"""Resolves names, checks types, and turns a game's declarations into typed IR."""
