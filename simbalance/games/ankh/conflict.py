"""The Conflict event: its opening, and what happens in each region."""

from simbalance.games.ankh import story
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.battle import begin_battle, radiance, score_majorities
from simbalance.games.ankh.board import AROUND, SIDES
from simbalance.games.ankh.components import NONE, Guardian, Power
from simbalance.games.ankh.counters import Effect, Source
from simbalance.games.ankh.devotion import complete_gain, shift
from simbalance.games.ankh.pieces import adjacent, destroy_monument, regions_occupied, sides_in
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step
from simbalance.kit import count_bits, each_bit, lowest_bit, narrate


def begin_conflict(state: State, trigger: int) -> None:
    state.conflicts += 1
    state.in_conflict, state.tiebreaker, state.amun_spent = True, trigger, False
    for side in each_bit(state.sides):
        if state.power[side][Power.OMNIPRESENT]:
            regions = regions_occupied(state, side)
            followers = regions * state.rules.omnipresent_followers
            state.followers[side] += followers
            narrate(story.followers_gained, state, side, followers, "Omnipresent")
            state.used[Effect.OMNIPRESENT] += 1
        for scorpion in each_bit(state.army[side] & state.copies[Guardian.GIANT_SCORPION]):
            for monument in each_bit(in_claws(state, state.hex_of[scorpion], state.aim[scorpion])):
                destroy_monument(state, monument)
                state.used[Effect.GIANT_SCORPION] += 1
    for region in range(state.regions):
        then(state, Step.RESOLVE_REGION, trigger, region)
    then(state, Step.END_CONFLICT)


def in_claws(state: State, place: int, aim: int) -> int:
    """The monuments that a Giant Scorpion on this hex, aimed so, would destroy."""
    monuments = 0
    for direction in range(aim, aim + 2):
        near = AROUND[place][direction % SIDES]
        if near != NONE and state.monument_at[near] != NONE and adjacent(state, place, near):
            monuments |= 1 << state.monument_at[near]
    return monuments


def resolve_region(state: State, region: int) -> None:
    present = sides_in(state, region)
    narrate(story.region_entered, state, region, present)
    if count_bits(present) == 1:
        _dominate(state, lowest_bit(present), region)
    elif present:
        begin_battle(state, region, present)


def _dominate(state: State, side: int, region: int) -> None:
    score_majorities(state, region)
    start = state.devotion[side]
    shift(state, side, Source.DOMINATION, state.rules.domination_devotion)
    shift(state, side, Source.RADIANCE, radiance(state, side, region))
    complete_gain(state, side, start)
