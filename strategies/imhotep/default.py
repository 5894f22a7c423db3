"""A sensible player: loads where stones will pay, and sails for itself and against the leader."""

from collections.abc import Sequence

from simbalance.games.imhotep import (
    Kind,
    Site,
    State,
    Step,
    card_of,
    is_red,
    kind_of,
    pyramid_of,
    ship_of,
    site_of,
    site_of_card,
    slot_of,
    temple,
)
from simbalance.games.imhotep.ships import stones_on_offer
from simbalance.kit import RememberingPlayer

from . import _actions as actions
from ._outlook import Outlook, card_worth, keep_up, small_pyramid_worth, survey
from ._weights import Weights


class Parameters(Weights):
    pass


class Memory(Outlook):
    pass


def choose(state: State, moves: Sequence[int], me: RememberingPlayer[Weights, Outlook]) -> int:
    view, weights, step = me.memory, me.params, state.step
    keep_up(state, view, weights)
    if step == Step.ORDER:
        survey(state, view, weights, state.site)
    elif step not in (Step.MARKET, Step.PAIR, Step.PYRAMID, Step.TEMPLE):
        actions.look_around(state, view, weights)
    best, best_gain = moves[0], actions.WORST
    for move in moves:
        gain = _gain(state, view, weights, move) + weights.whim * me.rng.uniform()
        best, best_gain = move if gain > best_gain else best, max(gain, best_gain)
    return best


def _gain(state: State, view: Outlook, weights: Weights, move: int) -> float:
    kind, step = kind_of(move), state.step
    if kind == Kind.LOAD:
        if step == Step.LOAD_TO_SAIL:
            return actions.load_and_sail_gain(state, view, weights, ship_of(move), slot_of(move))
        return actions.loading_gain(view, ship_of(move), slot_of(move))
    if kind == Kind.SAIL:
        if step == Step.SAIL_BY_LEVER:
            return actions.lever_gain(state, view, weights, ship_of(move), site_of(move))
        return actions.sailing_gain(state, view, weights, ship_of(move), site_of(move))
    if step == Step.TEMPLE:
        return _temple_gain(state, view, weights, kind)
    if kind == Kind.TAKE_STONES:
        return actions.taking_gain(state, view, weights)
    if kind == Kind.PLAY_CARD:
        return actions.blue_card_gain(state, view, weights, card_of(move))
    if kind == Kind.TAKE_CARD:
        return _card_gain(state, view, weights, card_of(move))
    if kind == Kind.TAKE_PAIR:
        return weights.unknown_pair
    if kind == Kind.BUILD:
        return _building_gain(state, view, weights, pyramid_of(move))
    if kind == Kind.UNLOAD:
        return actions.ordering_gain(state, view, slot_of(move))
    return actions.WORST  # a free load is never declined


def _card_gain(state: State, view: Outlook, weights: Weights, card: int) -> float:
    if not is_red(card):
        return card_worth(state, view, weights, view.seat, card)
    site = site_of_card(card)
    survey(state, view, weights, site)
    return view.worth[site][0][view.seat] if state.quarry[view.seat] > 0 else 0.0


def _building_gain(state: State, view: Outlook, weights: Weights, number: int) -> float:
    """The space itself, and the one that it opens for whoever builds next."""
    space = state.small_pyramids[number]
    own_next = (
        state.site == Site.PYRAMID
        and state.unloaded < len(state.cargo)
        and state.cargo[state.unloaded] == view.seat
    )
    opened = small_pyramid_worth(state, view, weights, number, space + 1)
    concern = 0.5 if own_next else -0.5 * weights.rivalry / (state.players - 1)
    return small_pyramid_worth(state, view, weights, number, space) + concern * opened


def _temple_gain(state: State, view: Outlook, weights: Weights, kind: int) -> float:
    if kind == Kind.TAKE_POINTS:
        return temple.space_points(state, state.temple_spaces_paid - 1)
    stones = stones_on_offer(state, view.seat, state.rules.temple_b_stones)
    return weights.temple_stone * stones if state.round < state.rules.rounds else 0.0
