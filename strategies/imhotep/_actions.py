"""What loading, sailing and the blue cards gain, judged by an outlook."""

from simbalance.games.imhotep import Card, Site, State, is_dock_free, on_side_b
from simbalance.games.imhotep.components import SHIPS, SITES, SLOTS
from simbalance.games.imhotep.moves import only, ship_of, slot_of, slots_of_ships
from simbalance.games.imhotep.ships import stones_aboard, stones_on_offer
from simbalance.kit import NOBODY, Array, clone, count_bits, each_bit, scratch_floats

from ._outlook import Outlook, blue_card_worth, survey
from ._weights import Weights

WORST = -1e9


def look_around(state: State, view: Outlook, weights: Weights) -> None:
    """Judge the free sites, and each ship that can sail at each of them."""
    changed = 0
    for site in range(SITES):
        changed |= only(site) * (view.surveyed[site] != state.built[site])
    for site in each_bit(changed & state.free_sites):
        survey(state, view, weights, site)
    if view.free_sites != state.free_sites:
        view.free_sites = state.free_sites
        _judge_prospects(state, view, weights)
    view.claims.fill(0.0)
    for number in range(SHIPS):
        view.boarding[number] = _boarding_gain(state, view, weights, number)
    for number in each_bit(state.ready_ships):
        voyage = view.voyages[number]
        _judge_cargo(state, view, weights, state.ships[number].slots, voyage)
        waiting = _worth_if_left(state, weights, voyage)
        for site in range(SITES):
            voyage[site] -= waiting
            view.claims[site] += voyage[site]


def _judge_prospects(state: State, view: Outlook, weights: Weights) -> None:
    """What an own stone is worth on each slot, if the ship fills up and goes to any free site."""
    each = weights.load_worth / count_bits(state.free_sites)
    for slot in range(SLOTS):
        total = 0.0
        for site in range(SITES):
            worth = view.worth[site][0 if site == Site.OBELISKS else slot][view.seat]
            worth += view.covering[slot] if site == Site.TEMPLE else 0.0
            total += int(is_dock_free(state, site)) * worth
        view.prospect[slot] = each * total + weights.load_astern * slot


def _boarding_gain(state: State, view: Outlook, weights: Weights, number: int) -> float:
    """What speaks for a ship, whatever the slot."""
    ship, own = state.ships[number], stones_aboard(state, number, view.seat)
    return (
        weights.load
        + weights.load_beside_own * own
        + weights.load_beside_rival * (ship.load - own)
        + weights.load_room * (ship.size - ship.load - 1)
        + weights.load_ready * (ship.load + 1 >= ship.minimum)
    )


def _worth_if_left(state: State, weights: Weights, voyage: Array[float]) -> float:
    """Somebody else sails the ship: to any free site, but more often to the worst."""
    total, worst = 0.0, -WORST
    for site in each_bit(state.free_sites):
        total += voyage[site]
        worst = min(worst, voyage[site])
    mean = total / count_bits(state.free_sites)
    return mean + weights.sail_fear * (worst - mean)


def _judge_cargo(
    state: State, view: Outlook, weights: Weights, slots: Array[int], voyage: Array[float]
) -> None:
    """Fill `voyage` with the own gain less the rivals', if these stones came to each site."""
    pair = 0.0 if on_side_b(state, Site.BURIAL) else weights.group_pair
    market = pyramid = temple = burial = obelisks = 0.0
    place, previous, worth = 0, NOBODY, view.worth
    for slot in range(SLOTS):
        # An empty slot counts as a stone of no concern, which is quicker than to skip it.
        owner, filled = max(slots[slot], 0), int(slots[slot] != NOBODY)
        concern = filled * view.concern[owner]
        market += concern * worth[Site.MARKET][place][owner]
        pyramid += concern * worth[Site.PYRAMID][place][owner]
        temple += concern * worth[Site.TEMPLE][place][owner] + filled * view.covering[place]
        burial += concern * (worth[Site.BURIAL][place][owner] + pair * (owner == previous))
        obelisks += concern * worth[Site.OBELISKS][slots[:slot].count(owner)][owner]
        place, previous = place + filled, owner if filled else previous
    voyage.copy_from((market, pyramid, temple, burial, obelisks))


def taking_gain(state: State, view: Outlook, weights: Weights) -> float:
    stones = stones_on_offer(state, view.seat, state.rules.stones_per_take)
    gain = weights.take + weights.take_each * stones
    gain += weights.take_empty if state.sled[view.seat] == 0 else 0.0
    return gain + (weights.take_late if state.round == state.rules.rounds else 0.0)


def loading_gain(view: Outlook, number: int, slot: int) -> float:
    return view.boarding[number] + view.prospect[slot]


def sailing_gain(state: State, view: Outlook, weights: Weights, number: int, site: int) -> float:
    """How much better the ship does at this site than if it is left to the others."""
    ship, gain = state.ships[number], view.voyages[number][site]
    free_slot = weights.sail_waste if state.sled[view.seat] > 0 else weights.sail_deny
    blocked = view.claims[site] - gain
    return weights.sail + gain - weights.sail_block * blocked + free_slot * (ship.size - ship.load)


def load_and_sail_gain(
    state: State, view: Outlook, weights: Weights, number: int, slot: int
) -> float:
    """A Sail card's gain with this slot, at the best site."""
    ship, voyage = clone(state.ships[number]), scratch_floats(SITES)
    _judge_cargo(state, view, weights, ship.slots, voyage)
    waiting = _worth_if_left(state, weights, voyage)
    ship.slots[slot] = view.seat
    _judge_cargo(state, view, weights, ship.slots, voyage)
    best = WORST
    for site in range(SITES):
        best = max(best, voyage[site] if is_dock_free(state, site) else WORST)
    return best - waiting + weights.sail_waste * (ship.size - ship.load - 1)


def lever_gain(state: State, view: Outlook, weights: Weights, number: int, site: int) -> float:
    """Sailing, with the foremost own stone moved to the best place."""
    ship = state.ships[number]
    gain = sailing_gain(state, view, weights, number, site)
    if site == Site.OBELISKS or view.seat not in ship.slots:
        return gain
    slot = ship.slots.index(view.seat)
    now: float = view.worth[site][slot - ship.slots[:slot].count(NOBODY)][view.seat]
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
    if card == Card.LEVER:
        for number in each_bit(state.ready_ships):
            for site in each_bit(state.free_sites):
                best = max(best, lever_gain(state, view, weights, number, site))
    elif card == Card.SAIL:
        for free in each_bit(state.free_slots & slots_of_ships(state.nearly_ready_ships)):
            gain = load_and_sail_gain(state, view, weights, ship_of(free), slot_of(free))
            best = max(best, gain)
    else:
        for free in each_bit(state.free_slots):
            best = max(best, loading_gain(view, ship_of(free), slot_of(free)))
    if card == Card.LEVER:
        best += weights.lever
    elif card == Card.HAMMER:
        best += weights.hammer + taking_gain(state, view, weights)
    elif card == Card.SAIL:
        best += weights.sail_card
    else:
        best += weights.chisel + best
    return best - blue_card_worth(state, view, weights)
