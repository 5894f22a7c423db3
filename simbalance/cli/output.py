"""Printing a result, for a person or as JSON."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from simbalance.api.result import Result

# A pipe has no width, and what reads it is better served by unbroken lines.
_PIPE_WIDTH = 1_000


def show(call: Callable[[], "Result"], as_json: bool) -> None:
    """Make the call, print its result and exit with its code."""
    from rich.console import Console

    # Whatever a user's game prints must not get into the JSON.
    with redirect_stdout(sys.stderr):
        result = call()
        data = result.to_json()
    if as_json:
        print(json.dumps(data, indent=1, allow_nan=False))
    else:
        console = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)
        with console.capture() as captured:
            console.print(result)
        print("\n".join(line.rstrip() for line in captured.get().rstrip().splitlines()))
        if result.out:
            print(f"\nResults: {result.out}")
        if result.report:
            print(f"Report:  {result.report}")
    raise typer.Exit(result.exit_code)
