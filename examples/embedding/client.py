"""Plays any game: it draws from `view`, and chooses from `decision`. serve_client.mjs is the same client.

Run it with: python client.py underworlds match Reavers Champions
"""

import json
import sys
from pathlib import Path
from typing import Any

import cardwright

Json = dict[str, Any]


def draw(view: Json) -> None:
    pieces = view["pieces"]
    for name, grid in view["grids"].items():
        marks = {p["cell"]: (p["name"] or "?")[:2] for p in reversed(pieces) if p["grid"] == name}
        cells = iter(grid["cells"])
        for width in grid["rows"]:
            indent = "  " * (max(grid["rows"]) - width) if grid["hexagonal"] else ""
            print(indent + "".join(marks.get(next(cells)["name"], ".").ljust(4) for _ in range(width)))
    for piece in pieces:
        if piece["name"] and (place := piece["cell"] or piece["zone"]) and not piece["attached_to"]:
            stats = json.dumps(piece["current"], separators=(",", ":"), ensure_ascii=False)
            attached = [other["name"] or "?" for other in pieces if other["attached_to"] == piece["id"]]
            mark = ">" if piece["id"] == view["decision"]["subject"] else " "
            print(mark, piece["name"], place, stats, *attached)


def choose(view: Json, decision: cardwright.Decision, luck: int) -> cardwright.Option:
    """Something that is aimed at a rival's piece if there is any, or else anything."""
    rivals = [p for p in view["pieces"] if p["owner"] not in (None, decision.player)]
    ids, places = {p["id"] for p in rivals}, {(p["grid"], p["cell"]) for p in rivals if p["cell"]}
    aimed = [o for o in decision.options if o.piece in ids or (o.grid, o.cell) in places]
    options = aimed or decision.options
    return options[luck % len(options)]


source, mode, *sides = sys.argv[1:] or [str(Path(__file__).parent.parent / "skirmish"), "", "Embers", "Tides"]
state = cardwright.load(source).start(sides, mode=mode or None, seed=1)
told, luck = 0, 1
while True:
    for event in state.events(0, since=told):
        print(event.text)
        told += 1
    if (decision := state.decision) is None:
        break
    view, luck = state.view(decision.player), luck * 48271 % 2147483647
    if decision.player == 0:
        draw(view)
        print(decision.prompt, "|", " | ".join(option.text for option in decision.options))
    state.apply(choose(view, decision, luck).action)
