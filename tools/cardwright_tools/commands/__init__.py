"""One file for each subcommand, holding a Typer function named `command`. Its docstring is the help.

A command takes shared arguments from `options`, prints through `terminal`, and imports what is slow
inside the function. It raises `cardwright.Error` for a fault in the input (status 1), `UsageError`
for a wrong call (status 2), or `typer.Exit(1)` once it has reported a failure itself.
"""
