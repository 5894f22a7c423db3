"""A battle, from its first step to the winner's reward. `aftermath.py` takes it from there."""

from simbalance.games.ankh import story
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.board import Terrain
from simbalance.games.ankh.components import NONE, OF_TYPE, Card, God, Monument, Power
from simbalance.games.ankh.counters import Effect, Source
from simbalance.games.ankh.devotion import ascending, complete_gain, gain, shift
from simbalance.games.ankh.movement import arrive
from simbalance.games.ankh.pieces import add_hexes_beside, majorities, sides_in, standing_on
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, allow_pass, choice
from simbalance.games.ankh.strength import board_strength, card_strength, count_effects
from simbalance.kit import Moves, count_bits, each_bit, lowest_bit, narrate


def begin_battle(state: State, region: int, fighters: int) -> None:
    state.battlefield, state.fighters = region, fighters
    state.doubling = state.winner = NONE
    state.moved = state.flooded = state.dead_cats = state.attuning = 0
    state.killed.fill(0)
    for side in each_bit(fighters):
        state.battles[side] += 1
        state.attuning |= state.power[side][Power.OBELISK_ATTUNED] << side
    attune_round(state)
    for side in each_bit(fighters):
        if state.is_god(side, God.AMUN):
            then(state, Step.TWO_CARDS, side)
    then(state, Step.CHOOSE_CARDS)
    then(state, Step.REVEAL)
    then(state, Step.COMPARE_STRENGTH)
    then(state, Step.REWARD_WINNER)
    then(state, Step.KILL_LOSERS)
    then(state, Step.CONSOLE_LOSERS)
    then(state, Step.END_BATTLE)


def attune_round(state: State) -> None:
    """Each holder of Obelisk Attuned may bring one figure. Those who do are asked again."""
    if state.attuning:
        for side in ascending(state, state.attuning):
            then(state, Step.ATTUNE, side)
        state.attuning = 0
        then(state, Step.ATTUNE_ROUND)


def offer_attuned_figures(state: State, side: int, moves: Moves) -> None:
    figures, sites = state.army[side] & ~state.moved, Moves()
    if figures:
        offer_obelisk_sites(state, lowest_bit(figures), sites)
    if len(sites) > 0:
        for figure in each_bit(figures):
            moves.add(choice(figure, state.hex_of[figure]))
    allow_pass(moves)


def offer_obelisk_sites(state: State, figure: int, moves: Moves) -> None:
    own = state.held[state.owner[figure]] & state.monuments_in[state.battlefield]
    for obelisk in each_bit(own & OF_TYPE[Monument.OBELISK]):
        add_hexes_beside(state, figure, state.site[obelisk], moves)


def attune(state: State, figure: int, place: int) -> None:
    state.moved |= 1 << figure
    state.attuning |= 1 << state.owner[figure]
    state.used[Effect.OBELISK_ATTUNED] += 1
    arrive(state, figure, place)


def score_majorities(state: State, region: int) -> None:
    for side in ascending(state, sides_in(state, region)):
        count = majorities(state, side, state.monuments_in[region])
        gain(state, side, Source.MAJORITY, count * state.rules.majority_devotion)


def compare_strength(state: State) -> None:
    region = state.battlefield
    score_majorities(state, region)
    best = strongest = 0
    for side in each_bit(state.fighters):
        state.stood[side], state.strength[side] = count_bits(state.force(side, region)), 0
        if state.stood[side] > 0:
            strength = board_strength(state, side, region) + card_strength(state, state.cards[side])
            count_effects(state, side, region)
            state.strength[side] = strength
            if strength > best:
                best, strongest = strength, 0
            if strength == best:
                strongest |= 1 << side
    narrate(story.strengths, state)
    if count_bits(strongest) == 1:
        state.winner = lowest_bit(strongest)
    elif state.tiebreaker != NONE and strongest & 1 << state.tiebreaker:
        then(state, Step.TIEBREAKER, state.tiebreaker)


def break_tie(state: State, side: int) -> None:
    state.winner, state.tiebreaker = side, NONE
    state.used[Effect.TIEBREAKER] += 1


def radiance(state: State, side: int, region: int) -> int:
    """What Ra's sun adds to a win or a domination."""
    return state.rules.radiant_devotion if state.force(side, region) & state.radiant else 0


def pharaohs_favour(state: State, region: int) -> int:
    present = state.pharaoh != NONE and state.region[state.pharaoh] == region
    return state.rules.pharaoh_devotion if present else 0


def _is_glorious(state: State, winner: int) -> bool:
    runner_up = 0
    for side in each_bit(state.fighters & ~(1 << winner)):
        runner_up = max(runner_up, state.strength[side])
    margin = state.strength[winner] - runner_up
    return state.power[winner][Power.GLORIOUS] and margin >= state.rules.glorious_margin


def reward_winner(state: State, side: int) -> None:
    rules, region, start = state.rules, state.battlefield, state.devotion[side]
    state.battles_won[side] += 1
    base = rules.glorious_devotion if _is_glorious(state, side) else rules.battle_devotion
    plain = min(base, rules.battle_devotion)
    shift(state, side, Source.BATTLE, plain)
    shift(state, side, Source.GLORIOUS, base - plain)
    if state.plays(side, Card.DROUGHT):
        parched = standing_on(state, state.force(side, region), Terrain.DESERT)
        shift(state, side, Source.DROUGHT, count_bits(parched) * rules.drought_devotion)
    shift(state, side, Source.RADIANCE, radiance(state, side, region))
    shift(state, side, Source.PHARAOH, pharaohs_favour(state, region))
    complete_gain(state, side, start)
    if state.power[side][Power.COMMANDING] and not state.over:
        state.followers[side] += rules.commanding_followers
        state.used[Effect.COMMANDING] += 1
        narrate(story.followers_gained, state, side, rules.commanding_followers, "Commanding")
