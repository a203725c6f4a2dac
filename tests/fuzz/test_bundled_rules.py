"""A slip in a bundled game's rules gives located errors or a game that plays, and never a traceback."""

import re
from random import Random

import pytest

from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather
from cardwright_compiler.lower.mode import lower
from mangling import rounds

pytestmark = pytest.mark.slow

WORD = re.compile(r'"[^"\n]*"|\w+|[^\w\s]')


def slipped(text, dice, slips):
    """Mostly a name for another name, since that gets past the parser."""
    for _ in range(slips):
        words = list(WORD.finditer(text))
        old, new = dice.choice(words), dice.choice(words)[0]
        if old[0].isidentifier() == new.isidentifier() or dice.random() < 0.1:
            text = text[: old.start()] + new + text[old.end() :]
    return text


@pytest.mark.parametrize("name", ["finalwar", "heroes3", "underworlds", "mythic"])
def test_slips(name):
    sources = [source for source in gather([name]) if source["name"].endswith(".rules")]
    base, dice = cached_project([]), Random(name)
    for attempt in range(rounds(1)):
        # Mistakes do not hide each other, so one check tries hundreds. A single one may reach the linker.
        lone = dice.choice(sources) if attempt % 2 else None
        changed = [
            {**source, "text": slipped(source["text"], dice, int(source is lone) if lone else 12)}
            for source in sources
        ]
        rules, diagnostics = base.edited(changed)._checked_rules
        assert all(found.line >= 1 and found.message for found in diagnostics)
        assert (rules is None) == any(found.severity == "error" for found in diagnostics)
        assert rules is None or lower(rules, rules.modes[rules.default_mode].program).functions
