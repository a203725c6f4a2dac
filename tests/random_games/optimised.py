"""Runs the optimiser's output on the reference interpreter, so that it can be tested without a C compiler."""

from dataclasses import replace

from cardwright_compiler.emit.functions import flatten
from cardwright_compiler.ir import build
from cardwright_compiler.ir import nodes as ir
from cardwright_compiler.ir.operations import Abort
from cardwright_compiler.ir.program import extents
from cardwright_compiler.ir.types import VOID
from cardwright_compiler.ir.walk import rewrite
from cardwright_compiler.lower.layout import limits
from cardwright_compiler.lower.liveness import free_locals
from cardwright_compiler.optimize.general import DIRECT, optimize
from cardwright_compiler.optimize.knowledge import Knowledge
from cardwright_compiler.optimize.matchup import MatchKnowledge, specialize
from cardwright_compiler.optimize.tabling import FILL_TABLES, LEARN_THE_MATCH
from cardwright_compiler.reference.battle import Battle
from cardwright_compiler.reference.engine import ReferenceEngine, filled
from cardwright_compiler.reference.interpreter import Interpreter, Routine
from cardwright_compiler.reference.state import ReferenceState

PREPARED = ("module", "learnt")


class _Attempt(Routine):
    def call(self, battle, arguments):
        try:
            return super().call(battle, arguments)
        except Abort:
            return 0


class _InBounds(Routine):
    """C would read or write out of bounds where Python wraps round or stores anything."""

    def call(self, battle, arguments):
        value, low, high = arguments
        assert low <= value <= high, f"{value} is outside {low}..{high}"
        return value


def _interpreter(program, space):
    """Prepared cells are written as state, and then read as the match's."""
    functions, special = {}, {"in bounds": _InBounds}

    def bounded(value, low, high):
        if isinstance(value, ir.Const) and low <= value.value <= high:
            return value
        return ir.Call(value.type, "in bounds", (value, build.number(low), build.number(high)))

    def runnable(node):
        match node:
            case ir.Attempt():
                free = tuple(sorted(free_locals(node), key=lambda local: local.name))
                name = f"attempt {len(special)}"
                functions[name], special[name] = ir.Function(name, free, VOID, node.body, True), _Attempt
                return ir.Invoke(None, name, free)
            case ir.Turn():
                return ()  # The interpreter counts every turn itself.
            case ir.Op(name="unknown"):
                return ir.Op(node.type, "present", (build.number(-1),), node.place)
            case ir.Lookup():
                return replace(node, index=bounded(node.index, 0, len(node.table) - 1))
            case ir.Read() | ir.Write():
                variable = node.variable
                lengths = zip(node.indexes, extents(variable, program.sizes), strict=True)
                node = replace(node, indexes=tuple(bounded(index, 0, n - 1) for index, n in lengths))
                if isinstance(node, ir.Write):
                    node = replace(node, value=bounded(node.value, *limits(variable.type, program.sizes)))
                if variable.space in PREPARED:
                    return replace(
                        node, variable=replace(variable, name=f"prepared {variable.name}", space=space)
                    )
        return node

    for name, function in program.functions.items():
        functions[name] = rewrite(function, runnable)
    pausing = ReferenceEngine(program).interpreter.pausing
    interpreter = Interpreter(functions.__getitem__, program.sizes, program.sites, pausing)
    interpreter._routines.update(
        {name: how(interpreter, functions.get(name)) for name, how in special.items()}
    )
    return interpreter


def _prepared(program, battle, roots):
    variables = [
        replace(v, name=f"prepared {v.name}") for v in program.variables.values() if v.space in PREPARED
    ]
    cells, interpreter = filled(variables, program.sizes, {}), _interpreter(program, "state")
    for root in roots:
        interpreter.run(root, Battle(battle.snapshot() | cells, battle.tables))
    battle.tables = battle.tables | cells


def _state(program, match, battle):
    engine = ReferenceEngine(program)
    engine.interpreter = _interpreter(program, "match")
    return ReferenceState(engine, match, battle)


def general(match):
    """A match of the reference engine, at its start in the general module and in its copy for playouts."""
    program, battle = (
        flatten(optimize(match.origin._engine.program, Knowledge())),
        match.origin._battle.copy(),
    )
    _prepared(program, battle, [FILL_TABLES, LEARN_THE_MATCH])
    direct = program.play + DIRECT if program.play + DIRECT in program.functions else program.play
    return _state(program, match, battle), _state(replace(program, play=direct), match, battle.copy())


def specialised(match, policies):
    knowledge = MatchKnowledge(match.origin._engine.program, match, policies)
    program = flatten(specialize(match.origin._engine.program, knowledge))
    battle = Battle({}, {})
    for variable in (found for found in program.variables.values() if found.space == "state"):
        places = [[]]
        for length in extents(variable, program.sizes):
            places = [[*place, index] for place in places for index in range(length)]
        battle.state[variable.name] = [knowledge.cell(variable, place) for place in places]
    _prepared(program, battle, [FILL_TABLES])
    return _state(program, match, battle)
