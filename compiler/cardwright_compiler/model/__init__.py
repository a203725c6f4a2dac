"""A game as the checker leaves it and every later stage reads it."""
