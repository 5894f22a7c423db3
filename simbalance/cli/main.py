"""The `simbalance` command, and how each way of ending becomes an exit code."""

import atexit
import gc
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any

import typer

from simbalance.cli import advising, designing, gate, questions, run, tournament, train
from simbalance.cli.encoding import spell_out_symbols
from simbalance.cli.output import explained, print_failure
from simbalance.cli.wildcards import with_files_listed
from simbalance.version import __version__

INTERRUPTED = 130
# `git bisect run` blames the commit for these, and stops at 128. The fault is the command's.
_NO_VERDICT, _END_BISECTION = (2, 4, 5), 128
# In fewer, the boxed help cuts the names of flags short.
_LEAST_COLUMNS_FOR_PANELS = 80
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(
    name="simbalance",
    help="Monte Carlo balance analysis for board games. Start with: simbalance describe",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"simbalance {__version__}")
        raise typer.Exit


@app.callback()
def _before(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            metavar="",
            callback=_print_version,
            is_eager=True,
            help="Show the version.",
        ),
    ] = False,
) -> None:
    pass


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Errors become a message and an exit code, with no traceback."""

    @wraps(command)
    def guard(*args: Any, **kwargs: Any) -> None:
        as_json = bool(kwargs.get("as_json"))
        try:
            command(*args, **kwargs)
        except (typer.Exit, typer.Abort, typer.BadParameter, BrokenPipeError):
            raise
        except KeyboardInterrupt as interruption:
            message = str(interruption) or "Interrupted. Run the same command to go on."
            print_failure(message, INTERRUPTED, as_json, prefix="")
            raise typer.Exit(INTERRUPTED) from None
        except Exception as error:
            message, code = explained(error)
            print_failure(message, code, as_json)
            raise typer.Exit(code) from None

    return guard


COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Ask": (run.describe, run.run, questions.length, questions.compare, questions.sweep),
    "Improve": (
        train.train,
        tournament.tournament,
        advising.audit,
        advising.cards,
        questions.openings,
        advising.tune,
    ),
    "Guard": (gate.baseline, gate.check, gate.history),
    "Read a stored run": (questions.report, questions.export, designing.replay),
    "Write your own": (designing.verify, designing.play),
}
for _panel, _commands in COMMANDS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(guarded(_command))

_new = typer.Typer(
    help="Write a working file to start from.\n\nExample: simbalance new game market",
    no_args_is_help=True,
)
_new.command("game")(guarded(designing.new_game))
_new.command("strategy")(guarded(designing.new_strategy))
app.add_typer(_new, name="new", rich_help_panel="Write your own")


def main() -> None:
    # Most objects are made by imports and never freed, so looking for cycles among them is waste.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    spell_out_symbols()
    if shutil.get_terminal_size().columns < _LEAST_COLUMNS_FOR_PANELS:
        app.rich_markup_mode = None
    try:
        app(args=with_files_listed(sys.argv[1:]) if sys.platform == "win32" else None)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            # A thread may be stuck in a user's loop or in the compiler, and cannot be joined.
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(INTERRUPTED)
        if leaving.code in _NO_VERDICT and "--bisect" in sys.argv:
            sys.exit(_END_BISECTION)
        raise
