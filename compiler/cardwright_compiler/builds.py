"""Gives the runtime its engines. Each stage is imported when needed, so a warm start loads almost none."""

from __future__ import annotations

import contextlib
import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cardwright._catalog import Source
from cardwright._engine import Engine, Playouts, Room
from cardwright._layout import Layout
from cardwright._match import Match
from cardwright._native import NativeEngine, specialized_playouts

from .cache import digest, folder, remember
from .native.build import build_module, core_module
from .native.toolchain import find_toolchain
from .project import Project
from .sources import gather

if TYPE_CHECKING:
    from .ir.program import Program
    from .reference.battle import Coverage

_RULES_KEPT = 16


@dataclass
class _OfTheRules:
    """What every build of the same rules shares, whatever its cards."""

    programs: dict[tuple[str, Room], Program] = field(default_factory=dict)
    engines: dict[tuple[str, str, Room], Engine] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)

    @cached_property
    def coverage(self) -> Coverage:
        from .reference.battle import Coverage

        return Coverage()


_shared: dict[str, _OfTheRules] = {}


def open_locations(locations: list[str]) -> CompiledBuild:
    return open_sources(gather(locations))


def open_sources(sources: list[Source]) -> CompiledBuild:
    return CompiledBuild(Project(sources))


class CompiledBuild:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.catalog = project.catalog
        self._own = _shared[project.rules_key] = _shared.pop(project.rules_key, _OfTheRules())
        for key in list(_shared)[:-_RULES_KEPT]:
            _shared.pop(key, None)

    @property
    def coverage(self) -> Coverage:
        return self._own.coverage

    def address(self) -> list[Source]:
        return self.project.sources

    def program(self, program: str, room: Room = ()) -> Program:
        from .lower.mode import lower

        with self._own.lock:
            if (program, room) not in self._own.programs:
                key = f"program {self.project.rules_key} {program} {room}"
                lowered = remember(key, lambda: lower(self.project.rules, program, room))
                self._own.programs[program, room] = lowered
            return self._own.programs[program, room]

    def engine(self, program: str, name: str | None, room: Room = ()) -> Engine:
        name = name or ("compiled" if find_toolchain() else "reference")
        with self._own.lock:
            if (program, name, room) not in self._own.engines:
                make = self._compiled if name == "compiled" else self._reference
                self._own.engines[program, name, room] = make(program, room)
            return self._own.engines[program, name, room]

    def needs_building(self, program: str) -> bool:
        return find_toolchain() is not None and not self._mark_of_build(program).exists()

    def _mark_of_build(self, program: str) -> Path:
        return folder("modules") / f"{digest(f'{self.project.rules_key} {program}'.encode()).hex()}.built"

    def _reference(self, program: str, room: Room) -> Engine:
        from .reference.engine import ReferenceEngine

        return ReferenceEngine(self.program(program, room), self.coverage)

    def _compiled(self, program: str, room: Room) -> Engine:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as beside:
            core = beside.submit(core_module)
            module, layout = self.native(program, room=room)
            with contextlib.suppress(OSError):
                self._mark_of_build(program).touch()
            return NativeEngine(core.result(), module, layout)

    def native(
        self, program: str, portable: bool = False, specialize: bool = False, room: Room = ()
    ) -> tuple[Path, Layout]:
        """A program's built module. A specialised one serves this build's cards and no others."""
        source, layout = self.cython(program, specialize, room)
        return build_module(f"{self.catalog['game']}_{program}", source, portable), layout

    def cython(self, program: str, specialize: bool = False, room: Room = ()) -> tuple[str, Layout]:
        def generate() -> tuple[str, Layout]:
            from .emit.module import general_module

            return general_module(self.program(program, room), self.catalog if specialize else None)

        cards = self.catalog["fingerprint"] if specialize else "any cards"
        return remember(f"cython {self.project.rules_key} {program} {room} {cards}", generate)

    def specialized(self, match: Match, policies: list[int]) -> Playouts | None:
        program = match.mode["program"]
        engine = self.engine(program, "compiled", match.room)
        if not isinstance(engine, NativeEngine):
            return None

        def generate() -> str:
            from .emit.module import matchup_module

            return matchup_module(self.program(program, match.room), match, policies)

        source = remember(f"matchup {self.catalog['fingerprint']} {match.setup!a} {policies}", generate)
        return specialized_playouts(engine, build_module(f"{self.catalog['game']}_matchup", source), match)
