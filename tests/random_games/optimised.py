"""Runs the optimiser's output on the reference interpreter, so that it can be tested without a C compiler."""

from dataclasses import replace
from functools import reduce

from cardwright.toolkit import machine_of
from cardwright_compiler.ir import build
from cardwright_compiler.ir import nodes as ir
from cardwright_compiler.ir.liveness import free_locals
from cardwright_compiler.ir.operations import Abort, Operation
from cardwright_compiler.ir.program import extents
from cardwright_compiler.ir.types import FLAG, VOID, between
from cardwright_compiler.ir.variables import is_pronoun
from cardwright_compiler.ir.verifier import PassVerifier
from cardwright_compiler.ir.walk import callees, reachable, rewrite, walk
from cardwright_compiler.lower.layout import limits
from cardwright_compiler.optimize.plans import plan_matchup, plan_module
from cardwright_compiler.reference.engine import ReferenceEngine, filled
from cardwright_compiler.reference.interpreter import Interpreter, Routine
from cardwright_compiler.reference.machine import ReferenceMachine
from cardwright_compiler.reference.run import Run

PREPARED = (ir.Space.MODULE, ir.Space.MEMO)
SCANS = {
    Operation.SCAN: build.equal,
    Operation.SCAN_BELOW: lambda cell, wanted: build.op(Operation.LESS, FLAG, cell, wanted),
    Operation.SCAN_ABOVE: lambda cell, wanted: build.op(Operation.LESS, FLAG, wanted, cell),
}


class _Attempt(Routine):
    def assembled(self):
        body = super().assembled()

        def attempt(battle, *arguments):
            try:
                return body(battle, *arguments)
            except Abort:
                return 0

        return attempt


class _InBounds(Routine):
    """C would read or write out of bounds where Python wraps round or stores anything."""

    def entry(self, battle, value, low, high):
        assert low <= value <= high, f"{value} is outside {low}..{high}"
        return value


def _shares(table, members):
    def byte(row):
        bits = (
            build.scaled(
                build.convert(build.contains(members, build.number(8 * row + bit)), between(0, 1)), 1 << bit
            )
            for bit in range(8)
        )
        return reduce(build.add, bits)

    return build.union_of(
        table.type, (build.read(table, row, byte(row)) for row in range(table.dimensions[0]))
    )


def _pronouns(program, block):
    """Each pronoun, and a local for its share of a block."""
    pronouns = filter(is_pronoun, program.variables.values())
    return [(build.read(found), ir.Local(found.type, f"{found.name} in {block.name}")) for found in pronouns]


def _kept(program):
    """The variables of kept facts, which a battle goes on writing."""
    played = reachable(
        [*program.played, program.direct_play or program.play], lambda name: callees(program.functions[name])
    )
    writes = (node for name in played for node in walk(program.functions[name]) if isinstance(node, ir.Write))
    return {write.variable.name for write in writes if write.variable.space is ir.Space.MEMO}


def _interpreter(program, space):
    """Prepared cells are written as state, and then read as the match's. Kept facts stay in the state."""
    functions, special, kept = {}, {"in bounds": _InBounds}, _kept(program)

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
            case ir.Op(operation=Operation.UNKNOWN):
                return ir.Op(node.type, Operation.PRESENT, (build.number(-1),), node.place)
            case ir.Op(operands=(cell, wanted)) if node.operation in SCANS:
                member = ir.Local(node.type.member, "scanned")
                everyone = ir.Const(node.type, (1 << program.sizes[node.type.of]) - 1)
                passes = SCANS[node.operation](build.read(cell.variable, member, *cell.indexes[1:]), wanted)
                return ir.Fold(node.type, ir.FoldKind.EVERY, member, everyone, passes, build.TRUE)
            case ir.Op(operation=Operation.SHARES, operands=(cell, members)):
                return _shares(cell.variable, members)
            case ir.Op(operation=Operation.CHECKS_FACTS):
                return build.TRUE
            case ir.Op(operation=Operation.CONFIRM, operands=(is_right,)):
                return bounded(is_right, 1, 1)
            case ir.Assign(value=ir.Read(variable=ir.Variable(region=ir.Region.PRONOUNS))):
                return tuple(ir.Assign(held, cell) for cell, held in _pronouns(program, node.target))
            case ir.Write(variable=ir.Variable(region=ir.Region.PRONOUNS)):
                return tuple(build.write(cell, held) for cell, held in _pronouns(program, node.value))
            case ir.Lookup():
                return replace(node, index=bounded(node.index, 0, len(node.table) - 1))
            case ir.Read() | ir.Write():
                variable = node.variable
                lengths = zip(node.indexes, extents(variable, program.sizes), strict=True)
                node = replace(node, indexes=tuple(bounded(index, 0, n - 1) for index, n in lengths))
                if isinstance(node, ir.Write):
                    node = replace(node, value=bounded(node.value, *limits(variable.type, program.sizes)))
                if variable.space in PREPARED:
                    own = ir.Space.STATE if variable.name in kept else space
                    return replace(
                        node, variable=replace(variable, name=f"prepared {variable.name}", space=own)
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
    cells, interpreter = filled(variables, program.sizes, {}), _interpreter(program, ir.Space.STATE)
    for root in filter(None, roots):
        interpreter.run(root, Run(battle.snapshot() | cells, battle.tables))
    battle.tables = battle.tables | cells
    battle.state.update({f"prepared {name}": cells[f"prepared {name}"] for name in _kept(program)})


def _state(program, match, battle):
    engine = ReferenceEngine(program)
    engine.interpreter = _interpreter(program, ir.Space.MATCH)
    return ReferenceMachine(engine, match, battle)


def general(match):
    """A match of the reference engine, at its start in the general module and in its copy for playouts."""
    start = machine_of(match.origin)
    program, battle = plan_module(start._engine.program, None, PassVerifier()).program, start._battle.copy()
    _prepared(program, battle, [program.fill_tables, program.fill_memos])
    direct = replace(program, play=program.direct_play or program.play)
    return _state(program, match, battle), _state(direct, match, battle.copy())


def specialised(match, policies):
    start = machine_of(match.origin)
    plan = plan_matchup(start._engine.program, match, start.variables(), policies, PassVerifier())
    variables = [found for found in plan.program.variables.values() if found.space is ir.Space.STATE]
    battle = Run(filled(variables, plan.program.sizes, {}), {})
    for variable, indexes, value in plan.matchup.start:
        position = 0
        for index, length in zip(indexes, extents(variable, plan.program.sizes), strict=True):
            position = position * length + index
        if variable.name in battle.state:
            battle.state[variable.name][position] = value
    _prepared(plan.program, battle, [plan.program.fill_tables])
    return _state(plan.program, match, battle)
