"""An author's words carry no meaning for the compiler."""

import pytest

from small_games import card, game, notes

# Each is, or ends like, a name that the compiler makes up.
TEXTS = ["x", "x in a playout", "x within limits", "x worked out", "trigger", "effect", 'x\\" in a playout']
RULES = """
vocabulary effect acts
event dawn
keyword "Does {what: effect}":
  stacks
  on dawn: do what
keyword "ability is"
keyword "Unit"
""" + "".join(f'effect "{text}":\n  if you agrees to "take {n}": say "{n}"\n' for n, text in enumerate(TEXTS))


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_every_effect_pauses_and_runs_whatever_its_text(engine):
    lines = [f"Does {text.replace(chr(92), '')}" for text in TEXTS]
    state = game("dawn", RULES, card("Ann", *lines) + card("Bob"), engine).start(["Ann", "Bob"], seed=1)
    for number in range(len(TEXTS)):
        assert state.describe(state.legal_actions()[0]) == f"take {number}"
        state.apply(state.legal_actions()[0])
    assert notes(state) == [str(number) for number in range(len(TEXTS))]
