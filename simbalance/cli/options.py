"""The flags that commands share. Each is passed on, as typed, under its Python name."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from simbalance.questions.catalogue import QUESTIONS

F = TypeVar("F", bound=Callable[..., None])

Target = Annotated[
    str, typer.Argument(help="A game's name, a game's .py file, or an experiment's .toml file.")
]
Json = Annotated[
    bool, typer.Option("--json", metavar="", help="Print one JSON object and nothing else.")
]

_WHAT, _HOW = "What to play", "Where and how"


def _flag(kind: Any, names: str, metavar: str, text: str, panel: str = _WHAT) -> Any:
    """A switch has the metavar "": without one, its help shows "<bool>" as if it took a value."""
    option = typer.Option(
        *names.split(), metavar=metavar, help=text, rich_help_panel=panel, show_default=False
    )
    return Annotated[kind | None, option]


_MANY = list[str]
FLAGS = {
    "games": _flag(str, "--games -n", "N", "Games for each cell (set-up): 5000, 250k, 1M."),
    "precision": _flag(
        str, "--precision", "X", "Instead of -n: play until win shares are known to within X."
    ),
    "budget": _flag(str, "--budget", "N", "The most games in all."),
    "players": _flag(_MANY, "--players -p", "N,N", "Player counts; one cell each."),
    "strategies": _flag(
        _MANY,
        "--strategy -s",
        "NAME",
        "A name or FILE.py, with :key=value if you like. Repeat it; the last fills the seats.",
    ),
    "lineups": _flag(_MANY, "--lineup", "NAMES", 'Instead of -s: "mcts default". One cell each.'),
    "fixed_seats": _flag(bool, "--fixed-seats", "", "Keep the strategies in the order given."),
    "settings": _flag(_MANY, "--set", "KEY=VALUE", "Change a rule; @FILE.csv reads a table."),
    "vary": _flag(_MANY, "--vary", "KEY=VALUES", "Try each of A,B or of LO..HI or LO..HI:STEP."),
    "goals": _flag(_MANY, "--goal", "METRIC=GOAL", "Such as =30, =..60, =0.24.., =min or =max."),
    "price": _flag(str, "--price", "COLUMN", "The cards' prices, if not in cost or price."),
    "seed": _flag(str, "--seed", "N", "The same seed plays the same games. Default 0."),
    "max_rounds": _flag(str, "--max-rounds", "N", "Stop a game as unfinished. Default 1000."),
    "seconds_per_turn": _flag(str, "--seconds-per-turn", "S", "The pace, for minutes."),
    "playtests": _flag(str, "--playtests", "FILE", "A sheet of real plays: they give the pace."),
    "within": _flag(_MANY, "--within", "MINUTES", "What share of games is over by then?"),
    "metrics": _flag(_MANY, "--metric", "NAME", "Lead with this, or with NAME where CONDITION."),
    "columns": _flag(_MANY, "--column", "NAME=SQL", 'A column of your own: "rich=score >= 40".'),
    "question": _flag(str, "--question", "TEXT", "The report's title."),
    "focus": _flag(_MANY, "--focus", "TOPIC", "Answer this first: a topic, or a metric."),
    "against": _flag(str, "--against", "REF", "Say what this branch changes against a git ref."),
    "anchor": _flag(str, "--anchor", "REF", "Hold the metrics to this git ref's baseline too."),
    "second_opinion": _flag(
        bool,
        "--second-opinion/--no-second-opinion",
        "",
        "Ask other kinds of player too. Unless you name strategies, a report of run, length, "
        "compare or sweep does so unasked.",
    ),
    "checkpoints": _flag(bool, "--checkpoints", "", "Store the standings of every round.", _HOW),
    "moves": _flag(str, "--moves", "N", "Store each decision of the first N games.", _HOW),
    "rows": _flag(
        bool, "--rows/--no-rows", "", "Keep every game, or only tallies and a sample.", _HOW
    ),
    "jobs": _flag(str, "--jobs -j", "N", "Workers here. Default: one for each core.", _HOW),
    "scheduler": _flag(str, "--scheduler", "ADDRESS", "Play on this Dask cluster.", _HOW),
    "out": _flag(str, "--out -o", "DIR", "The results folder. Default: runs/GAME-HASH.", _HOW),
    "overwrite": _flag(bool, "--overwrite", "", "Replace the run that is there.", _HOW),
    "report": _flag(bool, "--report/--no-report", "", "Write the report (default).", _HOW),
    "watch": _flag(bool, "--watch/--no-watch", "", "Answer again whenever a file is saved.", _HOW),
}


def with_flags(command: F) -> F:
    """Give a command its shared flags. They arrive in its `**options`, None where not given."""
    signature = inspect.signature(command)
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in FLAGS.items()
        if name in QUESTIONS[command.__name__].options and name not in signature.parameters
    ]
    command.__signature__ = signature.replace(parameters=[*own, *shared])  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in [*own, *shared]}
    return command
