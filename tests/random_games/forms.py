"""The forms of expressions and statements from which random rules are made.

`<T>` is an expression of type T. X is any domain, the same throughout a form, and K is a kind.
`$` is a new name, and `<T with U>` may use it as a U. In a statement, a line `...` is a block, and
`-> T` declares `$` for the lines that follow. A form may begin with marks: `!` may fault, `@` acts,
`*` loops over X, `?` asks about abilities, `&` needs a phrase, `^` needs a loop, and `~`
needs tokens.rules.
"""

DOMAINS = ("Mood", "Cell", "Unit", "Gear", "Player")
KINDS = ("Unit", "Gear")
TYPES = (
    *["number"] * 8,
    *["flag"] * 4,
    *DOMAINS,
    *(f"{form} {domain}" for form in ("maybe", "set of") for domain in DOMAINS),
    *("Unit", "set of number", "pool of number", "pool of Mood", "set of Tag", "-3..9"),
)

# Words that C, Cython, the templates or the compiler's own locals use.
_NAMES = """
    int double char long errno stdin NULL b frame pick total shared self lambda class def cdef print len
    printf main linux unix INT32_MAX Battle Control step fail tell __pyx_v_b __ _x x_1 x_2 x label_1 Set2
    join2 plus y0 j1 index exit rest held node holder answer cursor point attempt chooser batch places
    control rules RULES least most within single block LABEL GOTO uint8_t None True object global pass
    import goto static struct size options selected argument upcoming turns_left picked holds either
    cancelled lasting_slot padding_to_words0 header PyObject Py_None EOF I M_PI assert sizeof bint int_
    the_ below draw_ word_of quarter is_halted record amend grow finish reserve signal time y1 gamma
    playouts prepare run exec nogil include property __name__ __builtins__ list_ tally variables members
"""
NAMES = _NAMES.split()

TEXTS = (
    r"a \"quote\" and \\",
    r"\"\"\" ''' */ /* // ??/",
    r"\{\{ 7*7 \}\} \{% raw %\} %s %n",
    "# cython: boundscheck=True",
    "épée 剣 🗡",
    "plain",
)

LEAVES = {
    "number": [
        *("0", "1", "2", "3", "7", "(-1)", "(-5)", "64", "tally_", "debt", "dial", "fuel", "big"),
        *("<Unit>.hurt", "<Unit>.Might", "<Unit>.Reach", "<Gear>.Cost", "<Player>.gold", "<Cell>.height"),
        "!<edge>",
    ],
    "edge": [
        "2147483647",
        "(-2147483647 - 1)",
        "(-2147483647)",
        "46341",
        "65536",
        "32768",
        "(-32768)",
        "255",
    ],
    "flag": [
        "true",
        "false",
        "lit",
        "switch_",
        "<Unit>.dazed",
        "<Unit>.Winged",
        "<Cell>.wet",
        "<Player>.ready",
    ],
    "Mood": ["calm", "wild", "Mood.sly", "weather", "<Unit>.Temper", "<Unit>.mood", "climate"],
    "Cell": ["a1", "b2", "c3", "far_corner", "Cell(63 mod count(Cell))", "Cell(64 mod count(Cell))"],
    "Unit": ["Unit(0)", "Unit(1)", "Unit(count(Unit) - 1)", "&this"],
    "Gear": ["Gear(0)", "Gear(1)"],
    "Player": ["Player(0)", "Player(1)"],
    "Tag": ["Red", "Blue", "Old", "Young", "Brute", "Fighter"],
    "maybe Mood": ["omen"],
    "maybe Cell": ["<Unit>.spot"],
    "maybe Unit": ["champion", "<Gear>.bearer", "<Unit>.rival", "&source(Unit)"],
    "maybe Gear": ["first(<Player>.hand)", "&source(Gear)"],
    "maybe Player": ["<K>.owner", "&you"],
    "set of X": ["X"],
    "set of Mood": ["moods", "[calm, sly]"],
    "set of Cell": ["Cell.wet", "marked", "<Unit>.trail", "[a1, b2, far_corner]"],
    "set of Unit": ["Unit.dazed", "(Unit & field)", "Unit.charmed(<Mood>)"],
    "set of Gear": ["(Gear & <Player>.hand)", "(Gear & heap)", "(Gear & shelf(<Mood>))"],
    "set of Player": ["Player.ready"],
    "set of Tag": ["Colour", "<K>.tags", "[Red, Old]"],
    "set of number": ["(1..6)", "[0, 63]", "digits", "[2, 31, 32]"],
    "pool of number": ["bag"],
    "pool of Mood": ["<Player>.tray"],
    "-3..9": ["debt", "4", "(-3)"],
}

BRANCHES = {
    "number": [
        *(f"(<number> {sign} <number>)" for sign in "+-+-"),
        *("(<number> mod 100 * (<number> mod 100))", "(-<number>)", "abs(<number>)", "(<number> * <-3..9>)"),
        *(
            f"({left} {sign} {right})"
            for sign in ("/", "mod")
            for left in ("<number>", "<edge>")
            for right in ("3", "1", "(-4)", "(<number> mod 5 + 1)", "(-2 - <number> mod 3)")
        ),
        *(f"!(<number> {sign} <number>)" for sign in ("*", "/", "mod")),
        *("!(<edge> / <-3..9>)", "!(<edge> mod <-3..9>)", "!abs(<edge> + zero)", "!(<edge> - <-3..9>)"),
        *("min(<number>, <number>)", "max(<number>, <number>, <number>)", "min(<edge>, <number>) mod 9"),
        *("count(<set of X>)", "count(<set of number>)", "count(<set of Tag>)", "number(<maybe X>)"),
        *("number(<flag>)", "number(<X>)", "first(<set of number>)", "last(<set of number>)", "<-3..9>"),
        *(
            "count(<pool of number>)",
            "count(<pool of Mood>, <Mood>)",
            "count(<pool of number>, <set of number>)",
        ),
        *("<Cell>.row", "<Cell>.column", "<K>.place", "<K>.card", "<Unit>.face", "<Unit>.faces"),
        *("face_with(<Unit>, <Tag>)", "<Unit>.tokens(<Mood>)", "stock(<Cell>)", "!<maybe Unit>.hurt"),
        *(
            f"*({how} of <number with X> for $ in <set of X>{where})"
            for how in ("sum", "highest", "lowest")
            for where in ("", " where <flag with X>")
        ),
        "(sum of <number with number> for $ in <set of number> & (0..3))",
        *(
            "@(roll d3)",
            '@(<Unit> rolls skewed for "<text> {<told>}")',
            "@(random one of (<set of number> + 5))",
        ),
    ],
    "flag": [
        *(f"(<number> {sign} <number>)" for sign in ("==", "!=", "<", "<=", ">", ">=")),
        *["(<flag> and <flag>)", "(<flag> or <flag>)", "(not <flag>)", "(<X> in <set of X>)"] * 3,
        *("(<flag> == <flag>)", "(<flag> != <flag>)", "(<edge> > <number>)", "(<Mood> < <Mood>)"),
        *("(<maybe X> == <maybe X>)", "(<X> != <maybe X>)", "(<X> == <X>)", "(<maybe X> is none)"),
        *("(<set of X> == <set of X>)", "(<set of X> != <set of X>)", "(<set of X> is not empty)"),
        *(
            "(<maybe X> not in <set of X>)",
            "(<number> in <set of number>)",
            "(<number> in <number>..<number>)",
        ),
        *(
            "(<pool of number> == <pool of number>)",
            "(<Mood> in <pool of Mood>)",
            "(<pool of Mood> is empty)",
        ),
        *("(<K> is <Tag>)", "(<Unit> is <set of Tag>)", '(<Unit> is "Unit B")', "(<Gear>.zone is heap)"),
        *("knows(<Player>, <Gear>)", "<Unit>.charmed(<Mood>)", "(mode is variant)", "(<K>.section == spare)"),
        *("*(any $ in <set of X> where <flag with X>)", "*(no $ in <set of X> where <flag with X>)"),
        *(f'?(<Unit> has "{name}")' for name in ("Alpha", "Beta", "Gamma", "Delta")),
        '@(<Player> agrees to "<text>" preferring <asked flag>)',
        *("(<Gear>.home == <Gear>.zone)", "!(<Gear> in <Gear>.home)", "(any $ in Absent where $.level > 0)"),
        '@(<Player> secretly agrees to "go on")',
    ],
    "X": [
        "some(<maybe X>)",
        "X(<number> mod count(X))",
        "!X(<number> + zero)",
        "@(random one of (<set of X> + <X>))",
    ],
    "Mood": ["@(roll moody)"],
    "maybe X": ["<X>", "first(<set of X>)", "last(<set of X>)", "(<X> if <flag> else none)"],
    "set of X": [
        *(f"(<set of X> {sign} <set of X>)" for sign in "+-&"),
        *("(<set of X> + <maybe X>)", "(<set of X> - <maybe X>)", "[<X>]", "[<X>, <maybe X>]"),
        *["*(every $ in <set of X> where <flag with X>)"] * 3,
        "*(every $ in <set of X> with highest <number with X>)",
        "*(every $ in <set of X> with lowest <flag with X>)",
        "*(every $ in <set of X> where $ in <asked set of X> or <flag with X>)",
        "*(every $ in <set of X> where <flag with X> and $ != <asked maybe X>)",
        "(sum of <set of X with Mood> for $ in <set of Mood> & [calm, wild])",
    ],
    "set of Mood": ["faces(<pool of Mood>)"],
    "set of Tag": ["(<set of Tag> + <Tag>)", "(<set of Tag> & <set of Tag>)"],
    "set of number": [
        *(f"(<set of number> {sign} <set of number>)" for sign in "+-&"),
        *("[<number> mod 64]", "(<number> mod 64..<number> mod 64)", "faces(<pool of number>)"),
        *("!(<number>..<number>)", "![<number> + zero]"),
        "(every $ in <set of number> & [0, 1, 5, 63] where <flag with number>)",
    ],
    "pool of number": [
        *("(<pool of number> + <number> mod 16)", "(<pool of number> + <pool of number>)", "@(roll 2 of d3)"),
        "!(<pool of number> - <number> mod 4)",
    ],
    "pool of Mood": [
        "(<pool of Mood> + <Mood>)",
        "@(roll (<number> mod 3) of moody)",
        "!(<pool of Mood> - <Mood>)",
    ],
    "-3..9": ["(<number> mod 13 - 3)", "max(-3, min(9, <number>))", "!(<number> + zero)"],
}

STATEMENTS = [
    *["let $ = <T>\n-> T", "let $: T = <T>\n-> T", "@observe(<number>)", "@observe(<T as number>)"] * 5,
    *["if <flag>:\n...", "if <flag>:\n...\nelse:\n...", "<assignment>", "<assignment>"] * 3,
    *["@<call>"] * 10,
    "if <flag>:\n...\nelse if <flag>:\n...",
    "repeat <number> mod 4 - 1 times:\n...loop",
    "for $ in <number> mod 3..<number> mod 4:\n...loop with number",
    "for $ in 2147483646..2147483647 where <flag with number>:\n...loop",
    "*for $ in <set of X>:\n...loop with X",
    "*for $ in <set of X> where <flag with X>:\n...loop with X",
    "for $ in [<X>, <maybe X>]:\n...loop with X",
    "for $ in [calm, sly]:\n...loop with Mood",
    "@while fuel > 0 and <flag>:\n  fuel -= 1\n...loop",
    *["^if <flag>: stop", "^if <flag>: skip"] * 4,
    *["if <flag>: <exit>"] * 4,
    *["@~stir(<number>)"] * 6,
    *("@~run_errand(<number>)", "@~guess_at_once", "@~expire breath", "@~expire day"),
    "@with lit = <flag>, champion:\n...",
    '@say "<text> {<told>} {<told>}"',
    '@say to <asked maybe Player> "{<told>}"',
    '!if <flag>: refuse "no {<told>}"',
    "!@if <flag>: declare winner <Player>",
    "!@if <flag>: declare draw",
    *(
        "@tally_ = <number> mod 200",
        "@debt = <-3..9>",
        "@big = <number>",
        "@lit = <flag>",
        "!@debt += <number>",
    ),
    *("@weather = <Mood>", "@omen = <maybe Mood>", "@champion = <maybe Unit>", "!@weather = <maybe Mood>"),
    *("@moods += <Mood>", "@marked = <set of Cell>", "@marked -= <maybe Cell>", "@digits = <set of number>"),
    *("@bag = <pool of number>", "@<Player>.tray = <pool of Mood>", "@stock(<Cell>) = <number> mod 300"),
    *("@<Unit>.hurt = <number> mod 20", "@<Unit>.dazed = <flag>", "@Unit.dazed = <set of Unit>"),
    *("@<Unit>.spot = <maybe Cell>", "@<Unit>.trail += <set of Cell>", "@<Unit>.rival = <maybe Unit>"),
    *("@<Unit>.tokens(<Mood>) = <number> mod 4", "@<Unit>.charmed(<Mood>) = <flag>", "@<Unit>.mood = <Mood>"),
    *(
        "@<Cell>.wet = <flag>",
        "@Cell.wet += <set of Cell>",
        "@<Cell>.height = <-3..9>",
        "@<Player>.ready = <flag>",
    ),
    *("@<Player>.gold = <number> mod 70000", "@<Gear>.bearer = <maybe Unit>", "@<Unit>.owner = <Player>"),
    *(
        "@<Unit>.tags += Red",
        "@<Unit>.tags -= Colour",
        "!@<Unit>.tags += <Tag>",
        "!@<Unit>.face = <number> mod 2",
    ),
    "@for $ in <set of Unit>: $.face = ($.face + 1) mod $.faces",
    *(
        "@put <set of Gear> into <Player>.hand",
        "@put <Gear> into heap",
        "@put <maybe Gear> into shelf(<Mood>)",
    ),
    *("@put <Gear> into none", "@put <Unit> into field", "@put <Unit> into bench"),
    *("@<Gear>.home = shelf(<Mood>)", "@<Gear>.home = <Gear>.zone", "@put <Gear> into <Gear>.home"),
    "@for $ in Absent: $.level = 1",
    *["@if heap is not empty: put (random one of heap) into <Player>.hand"] * 2,
    "@for $ in Player where $.hand is not empty: put (random one of $.hand) into heap",
    "@for $ in Player where $.hand is not empty: (random one of $.hand).owner = <maybe Player>",
    *("@reveal <set of Gear> to <Player>", "@reveal <Gear>", "@conceal <set of Gear>"),
    *("@expire <Mood>", "@expire all on <Unit>", "@&expire this ability"),
    *['@&give "<line>" to <Unit> until <Mood>'] * 2,
    '@<Player> chooses $ from <set of X> + <X> to "take {}" preferring <number with X>\n-> X',
    '@<Player> may choose $ from <set of X> to "<text>" preferring <flag with X>\n-> maybe X',
    "@<Player> secretly may choose $ from <set of X>\n-> maybe X",
    "@<Player> chooses $ from <set of number> + 63\n-> number",
    "!@<Player> chooses $ from <set of X>\n-> X",
    *["@<menu>"] * 3,
]

MENU_ITEMS = [
    '"<text>" if <asked flag> preferring <asked number>:\n...',
    '"wait":\n...',
    '*"use {}" for $ in <asked set of X> if <flag with X> preferring <number with X>:\n...with X',
    '"name" for $ in <asked set of X>:\n...with X',
    "?any turn(<asked Unit>)",
    "?any turn(<asked Unit>) if <asked flag>:\n...",
]
