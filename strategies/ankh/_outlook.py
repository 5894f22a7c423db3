"""How a side sees the board: what it is worth to stand in each region, and by each monument."""

from typing import Annotated, TypeAlias

from simbalance.games.ankh import NONE, Action, Card, God, Guardian, Monument, Power, State
from simbalance.games.ankh.battle import pharaohs_favour
from simbalance.games.ankh.board import HEXES, NEIGHBOURS, TERRAIN, Terrain, is_water
from simbalance.games.ankh.components import (
    GOD_FIGURES,
    MONUMENTS,
    MOST_REGIONS,
    MOST_UNLOCKS,
    OF_TYPE,
    Event,
    has,
    type_of,
)
from simbalance.games.ankh.devotion import in_the_red
from simbalance.games.ankh.pieces import adjacent, majorities, monuments_beside, regions_at
from simbalance.games.ankh.strength import figure_strength
from simbalance.games.ankh.turn import open_to_control
from simbalance.kit import Array, Ints, Long, Record, RememberingPlayer, Size, count_bits, each_bit

from ._weights import Weights

Floats = Array[float]
_WANTED_FOLLOWERS = 5  # enough for a level 3 power, or a monument and a bid


class Outlook(Record):
    """Worked out afresh for each decision; nothing is carried over."""

    side: int
    horizon: int  # Conflicts that have not begun
    spite: float  # what a point is worth that is denied to one rival

    # For each region.
    presence: Annotated[Floats, Size(MOST_REGIONS)]  # what any figure there earns
    prize: Annotated[Floats, Size(MOST_REGIONS)]  # what winning there earns
    par: Annotated[Floats, Size(MOST_REGIONS)]  # the strength that wins half of the time
    rivals: Annotated[Ints, Size(MOST_REGIONS)]

    # For each monument, and each hex.
    income: Annotated[Floats, Size(MONUMENTS)]
    claim: Annotated[Floats, Size(MONUMENTS)]
    beside: Annotated[Array[Long], Size(HEXES)]

    # For the figure that is being placed.
    figure: int
    joining: Annotated[Floats, Size(MOST_REGIONS)]
    unattended: Long  # monuments that none of the side's other figures stands next to
    claim_share: float
    special: bool

    actions: Annotated[Floats, Size(Action)]  # the best turn that goes on with each
    passing: float
    bid: int


Me: TypeAlias = RememberingPlayer[Weights, Outlook]


def take_stock(state: State, me: Me) -> None:
    view, track = me.memory, state.rules.event_track
    view.side = state.side_of[me.seat]
    view.horizon = track[state.events :].count(Event.CONFLICT)
    view.spite = me.params.spite / max(count_bits(state.sides) - 1, 1)


def next_event(state: State, skipped: int) -> int:
    track = state.rules.event_track
    return track[state.events + skipped] if state.events + skipped < len(track) else NONE


def bounty(state: State, side: int) -> int:
    """What Bountiful adds to a gain now."""
    holds = state.power[side][Power.BOUNTIFUL] and in_the_red(state, state.devotion[side])
    return state.rules.bountiful_devotion if holds else 0


def followers_worth(state: State, me: Me, extra: int) -> float:
    """The worth of so many more followers."""
    side = me.memory.side
    unlocks_left = MOST_UNLOCKS - state.unlocks[side]
    wanted = _WANTED_FOLLOWERS + (unlocks_left if me.memory.horizon > 1 else 0)
    useful = min(max(wanted - state.followers[side], 0), extra)
    return useful * me.params.follower + (extra - useful) * me.params.spare_follower


def monument_worth(state: State, me: Me, kind: int, region: int) -> float:
    """What one more monument of this type, in this region, is worth from now on."""
    view, alike = me.memory, state.monuments_in[region] & OF_TYPE[kind]
    lead = count_bits(state.held[view.side] & alike)
    best_rival = 0
    for rival in each_bit(state.sides & ~(1 << view.side)):
        best_rival = max(best_rival, count_bits(state.held[rival] & alike))
    lead -= best_rival
    share = 1.0 if lead == 0 else me.params.spare_monument + (view.spite if lead == -1 else 0.0)
    return share * me.params.monument * (view.horizon + state.in_conflict)


def victory_worth(state: State, me: Me, region: int) -> float:
    rules, side = state.rules, me.memory.side
    reward = rules.battle_devotion + pharaohs_favour(state, region) + bounty(state, side)
    worth = reward * me.params.victory + me.memory.spite
    if state.power[side][Power.COMMANDING]:
        worth += followers_worth(state, me, rules.commanding_followers)
    return worth


def survey_regions(state: State, me: Me) -> None:
    view, weights, rules, side = me.memory, me.params, state.rules, me.memory.side
    extra = bounty(state, side)
    everywhere = weights.follower if state.power[side][Power.OMNIPRESENT] else 0.0
    in_battle = weights.battle * (1 + has(state.hand[side], Card.BUILD_MONUMENT))
    if state.power[side][Power.WORSHIPFUL]:
        in_battle += 0.5 * (rules.worshipful_devotion + extra)
    for region in range(state.regions):
        rivals = strongest = 0
        for rival in each_bit(state.sides & ~(1 << side)):
            force = state.force(rival, region)
            if force:
                rivals += 1
                strongest = max(strongest, figure_strength(state, rival, force))
        held = majorities(state, side, state.monuments_in[region])
        presence = everywhere + weights.majority * (
            held * rules.majority_devotion + extra * (held > 0)
        )
        view.rivals[region] = rivals
        if rivals == 0:
            # Somebody may yet walk in, so a little of the reward still depends on strength.
            reward = weights.domination * (rules.domination_devotion + extra)
            view.presence[region] = presence + 0.8 * reward
            view.prize[region], view.par[region] = 0.3 * reward, 0.5
        else:
            view.presence[region] = presence + in_battle
            view.prize[region] = victory_worth(state, me, region)
            view.par[region] = strongest + 0.5 * rivals


def win_chance(lead: float) -> float:
    """A smooth step from 0 to 1, as cards can make up a few points of strength."""
    return 0.5 + 0.5 * lead / (1.0 + abs(lead)) if abs(lead) > 1 else 0.5 + 0.25 * lead


def region_worth(state: State, me: Me, region: int, figures: int) -> float:
    """What it is worth to have just these figures in a region."""
    if figures == 0:
        return 0.0
    view, side = me.memory, me.memory.side
    lead = figure_strength(state, side, figures) - view.par[region]
    chance, prize = win_chance(lead), view.prize[region]
    sun = state.rules.radiant_devotion if figures & state.radiant else 0
    if view.rivals[region] == 0:
        return view.presence[region] + sun + chance * prize
    if state.power[side][Power.GLORIOUS]:
        prize += 2 * win_chance(lead - 2)
    loss = me.params.caution * count_bits(figures & ~GOD_FIGURES)
    if (
        state.power[side][Power.MAGNANIMOUS]
        and count_bits(figures) >= state.rules.magnanimous_figures
    ):
        loss -= state.rules.magnanimous_devotion
    return view.presence[region] + chance * (prize + sun) - (1 - chance) * loss


def survey_monuments(state: State, me: Me) -> None:
    view, weights, side = me.memory, me.params, me.memory.side
    claimable, friendly = open_to_control(state, side), state.held[side] | state.neutral
    eagerness = weights.claim_now if next_event(state, 0) == Event.CONTROL else weights.claim_later
    attuned = OF_TYPE[Monument.TEMPLE] if state.power[side][Power.TEMPLE_ATTUNED] else 0
    view.beside.fill(0)
    for monument in each_bit(claimable | friendly):
        place = state.site[monument]
        view.income[monument] = weights.income if has(friendly, monument) else 0.0
        if has(state.held[side] & attuned, monument):
            view.income[monument] += 0.3 * view.prize[state.region[place]]
        view.claim[monument] = 0.0
        if has(claimable, monument):
            worth = monument_worth(state, me, type_of(monument), state.region[place])
            view.claim[monument] = eagerness * worth
        for near in NEIGHBOURS[place]:
            view.beside[near] |= adjacent(state, place, near) << monument


def survey(state: State, me: Me) -> None:
    survey_regions(state, me)
    survey_monuments(state, me)


def consider(state: State, me: Me, figure: int) -> None:
    """Prepare `hex_worth` for a figure, as if it were off the board."""
    view, side = me.memory, me.memory.side
    others = state.army[side] & ~(1 << figure)
    attended = 0
    for other in each_bit(others):
        attended |= view.beside[state.hex_of[other]]
    view.figure, view.unattended = figure, ~attended
    # One Control event gives one monument, so a second within reach adds little.
    view.claim_share = 0.3 if attended & open_to_control(state, side) else 1.0
    view.special = state.is_god(side, God.ISIS) or has(
        state.copies[Guardian.ANDROSPHINX] | state.copies[Guardian.GIANT_SCORPION], figure
    )
    for region in range(state.regions):
        there = others & state.figures_in[region]
        joined = region_worth(state, me, region, there | 1 << figure)
        view.joining[region] = joined - region_worth(state, me, region, there)


def hex_worth(state: State, me: Me, place: int) -> float:
    """What the figure under consideration adds by standing on this hex."""
    view, worth = me.memory, 0.0
    if is_water(place):
        for region in each_bit(regions_at(state, place)):
            worth += view.joining[region]
    else:
        worth = view.joining[state.region[place]]
    for monument in each_bit(view.beside[place] & view.unattended):
        worth += view.income[monument] + view.claim[monument] * view.claim_share
    if view.special:
        worth += _neighbours_worth(state, me, place)
    # Drought scores on desert, which is a little better than Flood's shelter on fertile land.
    return worth + 0.03 * (TERRAIN[place] == Terrain.DESERT)


def _neighbours_worth(state: State, me: Me, place: int) -> float:
    """What Isis, an Androsphinx or a Giant Scorpion gains from standing next to enemies."""
    view, figure = me.memory, me.memory.figure
    enemies = monuments = 0
    for near in NEIGHBOURS[place]:
        if state.occupied[near] and adjacent(state, place, near):
            other, monument = state.figure_at[near], state.monument_at[near]
            enemies += other != NONE and state.owner[other] != view.side
            monuments += monument != NONE and not has(
                state.held[view.side] | state.neutral, monument
            )
    worth = 0.0
    if enemies > 0 and state.is_god(view.side, God.ISIS) and not has(GOD_FIGURES, figure):
        worth += 0.6 * me.params.caution
    if state.is_guardian(figure, Guardian.ANDROSPHINX):
        worth += 0.3 * enemies
    if state.is_guardian(figure, Guardian.GIANT_SCORPION):
        worth += view.spite * min(monuments, 2)
    return worth


def monuments_around(state: State, place: int) -> int:
    count = 0
    for near in NEIGHBOURS[place]:
        count += state.monument_at[near] != NONE and adjacent(state, place, near)
    return count


def best_claim(state: State, me: Me) -> float:
    """The worth of the best monument that a Control event would give now."""
    side, best = me.memory.side, 0.0
    for monument in each_bit(
        monuments_beside(state, state.army[side]) & open_to_control(state, side)
    ):
        best = max(best, claim_worth(state, me, monument))
    return best


def claim_worth(state: State, me: Me, monument: int) -> float:
    return monument_worth(state, me, type_of(monument), state.region[state.site[monument]])
