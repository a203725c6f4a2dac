"""The one hash behind every checksum, fingerprint and cache key."""

from __future__ import annotations

import hashlib

DIGEST_SIZE = 16


def digest(*parts: str | bytes) -> bytes:
    found = hashlib.blake2b(digest_size=DIGEST_SIZE)
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        found.update(len(data).to_bytes(8))
        found.update(data)
    return found.digest()
