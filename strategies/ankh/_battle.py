"""Cards, bids and the other choices of a battle."""

from simbalance.games.ankh import NONE, Card, God, Monument, Power, State
from simbalance.games.ankh.battle import radiance
from simbalance.games.ankh.board import NEIGHBOURS, Terrain
from simbalance.games.ankh.cards import build_cost, can_build, highest_bid
from simbalance.games.ankh.components import FULL_HAND, GOD_FIGURES, OF_TYPE, has
from simbalance.games.ankh.pieces import adjacent, enemies_beside, sides_in, standing_on, supply
from simbalance.games.ankh.strength import board_strength, card_strength, figure_strength
from simbalance.kit import count_bits, each_bit

from ._outlook import (
    Me,
    bounty,
    consider,
    followers_worth,
    hex_worth,
    monument_worth,
    victory_worth,
)


def _rivals(state: State, me: Me) -> int:
    return state.fighters & ~(1 << me.memory.side)


def attune_worth(state: State, me: Me, figure: int) -> float:
    """What a figure adds to this battle, less what it leaves behind."""
    place = state.hex_of[figure]
    if has(state.figures_in[state.battlefield], figure):
        return -1.0
    consider(state, me, figure)
    scored = state.region[place] < state.battlefield
    left = hex_worth(state, me, place) * (0.4 * min(me.memory.horizon, 1) if scored else 1.0)
    return me.memory.joining[state.battlefield] - left


def token_worth(state: State, place: int) -> float:
    """Osiris wants a way back into each region where he loses: a new token, or a doubled one."""
    here = alike = 0
    for token in state.underworld:
        here += state.region[token] == state.battlefield
        alike += place != NONE and state.region[token] == state.region[place]
    return 2.0 if place == NONE else 1.0 if here == 0 and alike > 1 else -1.0


def size_up_battle(state: State, me: Me) -> None:
    """Note everybody's strength before cards, in the strategy's own copy of the state."""
    for side in each_bit(state.fighters):
        state.strength[side] = board_strength(state, side, state.battlefield)


def _chance_to_beat(state: State, me: Me, strength: int, gods_only: bool) -> float:
    """The chance that this beats every rival, if each plays any card in hand."""
    chance = 1.0
    for rival in each_bit(_rivals(state, me)):
        theirs = state.strength[rival] + (rival == state.doubling)
        if gods_only:
            god = state.force(rival, state.battlefield) & GOD_FIGURES
            if god == 0:
                continue
            theirs = figure_strength(state, rival, god)
        beaten = 0
        for card in each_bit(state.hand[rival]):
            beaten += theirs + state.rules.card_bonus[card] < strength
        chance *= beaten / count_bits(state.hand[rival])
    return chance


def _life(me: Me) -> float:
    """What it costs to lose a figure now."""
    return me.params.figure * min(me.memory.horizon, 2)


def _mortals(state: State, side: int) -> int:
    return state.force(side, state.battlefield) & ~GOD_FIGURES


def _richest_rival(state: State, me: Me) -> int:
    most = 0
    for rival in each_bit(_rivals(state, me) & sides_in(state, state.battlefield)):
        most = max(most, state.followers[rival])
    return most


def building_worth(state: State, me: Me, kind: int) -> float:
    side, worth = me.memory.side, monument_worth(state, me, kind, state.battlefield)
    attuned = (
        (kind == Monument.OBELISK and state.power[side][Power.OBELISK_ATTUNED])
        or (kind == Monument.TEMPLE and state.power[side][Power.TEMPLE_ATTUNED])
        or (kind == Monument.PYRAMID and state.power[side][Power.PYRAMID_ATTUNED])
    )
    worth += 0.3 * attuned + 0.05 * count_bits(state.held[side] & OF_TYPE[kind])
    return worth - 0.5 * me.params.follower * build_cost(state, side) * (me.memory.horizon > 0)


def _best_building(state: State, me: Me) -> float:
    best = 0.0
    if can_build(state, me.memory.side):
        for kind in range(state.rules.monument_types):
            if supply(state, kind):
                best = max(best, building_worth(state, me, kind))
    return best


def site_worth(state: State, me: Me, place: int) -> float:
    """A new monument should be next to its builder's figures, and not to a rival's."""
    worth = 0.0
    for near in NEIGHBOURS[place]:
        figure = state.figure_at[near]
        if figure != NONE and adjacent(state, place, near):
            own = state.owner[figure] == me.memory.side
            worth += 1.0 + has(GOD_FIGURES, figure) if own else -0.3
    return worth


def _battle_worth(state: State, me: Me, cards: int, after_plague: bool) -> float:
    """The expected worth of winning or losing with these cards."""
    rules, side, region = state.rules, me.memory.side, state.battlefield
    force, extra = state.force(side, region), bounty(state, side)
    strength = state.strength[side] + card_strength(state, cards)
    chance = _chance_to_beat(state, me, strength + (state.tiebreaker == side), after_plague)
    prize = victory_worth(state, me, region) + radiance(state, side, region)
    if has(cards, Card.DROUGHT):
        prize += count_bits(standing_on(state, force, Terrain.DESERT)) * rules.drought_devotion
    exposed = _mortals(state, side)
    if has(cards, Card.FLOOD):
        exposed &= ~standing_on(state, force, Terrain.FERTILE)
    if state.is_god(side, God.ISIS) and not has(cards, Card.MIRACLE):
        for figure in each_bit(exposed):
            exposed &= ~((enemies_beside(state, figure) != 0) << figure)
    loss = count_bits(exposed) * _life(me)
    if has(cards, Card.MIRACLE) and exposed:
        loss -= count_bits(exposed) * rules.miracle_devotion + extra
    if state.power[side][Power.MAGNANIMOUS] and count_bits(force) >= rules.magnanimous_figures:
        loss -= rules.magnanimous_devotion + extra
    worth = chance * prize - (1 - chance) * loss
    if state.power[side][Power.GLORIOUS]:
        rout = _chance_to_beat(state, me, strength + 1 - rules.glorious_margin, after_plague)
        worth += rout * (rules.glorious_devotion - rules.battle_devotion)
    return worth


def _plague_worth(state: State, me: Me, cards: int) -> float:
    side, price = me.memory.side, _richest_rival(state, me) + 1
    victims = count_bits(state.figures_in[state.battlefield] & ~GOD_FIGURES & ~state.army[side])
    harm = victims * _life(me) * me.memory.spite
    won = _battle_worth(state, me, cards, True) + harm
    if _mortals(state, side) == 0:
        return 0.5 * (won + _battle_worth(state, me, cards, False))
    if state.followers[side] >= price:
        return won - price * me.params.follower
    return 0.5 * harm - count_bits(_mortals(state, side)) * _life(me)


def card_worth(state: State, me: Me, card: int) -> float:
    side, weights = me.memory.side, me.params
    cards = state.cards[side] | 1 << card
    if has(cards, Card.PLAGUE_OF_LOCUSTS):
        worth = _plague_worth(state, me, cards)
    else:
        worth = _battle_worth(state, me, cards, False)
    future = 1.0 if me.memory.horizon > 0 else 0.3
    if card == Card.BUILD_MONUMENT:
        building = _best_building(state, me)
        worth += building if building > 0 else -future * weights.monument
    elif card == Card.FLOOD:
        flooded = standing_on(state, state.force(side, state.battlefield), Terrain.FERTILE)
        worth += followers_worth(state, me, count_bits(flooded) * state.rules.flood_followers)
    elif card == Card.CYCLE_OF_MAAT:
        spent = FULL_HAND & ~state.hand[side] | state.cards[side]
        worth += future * weights.cycle * (count_bits(spent) + 2 * has(spent, Card.BUILD_MONUMENT))
    worth -= future * weights.thrift * state.rules.card_bonus[card]
    return worth + weights.card_whim * me.rng.uniform()


def choose_bid(state: State, me: Me) -> int:
    """Often just enough to be sure, if that is affordable; otherwise a gamble or nothing."""
    side, mortals = me.memory.side, count_bits(_mortals(state, me.memory.side))
    stake = mortals * _life(me) + victory_worth(state, me, state.battlefield) * (
        1 if mortals else 0.4
    )
    limit = min(highest_bid(state, side), int(stake / max(me.params.follower, 0.05)))
    if state.plays(side, Card.MIRACLE):
        return 0
    sure = _richest_rival(state, me) + 1
    if limit >= sure:
        return sure if me.rng.chance(0.7) else 1 + me.rng.below(sure)
    return me.rng.below(max(limit, 0) + 1) if me.rng.chance(0.6) else 0


def saves_second_card(state: State, me: Me) -> bool:
    """Whether Amun has more figures at stake in a later battle of this Conflict."""
    side = me.memory.side
    here = count_bits(state.force(side, state.battlefield))
    for region in range(state.battlefield + 1, state.regions):
        contested = state.figures_in[region] & ~state.army[side] != 0
        if contested and count_bits(state.force(side, region)) > here:
            return True
    return False


def welcomes_death(state: State, me: Me) -> bool:
    miracle = state.plays(me.memory.side, Card.MIRACLE)
    return miracle and state.rules.miracle_devotion >= _life(me)
