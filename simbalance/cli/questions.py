"""`length`, `compare`, `sweep` and `openings`; `report` and `export` for stored runs."""

from typing import Annotated, Any

import typer

import simbalance
from simbalance.cli.options import Json, Target, with_flags
from simbalance.cli.output import show

Folder = Annotated[str, typer.Argument(metavar="DIR", help="A results folder.")]


def _out(text: str) -> Any:
    return typer.Option("--out", "-o", metavar="DIR", help=text, show_default=False)


@with_flags
def length(target: Target, as_json: Json = False, **options: Any) -> None:
    """How long is a game? In rounds, turns and minutes, at each player count.

    Example: simbalance length imhotep --within 45 --seconds-per-turn 15
    """
    show(lambda: simbalance.length(target, **options), as_json)


@with_flags
def compare(
    target: Annotated[
        str, typer.Argument(help="A game, its .py file, an experiment file, or a results folder.")
    ],
    variants: Annotated[
        list[str] | None,
        typer.Argument(
            help="Each is base, a name from the experiment file, settings (KEY=A,KEY=B), another "
            ".py file of the game, or another results folder."
        ),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """What changes between variants, or between two stored runs? Each is set against the first.

    Example: simbalance compare imhotep sides=A sides=B
    """
    show(lambda: simbalance.compare(target, *variants or (), **options), as_json)


@with_flags
def sweep(target: Target, as_json: Json = False, **options: Any) -> None:
    """Play every combination of some settings, and say what each one does.

    Example: simbalance sweep imhotep --vary temple=A,B --vary rounds=4..6
    """
    show(lambda: simbalance.sweep(target, **options), as_json)


@with_flags
def openings(target: Target, as_json: Json = False, **options: Any) -> None:
    """Which first move is best? Each is forced in turn, on the same luck.

    Example: simbalance openings imhotep -p 3 --set sides=B
    """
    show(lambda: simbalance.openings(target, **options), as_json)


@with_flags
def report(
    folders: Annotated[
        list[str], typer.Argument(metavar="DIR...", help="One or more results folders.")
    ],
    out: Annotated[
        str | None,
        _out("Where to write it. Default: the results folder; for several, reports/joined-…"),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Write the report of a stored run again, or join several into one page. No new games.

    Example: simbalance report runs/imhotep-1a2b3c4d --seconds-per-turn 20
    """
    show(lambda: simbalance.report(*folders, out=out, **options), as_json)


def export(
    folder: Folder,
    kind: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="csv or parquet.")
    ] = "csv",
    out: Annotated[str | None, _out("Where to write them. Default: DIR/export.")] = None,
    as_json: Json = False,
) -> None:
    """Write a stored run's rows and estimates as CSV or Parquet, one file for each table.

    Example: simbalance export runs/imhotep-1a2b3c4d --format csv
    """
    show(lambda: simbalance.export(folder, format=kind, out=out), as_json)
