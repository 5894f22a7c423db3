"""The conversation with the person in the seat."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from enum import StrEnum

from simbalance.errors import harmless
from simbalance.questions.play.hints import Adviser
from simbalance.questions.play.match import Match
from simbalance.reporting.words import capital, listed, printable

_WIDTH = 100


class Command(StrEnum):
    UNDO = "undo"
    HINT = "hint"
    SHOW = "show"
    HELP = "help"
    QUIT = "quit"


_SHORT = {"u": Command.UNDO, "?": Command.HELP, "q": Command.QUIT, "exit": Command.QUIT}
HELP = "Type a move's number or name; or undo, hint, show, help or quit."
_MORE_HELP = """undo   take back your last choice; the same choice again meets the same luck
hint   ask the best player at hand, which sees only what you see
show   print the position and your moves again
quit   stop, and get the command that goes on from here
If a move has the name of one of these, put / before the command."""


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(harmless(line.expandtabs()), flush=True)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


class Menu:
    """The legal moves, numbered from 1."""

    def __init__(self, moves: Sequence[int], names: Sequence[str], effects: Sequence[str]) -> None:
        self.names, self._effects = dict(zip(moves, map(printable, names), strict=True)), effects
        # A move called 7 must not be taken for the seventh.
        self._mark = "#" if any(name.strip().isdecimal() for name in names) else ""

    def entry(self, move: int) -> str:
        return f"{self._mark}{list(self.names).index(move) + 1}) {self.names[move]}"

    def lines(self) -> list[str]:
        entries = [
            f"{self.entry(move)}: {effect}" if effect else self.entry(move)
            for move, effect in zip(self.names, self._effects, strict=True)
        ]
        width = max(map(len, entries)) + 3
        across = max(1, _WIDTH // width) if len(entries) > 8 else 1
        rows = (entries[start : start + across] for start in range(0, len(entries), across))
        return ["  " + "".join(entry.ljust(width) for entry in row).rstrip() for row in rows]

    def read(self, typed: str) -> int | Command | None:
        text = _plain(typed)
        named = [move for move, name in self.names.items() if name == typed.strip()]
        named = named or [move for move, name in self.names.items() if _plain(name) == text]
        if len(named) == 1:
            return named[0]
        for number, move in enumerate(self.names, start=1):
            if text.removeprefix("#").rstrip(".)") == str(number):
                return move if text.startswith("#") or not self._mark else None
        with suppress(ValueError):
            return _SHORT.get(text.removeprefix("/")) or Command(text.removeprefix("/"))
        return None

    def complaint(self, typed: str) -> str:
        text = _plain(typed)[:80]
        known = {_plain(name): name for name in [*Command, *self.names.values()]}
        near = [name for name in known if text and name.startswith(text)][:3]
        near = near or get_close_matches(text, known, n=1)
        numbers = f"{self._mark}1 to {self._mark}{len(self.names)}"
        cure = f"Type a number from {numbers}, a move's name, or help."
        if near and not text.isdecimal():
            cure = f"""Did you mean {" or ".join(f'"{known[name]}"' for name in near)}?"""
        return f'There is no move "{typed.strip()[:80]}" now. {cure}' if text else cure


def converse(match: Match, adviser: Adviser) -> None:
    """Until the game ends, the person quits or the input runs out."""
    while True:
        say(match.until_a_choice())
        if match.play.ended:
            say(["", *position(match)])
            return
        say(match.heading())
        if not _take_a_choice(match, adviser):
            return


def position(match: Match) -> list[str]:
    sight = match.sight()
    lines = sight.position().splitlines()
    if scores := sight.scores():
        lines.append(f"{capital(match.game.score_name)} by seat: {listed(scores, most=16)}")
    return [f"  | {line}".rstrip() for line in lines]


def _take_a_choice(match: Match, adviser: Adviser) -> bool:
    """Returns whether to go on."""
    sight, moves = match.sight(), match.play.moves()
    menu = Menu(moves, [sight.name(move) for move in moves], sight.effects(moves))
    view = [*position(match), *menu.lines()]
    say(view)
    while True:
        typed = _ask(f"Seat {match.seat + 1}> ")
        answer = Command.QUIT if typed is None else menu.read(typed)
        match answer:
            case None:
                say([menu.complaint(typed or "")])
            case Command.QUIT:
                return False
            case Command.UNDO if match.undo():
                say([f"\nBack to round {match.state.round}, turn {match.state.turn}"])
                return True
            case Command.UNDO:
                say(["You have made no choice yet."])
            case Command.HINT:
                move = adviser.move_in(match.state)
                say([f"The strategy {adviser.name} would choose {menu.entry(move)}."])
            case Command.SHOW:
                say(view)
            case Command.HELP:
                say([HELP, _MORE_HELP])
            case _:
                say(match.choose(answer))
                return True


def _ask(prompt: str) -> str | None:
    """None at the end of the input. What a script types is echoed, as a terminal would."""
    try:
        typed = input(prompt).lstrip("\ufeff")
    except UnicodeDecodeError:
        return "\N{REPLACEMENT CHARACTER}"
    except (EOFError, OSError, RuntimeError):  # the last two, if there is no input at all
        print()
        return None
    if not sys.stdin.isatty():
        say([typed[:200]])
    return typed
