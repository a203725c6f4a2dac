"""What training finds: the weights of the policy `trained` for one mode."""

from __future__ import annotations

import math
import sys
import zlib
from array import array
from functools import cache

from .catalog import Catalog
from .digests import digest
from .terms import LANES, NOISE_BITS, SCORE_UNIT, WEIGHT_BITS

WEIGHT_COUNT = (1 << WEIGHT_BITS) + LANES
_EDITION = "terms 3"
"""It must change whenever a term comes to mean something else."""


def rules_key(catalog: Catalog, mode: str) -> str:
    """It stays the same when cards, comments, English or advice change."""
    meanings = catalog["meanings"]
    phrases = sorted(meanings["phrases"])
    return digest(_EDITION, catalog["game"], mode, meanings["modes"][mode], *phrases).hex()


def pack_weights(weights: bytes) -> bytes:
    return zlib.compress(_little_endian(weights))


def unpack_weights(data: bytes) -> bytes | None:
    """16 bits for each weight, or None if the data is damaged."""
    try:
        inflater = zlib.decompressobj()
        weights = inflater.decompress(data, 2 * WEIGHT_COUNT + 1)
    except zlib.error:
        return None
    return _little_endian(weights) if inflater.eof and len(weights) == 2 * WEIGHT_COUNT else None


def _little_endian(weights: bytes) -> bytes:
    numbers = array("h", weights)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers.tobytes()


@cache
def noise(temperature: float) -> array[int]:
    """With one of these added to each score, the highest wins as often as a softmax would choose it."""
    size = 1 << NOISE_BITS
    shares = ((number + 0.5) / size for number in range(size))
    return array("i", [round(-temperature * SCORE_UNIT * math.log(-math.log(share))) for share in shares])
