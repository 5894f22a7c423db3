"""What a player cannot see: the face-down pair, and pairs that were discarded unseen."""

from simbalance.games.imhotep.components import CARDS
from simbalance.games.imhotep.state import State, Step
from simbalance.kit import Pile, Stream


def _sees_pair(state: State, seat: int) -> bool:
    return state.step == Step.PAIR and state.seat == seat


def imagine(state: State, seat: int, rng: Stream) -> None:
    """Shuffle the hidden cards back into the deck, and deal them again."""
    if not _sees_pair(state, seat):
        _put_back(state, state.pair)
    _put_back(state, state.unseen_discards)
    if not _sees_pair(state, seat):
        _deal_again(state, state.pair, rng)
    _deal_again(state, state.unseen_discards, rng)


def _put_back(state: State, pile: Pile[int]) -> None:
    for card in pile:
        state.market_deck.add(card)


def _deal_again(state: State, pile: Pile[int], rng: Stream) -> None:
    for position in range(len(pile)):
        pile[position] = state.market_deck.draw(rng)


def visible(state: State, seat: int) -> object:
    """The whole state, with the hidden cards and the deck known only as one heap."""
    sees_pair = _sees_pair(state, seat)
    hidden = [*state.unseen_discards, *(() if sees_pair else state.pair)]
    heap = [state.market_deck.unseen[card] + hidden.count(card) for card in range(CARDS)]
    covered = {"rules", "round_luck", "market_luck", "market_deck", "pair", "unseen_discards"}
    names = ("round", "turn", "seat", "active", *State.__annotations__)
    return (
        {name: repr(getattr(state, name)) for name in names if name not in covered},
        heap,
        list(state.market_deck.discards),
        len(state.unseen_discards),
        list(state.pair) if sees_pair else len(state.pair),
    )
