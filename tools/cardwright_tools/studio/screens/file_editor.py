"""A whole file, for what belongs to no card: declared tags and stats, keywords, rules and scenarios."""

from __future__ import annotations

import threading
from dataclasses import asdict

from cardwright import Error
from cardwright_compiler import RULES, SUFFIXES, SourceFile, suffix_of

from ...editing.completion import suggestions
from ...editing.workspace import Checked, Workspace
from ..documents.desk import Desk
from ..documents.proofs import marks_of
from ..documents.text_file import typed_text
from ..faults import Refusal
from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()


class _Checker:
    """The language server's view of the files."""

    def __init__(self, studio: Studio) -> None:
        self._folder, self._workspace = studio.folder, Workspace()
        self._workspace.roots = [studio.folder.root]
        self.lock = threading.Lock()

    def check(self, file: str, text: str) -> Checked:
        path = self._folder.inside(file)
        return self._workspace.check(path, {path: text})


def _file(studio: Studio, asked: Asked) -> str:
    file = asked.text("file")
    if suffix_of(studio.folder.inside(file).name) not in SUFFIXES:
        raise Error(f"{file} is not a .cards, .rules or .scenarios file.")
    return file


@routes.post("file/read")
def read(studio: Studio, asked: Asked) -> Answer:
    file = _file(studio, asked)
    if (text := studio.part(Desk).history.read(file)) is None:
        raise Refusal(f"There is no file {file} now.", missing=True)
    return {"text": text, "read_only": studio.folder.why_read_only}


@routes.post("file/save")
def save(studio: Studio, asked: Asked) -> Answer:
    text, bases = typed_text(asked.text("text")), [typed_text(base) for base in asked.texts("bases")]
    as_utf_8 = asked.get("utf8", bool, False)
    return {"text": studio.part(Desk).save_file(_file(studio, asked), text, bases, as_utf_8)}


@routes.post("file/check")
def check(studio: Studio, asked: Asked) -> Answer:
    file, text = _file(studio, asked), typed_text(asked.text("text"))
    with (checker := studio.part(_Checker)).lock:
        return {"marks": marks_of(checker.check(file, text).diagnostics, SourceFile(file, text))}


@routes.post("file/complete")
def complete(studio: Studio, asked: Asked) -> Answer:
    """`text` ends at the cursor."""
    *above, typed = typed_text(asked.text("text")).split("\n")
    with studio.compiler:
        project = studio.last_project()
        is_known = project.has_rules and suffix_of(_file(studio, asked)) != RULES
        return {
            "suggestions": [asdict(one) for one in suggestions(project, above, typed)] if is_known else []
        }
