"""What a stone would be worth to each player at each site, as a person would guess it."""

from typing import Annotated

from simbalance.games.imhotep import (
    Card,
    Site,
    State,
    burial,
    is_blue,
    is_red,
    obelisks,
    on_side_b,
    pyramid,
    scoring,
    site_of_card,
    temple,
)
from simbalance.games.imhotep.components import MOST_PLAYERS, SHIPS, SITES, SLOTS, SMALL_PYRAMIDS
from simbalance.kit import NOBODY, Array, Ints, Record, Size, scratch_floats, scratch_ints

from ._weights import Weights

Floats = Array[float]
_SMALL_PYRAMIDS = len(SMALL_PYRAMIDS)
_NOT_YET = -1


class Outlook(Record):
    """A player's notes. A *place* is a stone's turn in the order of unloading, from 0.

    A site with a free dock hardly changes within a round, so most notes are made once a round.
    """

    seat: int
    round: int
    time_left: float  # the share of the game that follows this round
    concern: Annotated[Floats, Size(MOST_PLAYERS)]  # for a seat's points: 1 for own, else below 0
    surveyed: Annotated[Ints, Size(Site)]  # the stones at each site when `worth` was filled in
    # By site, place and owner. At the Obelisks, only the owner's stones count towards the place.
    worth: Annotated[Array[Array[Floats]], Size(Site, SLOTS, MOST_PLAYERS)]
    covering: Annotated[Floats, Size(SLOTS)]  # by place: the gain from covering a Temple stone
    free_sites: int  # those that `prospect` was made for
    prospect: Annotated[Floats, Size(SLOTS)]  # by slot: an own stone whose site is still open
    # Made for each decision.
    boarding: Annotated[Floats, Size(SHIPS)]
    voyages: Annotated[Array[Floats], Size(SHIPS, Site)]  # the gain over leaving the ship waiting
    claims: Annotated[Floats, Size(Site)]  # those gains, summed over the ships


def keep_up(state: State, view: Outlook, weights: Weights) -> None:
    """Start on fresh notes if the round is new."""
    if view.round != state.round:
        view.seat, view.round = state.seat, state.round
        view.time_left = 1 - state.round / state.rules.rounds
        view.surveyed.fill(_NOT_YET)
        _weigh_rivals(state, view, weights)


def _weigh_rivals(state: State, view: Outlook, weights: Weights) -> None:
    """Share out `rivalry`, with the most for whoever leads."""
    total = 0.0
    for seat in range(state.players):
        view.concern[seat] = 0 if seat == view.seat else scoring.score(state, seat)
        total += view.concern[seat]
    each = 1 / (state.players - 1)
    for seat in range(state.players):
        lead = view.concern[seat] - total * each
        view.concern[seat] = -weights.rivalry * each * max(1 + weights.leader_focus * lead, 0.0)
    view.concern[view.seat] = 1.0


def survey(state: State, view: Outlook, weights: Weights, site: int) -> None:
    """Bring `view.worth[site]` up to date."""
    if view.surveyed[site] != state.built[site]:
        view.surveyed[site], view.free_sites = state.built[site], _NOT_YET
        _judge_site(state, view, weights, site)


def _judge_site(state: State, view: Outlook, weights: Weights, site: int) -> None:
    if site == Site.MARKET:
        _market(state, view, weights)
    elif site == Site.PYRAMID:
        _pyramid(state, view, weights)
    elif site == Site.TEMPLE:
        _temple(state, view, weights)
    elif site == Site.BURIAL and on_side_b(state, site):
        _burial_rows(state, view, weights)
    elif site == Site.BURIAL:
        _burial_groups(state, view, weights)
    elif on_side_b(state, site):
        _towers(state, view, weights)
    else:
        _obelisk_heights(state, view, weights)
    liking = taste(weights, site)
    for place in range(SLOTS):
        view.worth[site][place][view.seat] += liking
    if state.rules.wrath and site != Site.MARKET:
        _wrath(state, view, weights, site)


def taste(weights: Weights, site: int) -> float:
    return (
        weights.market_taste,
        weights.pyramid_taste,
        weights.temple_taste,
        weights.burial_taste,
        weights.obelisks_taste,
    )[site]


def card_worth(state: State, view: Outlook, weights: Weights, seat: int, card: int) -> float:
    if card == Card.STATUE:
        held = state.cards[seat][card]
        gain = scoring.statue_points(state, held + 1) - scoring.statue_points(state, held)
        return gain + weights.statue_growth * view.time_left
    if is_blue(card):
        return blue_card_worth(state, view, weights)
    if is_red(card):
        return weights.red_card
    stones = state.built[site_of_card(card)] + weights.site_growth * view.time_left
    return stones / state.rules.stones_per_decoration_point


def blue_card_worth(state: State, view: Outlook, weights: Weights) -> float:
    return state.rules.blue_card_points + weights.blue_card * view.time_left


def small_pyramid_worth(
    state: State, view: Outlook, weights: Weights, number: int, space: int
) -> float:
    """The points and the perk of a space, or 0 above the top."""
    rules = state.rules
    if space >= len(rules.pyramid_b_points[number]):
        return 0.0
    perk = rules.pyramid_b_perks[number][space]
    worth = float(rules.pyramid_b_points[number][space])
    worth += weights.unknown_card if perk == "card" else 0.0
    worth += weights.sled_stone * rules.pyramid_b_stones if perk == "stones" else 0.0
    worth += weights.free_load if perk == "load" else 0.0
    return worth


def _market(state: State, view: Outlook, weights: Weights) -> None:
    """The first stone gets the best card, the second the next best, and so on."""
    worth = view.worth[Site.MARKET]
    for place in range(SLOTS):
        worth[place].fill(weights.unknown_pair if place == 0 and len(state.pair) > 0 else 0.0)
    offers = scratch_floats(MOST_PLAYERS)
    for card in state.market:
        if card == Card.STATUE:
            for seat in range(state.players):
                offers[seat] = card_worth(state, view, weights, seat, Card.STATUE)
        else:
            offers.fill(card_worth(state, view, weights, view.seat, card))
        for place in range(SLOTS):
            for seat in range(MOST_PLAYERS):
                held, offer = worth[place][seat], offers[seat]
                worth[place][seat], offers[seat] = max(held, offer), min(held, offer)


def _pyramid(state: State, view: Outlook, weights: Weights) -> None:
    worth = view.worth[Site.PYRAMID]
    if not on_side_b(state, Site.PYRAMID):
        for place in range(SLOTS):
            worth[place].fill(pyramid.space_points(state, state.built[Site.PYRAMID] + place))
        return
    heights = scratch_ints(_SMALL_PYRAMIDS)
    heights.copy_from(state.small_pyramids)
    for place in range(SLOTS):
        best, chosen = 0.0, 0
        for number in range(_SMALL_PYRAMIDS):
            offer = small_pyramid_worth(state, view, weights, number, heights[number])
            best, chosen = max(best, offer), number if offer > best else chosen
        heights[chosen] += 1
        worth[place].fill(best if best > 0 else float(state.rules.pyramid_extra_points))


def _temple(state: State, view: Outlook, weights: Weights) -> None:
    paydays = 1.0
    for _ in range(state.rules.rounds - state.round):
        paydays = 1 + weights.temple_survival * paydays
    width = temple.width(state)
    space = state.built[Site.TEMPLE] % width
    for place in range(SLOTS):
        pay = temple.space_points(state, space) * paydays
        pay += weights.unknown_card * paydays if temple.gives_card(state, space) else 0.0
        view.worth[Site.TEMPLE][place].fill(pay)
        covered = state.temple[space]
        concern = view.concern[max(covered, 0)] if covered != NOBODY else 0.0
        view.covering[place] = -concern * weights.temple_cover * pay
        space = space + 1 if space + 1 < width else 0


def _burial_groups(state: State, view: Outlook, weights: Weights) -> None:
    """A stone is worth most beside a group of its own colour: to the left, or else above."""
    worth, rows = view.worth[Site.BURIAL], state.rules.burial_rows
    growth = weights.group_growth * view.time_left
    first_row = len(state.burial) % rows
    for place in range(SLOTS):
        worth[place].fill(burial.group_points(state, 1) + growth)
    for place in range(min(SLOTS, rows)):
        row = first_row + place
        left = state.row_ends[row if row < rows else row - rows]
        if left.owner != NOBODY:
            worth[place][left.owner] = _group_gain(state, left.group_size) + growth
    if first_row > 0:
        above = state.row_ends[first_row - 1]
        if above.group != state.row_ends[first_row].group:
            gain = _group_gain(state, above.group_size) - burial.group_points(state, 1)
            worth[0][above.owner] += gain


def _group_gain(state: State, size: int) -> int:
    return burial.group_points(state, size + 1) - burial.group_points(state, size)


def _places_gained(stones: Array[int], players: int, seat: int, more: int, doubt: float) -> float:
    """How many rivals one more stone gets past, when a lead of under `doubt` is still open.

    With a `doubt` of 1 this is exact: drawing level, or pulling ahead, is half a place.
    """
    own, scale = stones[seat] + more + 0.5, 1 / doubt
    places = -max(1 - (more + 0.5) * scale, 0.0)  # the loop counts the seat as its own rival
    for other in range(MOST_PLAYERS):
        closeness = max(1 - abs(own - stones[other]) * scale, 0.0)
        places += closeness if other < players else 0.0
    return places * scale


def _place_step(prizes: list[int], players: int) -> float:
    """The mean gain from one place to the next."""
    last = prizes[players - 1] if players <= len(prizes) else 0
    return (prizes[0] - last) / (players - 1)


def _burial_rows(state: State, view: Outlook, weights: Weights) -> None:
    worth, rows = view.worth[Site.BURIAL], state.rules.burial_rows
    step = _place_step(state.rules.burial_b_points, state.players) * weights.row_race
    doubt = 1 + weights.row_doubt * view.time_left
    row = len(state.burial) % rows
    for place in range(SLOTS):
        for seat in range(MOST_PLAYERS):
            places = _places_gained(state.row_stones[row], state.players, seat, 0, doubt)
            worth[place][seat] = weights.row_stone + step * places
        row = row + 1 if row + 1 < rows else 0


def _obelisk_heights(state: State, view: Outlook, weights: Weights) -> None:
    prizes = state.rules.obelisks_a_points[state.players]
    step = _place_step(prizes, state.players) * weights.obelisk_race
    doubt = 1 + weights.obelisk_doubt * view.time_left
    for more in range(SLOTS):
        for seat in range(MOST_PLAYERS):
            places = _places_gained(state.obelisks, state.players, seat, more, doubt)
            view.worth[Site.OBELISKS][more][seat] = weights.obelisk_stone + step * places


def _towers(state: State, view: Outlook, weights: Weights) -> None:
    """A waiting stone gets some of a tower's points early, while there is time to finish it."""
    height, tower = state.rules.tower_height, obelisks.tower_points(state, state.towers)
    plain = state.rules.waiting_stone_points
    waits = plain + (tower / height - plain) * weights.tower_hope * min(3 * view.time_left, 1.0)
    finishes = tower - (height - 1) * waits
    for seat in range(state.players):
        missing = height - obelisks.waiting_stones(state, seat)
        for more in range(SLOTS):
            view.worth[Site.OBELISKS][more][seat] = finishes if more + 1 == missing else waits


def _wrath(state: State, view: Outlook, weights: Weights, site: int) -> None:
    time_gone = 1 - view.time_left
    urgency = state.rules.wrath_penalty * weights.wrath_fear * (time_gone * time_gone)
    for seat in range(state.players):
        if state.stones[seat][site] == 0:
            missing = state.stones[seat][Site.PYRAMID : SITES].count(0)
            for place in range(1 if site == Site.OBELISKS else SLOTS):
                view.worth[site][place][seat] += urgency / missing
