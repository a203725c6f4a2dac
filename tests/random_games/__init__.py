"""Random well-typed games, and the ways in which their engines are compared."""
