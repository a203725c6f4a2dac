"""The variables that every game has. The runtime fills and reads them by these names."""

from __future__ import annotations

from enum import StrEnum


class Builtin(StrEnum):
    PLAYERS = "match.players"
    TEAMS = "match.teams"
    MODE = "match.mode"
    HEARD = "match.heard"  # for each hook, whether a card listens to it whoever it is about
    DEPTH = "battle.depth"
    MEMORY = "ability.memory"
    LASTING_COUNT = "lasting.count"
    LASTING_NODE = "lasting.node"  # 0 in a free row
    LASTING_HOLDER = "lasting.holder"
    LASTING_KIND = "lasting.kind"
    LASTING_UNTIL = "lasting.until"
    LASTING_COPIES = "lasting.copies"
    RUNNING_SLOT = "lasting.running"


class KindVariable(StrEnum):
    """Each kind has its own. Those from `OWNER` on are state, and the others are the match's."""

    ALL = "all"
    SECTION = "section"
    PLACE = "place"
    CARD = "card"
    FACES = "faces"
    BACK = "back"
    TAGGED = "tagged"
    PRINTED_TAGS = "printed_tags"
    NAMED = "named"
    # `abilities` explains these five.
    HOLDERS = "holders"
    PRINTED_ON = "printed_on"
    INDIRECT = "indirect"
    LISTENING = "listening"
    FIRST = "first"

    OWNER = "owner"
    FACE = "face"
    CHANGED_TAGS = "changed_tags"
    ZONE = "zone"
    ZONES = "zones"
    KNOWN = "known"
    # `secrets` explains the rest.
    TRACKING = "tracking"
    COHORT = "cohort"
    TRAIL_LENGTH = "trail length"
    TRAIL_PIECE = "trail piece"
    TRAIL_COHORT = "trail cohort"
    TRAIL_FROM = "trail from"
    TRAIL_TO = "trail to"

    def of(self, kind: str) -> str:
        return f"{kind}.{self!s}"


def named_variable(kind: str, folded_name: str) -> str:
    """It holds the pieces of one card."""
    return f"{KindVariable.NAMED.of(kind)}.{folded_name}"


def zones_domain(kind: str) -> str:
    return f"{kind} zones"
