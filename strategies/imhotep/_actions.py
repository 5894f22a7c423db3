"""What loading, sailing and the blue cards gain, judged by an outlook."""

from simbalance.games.imhotep import Card, Site, State, can_sail, is_dock_free, on_side_b
from simbalance.games.imhotep.components import SHIPS, SITES, SLOTS
from simbalance.games.imhotep.ships import stones_on_offer
from simbalance.kit import NOBODY, Array, clone, count_bits

from ._outlook import Outlook, blue_card_worth, survey, weigh_rivals
from ._weights import Weights

WORST = -1e9


def look_around(state: State, view: Outlook, weights: Weights) -> None:
    """Judge every free site, and every waiting ship at each."""
    weigh_rivals(state, view, weights)
    for site in range(SITES):
        if is_dock_free(state, site):
            survey(state, view, weights, site)
    _judge_prospects(state, view, weights)
    _judge_ships(state, view, weights)


def _judge_prospects(state: State, view: Outlook, weights: Weights) -> None:
    each = weights.load_mean / count_bits(state.free_sites)
    for place in range(SLOTS):
        total, best = 0.0, WORST
        for site in range(SITES):
            worth = view.worth[site][0 if site == Site.OBELISKS else place][view.seat]
            worth += view.covering[place] if site == Site.TEMPLE else 0.0
            total += worth if is_dock_free(state, site) else 0.0
            best = max(best, worth if is_dock_free(state, site) else WORST)
        view.prospect[place] = each * total + weights.load_best * best


def _judge_ships(state: State, view: Outlook, weights: Weights) -> None:
    each = 1 / count_bits(state.free_sites)
    view.claims.fill(0.0)
    for number in range(SHIPS):
        voyage = view.voyage[number]
        _judge_cargo(state, view, weights, state.ships[number].slots, voyage)
        total, worst = 0.0, -WORST
        for site in range(SITES):
            total += voyage[site] if is_dock_free(state, site) else 0.0
            worst = min(worst, voyage[site] if is_dock_free(state, site) else -WORST)
        mean = total * each
        view.expected[number] = mean + weights.sail_fear * (worst - mean)
        for site in range(SITES):
            view.claims[site] += voyage[site] - view.expected[number]


def _judge_cargo(
    state: State, view: Outlook, weights: Weights, slots: Array[int], voyage: Array[float]
) -> None:
    """Fill `voyage` with the own gain less the rivals', if these stones came to each site."""
    voyage.fill(0.0)
    pair = 0.0 if on_side_b(state, Site.BURIAL) else weights.group_pair
    place, previous = 0, NOBODY
    for slot in range(SLOTS):
        owner = slots[slot]
        if owner == NOBODY:
            continue
        concern = view.concern[owner]
        for site in range(Site.OBELISKS):
            voyage[site] += concern * view.worth[site][place][owner]
        same_colour = slots[:slot].count(owner)
        voyage[Site.OBELISKS] += concern * view.worth[Site.OBELISKS][same_colour][owner]
        voyage[Site.TEMPLE] += view.covering[place]
        voyage[Site.BURIAL] += concern * pair if owner == previous else 0.0
        place, previous = place + 1, owner


def taking_gain(state: State, view: Outlook, weights: Weights) -> float:
    stones = stones_on_offer(state, view.seat, state.rules.stones_per_take)
    gain = weights.take + weights.take_each * stones
    gain += weights.take_empty if state.sled[view.seat] == 0 else 0.0
    return gain + (weights.take_late if state.round == state.rules.rounds else 0.0)


def loading_gain(state: State, view: Outlook, weights: Weights, number: int, slot: int) -> float:
    ship = state.ships[number]
    own = ahead = 0
    for other in range(SLOTS):
        own += ship.slots[other] == view.seat
        ahead += (other < slot) & (ship.slots[other] != NOBODY)
    place = ahead + weights.fill_chance * (slot - ahead)
    whole = int(place)
    return (
        weights.load
        + view.prospect[whole]
        + (place - whole) * (view.prospect[whole + 1] - view.prospect[whole])
        + weights.load_astern * slot
        + weights.load_beside_own * own
        + weights.load_beside_rival * (ship.load - own)
        + weights.load_room * (ship.size - ship.load - 1)
        + (weights.load_ready if ship.load + 1 >= ship.minimum else 0.0)
    )


def sailing_gain(state: State, view: Outlook, weights: Weights, number: int, site: int) -> float:
    """How much better the ship does at this site than if it is left to the others."""
    ship = state.ships[number]
    gain = view.voyage[number][site] - view.expected[number]
    free_slot = weights.sail_waste if state.sled[view.seat] > 0 else weights.sail_deny
    blocked = view.claims[site] - gain
    return weights.sail + gain - weights.sail_block * blocked + free_slot * (ship.size - ship.load)


def load_and_sail_gain(
    state: State, view: Outlook, weights: Weights, number: int, slot: int
) -> float:
    """A Sail card's gain with this slot, at the best site."""
    loaded, after = clone(state.ships[number]), view.with_own_stone
    loaded.slots[slot] = view.seat
    _judge_cargo(state, view, weights, loaded.slots, after)
    best = WORST
    for site in range(SITES):
        if is_dock_free(state, site):
            added = after[site] - view.voyage[number][site]
            best = max(best, sailing_gain(state, view, weights, number, site) + added)
    return best


def lever_gain(state: State, view: Outlook, weights: Weights, number: int, site: int) -> float:
    """Sailing, with the foremost own stone moved to the best place."""
    ship = state.ships[number]
    gain = sailing_gain(state, view, weights, number, site)
    if site == Site.OBELISKS or view.seat not in ship.slots:
        return gain
    slot = ship.slots.index(view.seat)
    now = view.worth[site][slot - ship.slots[:slot].count(NOBODY)][view.seat]
    best = now
    for place in range(ship.load):
        best = max(best, view.worth[site][place][view.seat])
    return gain + best - now


def ordering_gain(state: State, view: Outlook, slot: int) -> float:
    """How much better this stone does in the next place than in one of the later ones."""
    if state.site == Site.OBELISKS:
        return view.concern[state.ships[state.ship].slots[slot]]
    ship, worth, place = state.ships[state.ship], view.worth[state.site], len(state.cargo)
    owner = ship.slots[slot]
    later = WORST
    for other in range(place + 1, place + ship.load):
        later = max(later, worth[other][owner])
    return view.concern[owner] * (worth[place][owner] - later)


def blue_card_gain(state: State, view: Outlook, weights: Weights, card: int) -> float:
    """The best that the card can do now, less what it is worth in the hand."""
    best = WORST
    for number in range(SHIPS):
        ship = state.ships[number]
        if card == Card.LEVER:
            for site in range(SITES):
                if can_sail(state, number) and is_dock_free(state, site):
                    best = max(best, lever_gain(state, view, weights, number, site))
        elif card != Card.SAIL or ship.load + 1 >= ship.minimum:
            for slot in range(ship.size):
                if ship.slots[slot] != NOBODY:
                    continue
                if card == Card.SAIL:
                    best = max(best, load_and_sail_gain(state, view, weights, number, slot))
                else:
                    best = max(best, loading_gain(state, view, weights, number, slot))
    if card == Card.LEVER:
        best += weights.lever
    elif card == Card.HAMMER:
        best += weights.hammer + taking_gain(state, view, weights)
    elif card == Card.SAIL:
        best += weights.sail_card
    else:
        best += weights.chisel + best
    return best - blue_card_worth(state, view, weights)
