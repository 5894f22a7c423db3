"""`--watch`: ask any question again whenever one of its files is saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import TYPE_CHECKING, Any

from simbalance.questions.common.question import Question

if TYPE_CHECKING:
    from simbalance.questions.common.result import Result

Teller = Callable[["Result | Exception"], None]
"""Shows an answer, or the error that came in its place."""

TELLER: ContextVar[Teller] = ContextVar("teller", default=lambda told: print(told, flush=True))


@contextmanager
def telling(teller: Teller) -> Iterator[None]:
    token = TELLER.set(teller)
    try:
        yield
    finally:
        TELLER.reset(token)


@cache
def watchable(question: Question, function: Callable[..., "Result"]) -> Callable[..., "Result"]:
    """The question's function, which now heeds `watch`."""

    @wraps(function)
    def ask(*arguments: Any, **options: Any) -> "Result":
        from simbalance.questions.watch.repeating import is_wanted, keep_answering

        if is_wanted(question, arguments, options, options.pop("watch", None)):
            return keep_answering(question, function, arguments, options)
        return function(*arguments, **options)

    ask.__module__ = "simbalance"  # where pickle must find it
    return ask
