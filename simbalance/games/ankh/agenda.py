"""What remains to be done. It lets a rule stop for any player's decision and go on afterwards.

A rule calls `then` for each step that follows from it, in order. Those steps all come before
whatever was on the agenda already.
"""

from simbalance.games.ankh.state import State


def then(state: State, step: int, side: int = 0, subject: int = 0) -> None:
    """Schedule a step, for a side, about a figure, region or the like."""
    state.agenda.push(step, side, subject)


def next_step(state: State, earlier: int) -> None:
    """Take up the next step. The last one added all but the first `earlier` entries."""
    state.agenda.in_order(earlier)
    state.step, state.side, state.subject = state.agenda.take_top()
