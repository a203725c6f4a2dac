"""The language server, through pygls's own client over standard input and output."""

import asyncio
import json
import select
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

import lantern
from running import COMMAND

HEAD = "game lantern\ncard Test\n  Creature\n  Might 1, Health 1\n"


class Editor:
    def __init__(self, folder):
        self.folder, self.loop = folder, asyncio.new_event_loop()
        self.client, self.version, self.published = LanguageClient("tests", "1"), 0, {}
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda p: self.published.update({p.uri: p})
        )
        self.wait(lambda: self.client.start_io(sys.executable, "-m", "cardwright_tools", "lsp"))
        completion = lsp.CompletionClientCapabilities(
            completion_item=lsp.ClientCompletionItemOptions(snippet_support=True)
        )
        abilities = lsp.ClientCapabilities(
            text_document=lsp.TextDocumentClientCapabilities(completion=completion)
        )
        self.wait(
            lambda: self.client.initialize_async(lsp.InitializeParams(abilities, root_uri=folder.as_uri()))
        )
        self.client.initialized(lsp.InitializedParams())
        self.opened = set()

    def wait(self, start):
        async def run():
            return await asyncio.wait_for(start(), 120)

        # Playwright may have left a loop of its own running in the main thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(self.loop.run_until_complete, run()).result()

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, text, name="cards/my.cards"):
        """Replaces a file's text without saving it, and gives its diagnostics."""
        uri = self.uri(name)
        self.version += 1

        async def send():
            if uri in self.opened:
                document = lsp.VersionedTextDocumentIdentifier(self.version, uri)
                change = lsp.TextDocumentContentChangeWholeDocument(text)
                self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
            else:
                item = lsp.TextDocumentItem(uri, "cardwright", self.version, text)
                self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
            while uri not in self.published or self.published[uri].version != self.version:
                await asyncio.sleep(0.01)

        self.wait(send)
        self.opened.add(uri)
        return list(self.published[uri].diagnostics)

    def codes_become(self, name, codes):
        async def watch():
            uri = self.uri(name)
            while uri not in self.published or [d.code for d in self.published[uri].diagnostics] != codes:
                await asyncio.sleep(0.01)

        self.wait(watch)
        return self.published[self.uri(name)].diagnostics

    def ask(self, method, parameters, line, character):
        place = parameters(
            lsp.TextDocumentIdentifier(self.uri("cards/my.cards")), lsp.Position(line, character)
        )
        return self.wait(lambda: getattr(self.client, f"text_document_{method}_async")(place))

    def complete(self, text):
        self.type(text)
        lines = text.split("\n")
        return {
            i.label: i
            for i in self.ask("completion", lsp.CompletionParams, len(lines) - 1, len(lines[-1])).items
        }

    def close(self):
        self.wait(lambda: self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop)
        self.loop.close()


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    folder = shutil.copytree(lantern.FOLDER, tmp_path_factory.mktemp("lsp").resolve() / "my gàme")
    (folder / "cards").mkdir()
    editor = Editor(folder)
    yield editor
    editor.close()


@pytest.mark.slow
def test_a_mistake_shows_as_it_is_typed_and_goes_when_mended(editor):
    (found,) = editor.type(f"{HEAD}  • Frist Strike\n")
    assert (found.code, found.severity) == ("unknown-phrase", lsp.DiagnosticSeverity.Error)
    assert found.range == lsp.Range(lsp.Position(4, 4), lsp.Position(4, 16))
    assert 'Did you mean "First Strike"?' in found.message
    assert editor.type(f"{HEAD}  • First Strike\n") == []


def test_columns_count_as_the_editor_counts_them(editor):
    (found,) = editor.type(HEAD.replace("Test", "🐉") + "  • Hates 🐉\n" + "army 🐉\n  🐉\n")
    assert (found.code, found.range) == ("duplicate-name", lsp.Range(lsp.Position(5, 5), lsp.Position(5, 7)))
    assert found.related_information[0].location.range.start == lsp.Position(1, 5)


def test_a_fix_is_offered_as_a_quick_fix(editor):
    (found,) = editor.type(f"{HEAD}  • Frist Strike\n")
    document = lsp.TextDocumentIdentifier(editor.uri("cards/my.cards"))
    asked = lsp.CodeActionParams(document, found.range, lsp.CodeActionContext([found]))
    (action,) = editor.wait(lambda: editor.client.text_document_code_action_async(asked))
    (edit,) = action.edit.changes[document.uri]
    assert (action.kind, edit.range, edit.new_text) == (
        lsp.CodeActionKind.QuickFix,
        found.range,
        "First Strike",
    )


def test_hover_shows_the_meaning(editor):
    editor.type(f"{HEAD}  • AT THE END OF EACH ROUND, ROAR\n")
    assert "At the end of each round, roar." in editor.ask("hover", lsp.HoverParams, 4, 6).contents.value


def test_hover_shows_the_reminder(editor):
    editor.type(f"{HEAD}  • Poison (up to Might 9, 5+)\n")
    assert "A hit poisons on 5+." in editor.ask("hover", lsp.HoverParams, 4, 6).contents.value
    assert editor.ask("hover", lsp.HoverParams, 0, 2) is None


@pytest.mark.parametrize(
    ("line", "character", "file", "text"),
    [
        (4, 6, "words.rules", 'keyword "Regenerate"'),
        (5, 8, "words.rules", 'trigger "at the end of each round"'),
        (6, 7, "words.rules", 'effect "roar":'),
        (8, 8, "lantern.cards", "card Marsh Hound"),
    ],
)
def test_definition_leads_to_the_phrase_under_the_cursor(editor, line, character, file, text):
    editor.type(
        f"{HEAD}  • Regenerate\n  • At the end of each round,\n      roar\narmy Pack\n  2x Marsh Hound\n"
    )
    place = editor.ask("definition", lsp.DefinitionParams, line, character)
    assert place.uri == editor.uri(file)
    assert (editor.folder / file).read_text("utf-8").split("\n")[place.range.start.line].startswith(text)


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        (f"{HEAD}  • ", "Regenerate", "Heavy"),
        (f"{HEAD}  • first st", "First Strike", "Regenerate"),
        (f"{HEAD}  • When th", "When this is hurt", "roar"),
        (f"{HEAD}  • When this is hurt, ", "deal <number> damage to <target>", "Regenerate"),
        (f"{HEAD}  • When this is hurt,\n      deal 2 damage to ea", "each <class>", "roar"),
        (f"{HEAD}  • Immune to: Fire & ", "Deep Cold", "Wild"),
        (f"{HEAD}  attack Bite\n    • ", "Cleave", "Regenerate"),
        ("game lantern\ncard A\n  Cr", "Creature", "Wild"),
        ("game lantern\ncard A\n  Creature, ", "Wild", "Item"),
        ("game lantern\narmy A\n  2x M", "Marsh Hound", "Wild"),
        ("game lantern\ntags Faction: Goblin\ncard A\n  Creature, ", "Goblin", "copies"),
        ("game lantern\nstat Price\ncard A\n  Creature\n  Pr", "Price", "Goblin"),
        (f"{HEAD}  co", "copies", "Price"),
    ],
)
def test_completion_offers_what_fits_there(editor, typed, offered, withheld):
    items = editor.complete(typed)
    assert offered in items
    assert withheld not in items


def test_a_completion_replaces_what_was_begun_and_has_stops_at_its_slots(editor):
    edit = editor.complete(f"{HEAD}  • lea")["Leap (<number> spaces)"].text_edit
    assert (edit.new_text, edit.range.start.character, edit.range.end.character) == (
        "Leap (${1:number} spaces)",
        4,
        7,
    )


def test_formatting(editor):
    editor.type(f"{HEAD}  *   Regenerate")
    request = lsp.DocumentFormattingParams(
        lsp.TextDocumentIdentifier(editor.uri("cards/my.cards")), lsp.FormattingOptions(2, True)
    )
    (edit,) = editor.wait(lambda: editor.client.text_document_formatting_async(request))
    assert edit.new_text.endswith("  • Regenerate\n")


def test_unsaved_declarations_serve_the_cards(editor):
    card = "game lantern\ncard Test\n  Creature, Goblin\n  Might 1, Health 1, Price 3\n"
    assert [found.code for found in editor.type(card)] == ["unknown-tag", "unknown-stat"]
    assert editor.type(f"{card}tags Faction: Goblin\nstat Price\n") == []
    place = editor.ask("definition", lsp.DefinitionParams, 3, 23)
    assert (place.uri, place.range.start) == (editor.uri("cards/my.cards"), lsp.Position(5, 5))
    assert editor.type(f"# moved\n{card}tags Faction: Goblin\nstat Price\n") == []
    assert editor.ask("definition", lsp.DefinitionParams, 4, 23).range.start == lsp.Position(6, 5)
    (found,) = editor.type(f"{card}tags Faction: Goblin, Item\nstat Price\n")
    assert (found.code, found.range.start) == ("name-taken", lsp.Position(4, 22))


def test_unsaved_rules_serve_the_cards(editor):
    words = (editor.folder / "words.rules").read_text("utf-8")
    assert editor.type(f'{words}keyword "Shiny"\n', "words.rules") == []
    assert editor.type(f"{HEAD}  • Shiny\n") == []
    assert [found.code for found in editor.type(f'{words}keyword Shiny"\n', "words.rules")] == ["syntax"]
    assert [found.code for found in editor.type(f"{HEAD}  • Shiny\n")] == ["rules-have-errors"]
    assert "Shiny" in editor.complete(f"{HEAD}  • Sh")
    assert editor.type(words, "words.rules") == []


@pytest.mark.parametrize(
    ("opening", "lines"),
    [("# a\u2028# b\n", 1), ("\x0c\n", 1), ("# a\x85\r", 1), ("#\r\r\n", 2), ("\ufeff", 0)],
)
def test_lines_count_as_the_protocol_counts_them(editor, opening, lines):
    (found,) = editor.type(f"{opening}{HEAD}  • Regenerate\n  • Frist Strike")
    assert found.range == lsp.Range(lsp.Position(5 + lines, 4), lsp.Position(5 + lines, 16))
    assert "Regenerate" in editor.ask("hover", lsp.HoverParams, 4 + lines, 6).contents.value
    items = editor.ask("completion", lsp.CompletionParams, 4 + lines, 7).items
    assert {item.text_edit.range.end.line for item in items} == {4 + lines}


def test_formatting_keeps_the_line_ends(editor):
    editor.type("game lantern\r\ncard A\r\n\tItem")
    request = lsp.DocumentFormattingParams(
        lsp.TextDocumentIdentifier(editor.uri("cards/my.cards")), lsp.FormattingOptions(2, True)
    )
    (edit,) = editor.wait(lambda: editor.client.text_document_formatting_async(request))
    assert (edit.new_text, edit.range.end) == ("game lantern\r\n\r\ncard A\r\n  Item\r\n", lsp.Position(2, 5))


def test_an_edit_that_breaks_a_closed_file_is_reported(editor):
    editor.type(HEAD)
    words = (editor.folder / "words.rules").read_text("utf-8")
    editor.type(words.replace('keyword "Cleave"', 'keyword "Hew"'), "words.rules")
    (found,) = editor.codes_become("lantern.cards", ["unknown-phrase"])
    assert (
        "Cleave" in (editor.folder / "lantern.cards").read_text("utf-8").split("\n")[found.range.start.line]
    )
    editor.type(words, "words.rules")
    editor.codes_become("lantern.cards", [])


def framed(**message):
    body = json.dumps({"jsonrpc": "2.0", **message})
    return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()


INITIALIZE = framed(id=1, method="initialize", params={"capabilities": {}})


@pytest.mark.parametrize(
    ("shutdown", "status"), [(framed(id=2, method="shutdown"), 0), (b"", 1)], ids=["yes", "no"]
)
def test_the_exit_status_says_whether_it_was_shut_down(shutdown, status):
    said = INITIALIZE + shutdown + framed(method="exit")
    ran = subprocess.run([*COMMAND, "lsp"], input=said, capture_output=True, timeout=60, check=False)
    assert (ran.returncode, ran.stderr) == (status, b"")


def test_ctrl_c_stops_it():
    with subprocess.Popen([*COMMAND, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(INITIALIZE)
        server.stdin.flush()
        assert select.select([server.stdout], [], [], 60)[0]
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == -signal.SIGINT
