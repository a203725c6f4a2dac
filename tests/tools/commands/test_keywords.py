def test_it_lists_patterns_with_reminders_and_examples(cli, brawl):
    assert cli("keywords", brawl).out == (
        "keyword\n"
        "  Heavy Blow ({extra: 1..9})\n"
        "      Its hits deal {extra} more damage.\n"
        "      Hammer Guard: Heavy Blow (1)\n"
        "  Mend\n"
        "      It heals 1 damage at the end of each round.\n"
    )


def test_it_searches_reminders_and_vocabulary(cli, brawl, request):
    assert [
        found["name"] for found in cli("keywords", brawl, "HEALS", "round", "--json").json["phrases"]
    ] == ["Mend"]
    found = cli("keywords", request.config.rootpath / "examples/skirmish", "effect", "draw", "--json").json
    assert [phrase["patterns"] for phrase in found["phrases"]] == [
        ["draw {n: amount} card[s]"],
        ["your opponent draws {n: amount} card[s]"],
    ]


def test_it_finds_a_phrase_by_the_words_that_cards_use_for_it(cli):
    found = cli("keywords", "finalwar", "trigger", "slain", "--json").json
    assert ["when this dies"] in [phrase["patterns"] for phrase in found["phrases"]]


def test_a_search_that_finds_nothing_suggests_a_name(cli, brawl):
    ran = cli("keywords", brawl, "hevy blow")
    assert ran.status == 1
    assert 'Did you mean "Heavy Blow"?' in ran.err
