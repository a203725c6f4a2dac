"""The JSON Schemas that the runtime ships."""

from __future__ import annotations

import json
from importlib import resources
from typing import Any

from cardwright.contract.errors import UsageError
from cardwright.contract.names import suggest

_FOLDER = resources.files("cardwright") / "schemas"


def schema_names() -> list[str]:
    return sorted(file.name.removesuffix(".json") for file in _FOLDER.iterdir())


def whole_schema(name: object) -> dict[str, Any]:
    """The files refer to one another. This holds all that it refers to, under `$defs`."""
    if name not in schema_names():
        raise UsageError(f'There is no schema "{name}". {suggest(str(name), schema_names())}')
    needed = [str(name)]

    def pointed_inward(found: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in found:
            other = found["$ref"].removesuffix(".json")
            found["$ref"] = "#" if other == name else f"#/$defs/{other}"
            if other not in needed:
                needed.append(other)
        return found

    parts = {}
    for part in needed:
        parts[part] = json.loads((_FOLDER / f"{part}.json").read_bytes(), object_hook=pointed_inward)
    whole: dict[str, Any] = parts.pop(str(name))
    for inner in parts.values():
        del inner["$schema"]
    return {**whole, "$defs": parts} if parts else whole
