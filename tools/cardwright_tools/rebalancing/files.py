"""The author's cards with a plan's edits, as the text of one .cards file."""

from __future__ import annotations

from cardwright.contract.catalog import Source
from cardwright_compiler import CARDS, Project, heading_of, is_sheet, suffix_of

from ..exporting.data import as_cards
from .plans import Plan, variant_of


def edited_text(project: Project, plan: Plan, fixed_files: frozenset[str] = frozenset()) -> str:
    """A file keeps its comments and layout. For a bundled game it holds the edited cards alone."""
    game, change = project.catalog["game"], variant_of(plan).change
    own = [s for s in project.sources if not s["bundled"] and s["name"] not in fixed_files]
    files = [source for source in own if suffix_of(source["name"]) == CARDS]
    sheets = {source["name"] for source in own if is_sheet(source["name"])}
    if len(files) == 1 and not sheets and not any(knob.dial.card.bundled for knob in plan):
        return "\n".join(edited_lines(files[0], plan))
    parts = [_from_sheets(project, change) if sheets else f"game {game}"]
    for source in files:
        lines = edited_lines(source, plan)
        if heading := heading_of(source):
            del lines[heading.span.line - 1]
        parts.append("\n".join(lines))
    parts.append(variant_of({knob: plan[knob] for knob in plan if knob.dial.card.bundled}).change)
    return "\n\n".join(part.strip("\n") for part in parts if part.strip()) + "\n"


def edited_lines(source: Source, plan: Plan) -> list[str]:
    lines = source["text"].split("\n")
    edits = (knob.dial.set_to(value) for knob, value in plan.items())
    for span, text, _ in sorted(edits, key=lambda edit: -edit.span.column):
        if span.file.name == source["name"]:
            line, start = lines[span.line - 1], span.column - 1
            lines[span.line - 1] = line[:start] + text + line[start + span.length :]
    return lines


def _from_sheets(project: Project, change: str) -> str:
    edited = (project.with_cards(change) if change else project).pool.cards
    places = {key: card.block.name.span for key, card in project.pool.cards.items()}
    keys = [key for key, span in places.items() if is_sheet(span.file.name)]
    keys.sort(key=lambda key: (places[key].file.name, places[key].line))
    declared = [added for added in project.rules.additions if is_sheet(added.name.span.file.name)]
    return as_cards(project.catalog["game"], [edited[key] for key in keys], declared)
