"""Trades to gain cards and to block rivals, and remembers which cards are of no use to them."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from simbalance.games.egyptians import (
    MOST_PLAYERS,
    NO,
    TYPES,
    YES,
    Card,
    Grade,
    Square,
    State,
    Step,
    can_be_raided,
    card_move,
    challenge_move,
    grade_move,
    lacking_types,
    raid_move,
    rival_of,
    spare_cards,
    spare_copies,
    square_under,
    squares_to_start,
    stopping_resolves,
    useful_types,
)
from simbalance.kit import (
    NOBODY,
    Ints,
    Record,
    RememberingPlayer,
    Settings,
    Size,
    lowest_bit,
    setting,
)


class Parameters(Settings):
    """Worths, in unseen cards received by a player who still lacks a type."""

    block: float = setting(1.0, "The worth of taking the whole hand of a rival who needs one type")
    feed: float = setting(0.2, "The cost of each card given to such a rival")
    insurance: float = setting(0.2, "The worth of a card once none is lacking: raids happen")
    variety: float = setting(0.1, "The worth of each card in the hand that is traded with")
    battle: float = setting(0.7, "The worth of a battle's gains, beside a barter's")


class Memory(Record):
    has_type: Annotated[Ints, Size(MOST_PLAYERS)]  # a bit for each type given to or by that seat
    trade_turn: int  # the turn of a trade whose cards have yet to be looked at, or 0
    partner: int
    kept: Annotated[Ints, Size(Card)]  # the hand, before that trade's cards arrived


Me: TypeAlias = RememberingPlayer[Parameters, Memory]


def choose(state: State, moves: Sequence[int], me: Me) -> int:
    step, seat = state.step, me.seat
    note_cards_received(state, me)
    if step == Step.SIX:
        return NO if worth_stopping(state, seat) else YES
    if step == Step.BARTER or step == Step.BATTLE:
        move = best_challenge(state, seat, me.params)
        if move != NO:
            note_trade(state, rival_of(move), me)
        return move
    if step == Step.CONSENT:
        return YES if state.stake_size <= spare_cards(state, seat) else NO
    if step == Step.STAKE:
        return card_move(stake(state, me))
    if step == Step.PUT_UNDER:
        return card_move(card_to_give(state, seat, 0))
    if step == Step.ENTOMB:
        useful = useful_types(state, seat)
        return card_move(lowest_bit(useful)) if useful else NO
    if step == Step.RAID:
        return raid_move(nearest_to_winning(state))
    if step == Step.GRADE:
        return grade_move(Grade.HARD)
    return YES


def worth_stopping(state: State, seat: int) -> bool:
    square = square_under(state, seat)
    if not stopping_resolves(state):
        return False
    if square == Square.PYRAMID:
        return useful_types(state, seat) != 0
    if square == Square.QUESTION:  # a right answer is likelier than a 1
        return state.complete[seat] and squares_to_start(state, seat) == 1
    return square == Square.ROLL_AGAIN


def best_challenge(state: State, seat: int, worth: Parameters) -> int:
    """Only spare cards are staked. Owners give up their useful cards last, so to block a rival
    takes their whole hand."""
    need = 1.0 if lacking_types(state, seat) else worth.insurance
    best, most = NO, 0.0
    for rival in range(state.players):
        held, danger = state.hand[rival].size, threat(state, rival)
        cards = min(spare_cards(state, seat), held)
        if rival == seat or cards == 0:
            continue
        gain = need * (cards + worth.variety * held) + worth.block * danger * (cards == held)
        cost = worth.feed * danger * cards
        value = worth.battle * gain - cost / 2 if state.step == Step.BATTLE else gain - cost
        if value > most:
            best, most = challenge_move(rival, cards), value
    return best


def threat(state: State, rival: int) -> float:
    """How much the rival's hand matters: 1 if their pyramid lacks a single type."""
    if state.complete[rival]:
        return 0.3  # it is only their insurance against a raid
    built = min(state.pyramid[rival].size, TYPES - 1) / (TYPES - 1)
    return built * built * built


def stake(state: State, me: Me) -> int:
    rival = state.opponent if me.seat == state.active else state.active
    card = card_to_give(state, me.seat, me.memory.has_type[rival])
    note_trade(state, rival, me)
    me.memory.kept[card] -= 1
    me.memory.has_type[rival] |= 1 << card
    return card


def card_to_give(state: State, seat: int, harmless_types: int) -> int:
    """A spare card before all else; then a type that the rival has; then the most plentiful."""
    best, most = NOBODY, -1
    for card in range(TYPES):
        spares = spare_copies(state, seat, card)
        value = 1000 * (spares > 0) + 200 * (harmless_types >> card & 1) + spares
        if state.hand[seat].copies[card] and value > most:
            best, most = card, value
    return best


def nearest_to_winning(state: State) -> int:
    best, most = NOBODY, 0.0
    for rival in range(state.players):
        value = min(state.pyramid[rival].size, TYPES - 1) + 0.03 * state.hand[rival].size
        if state.complete[rival]:
            length = len(state.rules.squares)
            value += 3 - squares_to_start(state, rival) % length / length
        if can_be_raided(state, rival) and value > most:
            best, most = rival, value
    return best


def note_trade(state: State, rival: int, me: Me) -> None:
    me.memory.trade_turn, me.memory.partner = state.turn, rival
    me.memory.kept.copy_from(state.hand[me.seat].copies)


def note_cards_received(state: State, me: Me) -> None:
    """Whatever has come since the last trade was most likely a spare of that partner's."""
    memory = me.memory
    if 0 < memory.trade_turn < state.turn:
        memory.trade_turn = 0
        for card in range(TYPES):
            if state.hand[me.seat].copies[card] > memory.kept[card]:
                memory.has_type[memory.partner] |= 1 << card
