"""Describes checked rules to the runtime."""

from __future__ import annotations

from cardwright.contract import catalog
from cardwright.contract.catalog import Audience, Shape
from cardwright.contract.names import fold
from cardwright.contract.variables import zones_domain

from .phrases import Phrase, SlotForm
from .rules import Field, Kind, Mode, Rules

_NO_PHRASE: catalog.Phrase = {
    "kind": None,
    "listener": None,
    "bound": [],
    "unbound": [],
    "offers": None,
    "memory": 0,
    "uses_pronouns": False,
    "slots": [],
}


def describe_rules(rules: Rules) -> catalog.Catalog:
    """A catalog with no cards yet."""
    return {
        "game": rules.name,
        "fingerprint": "",
        "sources": [],
        "default_mode": rules.default_mode,
        "modes": {name: _mode(mode) for name, mode in rules.modes.items()},
        "domains": {
            name: {
                "sort": found.sort,
                "members": found.members,
                "rows": found.rows,
                "hexagonal": found.hexagonal,
            }
            for name, found in rules.domains.items()
        },
        "kinds": {name: _kind(rules, kind) for name, kind in rules.kinds.items()},
        "fields": [_field(rules, field) for field in rules.fields.values()],
        "options": [_field(rules, option) for option in rules.options.values()],
        "phrases": [_NO_PHRASE, *map(_phrase, rules.phrases)],
        "tokens": sorted({fold(name) for _, name in rules.token_names}),
        "meanings": rules.meanings,
        "cards": [],
        "armies": [],
    }


def _field(rules: Rules, field: Field) -> catalog.Field:
    found = field.type
    domain = rules.domains.get(zones_domain(found.of) if found.shape == Shape.ZONE else found.of)
    return {
        "name": field.name,
        "variable": field.variable.name,
        "of": field.of,
        "index": field.index,
        "type": found.described(),
        "low": -found.maybe if domain else found.low,
        "high": domain.size - 1 if domain else found.high,
        "default": field.default,
        "words": field.words,
        "shown": field.is_shown,
        "as_set": field.is_set_of_owners,
        "secret": None if field.seen_by == Audience.EVERYONE else field.seen_by,
    }


def _kind(rules: Rules, kind: Kind) -> catalog.Kind:
    return {
        "number": kind.number,
        "faces": kind.faces,
        "back": kind.back,
        "changing_tags": kind.changing_tags,
        "active_in": kind.active_in,
        "has_tokens": kind.has_tokens,
        "stats": [_field(rules, stat) for stat in kind.stats.values()],
        "zones": [
            {
                "name": zone.name,
                "of": zone.of,
                "index": zone.index,
                "first": zone.first,
                "seen_by": zone.seen_by,
                "ordered": zone.is_ordered,
            }
            for zone in kind.zones
        ],
    }


def _phrase(phrase: Phrase) -> catalog.Phrase:
    return {
        "kind": phrase.kind,
        "listener": phrase.listening.row,
        "bound": list(phrase.listening.bound),
        "unbound": list(phrase.listening.unbound),
        "offers": phrase.footprint.offers,
        "memory": phrase.footprint.memory,
        "uses_pronouns": phrase.footprint.uses_pronouns,
        "slots": [
            {
                "role": slot.role,
                "holder": slot.of if slot.form in (SlotForm.KEYWORD, SlotForm.LITERAL) else None,
                "set_of": slot.type.of if slot.type.shape == Shape.SET else None,
            }
            for slot in phrase.slots
        ],
    }


def _mode(mode: Mode) -> catalog.Mode:
    return {
        "number": mode.number,
        "program": mode.program,
        "fewest_players": mode.fewest_players,
        "most_players": mode.most_players,
        "teams": {str(players): teams for players, teams in mode.teams.items()},
        "takes_sides": mode.takes_sides,
        "presets": mode.presets,
        "supply": [],
        "scores": mode.scores,
        "zero_sum": mode.zero_sum,
        "measures": [
            {"name": found.name, "low": found.low, "high": found.high, "type": found.type.described()}
            for found in mode.measures
        ],
    }
