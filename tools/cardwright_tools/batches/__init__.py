"""Plays many matchups, on this machine's threads or on a Dask cluster, with the same counts on either."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .. import extras
from .arena import Arena
from .local import Player, on_threads


@contextmanager
def player(arena: Arena, cluster: str | None, threads: int | None) -> Iterator[Player]:
    if cluster is None:
        with on_threads(arena, threads) as play:
            yield play
        return
    extras.require("cluster", "--cluster")
    from .cluster import connected, on_cluster

    with connected(cluster, threads) as client:
        yield on_cluster(arena, client)
