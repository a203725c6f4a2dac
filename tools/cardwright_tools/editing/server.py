"""The language server: turns the protocol's messages into questions about a checked file."""

from __future__ import annotations

import asyncio
import itertools
import os
import re
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris
from pygls.lsp.server import LanguageServer

import cardwright
from cardwright import CompileError, Diagnostic
from cardwright_compiler.decoding import plain_lines
from cardwright_compiler.diagnostics import SourceFile
from cardwright_compiler.sources import RULES, SUFFIXES, suffix_of

from .completion import Suggestion, suggestions
from .layout import formatted
from .lookup import Meaning, meaning_at
from .workspace import Checked, Workspace

_SECONDS_OF_QUIET = 0.15
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
_SNIPPET_PART = re.compile(r"<([^<>]+)>|[$}\\]")


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("cardwright", cardwright.__version__, lsp.TextDocumentSyncKind.Full)
        self._files = Workspace()
        self._pending: asyncio.TimerHandle | None = None
        for change in (lsp.TEXT_DOCUMENT_DID_OPEN, lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.TEXT_DOCUMENT_DID_SAVE):
            self.feature(change)(lambda params: self._check_soon())
        self.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: self._check_soon())
        self.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params))
        self.feature(lsp.TEXT_DOCUMENT_HOVER)(lambda params: self._hover(params))
        self.feature(lsp.TEXT_DOCUMENT_DEFINITION)(lambda params: self._definition(params))
        self.feature(lsp.TEXT_DOCUMENT_FORMATTING)(lambda params: self._format(params))
        triggers = lsp.CompletionOptions(trigger_characters=[" ", "("])
        self.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(lambda params: self._complete(params))

    def _check_soon(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_SECONDS_OF_QUIET, self._publish)

    def _publish(self) -> None:
        """An edit to one file can mend or break any other, so all that are open are checked."""
        for document in list(self.workspace.text_documents.values()):
            if checked := self._checked(document.uri):
                found = [self._diagnostic(checked, one) for one in checked.diagnostics]
                self.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(document.uri, found, document.version)
                )

    def _closed(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))
        self._check_soon()

    def _checked(self, uri: str) -> Checked | None:
        unsaved = {path: d.source for d in self.workspace.text_documents.values() if (path := _path(d.uri))}
        path = _path(uri)
        if path is None or path not in unsaved or suffix_of(path.name) not in SUFFIXES:
            return None
        roots = [*(folder.uri for folder in self.workspace.folders.values()), self.workspace.root_uri or ""]
        self._files.roots = [root for root in map(_path, roots) if root]
        return self._files.check(path, unsaved)

    def _range(self, source: str, line: int, column: int, length: int) -> lsp.Range:
        units = self.workspace.position_codec.client_num_units
        start, end = (units(source[: column - 1 + more]) for more in (0, length))
        return lsp.Range(lsp.Position(line - 1, start), lsp.Position(line - 1, end))

    def _diagnostic(self, checked: Checked, found: Diagnostic) -> lsp.Diagnostic:
        def location(one: Diagnostic) -> lsp.Location:
            place = self._range(one.source, one.line, one.column, one.length)
            return lsp.Location(checked.path_of(one.file).absolute().as_uri(), place)

        return lsp.Diagnostic(
            location(found).range,
            f"{found.message}\n{found.hint}".strip(),
            _SEVERITIES[found.severity],
            code=found.code,
            source="cardwright",
            related_information=[
                lsp.DiagnosticRelatedInformation(location(r), r.message) for r in found.related
            ],
        )

    def _before(self, uri: str, position: lsp.Position) -> list[str]:
        """The lines up to the cursor."""
        lines = plain_lines(self.workspace.get_text_document(uri).source).split("\n")
        line = "".join(lines[position.line : position.line + 1])
        ends = itertools.accumulate(map(self.workspace.position_codec.client_num_units, line))
        return [*lines[: position.line], line[: sum(end <= position.character for end in ends)]]

    def _meaning(self, params: lsp.HoverParams | lsp.DefinitionParams) -> tuple[Checked, Meaning] | None:
        if (checked := self._checked(params.text_document.uri)) is None:
            return None
        column = len(self._before(params.text_document.uri, params.position)[-1]) + 1
        meaning = meaning_at(checked, params.position.line + 1, column)
        return (checked, meaning) if meaning else None

    def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        found = self._meaning(params)
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, found[1].markdown)) if found else None

    def _definition(self, params: lsp.DefinitionParams) -> lsp.Location | None:
        if (found := self._meaning(params)) is None:
            return None
        span = found[1].defined
        place = self._range(span.source, span.line, span.column, span.length)
        return lsp.Location(found[0].path_of(span.file.name).absolute().as_uri(), place)

    def _format(self, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
        uri = params.text_document.uri
        text = plain_lines(self.workspace.get_text_document(uri).source)
        try:
            new = formatted(SourceFile(uri, text)) if suffix_of(uri) in SUFFIXES else text
        except CompileError:
            return None
        whole = lsp.Range(lsp.Position(0, 0), lsp.Position(text.count("\n") + 1, 0))
        return [] if new == text else [lsp.TextEdit(whole, new)]

    def _complete(self, params: lsp.CompletionParams) -> lsp.CompletionList:
        checked = self._checked(params.text_document.uri)
        if not checked or not checked.project or suffix_of(checked.path.name) == RULES:
            return lsp.CompletionList(False, [])
        *above, typed = self._before(params.text_document.uri, params.position)
        found = suggestions(checked.project, above, typed)
        return lsp.CompletionList(True, [self._item(one, typed, params.position.line + 1) for one in found])

    def _item(self, one: Suggestion, typed: str, line: int) -> lsp.CompletionItem:
        abilities = self.client_capabilities.text_document
        items = abilities.completion.completion_item if abilities and abilities.completion else None
        is_snippet = bool(one.has_slots and items and items.snippet_support)
        place = self._range(typed, line, len(typed) - one.replaces + 1, one.replaces)
        return lsp.CompletionItem(
            one.text,
            kind=lsp.CompletionItemKind.Keyword if one.has_slots else lsp.CompletionItemKind.Value,
            detail=one.sort,
            documentation=one.reminder or None,
            insert_text_format=lsp.InsertTextFormat.Snippet if is_snippet else lsp.InsertTextFormat.PlainText,
            text_edit=lsp.TextEdit(place, _snippet(one.text) if is_snippet else one.text),
        )


def _snippet(text: str) -> str:
    numbers = itertools.count(1)
    return _SNIPPET_PART.sub(lambda m: f"${{{next(numbers)}:{m[1]}}}" if m[1] else f"\\{m[0]}", text)


def _path(uri: str) -> Path | None:
    name = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(name)) if name and "\0" not in name else None
