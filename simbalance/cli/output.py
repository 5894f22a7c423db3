"""Printing a result, for a person or as JSON."""

import json
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import typer

from simbalance.errors import RunError, SimbalanceError, harmless
from simbalance.questions.watch import telling
from simbalance.version import FORMAT

if TYPE_CHECKING:
    from simbalance.questions.common.result import Result

# A pipe has no width, and what reads it is better served by unbroken lines.
_PIPE_WIDTH = 1_000


def show(call: Callable[[], "Result"], as_json: bool) -> None:
    """Make the call, print its result and exit with its code."""
    stdout = sys.stdout

    def tell(told: "Result | Exception") -> None:
        """With --watch. Each JSON object has a line of its own."""
        with redirect_stdout(stdout):
            if isinstance(told, Exception):
                print_failure(*explained(told), as_json)
            elif not _printed(_json(told, None) if as_json else f"\n{_for_a_person(told)}\n"):
                raise typer.Exit

    # Whatever a user's game prints must not get into the JSON.
    with redirect_stdout(sys.stderr), telling(tell):
        result = call()
        code = result.exit_code  # which works out the answer
        data = _json(result, indent=1) if as_json else ""
    _printed(data or _for_a_person(result))
    raise typer.Exit(code)


def explained(error: Exception) -> tuple[str, int]:
    """Its message and its exit code."""
    if os.environ.get("SIMBALANCE_TRACEBACK"):
        traceback.print_exception(error)
    if isinstance(error, SimbalanceError):
        return str(error), error.exit_code
    hint = "This was not expected. SIMBALANCE_TRACEBACK=1 shows where it happened."
    return f"{type(error).__name__}: {error}\n{hint}", RunError.exit_code


def print_failure(message: str, code: int, as_json: bool, prefix: str = "Error: ") -> None:
    print(prefix + harmless(message), file=sys.stderr, flush=True)
    if as_json:
        _printed(json.dumps({"format": FORMAT, "error": message, "exit_code": code}))


def _printed(text: str) -> bool:
    """False if the reader has had enough, as `head` does."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # Typer would exit with 1, which means drift.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def _json(result: "Result", indent: int | None) -> str:
    return json.dumps(result.to_json(), indent=indent, allow_nan=False)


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
