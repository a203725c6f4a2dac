"""A client draws from `view` and chooses from `decision`, and parses no text."""

import json
from dataclasses import astuple

import pytest

import cardwright
import small_games
from embedding import SIDES, SKIRMISH, in_nested_trigger, loaded, piece, take, wander
from small_games import card, errors, start

MENU = """
ann.owner chooses:
  "hit" for victim in Unit - ann: nothing
  "walk to {} slowly" for cell in [a1, b2]: nothing
  "feel" for mood in [calm, sly]: nothing
  "pay" for coins in 3..4: nothing
  "bid" for coins in 100..101: nothing
  "rest": nothing
"""


def test_an_option_has_its_verb_piece_cell_and_value():
    state = start(MENU)
    decision = state.decision
    assert (decision.player, decision.prompt, decision.subject) == (0, "Ann: What do you do?", "Unit-1")
    assert [option.action for option in decision.options] == list(state.legal_actions())
    assert [astuple(option)[1:6] for option in decision.options] == [
        ("hit Bob", "hit", "Unit-2", None, None),
        ("walk to a1 slowly", "walk to ... slowly", None, "a1", None),
        ("walk to b2 slowly", "walk to ... slowly", None, "b2", None),
        ("feel calm", "feel", None, None, "calm"),
        ("feel sly", "feel", None, None, "sly"),
        ("pay 3", "pay", None, None, 3),
        ("pay 4", "pay", None, None, 4),
        ("bid 100", "bid", None, None, 100),
        ("bid 101", "bid", None, None, 101),
        ("rest", "rest", None, None, None),
    ]
    assert state.view(0)["decision"] == state.view(None)["decision"] == decision.to_json()
    assert state.view(1)["decision"] == {**decision.to_json(), "options": []}
    assert take(state, "rest").decision is None and state.view(0)["decision"] is None


@pytest.mark.parametrize(
    ("choice", "prompt"),
    [
        ('Player(0) chooses u from Unit to "attack"', "Attack which unit?"),
        ('Player(0) may choose c from Cell to "go to"', "Go to which cell?"),
        ('Player(0) chooses n from 1..3 to "draw {} cards"', "Draw how many cards?"),
        ('if bob.owner agrees to "flee": nothing', "Bob: Flee?"),
        ('Player(0) chooses c from Cell to "go to" asking "Where to, {bob}?"', "Where to, Bob?"),
        ('Player(0) chooses c from Cell asking "A {total}?" if total > 0 else "B {total + 2}?"', "B 2?"),
        ('if Player(0) agrees to "flee" asking "Run?" preferring 1: nothing', "Run?"),
        (
            'let asking = 2\nPlayer(0) chooses asking "{asking} ways":\n  "a": nothing\n  "b": nothing',
            "2 ways",
        ),
    ],
)
def test_a_prompt_is_derived_or_worded(choice, prompt):
    assert start(choice).decision.prompt == prompt


def test_a_prompt_cannot_tell_a_secret():
    play = 'Player(0) secretly chooses n from 1..3\nPlayer(1) chooses m from 1..3 asking "Beat {n}?"'
    assert [found.message for found in errors(play)] == ["A prompt cannot depend on a secret value."]


def test_a_prompt_does_not_tell_the_stat_of_a_hidden_card():
    play = """
    put ann into Player(0).hand
    conceal ann
    for player in Player: player chooses n from 1..2 asking "Is {ann} worth {ann.Might}?"
    """
    state = start(play, "each Player:\n  zone hand of Unit seen by owner")
    assert state.decision.prompt == "Is Ann worth 1?"
    assert take(state, "choose 1").decision.prompt == "Is a hidden card worth (hidden)?"


def test_a_manual_die_is_a_decision():
    decision = start("total = roll d6", chance="manual").decision
    assert (decision.player, decision.prompt) == (cardwright.CHANCE, "What does the d6 show?")
    assert [(option.verb, option.value) for option in decision.options] == [("roll", n) for n in range(1, 7)]


def test_a_view_tells_which_action_is_in_progress():
    rules = 'to go(who: Unit):\n  who.owner chooses cell from Cell to "go to"'
    play = """
    Player(0) chooses:
      "barge with" for u in Unit:
        go(u)
        total = 1
      "charge with" for u in Unit:
        go(u)
        total = 2
    """
    views = [take(start(play, rules), f"{verb} with Ann").view(1) for verb in ("barge", "charge")]
    assert [view["in_progress"][0]["chosen"][0]["verb"] for view in views] == ["barge with", "charge with"]
    inner = views[0]["in_progress"][1]
    assert (inner["routine"], inner["values"], inner["ids"]) == ("go", {"who": "Ann"}, {"who": "Unit-1"})


GUESS = 'to guess(answer: number):\n  Player(1) chooses n from 1..2 to "say"\n  total = n - answer'
SECRETS = {
    "in a local": 'let k = 0\nPlayer(0) SECRETLY chooses:\n  "a 1": k = 1\n  "a 2": k = 2\nguess(k)',
    "in the branch": 'Player(0) SECRETLY chooses:\n  "a 1": guess(1)\n  "a 2": guess(2)',
    "in a later test": 'Player(0) SECRETLY chooses n from 1..2 to "a"\nif n == 1: guess(1)\nelse: guess(2)',
    "counted": 'Player(0) SECRETLY chooses n from 1..2 to "a"\nlet k = 0\nrepeat n times: k += 1\nguess(k)',
}


@pytest.mark.parametrize("play", SECRETS.values(), ids=SECRETS)
@pytest.mark.parametrize("manner", ["", "secretly"])
def test_a_view_shows_an_earlier_answer_unless_it_was_secret(play, manner):
    one, two = (take(start(play.replace("SECRETLY", manner), GUESS), f"a {n}") for n in (1, 2))
    assert (one.view(1) == two.view(1)) == bool(manner)
    assert one.view(None) != two.view(None)


def test_a_player_sees_their_own_secret_answer():
    play = 'Player(0) secretly chooses n from 1..2 to "a"\nPlayer(1) chooses m from 1..2\ntotal = n - m'
    state = take(start(play), "a 2")
    assert [state.view(seat)["in_progress"][0]["values"] for seat in (0, 1)] == [{"n": 2}, {"n": "(hidden)"}]


GEAR = """
kind Gear up to 4:
  printed Worth: 0..9 = 1
  bearer: Unit
type Item of Gear:
  lends to this.bearer
each Player:
  zone hand of Gear seen by owner
  zone deck of Gear seen by nobody
value might(u: Unit): number = u.Might
keyword "Mighty":
  change might(this): add 2
keyword "Greedy":
  change might(this): add sum of g.Worth for g in this.owner.hand
"""
ASK = 'Player(0) chooses n from 1..2 to "say"\ntotal = might(ann)'


def test_a_piece_has_its_text_its_current_stats_and_its_bearer():
    cards = card("Ann", head="Fighter\n  Might 4") + card("Bob") + card("Axe", "Mighty", head="Item")
    state = start(f"Gear(0).bearer = ann\n{ASK}", GEAR, cards=cards, sides=("Ann + Axe", "Bob"))
    ann, axe = piece(state, "Ann", 1), piece(state, "Axe", 1)
    assert (ann["stats"], ann["current"], ann["attached_to"]) == ({"Might": 4}, {"Might": 6}, None)
    assert (axe["text"], axe["attached_to"]) == ("Mighty", ann["id"])


def test_a_current_stat_gives_no_hidden_card_away():
    cards = card("Ann", "Greedy") + card("Bob") + "card Tin\n  Item\ncard Gold\n  Item\n  Worth 5\n"
    deal = "put Gear into ann.owner.deck\nconceal Gear\nput (random one of Gear) into ann.owner.hand"
    play = f"{deal}\n{ASK}"
    game = small_games.game(play, GEAR, cards)
    states = [
        take(game.start(["Ann + Tin + Gold", "Bob"], chance="manual"), f"pick {n}") for n in ("Tin", "Gold")
    ]
    assert [piece(state, "Ann", 0)["current"] for state in states] == [{"Might": 2}, {"Might": 6}]
    assert states[0].view(1) == states[1].view(1)
    assert [found["id"] for found in states[0].view(1)["pieces"][:2]] == ["Gear-hidden-1", "Gear-hidden-2"]


@pytest.mark.parametrize(("own", "rare"), [(["Greedy"], []), ([], ["Inspiring"])], ids=["counted", "working"])
def test_a_stat_that_one_hidden_card_of_many_may_change_is_hidden(own, rare):
    rules = GEAR.replace("= 1", "= 0") + (
        'keyword "Inspiring" for Gear:\n  change might(u) if this in u.owner.hand: add 1\n'
    )
    cards = (
        card("Ann", *own) + card("Bob") + card("Gold", *rare, head="Item\n  Worth 5") + "card Tin\n  Item\n"
    )
    deal = "put Gear into ann.owner.deck\nconceal Gear\nput (random one of Gear) into ann.owner.hand"
    game = small_games.game(f"{deal}\n{ASK}", rules.replace("up to 4", "up to 12"), cards)
    for sides in ("Ann + Gold + 9x Tin", "Ann + 4x Tin + Gold + 5x Tin", "Ann + 9x Tin + Gold"):
        state = take(game.start([sides, "Bob"], chance="manual"), "pick Gold")
        assert piece(state, "Ann", 0)["current"]["Might"] > 1
        assert [piece(state, name, 1)["current"] for name in ("Ann", "Bob")] == [{"Might": "(hidden)"}, {}]


RARE = """
each Player:
  code: 0..1000, seen by owner
keyword "Paired":
  change might(this) if count(every g in this.owner.hand where g.Worth > 4) == 2: add 1
keyword "Lucky":
  change might(this) if this.owner.code == 777: add 1
keyword "Stocked":
  change might(this): add count(this.owner.hand)
keyword "Inspiring" for Gear:
  change might(u) if this in u.owner.hand: add 1
"""


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_a_stat_is_hidden_however_rare_the_secret_that_changes_it(engine):
    lines = ("Paired", "Lucky", "Stocked")
    cards = "".join(card(line, line) for line in lines) + card("Bob") + card("Tin", head="Item\n  Worth 0")
    cards += card("Gold", head="Item\n  Worth 5") + card("Flag", "Inspiring", head="Item")
    play = """
    put Gear into ann.owner.deck
    conceal Gear
    repeat 2 times: put (random one of ann.owner.deck) into ann.owner.hand
    ann.owner secretly chooses n from 0..1000 to "take"
    ann.owner.code = n
    Player(0) chooses m from 1..2 to "say"
    total = might(ann)
    """
    game = small_games.game(play, GEAR.replace("up to 4", "up to 128") + RARE, cards, engine)

    def might(name, gear):
        state = game.start([f"{name} + {gear}", "Bob"], seed=1)
        state.apply(state.legal_actions()[0])
        return piece(state, name, 1)["current"]["Might"]

    assert [might(name, "2x Gold + 60x Tin") for name in lines] == ["(hidden)", "(hidden)", 3]
    assert {might("Stocked", f"{n}x Tin + Flag + {120 - n}x Tin") for n in range(10, 110, 20)} == {"(hidden)"}


def test_a_nested_trigger_names_its_cards(game):
    view = in_nested_trigger(game).view(0)
    causes = [entry["cause"]["card"] for entry in view["in_progress"] if entry["cause"]]
    assert list(dict.fromkeys(causes)) == ["Nettle", "Briar"]


def test_events_in_pieces_are_the_events_of_the_whole(game):
    for viewer in (None, 0, 1):
        state, told = game.start(SIDES, seed=3), []
        while not state.is_over:
            told += state.events(viewer, since=len(told))
            state = wander(state.clone(), 1)
        told += state.events(viewer, since=len(told))
        assert told == wander_like(game).events(viewer) and told[-1].kind == "end"
        assert state.events(viewer, since=5) == told[5:] and state.events(viewer, since=len(told)) == []


def wander_like(game):
    state = game.start(SIDES, seed=3)
    while not state.is_over:
        wander(state, 1)
    return state


def test_events_name_pieces_by_the_ids_of_the_view():
    state = wander(loaded(SKIRMISH).start(["Embers", "Tides"], seed=2), 40)
    names = {found["id"]: found["name"] for found in state.view(None)["pieces"]} | {None: "a hidden card"}
    named = [
        (names[piece_id], event.fields[field])
        for event in state.events(0)
        for field, piece_id in event.ids.items()
        if field not in ("cause", "choice", "pieces")
    ]
    assert len(named) > 10 and all(by_id == by_name for by_id, by_name in named)
    assert ("a hidden card",) * 2 in named


def test_a_client_may_change_what_it_is_given(game):
    def spoil(data):
        for part in list(data.values() if isinstance(data, dict) else data):
            if isinstance(part, dict | list):
                spoil(part)
        data.clear()

    state = in_nested_trigger(game)
    before = json.dumps([state.view(0), [event.to_json() for event in state.events(0)]])
    spoil([state.view(0), [[event.fields, event.ids] for event in state.events(0)]])
    assert json.dumps([state.view(0), [event.to_json() for event in state.events(0)]]) == before
