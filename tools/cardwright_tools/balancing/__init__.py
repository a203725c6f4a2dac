"""`cardwright balance`. `whole` runs a tournament of entrants, and has `valuing` value the cards.

`field` picks who plays whom, `study` reckons, and `summary` and `page` report.
"""
