"""Keeps its sled stocked, loads beside its own stones, and sails the ships that carry them."""

from simbalance.games.imhotep import Kind, Site, State, kind_of, ship_of, site_of, stones_aboard
from simbalance.kit import Player, Settings, setting


class Parameters(Settings):
    temple: float = setting(0.5, "How much it likes to sail to the Temple", low=-5, high=5)
    patience: float = setting(2, "Its own stones aboard before it is keen to sail", low=0, high=4)


def score_move(state: State, move: int, me: Player[Parameters]) -> float:
    """The move with the highest score is played. A tie is broken at random."""
    if kind_of(move) == Kind.SAIL:
        liking = me.params.temple if site_of(move) == Site.TEMPLE else 0.0
        return 2 + stones_aboard(state, ship_of(move), me.seat) - me.params.patience + liking
    if kind_of(move) == Kind.LOAD:
        return 2 + 0.1 * stones_aboard(state, ship_of(move), me.seat)
    if kind_of(move) == Kind.TAKE_STONES:
        return 3 - 1.5 * state.sled[me.seat]
    return 1
