import signal

from running import fighter, start, write_cards


def test_every_mistake_is_reported_in_one_run(cli, brawl):
    write_cards(brawl, fighter("Troll", 3, 3, "Mendd"), fighter("Imp", 9, 1))
    (brawl / "more.scenarios").write_text("scenario Typo\n  expcet a draw\n")
    ran = cli("check", brawl, "--json")
    assert (ran.status, ran.err, ran.json["cards"]) == (1, "", 2)
    found = [(fault["file"], fault["line"], fault["code"]) for fault in ran.json["diagnostics"]]
    assert found == [
        ("brawl/brawl.cards", 6, "unknown-phrase"),
        ("brawl/brawl.cards", 10, "bad-stat"),
        ("brawl/more.scenarios", 2, "syntax"),
    ]
    assert cli("check", brawl).out == "2 cards, 0 armies: 3 errors\n"


def test_a_mistake_in_the_rules_is_a_diagnostic_too(cli, brawl):
    (brawl / "more.rules").write_text('game brawl\nkeyword "Odd":\n  on round_end: nothing\n')
    ran = cli("check", brawl, "--json")
    assert ran.status == 1
    assert [(fault["line"], fault["hint"]) for fault in ran.json["diagnostics"]] == [
        (3, 'Did you mean "round_ends"?')
    ]


def test_several_games_are_checked_in_one_call(cli, brawl, request):
    assert (
        cli("check", brawl, request.config.rootpath / "examples/skirmish", "--json").json["cards"] == 2 + 12
    )


def test_explain_shows_each_phrase_and_slot(cli, request):
    skirmish = request.config.rootpath / "examples/skirmish"
    lines = cli("check", skirmish, "--explain", "--json").json["lines"]
    (line,) = [line for line in lines if line["card"] == "Cinder Giant"]
    assert [slot["text"].lower() for slot in line["slots"]] == [
        "when this is played",
        "deal 1 damage to each enemy",
    ]
    shown = cli("check", skirmish, "--explain").out
    assert 'effect "deal {points: number} damage to {victims: target}"' in shown
    assert "points = 1" in shown


def test_ir_prints_the_procedures(cli, brawl):
    assert "attack_with" in cli("check", brawl, "--ir").out


def test_watch_checks_again_after_each_edit(brawl):
    with start("check", brawl, "--watch") as process:
        try:
            assert process.stdout.readline() == "2 cards, 0 armies: no mistakes\n"
            write_cards(brawl / "..", fighter("Troll", 3, 3, "Mendd"))
            (brawl / "../brawl.cards").replace(brawl / "brawl.cards")
            assert process.stdout.readline() == "1 card, 0 armies: 1 error\n"
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
