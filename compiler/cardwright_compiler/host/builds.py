"""Gives the runtime its engines. Each stage is imported when needed, so a warm start loads almost none."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from cardwright.contract.catalog import Source
from cardwright.contract.codes import Room
from cardwright.contract.digests import digest
from cardwright.contract.engine import BuiltModule, EngineName, Interpreter
from cardwright.contract.layout import Layout, Variables
from cardwright.contract.match import Match

from ..project import Project
from .disk_cache import DISK_CACHE, cache_folder
from .gathering import gather
from .modules import build_module, core_module
from .toolchain import find_toolchain

if TYPE_CHECKING:
    from ..reference.run import Coverage

_RULES_KEPT = 16


@dataclass
class _OfTheRules:
    """What every build of the same rules shares, whatever its cards."""

    interpreters: dict[tuple[str, Room], Interpreter] = field(default_factory=dict)
    modules: dict[tuple[str, Room], BuiltModule] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)

    @cached_property
    def coverage(self) -> Coverage:
        from ..reference.run import Coverage

        return Coverage()


@lru_cache(_RULES_KEPT)
def _of_the_rules(rules_key: str) -> _OfTheRules:
    return _OfTheRules()


def open_locations(locations: list[str]) -> CompiledBuild:
    return open_sources(gather(locations))


def open_sources(sources: list[Source]) -> CompiledBuild:
    return CompiledBuild(cached_project(sources))


def cached_project(sources: Sequence[Source]) -> Project:
    """A project that keeps its results on this machine's disk."""
    return Project(sources, DISK_CACHE, verifies=bool(os.environ.get("CARDWRIGHT_DEBUG")))


class CompiledBuild:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.catalog = project.catalog
        self._own = _of_the_rules(project.rules_key)

    @property
    def coverage(self) -> Coverage:
        return self._own.coverage

    def address(self) -> list[Source]:
        return self.project.sources

    def fastest_engine(self) -> EngineName:
        return EngineName.COMPILED if find_toolchain() else EngineName.REFERENCE

    def interpreter(self, program: str, room: Room = ()) -> Interpreter:
        from ..reference.engine import ReferenceEngine

        with self._own.lock:
            if (program, room) not in self._own.interpreters:
                self._own.interpreters[program, room] = ReferenceEngine(
                    self.project.program(program, room), self.coverage
                )
            return self._own.interpreters[program, room]

    def module(self, program: str, room: Room = ()) -> BuiltModule:
        with self._own.lock:
            if (program, room) not in self._own.modules:
                self._own.modules[program, room] = self._build_beside_the_core(program, room)
            return self._own.modules[program, room]

    def needs_building(self, program: str) -> bool:
        return find_toolchain() is not None and not self._mark_of_build(program).exists()

    def _mark_of_build(self, program: str) -> Path:
        return cache_folder("modules") / f"{digest(self.project.rules_key, program).hex()}.built"

    def _build_beside_the_core(self, program: str, room: Room) -> BuiltModule:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as beside:
            core = beside.submit(core_module)
            module, layout = self.native(program, room=room)
            with contextlib.suppress(OSError):
                self._mark_of_build(program).touch()
            return BuiltModule(core.result(), module, layout)

    def native(
        self, program: str, portable: bool = False, specialize: bool = False, room: Room = ()
    ) -> tuple[Path, Layout]:
        """A program's built module. A specialised one serves this build's cards and no others."""
        written, layout = self.project.written(program, specialize, room)
        stem = f"{self.catalog['game']}_{program}"
        return build_module(stem, written.source, portable, written.parts), layout

    def specialized(self, match: Match, start: Variables, policies: list[int]) -> Path:
        source = self.project.matchup_cython(match, start, policies)
        return build_module(f"{self.catalog['game']}_matchup", source)
