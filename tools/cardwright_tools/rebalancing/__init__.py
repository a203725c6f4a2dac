"""`cardwright rebalance`: `search` finds edits, `confirming` tests them, and `files` writes them out."""
