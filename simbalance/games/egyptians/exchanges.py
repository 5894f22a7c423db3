"""Barter and battle: both sides stake as many cards, unseen, and swap them or throw for them."""

from simbalance.games.egyptians import story
from simbalance.games.egyptians.state import State, Step
from simbalance.kit import narrate


def largest_stake(state: State, rival: int) -> int:
    """The most cards a side for which the active player can challenge this seat."""
    if rival == state.active:
        return 0
    return min(state.hand[state.active].size, state.hand[rival].size)


def offer_challenge(state: State, step: int) -> int:
    """`step`, which is BARTER or BATTLE, if there is anyone to challenge."""
    for rival in range(state.players):
        if largest_stake(state, rival):
            return step
    return Step.END


def challenge(state: State, rival: int, cards: int) -> int:
    state.is_battle = state.step == Step.BATTLE
    state.opponent, state.stake_size = rival, cards
    if state.rules.battle_refusable if state.is_battle else state.rules.barter_refusable:
        state.seat = rival
        return Step.CONSENT
    return gather_stakes(state)


def gather_stakes(state: State) -> int:
    """Fill the challenger's stake and then the opponent's, stopping where an owner must choose."""
    for seat in (state.active, state.opponent):
        hand, stake = state.hand[seat], state.stake[seat]
        wanted = state.stake_size - stake.size
        if state.rules.stake_pick == "random":
            for _ in range(wanted):
                stake.add(hand.take_blind(state.blind))
        elif wanted == hand.size:
            stake.take_all(hand)
        elif wanted:
            state.seat = seat
            return Step.STAKE
    state.seat = state.active
    return Step.SETTLE


def add_to_stake(state: State, card: int) -> int:
    state.hand[state.seat].remove(card)
    state.stake[state.seat].add(card)
    return gather_stakes(state)


def settle(state: State) -> int:
    challenger, opponent = state.active, state.opponent
    if state.is_battle:
        state.battles[challenger] += 1
        winner = challenger if _challenger_throws_higher(state) else opponent
        narrate(f"Seat {winner + 1} wins the battle, and takes both stakes.")
        narrate(story.stake_received, state, winner, challenger + opponent - winner, only=winner)
        state.hand[winner].take_all(state.stake[challenger])
        state.hand[winner].take_all(state.stake[opponent])
    else:
        state.barters[challenger] += 1
        narrate(f"Seats {challenger + 1} and {opponent + 1} swap their stakes.")
        narrate(story.stake_received, state, challenger, opponent, only=challenger)
        narrate(story.stake_received, state, opponent, challenger, only=opponent)
        state.hand[challenger].take_all(state.stake[opponent])
        state.hand[opponent].take_all(state.stake[challenger])
    return Step.END


def _challenger_throws_higher(state: State) -> bool:
    while True:
        own, other = state.dice.roll(), state.dice.roll()
        narrate(story.does, state, f"throws {own} against {other}")
        if own != other:
            return own > other
