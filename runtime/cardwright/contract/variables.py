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
    LASTING_SOURCE = "lasting.source"
    RUNNING_SLOT = "lasting.running"
    COPIES_APART = "battle.copies apart"  # pieces that are alike are offered one by one
    REUSES_IDS = "battle.reuses ids"  # no generations are counted, so that equal positions are equal bytes
    SURVEYED_FOR = "battle.surveyed for"  # a seat from which a function that looks at a secret faults
    TRIGGER_NODE = "triggers.node"  # of each handler that waits for its turn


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
    TWINS = "twins"  # for each piece, the earlier ones that may be just like it
    WITH_TWINS = "with twins"
    MEMORIES = "memories"  # where CELLS lists the size and start of each memory that all holders have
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
    # `tokens` explains these six.
    PRESENT = "present"
    PRINTED_AS = "printed as"
    COPY = "copy"
    CREATED = "created"
    GENERATION = "generation"
    HELD = "held"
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


def cards_domain(kind: str) -> str:
    return f"{kind} cards"


def row_variable(kind: str, folded_name: str) -> str:
    """It holds the row of one card, for a kind whose pieces come and go."""
    return f"{kind}.row.{folded_name}"


def position_variable(kind: str) -> str:
    """Where each piece lies in its ordered zone, from 0."""
    return f"{kind}:position"


class Veil(StrEnum):
    """A secret value has a variable of each of these beside it. All four are public."""

    KNOWERS = "knowers"
    # To the other players, it may be any value from LEAST to MOST. A mask in AMONG narrows that.
    LEAST = "least"
    MOST = "most"
    AMONG = "among"

    def of(self, variable: str) -> str:
        return f"{variable}.{self!s}"
