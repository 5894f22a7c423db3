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
from simbalance.kit import NOBODY, Array, Ints, Record, Size, scratch_ints

from ._weights import Weights

Floats = Array[float]
_SMALL_PYRAMIDS = len(SMALL_PYRAMIDS)


class Outlook(Record):
    """Notes for one decision. A *place* is a stone's turn in the order of unloading, from 0."""

    seat: int
    time_left: float  # 1 at the start of the game, and 0 at its end
    concern: Annotated[Floats, Size(MOST_PLAYERS)]  # for a seat's points: 1 for own, else below 0
    # By site, place and owner. At the Obelisks, only the owner's stones count towards the place.
    worth: Annotated[Array[Array[Floats]], Size(Site, SLOTS, MOST_PLAYERS)]
    covering: Annotated[Floats, Size(SLOTS)]  # by place: the gain from covering a Temple stone
    prospect: Annotated[Floats, Size(SLOTS + 1)]  # by place: an own stone with no site yet
    voyage: Annotated[Array[Floats], Size(SHIPS, Site)]  # the worth of each ship at each site
    expected: Annotated[Floats, Size(SHIPS)]  # the worth of each ship if it is left waiting
    claims: Annotated[Floats, Size(Site)]  # how much better than expected all ships do there
    with_own_stone: Annotated[Floats, Size(Site)]  # a voyage with one more stone, by a Sail card
    heights: Annotated[Ints, Size(MOST_PLAYERS)]


def begin(state: State, view: Outlook, weights: Weights) -> None:
    view.seat = state.seat
    ships_to_come = SHIPS * (state.rules.rounds - state.round) + max(ships_waiting(state) - 1, 0)
    view.time_left = ships_to_come / (SHIPS * state.rules.rounds)


def ships_waiting(state: State) -> int:
    waiting = 0
    for ship in state.ships:
        waiting += ship.size > 0
    return waiting


def weigh_rivals(state: State, view: Outlook, weights: Weights) -> None:
    """Share out `rivalry`, with the most for whoever leads."""
    mean = 0.0
    for seat in range(state.players):
        view.concern[seat] = 0 if seat == view.seat else scoring.score(state, seat)
        mean += view.concern[seat]
    each = 1 / (state.players - 1)
    for seat in range(state.players):
        lead = view.concern[seat] - mean * each
        view.concern[seat] = -weights.rivalry * each * max(1 + weights.leader_focus * lead, 0.0)
    view.concern[view.seat] = 1.0


def survey(state: State, view: Outlook, weights: Weights, site: int) -> None:
    """Fill in `view.worth[site]`."""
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
    for card in state.market:
        shared = card_worth(state, view, weights, view.seat, card)
        for seat in range(MOST_PLAYERS):
            personal = card == Card.STATUE and seat < state.players
            rest = card_worth(state, view, weights, seat, card) if personal else shared
            for place in range(SLOTS):
                held = worth[place][seat]
                worth[place][seat], rest = max(held, rest), min(held, rest)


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
    for seat in range(state.players):
        view.heights[seat] = state.stones[seat][Site.OBELISKS]
    for more in range(SLOTS):
        for seat in range(MOST_PLAYERS):
            places = _places_gained(view.heights, state.players, seat, more, doubt)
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
    urgency = state.rules.wrath_penalty * weights.wrath_fear * (1 - view.time_left) ** 2
    for seat in range(state.players):
        if state.stones[seat][site] == 0:
            missing = state.stones[seat][Site.PYRAMID : SITES].count(0)
            for place in range(1 if site == Site.OBELISKS else SLOTS):
                view.worth[site][place][seat] += urgency / missing
