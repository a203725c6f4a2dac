"""Random legal armies or decks for any game. Only a game's own muster knows what is legal, so it is asked.

    builder = ArmyBuilder(game, mode, options)      # an `Error` says why, if the set forms no legal army
    builder.field(200, seed)                        # varied armies, shaped like the game's own
    builder.containing("Wand", 50, seed)            # such armies with that card; an `Error` says why not
    builder.cards                                   # the author's cards, a `Pick` for each way to field one
    builder.models                                  # the legal armies that the game or the author lists

    with_card(builder, army, pick, dice)            # the army with it, swapped in or added; or None
    with_added(builder, army, pick, dice)           # the same, but it only adds
    without(builder, army, place)                   # the army less that card; or None
    swaps(builder, army, place, dice, 3)            # up to 3 armies that have another card in that place

An `Army` has `picks`. `army.side` writes it as a SIDE, and `army.places("Wand")` finds a card in it.
`army.model` names the army whose shape it has: two of one model make a fair match. Army number n of a seed
is the same whatever else is drawn, and is independent of the others. `builder.judge` tests any army.

`meetings` plays armies against a field, and gives rates whose intervals cover the draw of opponents.
"""

from .army import Army, Pick
from .builder import ArmyBuilder
from .changes import swaps, with_added, with_card, without
from .judge import Wishes

__all__ = ["Army", "ArmyBuilder", "Pick", "Wishes", "swaps", "with_added", "with_card", "without"]
