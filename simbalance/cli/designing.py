"""`simbalance new`, `verify`, `play` and `replay`."""

from typing import Annotated, Any

import typer

import simbalance
from simbalance.cli.options import Json, Target, with_flags
from simbalance.cli.output import show


def new_game(
    name: Annotated[str, typer.Argument(help="The game's name, and that of its file.")],
    template: Annotated[
        str | None,
        typer.Option(
            "--template", metavar="KIND", help="market (default), or deckbuilder with its sheet."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write NAME.py: a small, complete game to bend into your own.

    Example: simbalance new game market
    """
    show(lambda: simbalance.new("game", name, template=template), as_json)


def new_strategy(
    name: Annotated[str, typer.Argument(help="The name of the strategy's file.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="A game's name or .py file.")],
    as_json: Json = False,
) -> None:
    """Write NAME.py: a short, working strategy to bend into your own.

    Example: simbalance new strategy cautious --game pig
    """
    show(lambda: simbalance.new("strategy", name, game=game), as_json)


@with_flags
def verify(game: Target, as_json: Json = False, **options: Any) -> None:
    """Check a game's code at every player count; exit 1 on a fault.

    -n is the number of games that are followed move by move in each cell (10).

    Example: simbalance verify market.py
    """
    show(lambda: simbalance.verify(game, **options), as_json)


@with_flags
def play(
    game: Target,
    seat: Annotated[int, typer.Option("--seat", metavar="N", help="Yours, from 1.")] = 1,
    resume: Annotated[
        str | None,
        typer.Option("--resume", metavar="CHOICES", help="Go on with a game; quit prints them."),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Take a seat, to see whether the rules are the ones that you meant.

    Type a move's number or name; or undo, hint or quit. -s names the other players, in order.

    Example: simbalance play imhotep -p 3 --seat 2 --seed 7
    """
    if as_json:
        show(lambda: simbalance.play(game, seat=seat, resume=resume, **options), as_json)
    else:
        simbalance.play(game, seat=seat, resume=resume, **options)


def replay(
    folder: Annotated[str, typer.Argument(help="A results folder.")],
    game_id: Annotated[int, typer.Argument(help="A number from its column game_id.")],
    debug: Annotated[
        bool,
        typer.Option(
            "--debug", metavar="", help="Interpret it all; open pdb at an error or Ctrl-C."
        ),
    ] = False,
    game: Annotated[
        str | None, typer.Option("--game", metavar="FILE", help="The game, if it has moved.")
    ] = None,
    strategies: Annotated[
        list[str] | None,
        typer.Option("--strategy", "-s", metavar="FILE", help="A strategy that has moved."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a stored game again, and tell it move by move.

    Example: simbalance replay runs/pig-1a2b3c4d 17
    """
    show(
        lambda: simbalance.replay(folder, game_id, game=game, strategies=strategies, debug=debug),
        as_json,
    )
