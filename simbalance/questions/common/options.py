"""The options that the commands share, and the shell command that a call stands for."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from simbalance.runs.spec.parsing import typed
from simbalance.shell import shell_command

StrategyLike = str | Path | Callable[..., Any]
# A game's name, a .py file, an experiment file, or a `simbalance.kit.Game`.
Target = Any


class Options(TypedDict, total=False):
    """Each is also a flag, and a key of an experiment file. `docs/commands.md` explains them."""

    games: int | str | None
    precision: float | None
    budget: int | str | None
    players: int | str | Sequence[int] | None
    strategies: StrategyLike | Sequence[StrategyLike] | None
    lineups: Sequence[Any] | Mapping[str, Any] | None
    fixed_seats: bool | None
    settings: Mapping[str, Any] | Sequence[str] | None
    variants: Mapping[str, Any] | Sequence[str] | None
    vary: Mapping[str, Any] | Sequence[str] | None
    goals: Mapping[str, Any] | Sequence[str] | None
    price: str | None
    seed: int | None
    max_rounds: int | None
    seconds_per_turn: float | None
    playtests: str | Path | None
    within: float | Sequence[float] | None
    metrics: str | Sequence[str] | None
    columns: Mapping[str, str] | Sequence[str] | None
    question: str | None
    focus: str | Sequence[str] | None
    against: str | None
    anchor: str | None
    second_opinion: bool | None
    checkpoints: bool | None
    moves: int | str | None
    rows: bool | None
    jobs: int | None
    scheduler: str | None
    out: str | Path | None
    overwrite: bool | None
    report: bool | None
    watch: bool | None


# The groups from which each question makes its list of options.
PLAYING = ("players", "strategies", "settings", "variants", "seed", "max_rounds")
SEATING = ("lineups", "fixed_seats")
WORKING = (*PLAYING, "seconds_per_turn", "jobs", "scheduler")
STORING = (*WORKING, "question", "focus", "checkpoints", "out", "overwrite", "report")
MEASURING = ("within", "metrics", "columns")
_SAMPLING = ("games", "precision", "second_opinion")
_FURTHER = ("vary", "playtests", "moves", "watch", "rows")
ASKING = (*STORING, *SEATING, *MEASURING, *_SAMPLING, *_FURTHER)
READING = ("seconds_per_turn", *MEASURING, "question", "focus")

_FLAGS = {"games": "-n", "players": "-p", "strategies": "-s", "settings": "--set"}
_FLAGS |= {"lineups": "--lineup", "goals": "--goal", "metrics": "--metric", "columns": "--column"}
# These do not change the answer.
_LEFT_OUT = ("jobs", "scheduler", "out", "overwrite", "report")


class _OnlyInPython(Exception):
    pass


def command_line(command: str, arguments: Sequence[object], options: Mapping[str, Any]) -> str:
    """The command that gives the same answer; empty if it needs objects from a script."""
    try:
        words = ["simbalance", command, *map(_word, arguments)]
        for key, value in options.items():
            if key in ("second_opinion", "rows") and value is False:
                words.append(f"--no-{key.replace('_', '-')}")
            elif key not in _LEFT_OUT and value is not None and value is not False:
                flag = _FLAGS.get(key, f"--{key.replace('_', '-')}")
                for word in _values(key, value):
                    words += [flag] if word is True else [flag, word]
    except _OnlyInPython:
        return ""
    return shell_command(words)


def _word(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return f"[{','.join(map(_word, value))}]"
    if not isinstance(value, str | int | float | Path | None):
        raise _OnlyInPython
    return typed(value)


def _values(key: str, value: Any) -> Iterator[Any]:
    def bare(item: object) -> str:
        return _word(item)[1:-1] if isinstance(item, list | tuple | range) else _word(item)

    if key == "variants":
        raise _OnlyInPython
    if value is True:
        yield True
    elif key == "lineups":
        lineups = value.values() if isinstance(value, Mapping) else value
        for lineup in [value] if isinstance(value, str) else lineups:
            yield lineup if isinstance(lineup, str) else shlex.join(map(_word, lineup))
    elif isinstance(value, Mapping):
        yield from (f"{name}={bare(item)}" for name, item in value.items())
    elif isinstance(value, list | tuple) and key != "players":
        yield from map(_word, value)
    else:
        yield bare(value)
