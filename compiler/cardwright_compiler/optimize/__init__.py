"""Makes a program faster for the compiled engine. A battle's events, and whether it aborts, stay the same."""
