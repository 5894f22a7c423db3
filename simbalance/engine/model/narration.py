"""How rules say what has happened, for replays and for a person at the table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    """Something that the rules have told. With `only`, just that seat may hear of it in play."""

    text: str
    only: int | None = None

    def __str__(self) -> str:
        return self.text


NARRATOR: ContextVar[Callable[[Event], None] | None] = ContextVar("narrator", default=None)


def narrate(words: str | Callable[..., str], *arguments: object, only: int | None = None) -> None:
    """Tell an event to `replay` and `play`. It never changes the game.

    The compiler leaves out the whole call with its arguments, so they may be any Python that
    only reads the state.

    Args:
        words: The text, or a function that makes it from `arguments`. The function is called
            only if somebody is listening. An empty text tells nothing.
        arguments: What the function is given.
        only: The one seat that may know of it. A replay tells everything.

    >>> narrate(f"seat {state.seat + 1} loses {state.turn_total} points")
    >>> narrate(battle_report, state, region)
    >>> narrate(f"you draw {Card(card).name}", only=state.seat)
    """
    narrator = NARRATOR.get()
    if narrator is None:
        return
    text = words(*arguments) if callable(words) else " ".join(map(str, (words, *arguments)))
    if text:
        narrator(Event(str(text), only))


@contextmanager
def hearing(narrator: Callable[[Event], None]) -> Iterator[None]:
    """Hear every event that interpreted rules tell."""
    token = NARRATOR.set(narrator)
    try:
        yield
    finally:
        NARRATOR.reset(token)
