import pytest

from cardwright_compiler.ir import build
from cardwright_compiler.ir import nodes as ir
from cardwright_compiler.ir.operations import Abort
from cardwright_compiler.ir.types import FLAG, NUMBER, member_of
from cardwright_compiler.optimize.knowledge import Knowledge
from cardwright_compiler.optimize.optimizer import Optimizer
from cardwright_compiler.reference.battle import Battle
from cardwright_compiler.reference.interpreter import Interpreter

SIZES = {"Piece": 4}
PIECE = member_of("Piece")


def run_optimized(functions, *arguments):
    """Runs the first function."""
    name = functions[0].name
    optimized = Optimizer({f.name: f for f in functions}, SIZES, Knowledge()).reached_from([name])
    return Interpreter(optimized.__getitem__, SIZES).run(name, Battle({}, {}), *arguments)


def test_a_check_that_a_jump_skips_does_not_stand_for_a_later_one():
    piece, skips = ir.Local(PIECE.or_none, "piece"), ir.Local(FLAG, "skips")
    checked = ir.Assign(ir.Local(PIECE, "checked"), build.present(piece, 1))
    block = ir.Block("inlined", (ir.If(skips, (ir.Leave("inlined"),)), checked))
    function = ir.Function("use", (piece, skips), PIECE, (block, ir.Return(build.present(piece, 2))))
    assert run_optimized([function], 3, True) == 3
    with pytest.raises(Abort):
        run_optimized([function], -1, True)


@pytest.mark.parametrize("suffix", range(1, 5))
def test_inlining_into_optimized_code_takes_no_name_that_is_in_use(suffix):
    own, given = ir.Local(NUMBER, f"n~{suffix}"), ir.Local(NUMBER, "given")
    inner, result = ir.Local(NUMBER, "n"), ir.Local(NUMBER, "result")
    callee = ir.Function("same", (inner,), NUMBER, (ir.Return(inner),), acts=True)
    body = (ir.Invoke(result, "same", (given,)), ir.Return(build.arithmetic("subtract", own, result, 1)))
    assert run_optimized([ir.Function("caller", (own, given), NUMBER, body), callee], 10, 3) == 7
