"""Running one function both interpreted and compiled, and saying what differs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.layout import Pointer
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Array, Record, clone, copy_record, raw
from simbalance.engine.model.state import ALIASES, GameState
from simbalance.engine.model.streams import Stream
from simbalance.engine.native.machine import GaveUp, NativeFault
from simbalance.engine.play import loop
from simbalance.engine.play.program import GameProgram
from simbalance.engine.play.table import Sitting, Table

# It gives an engine's function in the form that is to run.
Caller = Callable[[Callable[..., Any]], Callable[..., Any]]

_FOR_A_SEAT = (lookahead.score, lookahead.standing, lookahead.evaluate, lookahead.team)
_FOR_THE_TABLE = (lookahead.is_secret, lookahead.mid_action)
_LONGEST_VALUE = 60


@dataclass
class Disagreement(Exception):
    """`function` is the user's name for it, such as `apply` or `score_move`."""

    function: str
    detail: str

    def __str__(self) -> str:
        return f"{self.function} {self.detail}"


def start_both_ways(sitting: Sitting, game: int) -> GameState:
    """The state after `setup`."""
    state = clone(sitting.blank)
    _both_ways(
        sitting.table.program,
        "setup",
        lambda call: call(loop.start_game)(sitting.job, state, game),
        {"": state},
    )
    return state


def moves_both_ways(program: GameProgram, state: GameState) -> list[int]:
    def legal(call: Caller) -> list[int]:
        moves = Moves()
        call(lookahead.list_moves)(state, moves)
        return list(moves)

    found: list[int] = _both_ways(program, "legal_moves", legal, {"": state}, "moves")
    return found


def play_both_ways(program: GameProgram, state: GameState, move: int) -> None:
    _both_ways(program, "apply", lambda call: call(lookahead.play)(state, move), {"": state})


def ask_both_ways(table: Table, state: GameState, move: int | None, rng: Stream) -> None:
    """Try the game's other functions on a copy. `move` is a legal one, unless the game is over."""
    program, world = table.program, clone(state)

    def ask(function: Callable[..., Any], *arguments: object) -> None:
        watched = {"": world, "rng": rng}
        _both_ways(program, function.__name__, lambda call: call(function)(*arguments), watched)

    for seat in range(state.players) if state.over else [state.seat]:
        for for_seat in _FOR_A_SEAT:
            ask(for_seat, world, seat)
    if move is not None:
        for for_table in _FOR_THE_TABLE:
            ask(for_table, world)
        if options := table.options:
            ask(lookahead.uses_option, world, move, rng._below(len(options)))
        ask(lookahead.imagine, world, state.seat, rng)


def decide_both_ways(sitting: Sitting, state: GameState, moves: Moves) -> int:
    """The move of a table whose seats all have one strategy."""
    table = sitting.table
    address = sitting.job.seated[state.seat]
    move: int = _both_ways(
        table.program,
        table.lineup[0].program.strategy.kind,
        lambda call: call(loop.decide)(sitting.job, state, moves),
        {"me": sitting.player_at(address)},
        "moves",
    )
    return move


def _both_ways(
    program: GameProgram,
    function: str,
    action: Callable[[Caller], Any],
    watched: Mapping[str, Record],
    answers: str = "answers",
) -> Any:
    """Python's answer, with the records as Python left them. An error of both is raised as it is.

    Python goes first, since only it can be stopped in a loop that never ends.
    """
    compiled = {name: clone(record) for name, record in watched.items()}

    def run_compiled() -> Any:
        _swap(watched, compiled)
        try:
            return action(program.call)
        finally:
            _swap(watched, compiled)

    try:
        expected = action(lambda interpreted: interpreted)
    except Exception as error:
        try:
            run_compiled()
        except NativeFault:
            raise error from None
        raised = f"{type(error).__name__}: {error}".rstrip(": ")
        raise Disagreement(function, f"raises in Python ({raised}), but not compiled") from error
    try:
        found = run_compiled()
    except GaveUp:  # such a game is left to Python
        return expected
    except NativeFault:
        cause = "fails compiled, but not in Python (look for a whole number beyond 64 bits)"
        raise Disagreement(function, cause) from None
    for name, record in watched.items():
        if difference := first_difference(record, compiled[name], name):
            raise Disagreement(function, f"gives different {difference}")
    if not _alike(expected, found):
        raise Disagreement(function, f"gives different {answers}: {_contrast(expected, found)}")
    return expected


def _swap(first: Mapping[str, Record], second: Mapping[str, Record]) -> None:
    for name, record in first.items():
        spare = clone(record)
        copy_record(record, second[name])
        copy_record(second[name], spare)


def first_difference(python: Any, compiled: Any, path: str = "") -> str:
    """The first value that differs, in words. What lies beyond the end of a pile does not count."""
    if isinstance(python, Stream):
        return "" if raw(python) == raw(compiled) else f"numbers of draws from `{path}`"
    if isinstance(python, Record):
        if raw(python) == raw(compiled):
            return ""
        # The user's own fields say more than the engine's, or than a count of draws.
        fields = python._layout.fields
        names = [
            n for n in fields if n not in ALIASES and not isinstance(fields[n].layout, Pointer)
        ]
        names.sort(key=lambda name: name[0] == "_" or isinstance(getattr(python, name), Stream))
        parts = [
            (getattr(python, name), getattr(compiled, name), f"{path}.{name.lstrip('_')}")
            for name in names
        ]
    elif isinstance(python, Array) and len(python) == len(compiled):
        parts = [(python[at], compiled[at], f"{path}[{at}]") for at in range(len(python))]
    elif isinstance(python, Array) or not _alike(python, compiled):
        return f"`{path}`: {_contrast(python, compiled)}"
    else:
        return ""
    found = (first_difference(ours, theirs, inner.lstrip(".")) for ours, theirs, inner in parts)
    return next(filter(None, found), "")


def _alike(python: object, compiled: object) -> bool:
    """Libraries of mathematics may differ in a fraction's last bits."""
    if isinstance(python, float) and isinstance(compiled, float):
        both_nan = math.isnan(python) and math.isnan(compiled)
        return both_nan or math.isclose(python, compiled, rel_tol=1e-12, abs_tol=1e-12)
    return python == compiled


def _contrast(python: object, compiled: object) -> str:
    texts = [repr(python), repr(compiled)]
    short = [text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…" for text in texts]
    return f"{short[0]} in Python, but {short[1]} compiled"
