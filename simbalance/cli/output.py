"""Printing a result, for a person or as JSON."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import typer

from simbalance.errors import harmless

if TYPE_CHECKING:
    from simbalance.questions.common.result import Result

# A pipe has no width, and what reads it is better served by unbroken lines.
_PIPE_WIDTH = 1_000


def show(call: Callable[[], "Result"], as_json: bool) -> None:
    """Make the call, print its result and exit with its code."""
    # Whatever a user's game prints must not get into the JSON.
    with redirect_stdout(sys.stderr):
        result = call()
        data = result.to_json()
    text = json.dumps(data, indent=1, allow_nan=False) if as_json else _for_a_person(result)
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Typer would exit with 1, which means drift.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    raise typer.Exit(result.exit_code)


def _for_a_person(result: "Result") -> str:
    from rich.console import Console

    console = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    with console.capture() as captured:
        console.print(result)
    lines = [line.rstrip() for line in captured.get().rstrip().splitlines()]
    lines += [""] if result.out or result.report else []
    lines += [harmless(f"Results: {result.out}")] if result.out else []
    lines += [harmless(f"Report:  {result.report}")] if result.report else []
    return "\n".join(lines)
