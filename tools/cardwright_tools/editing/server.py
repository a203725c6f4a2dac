"""The language server: turns the protocol's messages into questions about a checked file."""

from __future__ import annotations

import asyncio
import itertools
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris
from pygls.lsp.server import LanguageServer

import cardwright
from cardwright import CompileError, Diagnostic, Error
from cardwright_compiler import RULES, SUFFIXES, SourceFile, plain_lines, suffix_of

from .bullets import bullet_at, retyped
from .completion import Suggestion, suggestions
from .lookup import Meaning, meaning_at
from .positions import Positions
from .rewriting import formatted_text
from .workspace import Checked, Workspace, saved_text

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
        self._reported: set[str] = set()
        self._pending: asyncio.TimerHandle | None = None
        for change in (lsp.TEXT_DOCUMENT_DID_OPEN, lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.TEXT_DOCUMENT_DID_SAVE):
            self.feature(change)(lambda params: self._check_soon())
        self.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: self._check_soon())
        self.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._check_soon())
        self.feature(lsp.TEXT_DOCUMENT_HOVER)(lambda params: self._hover(params))
        self.feature(lsp.TEXT_DOCUMENT_DEFINITION)(lambda params: self._definition(params))
        self.feature(lsp.TEXT_DOCUMENT_FORMATTING)(lambda params: self._format(params))
        quick_fixes = lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix])
        self.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(lambda params: self._fixes(params))
        triggers = lsp.CompletionOptions(trigger_characters=[" ", "("])
        self.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(lambda params: self._complete(params))

    def serve(self) -> int:
        """Gives the exit status, which is 1 if the editor said `exit` with no `shutdown` before it."""
        said = set()
        self.feature(lsp.SHUTDOWN)(lambda params: said.add(lsp.SHUTDOWN))
        self.feature(lsp.EXIT)(lambda params: said.add(lsp.EXIT))
        # pygls closes the stream that it is given.
        with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output:
            self.start_io(stdout=output)
        return int(said == {lsp.EXIT})

    def _check_soon(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_SECONDS_OF_QUIET, self._publish)

    def _publish(self) -> None:
        """An edit to one file can mend or break any other, open or not."""
        documents = list(self.workspace.text_documents.values())
        opened, positions = {_path(document.uri) for document in documents}, cache(self._positions)
        reports: dict[str, lsp.PublishDiagnosticsParams] = {}
        for document in documents:
            if (checked := self._checked(document.uri)) is None:
                continue
            found = [_diagnostic(checked, one, positions) for one in checked.diagnostics]
            reports[document.uri] = lsp.PublishDiagnosticsParams(document.uri, found, document.version)
            for path, others in checked.elsewhere.items():
                if (real := Path(os.path.realpath(path))) not in opened:
                    found = [_diagnostic(checked, one, positions) for one in others]
                    reports[real.as_uri()] = lsp.PublishDiagnosticsParams(real.as_uri(), found)
        cleared = [lsp.PublishDiagnosticsParams(uri, []) for uri in self._reported - set(reports)]
        self._reported = set(reports)
        # An editor may spell a file's address in its own way, so the old ones are cleared first.
        for report in (*cleared, *reports.values()):
            self.text_document_publish_diagnostics(report)

    def _checked(self, uri: str) -> Checked | None:
        unsaved = {path: d.source for d in self.workspace.text_documents.values() if (path := _path(d.uri))}
        path = _path(uri)
        if path is None or path not in unsaved or suffix_of(path.name) not in SUFFIXES:
            return None
        roots = [*(folder.uri for folder in self.workspace.folders.values()), self.workspace.root_uri or ""]
        self._files.roots = [root for root in map(_path, roots) if root]
        return self._files.check(path, unsaved)

    def _positions(self, path: Path) -> Positions:
        real, text = Path(os.path.realpath(path)), ""
        documents = [d for d in self.workspace.text_documents.values() if _path(d.uri) == real]
        with suppress(Error):
            text = documents[0].source if documents else saved_text(path)
        return Positions(text, self.workspace.position_codec.client_num_units)

    def _meaning(self, params: lsp.HoverParams | lsp.DefinitionParams) -> tuple[Checked, Meaning] | None:
        if (checked := self._checked(params.text_document.uri)) is None:
            return None
        lines = self._positions(checked.path).before(params.position)
        meaning = meaning_at(checked, len(lines), len(lines[-1]) + 1)
        return (checked, meaning) if meaning else None

    def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        found = self._meaning(params)
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, found[1].markdown)) if found else None

    def _definition(self, params: lsp.DefinitionParams) -> lsp.Location | None:
        if (found := self._meaning(params)) is None:
            return None
        span = found[1].defined
        path = found[0].path_of(span.file.name)
        place = self._positions(path).range(span.line, span.column, span.length)
        return lsp.Location(path.absolute().as_uri(), place)

    def _fixes(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        """The fixes of each bullet that the range touches. Each replaces the whole bullet."""
        uri = params.text_document.uri
        if (checked := self._checked(uri)) is None:
            return []
        text, positions = self.workspace.get_text_document(uri).source, cache(self._positions)
        file, here = SourceFile(str(checked.path), plain_lines(text)), positions(checked.path)
        first, last = (len(here.before(end)) for end in (params.range.start, params.range.end))
        actions = []
        for found in checked.diagnostics:
            bullet = bullet_at(file, found.line) if found.fixes else None
            if bullet is None or bullet.span.line > last or bullet.spans[-1].line < first:
                continue
            start, end = (here.range(s.line, s.column, s.length) for s in (bullet.span, bullet.spans[-1]))
            for fix in found.fixes:
                edit = lsp.TextEdit(lsp.Range(start.start, end.end), retyped(bullet, fix))
                actions.append(
                    lsp.CodeAction(
                        f"Write: {fix}",
                        lsp.CodeActionKind.QuickFix,
                        [_diagnostic(checked, found, positions)],
                        edit=lsp.WorkspaceEdit({uri: [edit]}),
                    )
                )
        return actions

    def _format(self, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
        uri = params.text_document.uri
        text = self.workspace.get_text_document(uri).source
        try:
            new = formatted_text(text, uri) if suffix_of(uri) in SUFFIXES else text
        except CompileError:
            return None
        whole = Positions(text, self.workspace.position_codec.client_num_units).whole()
        return [] if new == text else [lsp.TextEdit(whole, new)]

    def _complete(self, params: lsp.CompletionParams) -> lsp.CompletionList:
        checked = self._checked(params.text_document.uri)
        if not checked or not checked.project or suffix_of(checked.path.name) == RULES:
            return lsp.CompletionList(False, [])
        positions = self._positions(checked.path)
        *above, typed = positions.before(params.position)
        items = [
            self._item(one, positions.range(len(above) + 1, len(typed) - one.replaces + 1, one.replaces))
            for one in suggestions(checked.project, above, typed)
        ]
        return lsp.CompletionList(True, items)

    def _item(self, one: Suggestion, place: lsp.Range) -> lsp.CompletionItem:
        abilities = self.client_capabilities.text_document
        items = abilities.completion.completion_item if abilities and abilities.completion else None
        is_snippet = bool(one.has_slots and items and items.snippet_support)
        return lsp.CompletionItem(
            one.text,
            kind=lsp.CompletionItemKind.Keyword if one.has_slots else lsp.CompletionItemKind.Value,
            detail=one.sort,
            documentation=one.reminder or None,
            insert_text_format=lsp.InsertTextFormat.Snippet if is_snippet else lsp.InsertTextFormat.PlainText,
            text_edit=lsp.TextEdit(place, _snippet(one.text) if is_snippet else one.text),
        )


def _diagnostic(
    checked: Checked, found: Diagnostic, positions: Callable[[Path], Positions]
) -> lsp.Diagnostic:
    def location(one: Diagnostic) -> lsp.Location:
        path = checked.path_of(one.file)
        return lsp.Location(path.absolute().as_uri(), positions(path).range(one.line, one.column, one.length))

    return lsp.Diagnostic(
        location(found).range,
        f"{found.message}\n{found.hint}".strip(),
        _SEVERITIES[found.severity],
        code=found.code,
        source="cardwright",
        related_information=[lsp.DiagnosticRelatedInformation(location(r), r.message) for r in found.related],
    )


def _snippet(text: str) -> str:
    numbers = itertools.count(1)
    return _SNIPPET_PART.sub(lambda m: f"${{{next(numbers)}:{m[1]}}}" if m[1] else f"\\{m[0]}", text)


def _path(uri: str) -> Path | None:
    name = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(name)) if name and "\0" not in name else None
