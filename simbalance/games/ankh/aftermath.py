"""Deaths and what follows from them, and the last steps of a battle."""

from simbalance.games.ankh import story
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.components import (
    FULL_HAND,
    GOD_FIGURES,
    NONE,
    WARRIORS,
    Card,
    God,
    Guardian,
    Power,
    god_figure,
    has,
)
from simbalance.games.ankh.counters import Effect, Source
from simbalance.games.ankh.devotion import ascending, gain, shift
from simbalance.games.ankh.palace import return_political_cards
from simbalance.games.ankh.pieces import (
    add_hexes_beside,
    enemies_beside,
    has_bare_land,
    lift_figure,
    pool,
    side_with,
)
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, allow_pass, choice
from simbalance.kit import Moves, count_bits, each_bit, lowest_bit, narrate


def losers(state: State) -> int:
    return state.fighters if state.winner == NONE else state.fighters & ~(1 << state.winner)


def doom_losers(state: State) -> None:
    """Mark who dies. Isis may then give up figures that she could have saved."""
    state.doomed = 0
    for side in each_bit(losers(state)):
        exposed = _exposed(state, side)
        if state.is_god(side, God.ISIS):
            for figure in each_bit(exposed):
                if enemies_beside(state, figure):
                    exposed &= ~(1 << figure)
                    state.used[Effect.ISIS] += 1
            then(state, Step.SACRIFICE, side)
        state.doomed |= exposed


def _exposed(state: State, side: int) -> int:
    return state.force(side, state.battlefield) & ~GOD_FIGURES & ~state.flooded


def offer_sacrifices(state: State, isis: int, moves: Moves) -> None:
    for figure in each_bit(_exposed(state, isis) & ~state.doomed):
        moves.add(choice(figure, state.hex_of[figure]))
    allow_pass(moves)


def sacrifice(state: State, isis: int, figure: int) -> None:
    state.doomed |= 1 << figure
    state.used[Effect.ISIS] -= 1
    then(state, Step.SACRIFICE, isis)


def kill(state: State, figures: int, curse_now: bool) -> None:
    """These figures die together. A Cat Mummy's curse falls now, or once the battle is lost."""
    bereaved = 0
    for figure in each_bit(figures):
        side = state.owner[figure]
        narrate(story.death, state, figure)
        lift_figure(state, figure)
        state.killed[side] += 1
        state.figures_lost[side] += 1
        bereaved |= has(WARRIORS, figure) << side
    state.radiant &= ~figures
    state.flooded &= ~figures
    state.dead_cats |= figures & state.copies[Guardian.CAT_MUMMY]
    if curse_now:
        _schedule_curses(state)
    _for_each(state, figures & state.copies[Guardian.MUMMY], Step.MUMMY_SITE)
    anubis = side_with(state, God.ANUBIS)
    if anubis != NONE:
        then(state, Step.TRAP, anubis, bereaved & ~(1 << anubis))


def _for_each(state: State, figures: int, step: int) -> None:
    if figures:
        for side in ascending(state, state.sides):
            for figure in each_bit(figures & state.owned[side]):
                then(state, step, side, figure)


def _schedule_curses(state: State) -> None:
    _for_each(state, state.dead_cats, Step.CURSE)
    state.dead_cats = 0


def curse(state: State, owner: int) -> None:
    for side in ascending(state, state.sides & ~(1 << owner)):
        shift(state, side, Source.CAT_MUMMY, -state.rules.cat_mummy_loss)


def offer_mummy_sites(state: State, mummy: int, moves: Moves) -> None:
    add_hexes_beside(state, mummy, state.hex_of[god_figure(state.owner[mummy])], moves)


def offer_prisoners(state: State, bereaved: int, moves: Moves) -> None:
    if count_bits(state.trapped) < state.rules.anubis_capacity:
        for side in each_bit(bereaved):
            moves.add(choice(lowest_bit(pool(state, side) & WARRIORS)))
    allow_pass(moves)


def trap(state: State, anubis: int, bereaved: int, warrior: int) -> None:
    state.trapped |= 1 << warrior
    state.used[Effect.ANUBIS] += 1
    if state.rules.anubis_traps == "one_per_opponent":
        then(state, Step.TRAP, anubis, bereaved & ~(1 << state.owner[warrior]))


def console_losers(state: State) -> None:
    rules = state.rules
    for side in ascending(state, losers(state)):
        if state.power[side][Power.MAGNANIMOUS] and state.stood[side] >= rules.magnanimous_figures:
            gain(state, side, Source.MAGNANIMOUS, rules.magnanimous_devotion)
    _schedule_curses(state)
    then(state, Step.MIRACLES)


def work_miracles(state: State) -> None:
    for side in ascending(state, state.fighters):
        if state.plays(side, Card.MIRACLE):
            gain(state, side, Source.MIRACLE, state.killed[side] * state.rules.miracle_devotion)
    for side in ascending(state, state.fighters):
        if state.power[side][Power.WORSHIPFUL]:
            then(state, Step.WORSHIP, side)
    for side in each_bit(losers(state)):
        if state.is_god(side, God.OSIRIS):
            then(state, Step.UNDERWORLD, side)


def offer_worship(state: State, side: int, moves: Moves) -> None:
    if state.followers[side] >= state.rules.worshipful_cost:
        moves.add(choice(side))
    allow_pass(moves)


def worship(state: State, side: int) -> None:
    state.followers[side] -= state.rules.worshipful_cost
    gain(state, side, Source.WORSHIPFUL, state.rules.worshipful_devotion)


def offer_underworld_tokens(state: State, moves: Moves) -> None:
    """Each move names a token, and its hex if it is on the board already."""
    placed = len(state.underworld)
    if has_bare_land(state, state.battlefield):
        for token in range(placed):
            moves.add(choice(token, state.underworld[token]))
        if placed < state.rules.underworld_tokens:
            moves.add(choice(placed))
    allow_pass(moves)


def open_underworld(state: State, token: int, place: int) -> None:
    if token < len(state.underworld):
        state.underworld[token] = place
    else:
        state.underworld.append(place)


def end_battle(state: State) -> None:
    for side in each_bit(state.fighters):
        if state.plays(side, Card.CYCLE_OF_MAAT):
            state.hand[side] = FULL_HAND
            return_political_cards(state, side)
    state.cards.fill(0)
    state.battlefield, state.fighters, state.revealed = NONE, 0, False
