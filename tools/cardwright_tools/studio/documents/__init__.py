"""The author's files: how a card is found in them, checked as it is typed, and written back."""
