"""Work that plays many battles. It runs in processes of its own, so that typing never waits for it."""
