"""What remains to be done. It lets a rule stop for any player's decision and go on afterwards.

A rule calls `then` for each step that follows from it, in order. Those steps all come before
whatever was on the agenda already.
"""

from simbalance.games.ankh.state import State

_FIELD = 256


def then(state: State, step: int, side: int = 0, subject: int = 0) -> None:
    """Schedule a step, for a side, about a figure, region or the like."""
    state.agenda.append((subject * _FIELD + side) * _FIELD + step)


def next_step(state: State, earlier: int) -> None:
    """Take up the next step. The last one added all but the first `earlier` entries."""
    agenda = state.agenda
    low, high = earlier, len(agenda) - 1
    while low < high:
        agenda[low], agenda[high] = agenda[high], agenda[low]
        low, high = low + 1, high - 1
    entry = agenda.pop()
    state.step = entry % _FIELD
    state.side = entry // _FIELD % _FIELD
    state.subject = entry // _FIELD // _FIELD
