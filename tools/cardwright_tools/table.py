"""A person plays one seat in the terminal, and sees only what that seat may."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from pathlib import Path

from cardwright import Error, State
from cardwright.contract.catalog import Shape
from cardwright.contract.names import fold, suggest
from cardwright.toolkit import machine_of, match_of, matchmaker_of

from . import terminal
from .battles import SAVE_SUFFIX
from .drawing import figures, text
from .drawing.replay import told
from .drawing.stage import Stage
from .seat import Seat

HELP = """\
3           take option 3; any words that fit one option alone will do too
look        draw the position again, with each card's text
card NAME   read a card
hint        what the game's own policy would do
undo        take back your last choice; the dice stay the same
save FILE   write a saved game, which "cardwright play FILE" takes up again
quit        stop without saving"""


class Table:
    def __init__(self, state: State, seat: int, policy: list[str]) -> None:
        self._seat = Seat(state, seat, policy)
        self._stage = Stage(match_of(state), seat)
        self._told = 0
        self._commands: dict[str, Callable[[], None]] = {
            "help": lambda: terminal.say(HELP),
            "?": lambda: terminal.say(HELP),
            "look": lambda: self._show(with_lines=True),
            "hint": self._hint,
            "undo": self._undo,
        }

    def play(self) -> None:
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 - importing it gives `input` line editing
        self._tell()
        while (typed := _read_line()) is not None and fold(typed) not in ("quit", "exit"):
            try:
                self._obey(typed)
            except Error as error:
                terminal.say(str(error))

    def _obey(self, typed: str) -> None:
        word, _, rest = typed.partition(" ")
        if fold(typed) in self._commands:
            self._commands[fold(typed)]()
        elif fold(word) in ("save", "card") and fold(typed) not in map(fold, self._options().values()):
            (self._save if fold(word) == "save" else self._read_card)(rest.strip())
        elif typed:
            self._seat.choose(self._chosen(typed))
            self._tell()

    def _tell(self) -> None:
        events = self._seat.state.events(self._seat.number, since=self._told)
        terminal.say("\n".join(["", *told(events)]))
        self._told += len(events)
        self._show()

    def _show(self, with_lines: bool = False) -> None:
        state = self._seat.state
        terminal.say(
            "\n".join(["", *text.draw(self._stage.scene(machine_of(state).variables()), with_lines), ""])
        )
        if state.is_over:
            terminal.say(f'{self._seat.result} Type "undo", "save FILE" or "quit".')
        if decision := state.decision:
            terminal.say(decision.prompt)
        terminal.say_table(
            [(str(n), words) for n, words in enumerate(self._options().values(), 1)], "><", "  "
        )

    def _options(self) -> dict[int, str]:
        decision = self._seat.state.decision
        return {option.action: option.text for option in decision.options} if decision else {}

    def _chosen(self, typed: str) -> int:
        options = self._options()
        if not options:
            raise Error('The battle is over. Type "undo", "save FILE" or "quit".')
        if typed.isascii() and typed.isdigit():
            if len(typed) > 9 or not 1 <= int(typed) <= len(options):
                raise Error(f"The options are numbered from 1 to {len(options)}.")
            return list(options)[int(typed) - 1]
        exact = [action for action, words in options.items() if fold(words) == fold(typed)]
        fitting = exact or [action for action, words in options.items() if fold(typed) in fold(words)]
        if len(fitting) > 1:
            raise Error(f'"{typed}" fits {len(fitting)} options. Type the number of one.')
        if not fitting:
            hint = suggest(typed, [*options.values(), *self._commands, "save", "card", "quit"])
            raise Error(f'No option or command reads "{typed}". {hint}')
        return fitting[0]

    def _hint(self) -> None:
        terminal.say(
            f"The standard policy would choose: {self._seat.state.describe(self._seat.state.suggest())}"
        )

    def _undo(self) -> None:
        self._seat.undo()
        self._told = len(self._seat.state.events(self._seat.number))
        terminal.say("Your last choice is taken back.")
        self._show()

    def _save(self, name: str) -> None:
        if not name:
            raise Error(f"Say where, as in: save battle{SAVE_SUFFIX}")
        # The suffix keeps a slip from overwriting a card file.
        path = Path(name.strip('"').removesuffix(SAVE_SUFFIX) + SAVE_SUFFIX)
        with contextlib.suppress(RuntimeError):
            path = path.expanduser()
        self._seat.state.save(path)
        seat = f" --player {self._seat.number + 1}" if self._seat.number else ""
        terminal.say(f"Saved. To go on later: cardwright play {path}{seat}")

    def _read_card(self, name: str) -> None:
        game = match_of(self._seat.state).game
        number = matchmaker_of(game).roster.cards.get(
            fold(name), matchmaker_of(game).roster.cards.get(fold(name.rpartition(" #")[0]))
        )
        if number is None:
            raise Error(f'There is no card named "{name}". {suggest(name, game.cards)}')
        match, card = match_of(self._seat.state), matchmaker_of(game).catalog["cards"][number]
        for face, about in enumerate(card["faces"]):
            figure = figures.printed(match, card, face)
            figure.marks = match.show(about["tags"], {"shape": Shape.SET, "of": "Tag"})
            terminal.say("\n".join(text.card(figure)))


def _read_line() -> str | None:
    try:
        return input("> ").strip()
    except EOFError:
        terminal.say()
        return None
    except UnicodeDecodeError:
        return "?"
