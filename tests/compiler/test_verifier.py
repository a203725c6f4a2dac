"""The verifier names what is wrong with broken IR."""

from dataclasses import fields, replace
from typing import get_args, get_origin, get_type_hints

import pytest

import small_games
from cardwright_compiler.ir import build
from cardwright_compiler.ir import nodes as ir
from cardwright_compiler.ir.operations import Operation
from cardwright_compiler.ir.types import FLAG, NUMBER, VOID, member_of, set_of
from cardwright_compiler.ir.verifier import BrokenIR, PassVerifier, verify
from cardwright_compiler.ir.walk import walk

N, YES = ir.Local(NUMBER, "n"), ir.Const(FLAG, 1)
ONE = build.number(1)
UNITS, CARDS = ir.Const(set_of("Unit"), 1), ir.Const(set_of("Card"), 1)
EACH = ir.Each(ir.Local(member_of("Unit"), "unit"), UNITS, ())


def procedure(*body, name="broken", result=VOID, acts=True):
    return ir.Function(name, (), result, body, acts)


def problem(*functions, level=ir.Level.LINKED):
    with pytest.raises(BrokenIR, match=r"^After some pass, in `broken`: ") as raised:
        verify("some pass", {function.name: function for function in functions}, level)
    return str(raised.value).splitlines()[0]


BROKEN = {
    "n is read before it has a value": ir.Assign(N, N),
    "where flag is needed": ir.If(ONE, ()),
    "where number is needed": ir.Assign(N, YES),
    "ADD has the wrong number of operands": ir.Assign(N, ir.Op(NUMBER, Operation.ADD, (ONE,))),
    "EQUAL does not give number": ir.Assign(N, ir.Op(NUMBER, Operation.EQUAL, (ONE, ONE))),
    "where set of Unit is needed": ir.Assign(ir.Local(UNITS.type, "units"), CARDS),
    "`missing` is not defined": ir.Invoke(None, "missing", ()),
    "`broken` has the wrong number of arguments": ir.Invoke(None, "broken", (ONE,)),
    "a Break stands in no loop": ir.Break(),
    "no block outer is there to leave": ir.Leave("outer"),
    "is no node of the IR": "print(1)",
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_statement_is_named(message):
    assert message in problem(procedure(BROKEN[message]))


def test_a_result_must_be_given():
    assert "it returns no result" in problem(procedure(ir.Return(), result=NUMBER))


def test_a_node_may_not_outlast_the_pass_that_lowers_it():
    verify("some pass", {"broken": procedure(EACH)}, ir.Level.LINKED)
    assert "Each has not been lowered" in problem(procedure(EACH), level=ir.Level.FLAT)


@pytest.fixture(scope="module")
def rolling():
    program = small_games.project("let n = roll d6\ntotal = n").program("only")
    (roll,) = (node for node in walk(list(program.functions.values())) if isinstance(node, ir.Roll))
    return procedure(roll, ir.Return(roll.target), name="rolling", result=NUMBER)


def test_only_a_statement_of_a_procedure_may_pause(rolling):
    call = ir.Invoke(N, "rolling", ())
    verify("some pass", {"broken": procedure(call), "rolling": rolling}, ir.Level.LINKED)
    assert "is no procedure" in problem(procedure(call, acts=False), rolling)
    assert "an expression calls `rolling`" in problem(procedure(ir.Assign(N, build.call(rolling))), rolling)
    assert "an attempt can wait" in problem(procedure(ir.Attempt((call,))), rolling)


def holds_nodes(hint):
    if get_origin(hint):
        return any(map(holds_nodes, get_args(hint)))
    return isinstance(hint, type) and issubclass(hint, ir.Node)


NODES = [found for found in vars(ir).values() if isinstance(found, type) and hasattr(found, "facts")]


@pytest.mark.parametrize(
    "node", [node for node in NODES if issubclass(node, ir.Node)], ids=lambda node: node.__name__
)
def test_a_node_declares_every_field_that_holds_nodes(node):
    hints = get_type_hints(node)
    holding = {field.name for field in fields(node) if holds_nodes(hints[field.name])}
    assert set(node.facts.children) == holding


def test_a_function_that_a_pass_left_alone_is_checked_again_if_its_callee_changed():
    program, verify_pass = (
        small_games.project("rest", 'to rest: say "zz"').program("only"),
        PassVerifier(),
    )
    verify_pass("one pass", program)
    changed = replace(program.functions["rest"], parameters=(N,))
    with pytest.raises(BrokenIR, match="`rest` has the wrong number of arguments"):
        verify_pass("another", replace(program, functions={**program.functions, "rest": changed}))
