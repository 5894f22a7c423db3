"""Notices and the progress bar. Both go to stderr, and the bar only to a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from simbalance.errors import harmless

_TOLD: ContextVar[set[str] | None] = ContextVar("told", default=None)


def notice(message: str) -> None:
    print(harmless(message), file=sys.stderr, flush=True)


def notice_once(message: str) -> None:
    """For what one command may meet several times, such as a sheet that it reads again."""
    told = _TOLD.get()
    if told is None or message not in told:
        notice(message)
    if told is not None:
        told.add(message)


@contextmanager
def one_command() -> Iterator[None]:
    token = _TOLD.set(set())
    try:
        yield
    finally:
        _TOLD.reset(token)


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    """Yields the function to call with each number of games played."""
    if not sys.stderr.isatty():
        yield lambda played: None
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        "{task.completed:,.0f} of {task.total:,.0f} games",
        "{task.fields[rate]}",
        progress.TimeRemainingColumn(compact=True),
        "left",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=games, rate="")

    def advance(played: int) -> None:
        state = bar.tasks[0]
        rate = (state.completed + played) / max(state.elapsed or 0, 1e-3)
        bar.update(task, advance=played, rate=f"{rate:,.{0 if rate >= 10 else 2}f} a second")

    with bar:
        yield advance
