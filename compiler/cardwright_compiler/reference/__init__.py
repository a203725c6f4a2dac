"""The reference engine: a plain interpreter of the IR, which needs no C compiler."""
