"""Statements, state, chance and choice."""

import pytest

from small_games import abort_of, card, game, notes, said, start

BUMP = "to bump giving number:\n  total += 1\n  return total"


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        ('let x = 1\nx += 4\nx -= 2\nsay "{x}"', "3"),
        ('let x = 1\nif true:\n  let x = 2\nsay "{x}"', "1"),
        ('for n in 1..3:\n  if n == 1: say "a"\n  else if n == 2: say "b"\n  else: say "c"', "a b c"),
        ('while total < 3:\n  total += 1\n  say "{total}"', "1 2 3"),
        ('let n = 2\nrepeat n times:\n  n += 1\n  say "{n}"', "3 4"),
        ('repeat -1 times: say "never"\nfor n in 2..1: say "never"', ""),
        ('for n in -1..1: say "{n}"', "-1 0 1"),
        ('for n in 2147483646..2147483647: say "{n}"', "2147483646 2147483647"),
        ('for m in [sly, calm]: say "{m}"', "calm sly"),
        ('for u in Unit where not u.gone:\n  bob.gone = true\n  say "{u}"', "Ann Bob"),
        ('for n in 1..5:\n  if n == 2: skip\n  if n == 4: stop\n  say "{n}"', "1 3"),
        ('for a in 1..2:\n  for b in 1..2: stop\n  say "{a}"', "1 2"),
        ('say "a"\nreturn\nsay "b"', "a"),
        ('repeat 4 times:\n  let u = random one of Unit - ann\n  say "{u}"', "Bob Bob Bob Bob"),
        ('let x = total * 100 + bump * 10 + bump\nsay "{x}"', "12"),
        ('if false and bump > 0 or true or bump > 0: say "{total}"', "0"),
        ('let x = bump if false else 7\nsay "{total}"', "0"),
        ('Unit.gone = Unit - ann\nsay "{number(ann.gone)} {number(bob.gone)}"', "0 1"),
        ('ann.tags += Red\nsay "{number(ann is Red)}"\nann.tags -= Red\nsay "{number(ann is Red)}"', "1 0"),
        ('ann.owner = Player(1)\nsay "{number(ann.owner)}"', "1"),
        ('say "{1 / zero} {total}"', "0 0"),
        (r'say "\{a\} \"b\""', '{a} "b"'),
    ],
)
def test_statement(play, expected):
    assert " ".join(said(play, BUMP)) == expected


def test_fields_start_at_their_defaults_and_keep_each_index_apart():
    rules = """
        each Unit:
          tokens(Mood): 0..9 = 2
          keen: flag = true
          level: 3..5
          friend: Unit
        state stock(Cell): 0..9
    """
    play = """
        ann.tokens(wild) += 3
        stock(b2) = 7
        say "{ann.tokens(wild)} {ann.tokens(sly)} {bob.tokens(wild)} {stock(b2)} {stock(a1)}"
        say "{count(Unit.keen)} {ann.level} {number(ann.friend)}"
    """
    assert said(play, rules) == ["5 2 2 7 0", "2 3 -1"]


def test_stats_tags_and_lines_follow_the_face():
    cards = (
        card("Bob") + "card Ann\n  Fighter\n  face Young\n    Might 2\n  face Old\n    Might 5\n    • Wise\n"
    )
    play = """
        repeat 2 times:
          let wise = ann has "Wise"
          say "{ann.Might} {number(ann is Old)} {number(wise)}"
          ann.face = face_with(ann, Old)
        say "{ann.faces} {face_with(bob, Old)}"
    """
    assert said(play, 'keyword "Wise"', cards=cards) == ["2 0 0", "5 1 1", "2 -1"]


def test_parts_are_pieces():
    rules = """
        kind Blow up to 4:
          printed Dice
        each Unit:
          parts attack of Blow as attacks
    """
    cards = card("Bob") + card("Ann") + "  attack Jab\n    Dice 2\n  attack Kick\n    Dice 3\n"
    assert said('say "{sum of b.Dice for b in ann.attacks} {count(bob.attacks)}"', rules, cards=cards) == [
        "5 0"
    ]


def test_a_piece_is_known_until_it_could_be_confused_with_another():
    rules = """
        zone table_top of Unit
        zone deck of Unit seen by nobody
        each Player:
          zone hand of Unit seen by owner
        to report: say "{number(knows(Player(0), ann))}{number(knows(Player(1), ann))}"
    """
    play = """
        put Unit into deck
        report
        put bob into Player(0).hand
        report
        put ann into Player(0).hand
        report
        reveal ann to Player(1)
        report
        conceal ann
        report
        put ann into table_top
        report
    """
    assert said(play, rules) == ["11", "10", "10", "11", "10", "11"]


def test_a_note_to_one_player_is_kept_from_the_other():
    state = start('say to Player(1) "psst"')
    assert (notes(state, 0), notes(state, 1)) == ([], ["psst"])


@pytest.mark.parametrize(
    ("play", "outcome"),
    [("declare winner Player(1)", ("won", 1)), ("declare draw", ("drawn", None))],
)
def test_a_declaration_ends_the_battle_at_once(play, outcome):
    state = start('finish\nsay "late"', f"to finish: {play}")
    assert (state.status, state.winner, notes(state)) == (*outcome, [])


def test_a_refusal_aborts_in_its_own_words():
    assert abort_of('refuse "{ann} may not"') == "Ann may not"


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        ("roll d6 + roll d6 == 7", 1 / 6),
        ("roll luck == wild", 2 / 3),
        ("count(ann rolls 3 of d6, 5..6) == 0", (4 / 6) ** 3),
        ("(random one of Cell).row == 0", 1 / 3),
    ],
)
def test_chance(test, chance):
    played = game(f"if {test}: declare winner Player(0)", "die luck of Mood: wild, calm, wild")
    assert played.odds(["Ann", "Bob"]).wins[0] == pytest.approx(chance)


def options(state):
    return [state.describe(action) for action in state.legal_actions()]


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        ('Player(1) chooses m from [calm, sly] to "feel"', ["feel calm", "feel sly"]),
        ('Player(1) chooses m from [calm, sly] to "be {} now"', ["be calm now", "be sly now"]),
        ('Player(1) may choose m from [calm] to "feel"', ["feel calm", "do not feel"]),
        ('if Player(1) agrees to "flee": nothing', ["flee", "do not flee"]),
        ('Player(1) secretly chooses m from [calm] to "feel"', ["feel calm"]),
        (
            'Player(1) chooses:\n  "hit" for u in Unit if u != ann: nothing\n  "nap" if false: nothing\n'
            '  "rest": nothing',
            ["hit Bob", "rest"],
        ),
    ],
)
def test_the_options_of_a_choice(play, expected):
    state = start(play)
    assert (state.player, options(state)) == (1, expected)


def test_a_choice_with_one_option_is_made_silently():
    state = start('Player(0) chooses m from [wild]\nsay "{m}"')
    assert (state.is_over, notes(state)) == (True, ["wild"])


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        ('Player(0) chooses n from 1..5 preferring n mod 4\nsay "{n}"', "3"),
        ('Player(0) may choose m from Mood preferring false\nsay "{number(m)}"', "-1"),
        ('if Player(0) agrees to "go" preferring true: say "went"', "went"),
        ('Player(0) chooses:\n  "a" preferring -1: say "a"\n  "b": say "b"', "b"),
        ('Player(0) chooses:\n  "a" if false: say "a"\n  otherwise: say "none"', "none"),
    ],
)
def test_the_standard_policy(play, expected):
    assert said(play) == [expected]


def test_the_standard_policy_breaks_ties_evenly_and_random_asks_no_preference():
    played = game("Player(0) chooses n from 0..3 preferring 2 / n + n\nif n == 1: declare winner Player(0)")
    assert played.odds(["Ann", "Bob"], policy="random").wins[0] == pytest.approx(1 / 4)
    assert played.odds(["Ann", "Bob"]).aborted == 1
    played = game("Player(0) chooses n from 1..4 preferring n mod 2\nif n == 1: declare winner Player(0)")
    assert played.odds(["Ann", "Bob"]).wins[0] == pytest.approx(1 / 2)


def test_modes_have_teams_presets_supply_muster_and_measures():
    rules = """
        option bonus: 0..9 = 1
        mode crowd:
          is default
          players 2..4
          teams 2 with 4 players
          supply Unit where this.Might > 5 copies 2
          measure pieces: 0..99 = count(Unit) + 10 * bonus + total
          muster player: total += 1
          play: declare winner last(Player)
        mode rich like crowd:
          set bonus = 3
    """
    played = game("nothing", rules, card("Ann") + card("Ogre", head="Fighter\n  Might 6"))
    result = played.odds(["Ann"] * 4, mode="rich")
    assert (result.wins, result.measures) == ([0, 1], {"pieces": {6 + 30 + 4: 1}})
    assert played.odds(["Ann"] * 3).wins == [0, 0, 1]


def test_adding_to_a_field_keeps_what_the_addend_did_to_it():
    assert said('total += bump\nsay "{total}"', BUMP) == ["2"]
