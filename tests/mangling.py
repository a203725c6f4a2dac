"""Seeded damage to bytes and JSON. CARDWRIGHT_FUZZ=N makes each fuzz test N times as long."""

import os

ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 7, 2**31, 2**64, -(2**70), 10**400, 0.5, 1e300),
    *("", " ", "\0", "\ud800", "é", "1", "٣", "²", "x" * 5000, "a + b", "999x a", "search:1", "manual"),
    *([], [[]], [None], ["", ""], [0, 1], {}, {"": ""}, {"a": [1]}),
]


def rounds(quick):
    return quick * int(os.environ.get("CARDWRIGHT_FUZZ", "1"))


def mangled_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice((1, 1, 2, 8))):
        at = dice.randrange(len(data) + 1)
        source = dice.randrange(len(data) + 1)
        removed, added = dice.choice(
            [
                (1, dice.randbytes(1)),
                (1, dice.choice(b"0123456789\0\1\2\xff").to_bytes()),
                (dice.randrange(20), b""),
                (0, data[source : source + dice.randrange(40)]),
            ]
        )
        data[at : at + removed] = added
    return bytes(data)


def mangled_json(value, dice):
    """The value with one part replaced, dropped or damaged."""
    if dice.random() < 0.25 or not value or not isinstance(value, str | list | dict):
        return dice.choice(ODD_VALUES)
    if isinstance(value, str):
        return mangled_bytes(value.encode("utf-8", "replace"), dice).decode("utf-8", "replace")
    changed = value.copy()
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.2:
        del changed[key]
    else:
        changed[key] = mangled_json(value[key], dice)
    return changed
