"""`simbalance baseline`, `check` and `history`."""

from typing import Annotated, Any

import typer

import simbalance
from simbalance.cli.options import Json, with_flags
from simbalance.cli.output import show


def _file(name: str, text: str) -> Any:
    return typer.Option(name, metavar="FILE", help=text, show_default=False)


Baseline = Annotated[str | None, _file("--baseline", "The baseline. Default: FILE.baseline.json.")]
Markdown = Annotated[str | None, _file("--markdown", "Write a pull-request summary.")]


@with_flags
def baseline(
    file: Annotated[str, typer.Argument(help="An experiment's .toml file.")],
    baseline: Baseline = None,
    markdown: Markdown = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Record the balance as it is, in a file to commit, for `check` to compare with.

    It plays as many games as the tolerances need, unless -n says how many.

    Example: simbalance baseline balance.toml
    """
    show(
        lambda: simbalance.baseline(file, baseline=baseline, markdown=markdown, **options), as_json
    )


@with_flags
def check(
    files: Annotated[list[str], typer.Argument(help="Experiments' .toml files.")],
    baseline: Baseline = None,
    junit: Annotated[str | None, _file("--junit", "Write each check as a JUnit test case.")] = None,
    markdown: Markdown = None,
    bisect: Annotated[
        bool, typer.Option("--bisect", metavar="", help="Exit as `git bisect run` expects.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="DIR", help="For the drift plot. Default: runs/check."),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """The drift gate: has the balance moved? Exits 0 (pass), 1 (drift) or 3 (inconclusive).

    Example: simbalance check balance.toml --against origin/main --markdown summary.md
    """
    options |= {"baseline": baseline, "junit": junit, "markdown": markdown, "out": out}
    show(lambda: simbalance.check(*files, bisect=bisect, **options), as_json)


@with_flags
def history(
    file: Annotated[str, typer.Argument(help="An experiment's .toml file.")],
    baseline: Baseline = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="Only this metric; * is any text."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="DIR", help="For the plots. Default: runs/history."),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """When did the balance move? It reads the baseline's commits, and plays nothing.

    Example: simbalance history balance.toml --metric "win.*"
    """
    options |= {"baseline": baseline, "metrics": metrics, "out": out}
    show(lambda: simbalance.history(file, **options), as_json)
