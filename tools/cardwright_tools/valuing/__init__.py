"""What a card is worth: its side's score with it, less the score without it, over many random armies.

`contexts` makes the trials, `arena` plays them, `valuation` spends battles where there is doubt, and `norms`
says what is usual. `findings` has the whole answer for a set, and `appraisal` a quick one for one card.
Nothing here prints.
"""
