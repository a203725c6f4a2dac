"""An error, as the page is told of it."""

from __future__ import annotations

import re
from typing import Any

from cardwright import CompileError, Diagnostic, Error

BUG = "Cardwright has a bug. The terminal that runs the studio has the details to report."
_KEYWORDS_COMMAND = re.compile(r'"cardwright keywords [^"]*" lists what cards can say')


class Refusal(Error):
    """An error that the page can offer a way out of. `details` go with its message."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


def hint_of(found: Diagnostic) -> str:
    """An author in the studio has no terminal."""
    return _KEYWORDS_COMMAND.sub(
        "“What cards can say”, under a card's text, lists the game's words", found.hint
    )


def fault_of(error: Error) -> dict[str, Any]:
    if isinstance(error, CompileError):
        first = next(found for found in error.diagnostics if found.severity == "error")
        place = f" in this line:\n{first.source.strip()}\n" if first.source.strip() else ". "
        return {"message": f"The set has a mistake{place}{first.message}", "mistakes": True}
    return {"message": str(error), **(error.details if isinstance(error, Refusal) else {})}
