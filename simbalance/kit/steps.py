"""A stack of pending steps, which lets an effect stop for a choice and go on afterwards."""

from typing import NamedTuple

from simbalance.engine.model.records import Pile

_FIELD = 256
_MOST_SUBJECT = 32_767


class Pending(NamedTuple):
    """What is to be done, by which seat, and to what: a card, a region, a number of times."""

    step: int
    seat: int
    subject: int


class Steps(Pile[int]):
    """What remains to be done. The step that was pushed last comes first.

    >>> pending: Annotated[Steps, Size(16)]
    >>> state.pending.push(Step.DISCARD, rival)
    >>> state.seat = state.pending.top().seat
    """

    __slots__ = ()

    def push(self, step: int, seat: int = 0, subject: int = 0) -> None:
        """Put a step on top. `step` is a number from 0 to 255, such as a member of an enum."""
        if not (0 <= step < _FIELD and 0 <= seat < _FIELD):
            raise ValueError(f"step {step} for seat {seat}: both must be from 0 to {_FIELD - 1}")
        if abs(subject) > _MOST_SUBJECT:
            raise ValueError(f"a step's subject is at most {_MOST_SUBJECT}, not {subject}")
        self.append((subject * _FIELD + seat) * _FIELD + step)

    def top(self) -> Pending:
        """The step that comes next. It stays on the stack."""
        if len(self) == 0:
            raise IndexError("no step is pending: check the stack's length first")
        entry = self[-1]
        return Pending(entry % _FIELD, entry // _FIELD % _FIELD, entry // _FIELD // _FIELD)

    def take_top(self) -> Pending:
        """Remove the step that comes next, and return it."""
        pending = self.top()
        self.pop()
        return pending

    def in_order(self, earlier: int) -> None:
        """Make the steps pushed since the stack held `earlier` come in the order of pushing."""
        low, high = earlier, len(self) - 1
        while low < high:
            self[low], self[high] = self[high], self[low]
            low, high = low + 1, high - 1
