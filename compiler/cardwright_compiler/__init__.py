"""Cardwright's compiler. All of it is private, and may change in any release: import `cardwright`."""
