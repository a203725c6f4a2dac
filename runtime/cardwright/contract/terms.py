"""The numbers behind the policy `trained`. The core module's copies are generated from these.

The policy scores an option by adding up *terms*. A term is a key, which says what was noticed and where,
and two *descriptions*: lists of traits, such as those of a card or of a number. It stands for one weight for
each pair of their traits, so a card that was never seen is judged by the traits that it shares with others.
Weights are found by hashing. Each has a *lane* for each verb of a choice.
"""

from __future__ import annotations

from enum import IntEnum

TRAINED = 1 << 25
"""The policy's code. `TRAINED + n` searches with n playouts, which this policy plays."""

WEIGHT_BITS = 20
LANES = 8
WHOLE_TRAIT = 8
"""The value of a trait that counts once."""
WEIGHT_UNIT = 1024
SCORE_UNIT = 256
"""With a score higher by this much, an option is e times as likely in training."""
NOISE_BITS = 10
KEY_FACTOR = 0x9E3779B1
LEAST_NUMBER, MOST_NUMBER = -16, 111
"""Description 0 is blank, and the next are those of these numbers."""
MOST_LOCALS = 6
FAR = 15
"""No distance counts for more."""
COLUMN_BITS = 16
WORK_OF_A_BATTLE = 300
"""Training counts its work in terms, and this much more for each battle."""
DECISIONS_A_POSITION = 3
"""Training judges a seat's position at one of so many of its decisions."""
MOST_DECISIONS = 20_000
"""A battle of training is given up after this many."""


class Facet(IntEnum):
    """A card's face has three descriptions in a row."""

    WHOLE = 0
    STATS = 1
    ABILITIES = 2


class Sort(IntEnum):
    """What the members of a domain are."""

    NAME = 0
    NUMBER = 1
    PIECE = 2
    CELL = 3
    SEAT = 4
    OFFER = 5
    UNREAD = 6


class Form(IntEnum):
    """How a field is read."""

    NUMBER = 0
    NAME = 1
    SEAT = 2
    PRESENCE = 3
    COUNT = 4
    MEMBERS = 5
    ZONE = 6  # its count, and its piece if it has just one


class Glance(IntEnum):
    """A step in reading what a battle is in the middle of."""

    OPEN = 0
    CLOSE = 1
    # These three close it, unless the player is that seat or knows that piece, or that line and its holder.
    NEED_SEAT = 2
    NEED_PIECE = 3
    NEED_LINE = 4
    CHOICE = 5
    # The rest are skipped while it is closed.
    LINE = 6
    TAKEN = 7
    PIECE = 8
    NUMBER = 9
    NAME = 10
    SEAT = 11
    SET = 12
    POOL = 13


class Relation(IntEnum):
    NOBODY = 0
    OWN = 1
    ALLY = 2
    ENEMY = 3


class Role(IntEnum):
    """The part that something plays in a term's key."""

    HIDDEN = 4
    PARENT = 5
    FOE_DISTANCE = 6
    FOE = 7
    SECOND_FOE = 8
    FOES_BESIDE = 9
    INSET = 10
    SUBJECT = 12
    OTHER = 13
    CAUSE = 14
    OPTION = 15
    STATS = 16
    ABILITIES = 17
    DISTANCE = 18
    CELL = 19
    SOURCE = 20
    HOLDER = 21
    DIFFERENCE = 22
    AMONG = 23
    LONE = 24
    PLACE = 25
    POSITION = 26
    MEMBER = 27
