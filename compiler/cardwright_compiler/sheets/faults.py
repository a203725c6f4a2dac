"""Faults of a whole spreadsheet file, which stop it from being read at all."""

from __future__ import annotations

from cardwright import CompileError, Diagnostic


def bad_sheet(name: str, message: str, hint: str, row: int = 1) -> CompileError:
    return CompileError([Diagnostic("error", "bad-sheet", name, row, 1, message, hint)])
