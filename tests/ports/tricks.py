"""Tricks: a small game for three in the family of Hearts, with four suits of six cards.

All 24 are dealt. Follow the suit that was led if you can; its highest card takes the trick, and the
taker leads next. Each heart taken costs one point, and the 4 of spades costs five. Any card may be
led. Each seat opens one of the three deals, and the lowest total wins."""

from typing import Annotated

from simbalance import kit
from simbalance.kit import Cards, Deck, PerSeat, SeenBy, Size, setting

SUITS = ("clubs", "diamonds", "spades", "hearts")
SPADES, HEARTS = 2, 3
RANKS, CARDS, HAND = 6, 24, 8  # a card is RANKS * suit + rank, both from 0
BLACK_FOUR = RANKS * SPADES + 3


class Rules(kit.Settings):
    deals: int = setting(3, "Deals in a game", low=1, high=12)
    black_four: int = setting(5, "What the 4 of spades costs", low=0, high=20)


class State(kit.GameState):
    rules: Rules
    dealing: Annotated[kit.Stream, kit.Restarts("round")]  # a round is one deal
    deck: Annotated[Deck, Size(CARDS)]
    hand: Annotated[PerSeat[Cards], Size(HAND), SeenBy("owner")]
    trick: Annotated[Cards, Size(3), SeenBy("everybody")]  # the lead comes first
    played: Annotated[Cards, Size(CARDS), SeenBy("everybody")]  # this deal's earlier tricks
    penalty: PerSeat[int]


def deal(state: State) -> None:
    state.played.clear()
    for card in range(CARDS):
        state.deck.add(card, 1)
    for seat in range(state.players):
        state.deck.deal(state.hand[seat], HAND, state.dealing)


def cost(state: State, card: int) -> int:
    return state.rules.black_four if card == BLACK_FOUR else int(card // RANKS == HEARTS)


def legal_moves(state: State, moves: kit.Moves) -> None:
    hand = state.hand[state.seat]
    led = state.trick[0] // RANKS if len(state.trick) > 0 else -1
    must_follow = any(card // RANKS == led for card in hand)
    for card in range(CARDS):
        if card in hand and (not must_follow or card // RANKS == led):
            moves.add(card)


def apply(state: State, move: int) -> None:
    state.hand[state.seat].remove(move)
    state.trick.append(move)
    if len(state.trick) < state.players:
        state.start_turn(state.next_seat(state.seat))
        return
    best = max(card for card in state.trick if card // RANKS == state.trick[0] // RANKS)
    taker = (state.seat + 1 + state.trick.index(best)) % state.players
    for card in state.trick:
        state.penalty[taker] += cost(state, card)
        state.played.append(card)
    state.trick.clear()
    if len(state.played) < CARDS:
        state.start_turn(taker)
    elif state.round == state.rules.deals:
        state.finish()
    else:
        state.start_round(state.round % state.players)
        deal(state)


def score(state: State, seat: int) -> int:
    return state.penalty[seat]


def invariants(state: State) -> None:
    held = [card for hand in state.hand for card in hand]
    assert sorted([*held, *state.trick, *state.played]) == list(range(CARDS))
    earlier = (state.round - 1) * (RANKS + state.rules.black_four)
    assert sum(state.penalty) == earlier + sum(cost(state, card) for card in state.played)


GAME = kit.Game(
    name="tricks",
    state=State,
    players=(3,),
    setup=deal,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    standing=lambda state, seat: -score(state, seat),
    score_name="penalty points",
    move_name=lambda state, move: f"{move % RANKS + 1} of {SUITS[move // RANKS]}",
    invariants=invariants,
)
