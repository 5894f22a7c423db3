"""A table of functions, of which a card's column or a pending step picks one."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from simbalance.errors import InputError

Effect = Callable[..., Any]


class Effects:
    """Functions that take the same arguments, each under a key.

    >>> EFFECTS = Effects(coins, draw)              # under their own names
    >>> class Card(Settings):
    ...     effect: EFFECTS.names = setting("coins", "What it does")
    >>> EFFECTS.run(card.effect, state, card)

    The keys may also be given, as texts or as the members of an `IntEnum`:
    `Effects({Step.DISCARD: discard, Step.TRASH: trash})`.
    """

    def __init__(self, *effects: Effect | Mapping[Any, Effect]) -> None:
        named: dict[Any, Effect] = {}
        for given in effects:
            pairs = given if isinstance(given, Mapping) else {getattr(given, "__name__", ""): given}
            for key, effect in pairs.items():
                if not callable(effect) or key == "<lambda>":
                    raise InputError('Effects takes named functions, or {"name": function}.')
                if key in named:
                    raise InputError(f'Two effects are called "{key}". Rename one.')
                named[key] = effect
        self._table: Any = named
        if named and all(isinstance(key, int) and key >= 0 for key in named):
            self._table = [named.get(key, _missing) for key in range(max(named) + 1)]
        elif not named or not all(isinstance(key, str) for key in named):
            raise InputError("The keys of Effects are all texts, or all whole numbers from 0.")
        self._keys = tuple(named)

    @property
    def names(self) -> Any:
        """The type of a column that picks an effect. A sheet with any other is refused."""
        return Literal[self._keys]

    def run(self, key: Any, *arguments: Any) -> Any:
        """Call the effect under `key` with the arguments, and return its result."""
        return self._table[key](*arguments)


def _missing(*arguments: Any) -> Any:
    raise KeyError("the table of effects has nothing under this number")
