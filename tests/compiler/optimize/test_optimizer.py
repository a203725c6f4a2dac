from dataclasses import replace

import pytest

import small_games
from cardwright_compiler.ir import build
from cardwright_compiler.ir import nodes as ir
from cardwright_compiler.ir.operations import Abort, Operation
from cardwright_compiler.ir.types import FLAG, NUMBER, member_of
from cardwright_compiler.optimize.knowledge import Knowledge
from cardwright_compiler.optimize.optimizer import Optimizer, simplified
from cardwright_compiler.reference.interpreter import Interpreter
from cardwright_compiler.reference.run import Run

SIZES = {"Piece": 4}
PIECE = member_of("Piece")


def run_optimized(functions, *arguments):
    """Runs the first function."""
    name = functions[0].name
    optimized = Optimizer({f.name: f for f in functions}, SIZES, Knowledge(), 1).reached_from([name])
    return Interpreter(optimized.__getitem__, SIZES).run(name, Run({}, {}), *arguments)


def test_a_check_that_a_jump_skips_does_not_stand_for_a_later_one():
    piece, skips = ir.Local(PIECE.or_none, "piece"), ir.Local(FLAG, "skips")
    checked = ir.Assign(ir.Local(PIECE, "checked"), build.present(piece, 1))
    block = ir.Block("inlined", (ir.If(skips, (ir.Leave("inlined"),)), checked))
    function = ir.Function("use", (piece, skips), PIECE, (block, ir.Return(build.present(piece, 2))))
    assert run_optimized([function], 3, True) == 3
    with pytest.raises(Abort):
        run_optimized([function], -1, True)


def test_inlining_into_optimized_code_takes_no_name_that_is_in_use():
    own, given = ir.Local(NUMBER, "own"), ir.Local(NUMBER, "given")
    inner, result = ir.Local(NUMBER, "n"), ir.Local(NUMBER, "result")
    doubled = ir.Assign(inner, build.arithmetic(Operation.ADD, inner, inner, 1))
    callee = ir.Function("twice", (inner,), NUMBER, (doubled, ir.Return(inner)), acts=True)
    first = ir.Function(
        "caller", (own, given), NUMBER, (ir.Invoke(own, "twice", (own,)), ir.Return(own)), True
    )
    program = replace(
        small_games.project("nothing").program("only"),
        functions={"caller": first, "twice": callee},
        play="caller",
        set_up=None,
    )
    once = simplified(program, Knowledge())
    *body, last = once.functions["caller"].body
    difference = build.arithmetic(Operation.SUBTRACT, last.value, result, 1)
    longer = replace(first, body=(*body, ir.Invoke(result, "twice", (given,)), ir.Return(difference)))
    again = simplified(replace(once, functions={"caller": longer, "twice": callee}), Knowledge())
    assert Interpreter(again.functions.__getitem__, SIZES).run("caller", Run({}, {}), 10, 3) == 14
