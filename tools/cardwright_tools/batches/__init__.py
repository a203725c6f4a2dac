"""Plays many matchups, on this machine's threads or on a Dask cluster, with the same counts on either."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .. import extras
from .jobs import JobRunner
from .local import Player, on_threads


@contextmanager
def player(runner: JobRunner, cluster: str | None, threads: int | None) -> Iterator[Player]:
    if cluster is None:
        with on_threads(runner, threads) as play:
            yield play
        return
    extras.require("cluster", "--cluster")
    from .cluster import connected, on_cluster

    with connected(cluster, threads) as client:
        yield on_cluster(runner, client)
