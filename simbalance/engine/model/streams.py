"""Sources of chance. A draw depends on the seed, the block, the stream and the step alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Literal

from simbalance.engine.model.bits import fraction, mix, scale
from simbalance.engine.model.fields import Long
from simbalance.engine.model.records import Array, Record

_MANY_KINDS = 64


@dataclass(frozen=True)
class Restarts:
    """When a stream moves on to fresh numbers, however many the last step used.

    That keeps two variants of a game on the same luck for as long as can be.
    """

    each: Literal["turn", "round", "game"]


class Stream(Record):
    """One source of chance, such as the dice. The field's name is the stream's name."""

    _counter: Long
    _key: Long  # between the counts, or they are added as one vector, which stalls the processor
    _draws: Long

    def _restart(self, step: int) -> None:
        self._counter = step << 32

    def _bits(self) -> int:
        counter = self._counter
        self._counter = counter + 1
        self._draws += 1
        return mix(self._key, counter)

    def _below(self, limit: int) -> int:
        if limit < 1:
            raise ValueError(f"there is nothing to draw from: {limit} possibilities")
        return scale(self._bits(), limit)

    def _pick(self, counts: Array[int], total: int) -> int:
        """An index, in proportion to `counts`. If they are few, there is no branch to miss."""
        left = self._below(total)
        index = 0
        for count in counts:
            left -= count
            if len(counts) > _MANY_KINDS and left < 0:
                break
            index += left >= 0
        return index

    def below(self, limit: int) -> int:
        """One of 0 to `limit` - 1, each as likely."""
        number = self._below(limit)
        announce(self, "picks", number)
        return number

    def roll(self, sides: int = 6) -> int:
        """A throw of a die: 1 to `sides`."""
        face = self._below(sides) + 1
        announce(self, "rolls", face)
        return face

    def uniform(self) -> float:
        """A number from 0 up to 1."""
        number = fraction(self._bits())
        announce(self, "picks", number)
        return number

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        happens = fraction(self._bits()) < probability
        announce(self, "says", happens)
        return happens

    def weighted(self, weights: Array[Any] | list[Any] | tuple[Any, ...]) -> int:
        """An index into `weights`, each as likely as its weight."""
        total = 0.0
        for weight in weights:
            if weight < 0:
                raise ValueError(f"a weight of {weight} is below 0")
            total += weight
        if total <= 0:
            raise ValueError("there is nothing to draw from: every weight is 0")
        left = fraction(self._bits()) * total
        picked = 0
        for index in range(len(weights)):
            if weights[index] > 0 and left >= 0:
                picked = index
                left -= weights[index]
        announce(self, "picks", picked)
        return picked

    def shuffle(self, items: Array[Any]) -> None:
        """Put `items` in a random order. Strategies see that order unless `imagine` hides it."""
        for last in range(len(items) - 1, 0, -1):
            other = self._below(last + 1)
            items[last], items[other] = items[other], items[last]
        announce(self, "shuffles", items)


Listener = Callable[[Record, str, object], None]
LISTENER: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Hear of every throw and draw that interpreted rules make."""
    token = LISTENER.set(listener)
    try:
        yield
    finally:
        LISTENER.reset(token)


def announce(source: Record, verb: str, result: object) -> None:
    """Tell a replay about a throw or a draw. Compiled, this is nothing."""
    if listener := LISTENER.get():
        listener(source, verb, result)


def stream_key(seed: int, name: str) -> int:
    digest = blake2b(f"{seed}/{name}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
