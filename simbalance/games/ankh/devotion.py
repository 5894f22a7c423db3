"""The devotion track and its stack, and winning."""

from simbalance.games.ankh import story
from simbalance.games.ankh.components import Power
from simbalance.games.ankh.counters import Ending, Source
from simbalance.games.ankh.state import State
from simbalance.kit import Pile, each_bit, narrate


def in_the_red(state: State, devotion: int) -> bool:
    return devotion <= state.rules.last_red_space


def is_behind(state: State, side: int, other: int) -> bool:
    if state.devotion[side] == state.devotion[other]:
        return state.arrival[side] < state.arrival[other]
    return state.devotion[side] < state.devotion[other]


def ascending(state: State, sides: int) -> Pile[int]:
    """The sides, the one with least devotion first. The list is good until the next call."""
    ranking = state.ranking
    ranking.clear()
    for side in each_bit(sides):
        place = len(ranking)
        ranking.append(side)
        while place > 0 and is_behind(state, side, ranking[place - 1]):
            ranking[place] = ranking[place - 1]
            place -= 1
        ranking[place] = side
    return ranking


def shift(state: State, side: int, source: int, amount: int) -> None:
    """Move a token along the track, as far as that goes, and onto the top of its new stack."""
    start = state.devotion[side]
    end = min(max(start + amount, 0), state.rules.winning_devotion)
    if end == start or state.over:
        return
    state.arrivals += 1
    state.devotion[side], state.arrival[side] = end, state.arrivals
    narrate(story.devotion_moved, state, side, source, end - start)
    for seat in range(state.players):
        if state.side_of[seat] == side:
            state.points[seat][source] += end - start
    if end == state.rules.winning_devotion:
        declare_winner(state, side, Ending.TOP_OF_TRACK)


def gain(state: State, side: int, source: int, amount: int) -> None:
    start = state.devotion[side]
    shift(state, side, source, amount)
    complete_gain(state, side, start)


def complete_gain(state: State, side: int, start: int) -> None:
    """Apply Bountiful, once, to all that the side has gained since it stood on `start`."""
    bountiful = state.power[side][Power.BOUNTIFUL] and in_the_red(state, start)
    if bountiful and state.devotion[side] > start:
        shift(state, side, Source.BOUNTIFUL, state.rules.bountiful_devotion)


def declare_winner(state: State, side: int, ending: int) -> None:
    state.win(side)
    note_ending(state, ending)


def note_ending(state: State, ending: int) -> None:
    state.ending[ending] = True
    for seat in range(state.players):
        state.trailing_won |= state.trailing[seat] and state.has_won(seat)
