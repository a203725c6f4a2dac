"""An error, as the page is told of it."""

from __future__ import annotations

from typing import Any

from cardwright import CompileError, Error

BUG = "Cardwright has a bug. The terminal that runs the studio has the details to report."


class Refusal(Error):
    """An error that the page can offer a way out of. `details` go with its message."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


def fault_of(error: Error) -> dict[str, Any]:
    if isinstance(error, CompileError):
        first = next(found for found in error.diagnostics if found.severity == "error")
        return {"message": f"The set has a mistake. {first.message}", "mistakes": True}
    return {"message": str(error), **(error.details if isinstance(error, Refusal) else {})}
