"""The game that a person is playing. Its state, its seed and its saves never leave the server."""
