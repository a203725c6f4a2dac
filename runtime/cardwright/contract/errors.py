"""Everything that Cardwright raises, and the one place where a diagnostic becomes text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


class Error(Exception):
    """The base of every error that Cardwright raises."""


class IllegalAction(Error):
    """The action is not open now. The state is unchanged."""


class UsageError(Error):
    """The call itself is wrong, whatever the files say."""


class OverBudget(Error):
    """Exact odds would need more states than allowed."""


class NoBestPlay(Error):
    """Some line of play aborts, so the policy best cannot tell what it is worth."""


@dataclass(frozen=True)
class Diagnostic:
    """A fault or remark about a place in a source file. Lines and columns count from 1."""

    severity: str
    code: str
    file: str
    line: int
    column: int
    message: str
    hint: str
    source: str = ""
    length: int = 1
    related: tuple[Diagnostic, ...] = ()
    fixes: tuple[str, ...] = ()  # whole card lines that compile, each of which could replace this one

    def to_json(self) -> dict[str, Any]:
        related = [other.to_json() for other in self.related]
        return {**vars(self), "related": related, "fixes": list(self.fixes)}

    def __str__(self) -> str:
        lines = [f"{self._place()}: {self.severity}[{self.code}]: {self.message}", *self._excerpt()]
        for other in self.related:
            lines += [f"{other._place()}: {other.message}", *other._excerpt()]
        if self.hint:
            lines.append("  hint: " + self.hint.replace("\n", "\n        "))
        lines += [f"  fix: {fix}" for fix in self.fixes if fix not in self.hint]
        return "\n".join(lines)

    def _place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def _excerpt(self) -> list[str]:
        if not self.source:
            return []
        skipped = max(0, self.column - 100)
        shown = "".join(c if c.isprintable() else " " for c in self.source[skipped : skipped + 200])
        start = self.column - 1 - skipped
        underline = "^" * max(1, min(self.length, len(shown) - start))
        margin = f"{self.line:>5}"
        return [f"{margin} | {shown}", f"{' ' * len(margin)} | {' ' * start}{underline}"]


class CompileError(Error):
    """The sources have errors. `diagnostics` holds them all, with any warnings."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(str(found) for found in self.diagnostics if found.severity == "error")
