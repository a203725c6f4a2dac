"""A column headed `Faction` may be a mere label, so its tags take no line away from the game's own words."""

from __future__ import annotations

from functools import cached_property

from ..diagnostics import Report
from .additions import with_tags
from .lines import LineParser, Parsed
from .tree import Text
from .values import Context


class CautiousParser(LineParser):
    """Of several readings, takes the one that the line has without the doubtful tags."""

    def parse(self, text: str, kind: str, context: Context) -> Parsed:
        parsed = super().parse(text, kind, context)
        if len(parsed.readings) > 1 and self._without:
            plain = self._without.parse(text, kind, context)
            return plain if len(plain.readings) == 1 else parsed
        return parsed

    def warn_of_tag(self, line: Text, kind: str, context: Context, report: Report) -> None:
        """For a line that `parse` has read in one way."""
        if self._without and len(super().parse(line.raw, kind, context).readings) > 1:
            message = "A word here is read as the game's own, and not as the tag that a sheet declares."
            report.warning("doubtful-tag", line.span, message, "If the tag is meant, rename it.")

    @cached_property
    def _without(self) -> LineParser | None:
        if not (doubtful := self.rules.doubtful_tags):
            return None
        # They are declared last, so the others keep their numbers.
        members = [name for name in self.rules.domains["Tag"].members if name not in doubtful]
        return LineParser(with_tags(self.rules, members))
