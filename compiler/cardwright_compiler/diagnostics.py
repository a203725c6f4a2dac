"""Places in source files, and the report that collects what is wrong with them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from cardwright import CompileError, Diagnostic

MOST_DIAGNOSTICS = 1000
MOST_SUGGESTIONS = 100
"""Past this many errors, hints that take a search to find are left out."""
LATER_HINT = "Mend the errors before it, and check again for a suggestion."


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A decoded file. Its lines end with a line feed alone."""

    name: str
    text: str
    bundled: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def label(self) -> str:
        """Its name without the folders of this machine."""
        return self.name if self.bundled else self.name.replace("\\", "/").rpartition("/")[2]

    def __repr__(self) -> str:
        return f"<{self.name}>"


# It is never changed. It is not frozen, since that makes it five times as slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Span:
    """Part of one line. Lines and columns count from 1."""

    file: SourceFile
    line: int
    column: int = 1
    length: int = 1

    @property
    def source(self) -> str:
        return self.file.lines[self.line - 1] if 0 < self.line <= len(self.file.lines) else ""

    def __reduce__(self) -> tuple[object, ...]:
        return Span, (self.file, self.line, self.column, self.length)

    def part(self, offset: int, length: int) -> Span:
        return Span(self.file, self.line, self.column + offset, length)


Related = Iterable[tuple[Span, str]]
"""Other places that a diagnostic is about, each with a few words."""


class Rejected(Exception):
    """Gives up on one statement, line or declaration. Whoever catches it reports it and goes on."""

    def __init__(self, code: str, span: Span, message: str, hint: str, related: Related = ()) -> None:
        super().__init__(message)
        self.diagnostic = diagnose("error", code, span, message, hint, related)

    def offering(self, fixes: Iterable[str]) -> Rejected:
        self.diagnostic = replace(self.diagnostic, fixes=tuple(dict.fromkeys(fixes)))
        return self


class AlreadyReported(Exception):
    """Gives up in silence, because the cause has an error of its own."""


def diagnose(
    severity: str, code: str, span: Span, message: str, hint: str, related: Related = ()
) -> Diagnostic:
    others = tuple(diagnose("note", code, other, words, "") for other, words in related)
    return Diagnostic(
        severity,
        code,
        span.file.name,
        span.line,
        span.column,
        message,
        hint,
        span.source,
        span.length,
        others,
    )


class Report:
    """As a context manager, it records a `Rejected` and carries on after the block."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self.errors = 0

    def add(self, diagnostic: Diagnostic) -> None:
        self.errors += diagnostic.severity == "error"
        if len(self._found) < MOST_DIAGNOSTICS or (diagnostic.severity == "error" and self.errors == 1):
            self._found[diagnostic] = None

    def error(self, code: str, span: Span, message: str, hint: str, related: Related = ()) -> None:
        self.add(diagnose("error", code, span, message, hint, related))

    def warning(self, code: str, span: Span, message: str, hint: str, related: Related = ()) -> None:
        self.add(diagnose("warning", code, span, message, hint, related))

    def note(self, code: str, span: Span, message: str, hint: str = "", related: Related = ()) -> None:
        self.add(diagnose("note", code, span, message, hint, related))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._found, key=lambda found: (found.file, found.line, found.column))

    def raise_errors(self) -> None:
        if self.errors:
            raise CompileError(self.diagnostics)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Rejected):
            self.add(error.diagnostic)
        return isinstance(error, Rejected | AlreadyReported)
