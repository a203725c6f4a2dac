"""Checks a game's modes, and the capacities that size their state."""

from __future__ import annotations

from dataclasses import replace

from cardwright.contract.catalog import DomainSort, Shape
from cardwright.contract.codes import MOST_MEASURES, MOST_PLAYERS, MOST_ROOM

from ..diagnostics import Rejected
from ..ir.build import MOST_MEMBERS
from ..ir.nodes import Return
from ..ir.program import Measure
from ..ir.types import NUMBER, PLAYER
from ..model.rules import Mode, Supply
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations
from ..syntax.texts import plain
from . import expressions, routines, scores, statements
from .checker import Checker
from .domains import CAPACITIES, TAKEN_AS_NEEDED, too_many
from .fields import refuse_options
from .scope import Scope
from .scores import MOST_MEASURED_VALUES
from .storage import operands

_OF_THE_BUILD = (
    ClauseWord.CAPACITY,
    ClauseWord.SCORE,
    ClauseWord.MAXIMIZE,
    ClauseWord.MUSTER,
    ClauseWord.PLAY,
)


def _clauses(mode: d.Mode, word: ClauseWord) -> list[d.Clause]:
    return [clause for clause in mode.clauses if isinstance(clause, d.Clause) and clause.word == word]


def declare_modes(checker: Checker, declared: Declarations) -> None:
    """Names the modes and settles their sizes. Afterwards, each domain has the largest size of any mode."""
    rules = checker.rules
    sizes = {
        name: domain.size for name, domain in rules.domains.items() if name in (*rules.kinds, *CAPACITIES)
    }
    given: dict[str, int] = {}
    for clause in declared.of(d.Clause):
        with checker.report:
            if clause.word == ClauseWord.CAPACITY:
                name, size = _capacity(checker, clause, sizes)
                given[name] = max(size, given.get(name, 0))
            else:
                rules.default_kind = _default_kind(checker, clause)
    if rules.default_kind is None and len(rules.kinds) == 1:
        rules.default_kind = next(iter(rules.kinds))
    for node in sorted(declared.of(d.Mode), key=lambda found: found.name.text):
        with checker.report:
            name = node.name.text
            if name in rules.modes:
                raise checker.duplicate(node.name, rules.modes[name].span)
            own = dict(_capacity(checker, clause, sizes) for clause in _clauses(node, ClauseWord.CAPACITY))
            asked = {key: max(own.get(key, 0), given.get(key, 0)) for key in (*own, *given)}
            rules.modes[name] = Mode(name, len(rules.modes), node.name.span, name, sizes=sizes | asked)
    for mode in rules.modes.values():
        # The linker makes one set of rows for all modes.
        mode.sizes["triggers"] = max(other.sizes["triggers"] for other in rules.modes.values())
    for name in sizes:
        rules.domains[name].size = max(
            (mode.sizes[name] for mode in rules.modes.values()), default=sizes[name]
        )


def _default_kind(checker: Checker, clause: d.Clause) -> str:
    name = checker.kind(operands(clause)[0]).name
    if checker.rules.default_kind not in (None, name):
        raise Rejected(
            "duplicate", clause.span, "The game has a default kind already.", "Remove one of the two."
        )
    return name


def _capacity(checker: Checker, clause: d.Clause, sizes: dict[str, int]) -> tuple[str, int]:
    name, size = operands(clause)
    if name.text not in sizes:
        raise checker.unknown(name, "capacity", sizes)
    most = MOST_ROOM.get(name.text, MOST_MEMBERS)
    if not 0 < size.value <= most:
        raise too_many(size.span, f"for the capacity {name.text}", most)
    return name.text, most if name.text in TAKEN_AS_NEEDED else size.value


def check_modes(checker: Checker, declared: Declarations) -> None:
    rules = checker.rules
    accepted = {mode.span for mode in rules.modes.values()}
    nodes = [node for node in declared.of(d.Mode) if node.name.span in accepted]
    for node in sorted(nodes, key=lambda found: found.like is not None):
        with checker.report:
            if node.like:
                _inherit(checker, node, node.like, {other.name.text for other in nodes if not other.like})
            elif not _clauses(node, ClauseWord.PLAY):
                raise Rejected(
                    "missing", node.name.span, "This mode does not say how to play.", 'Add a "play:" block.'
                )
            for clause in sorted(node.clauses, key=lambda found: isinstance(found, d.Clause)):
                with checker.report:
                    _clause(checker, rules.modes[node.name.text], clause, node.like is not None)
            for clause in _clauses(node, ClauseWord.SCORE) if not node.like else ():
                scores.declare(checker, rules.modes[node.name.text], clause)
    defaults = [node for node in nodes if _clauses(node, ClauseWord.IS_DEFAULT)] or nodes
    if len(defaults) == 1:
        rules.default_mode = defaults[0].name.text
    elif defaults:
        message = "Exactly one mode must be the default."
        checker.report.error(
            "missing", defaults[1].name.span, message, 'Give one of them the line "is default".'
        )
    elif declared.span and "mode" not in checker.excused:
        checker.report.error(
            "missing", declared.span, "This game has no mode.", 'Add "mode NAME:" with a "play:" block.'
        )


def _inherit(checker: Checker, node: d.Mode, like: t.Name, bases: set[str]) -> None:
    modes = checker.rules.modes
    if like.text not in bases:
        raise checker.unknown(like, "mode with a play block", bases)
    own, base = modes[node.name.text], modes[like.text]
    modes[own.name] = replace(
        base,
        name=own.name,
        number=own.number,
        span=own.span,
        teams={} if _clauses(node, ClauseWord.PLAYERS) or _clauses(node, ClauseWord.TEAMS) else base.teams,
        presets=dict(base.presets),
        supply=[]
        if _clauses(node, ClauseWord.SUPPLY_CARDS) or _clauses(node, ClauseWord.SUPPLY_ARMY)
        else base.supply,
    )


def _clause(checker: Checker, mode: Mode, clause: t.Node, shares_build: bool) -> None:
    if shares_build and (not isinstance(clause, d.Clause) or clause.word in _OF_THE_BUILD):
        hint = f'Move it into {mode.program}, and test "mode is {mode.name}" there.'
        raise Rejected("misplaced", clause.span, f"This mode shares the build of {mode.program}.", hint)
    if not isinstance(clause, d.Clause):
        assert isinstance(clause, d.Stored)
        with checker.declaring(clause.field.name.text):
            mode.measures.append(_measure(checker, mode, clause.field))
        return
    word, given = clause.word, operands(clause)
    if word == ClauseWord.PLAYERS:
        mode.fewest_players, mode.most_players = given[0].value, (given[1] or given[0]).value
        if not 0 < mode.fewest_players <= mode.most_players <= MOST_PLAYERS:
            raise too_many(clause.span, "players", MOST_PLAYERS)
    elif word == ClauseWord.TEAMS:
        if not 0 < given[0].value <= MOST_PLAYERS:
            raise too_many(clause.span, "teams", MOST_PLAYERS)
        counts = [given[1].value] if given[1] else range(given[0].value, MOST_PLAYERS + 1)
        mode.teams.update({count: min(count, given[0].value) for count in counts})
    elif word == ClauseWord.NO_SIDES:
        mode.takes_sides = False
    elif word == ClauseWord.PRESET:
        if given[0].text not in checker.rules.options:
            raise checker.unknown(given[0], "option", checker.rules.options)
        option = checker.rules.options[given[0].text]
        mode.presets[option.variable.name] = expressions.fixed(
            Scope(checker, ""), given[1], option.type
        ).value
    elif word == ClauseWord.SUPPLY_ARMY:
        mode.supply.append(Supply(clause.span, army=plain(given[0])))
    elif word == ClauseWord.SUPPLY_CARDS:
        kind = checker.kind(given[0]).name
        test = routines.card_time(checker, given[1], kind) if given[1] else None
        copies = routines.card_time(checker, given[2], kind, NUMBER) if given[2] else None
        mode.supply.append(Supply(clause.span, None, kind, test, copies))
    elif word == ClauseWord.MAXIMIZE:
        known = {measure.name: measure.function for measure in mode.measures}
        if given[0].text not in known:
            raise checker.unknown(given[0], "measure", known)
        mode.maximizes = given[0].text
    elif word in (ClauseWord.MUSTER, ClauseWord.PLAY):
        _procedure(checker, mode, clause)


def _procedure(checker: Checker, mode: Mode, clause: d.Clause) -> None:
    *player, body = operands(clause)
    if getattr(mode, clause.word):
        raise Rejected(
            "duplicate", clause.span, f'This mode has "{clause.word}" already.', "Join the two into one."
        )
    scope = Scope(checker, clause.word, acts=True, source=body)
    scope.subject = mode.name
    for name in player:
        scope.parameter(name.text, PLAYER)
    setattr(
        mode,
        clause.word,
        scope.finish(f"{clause.word} {mode.name}", clause.span, statements.block(scope, body)),
    )


def _measure(checker: Checker, mode: Mode, field: d.Field) -> Measure:
    refuse_options(field)
    of_type, name = checker.type(field.type), field.name.text
    domain = checker.rules.domains.get(of_type.of)
    low, high = (-of_type.maybe, domain.size - 1) if domain else (of_type.low, of_type.high)
    is_word = of_type.shape == Shape.MEMBER and domain is not None and domain.sort != DomainSort.KIND
    if field.default is None or field.index or (domain and not is_word) or high - low >= MOST_MEASURED_VALUES:
        hint = f'Write "measure {name}: 0..100 = ...", with a flag, an enum or up to '
        hint += f"{MOST_MEASURED_VALUES:,} numbers."
        raise Rejected("wrong-type", field.span, "A measure needs a bounded type and a value.", hint)
    if any(other.name == name for other in mode.measures):
        raise checker.duplicate(field.name, mode.span)
    if len(mode.measures) == MOST_MEASURES:
        raise too_many(field.span, "measures", MOST_MEASURES)
    scope = Scope(checker, "A measure", result=of_type)
    scope.emit(Return(expressions.typed(scope, field.default, of_type)))
    return Measure(name, of_type, low, high, scope.finish(f"measure {mode.name} {name}", field.span))
