"""`simbalance run` and `simbalance describe`."""

from typing import Annotated, Any

import typer

import simbalance
from simbalance.cli.options import Json, Target, with_flags
from simbalance.cli.output import show


@with_flags
def run(target: Target, as_json: Json = False, **options: Any) -> None:
    """Play games, store them, and report how the game plays.

    Example: simbalance run imhotep -n 1M -p 4 --set sides=B
    """
    show(lambda: simbalance.run(target, **options), as_json)


def describe(
    game: Annotated[str | None, typer.Argument(help="A game's name or .py file.")] = None,
    as_json: Json = False,
) -> None:
    """List the games, or one game's settings, strategies, columns and metrics.

    Example: simbalance describe imhotep
    """
    show(lambda: simbalance.describe(game), as_json)
