"""`cardwright balance`: `field` picks who plays whom, `study` reckons, `summary` and `page` report."""
