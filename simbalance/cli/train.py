"""`simbalance train`."""

from typing import Annotated, Any

import typer

import simbalance
from simbalance.cli.options import Json, Target, with_flags
from simbalance.cli.output import show


def _text(names: str, metavar: str, text: str) -> Any:
    return typer.Option(*names.split(), metavar=metavar, help=text, show_default=False)


Teacher = Annotated[
    list[str] | None, _text("--strategy -s", "NAME", "The teacher. Default: the game's heuristic.")
]
Budget = Annotated[
    str | None, _text("--budget", "N", "Games to learn from. Default: a few minutes' worth.")
]
Games = Annotated[str | None, _text("--games -n", "N", "Games of each match at the end.")]
File = Annotated[str | None, _text("--out -o", "FILE.npz", "The player. Default: GAME-Np.npz.")]


@with_flags
def train(
    target: Target,
    strategies: Teacher = None,
    budget: Budget = None,
    games: Games = None,
    out: File = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Learn a player by self-play, and measure it. Any command then takes it as -s FILE.npz.

    Example: simbalance train pig -o pig.npz
    """
    options |= {"strategies": strategies, "budget": budget, "games": games, "out": out}
    show(lambda: simbalance.train(target, **options), as_json)
