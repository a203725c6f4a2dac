"""The `cardwright` command. Its modules are private, and may change in any release: import `cardwright`."""
