"""Battle cards: choosing and revealing them, the Plague's auction, and Build Monument."""

from simbalance.games.ankh import story
from simbalance.games.ankh.aftermath import kill
from simbalance.games.ankh.agenda import then
from simbalance.games.ankh.board import LAND_HEXES, Terrain
from simbalance.games.ankh.components import GOD_FIGURES, NONE, Card, Power
from simbalance.games.ankh.counters import Effect
from simbalance.games.ankh.devotion import ascending
from simbalance.games.ankh.pieces import (
    has_ankh_token,
    has_bare_land,
    is_bare,
    put_monument,
    sides_in,
    standing_on,
    supply,
)
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step, allow_pass, choice
from simbalance.kit import MAX_MOVES, Moves, count_bits, each_bit, narrate, sole_leader


def offer_two_cards(state: State, amun: int, moves: Moves) -> None:
    if not state.amun_spent and count_bits(state.hand[amun]) >= 2:
        moves.add(choice(amun))
    allow_pass(moves)


def announce_two_cards(state: State, amun: int) -> None:
    state.doubling, state.amun_spent = amun, True
    state.used[Effect.AMUN] += 1


def choose_cards(state: State) -> None:
    for side in each_bit(state.fighters):
        then(state, Step.CARD, side)
        if side == state.doubling:
            then(state, Step.CARD, side)


def offer_cards(state: State, side: int, moves: Moves) -> None:
    for card in each_bit(state.hand[side] & ~state.cards[side]):
        moves.add(choice(card))


def reveal(state: State) -> None:
    rules, plagues = state.rules, 0
    state.revealed = True
    narrate(story.cards_revealed, state)
    for side in each_bit(state.fighters):
        state.hand[side] &= ~state.cards[side]
        for card in each_bit(state.cards[side]):
            state.played[side][card] += 1
        plagues += state.plays(side, Card.PLAGUE_OF_LOCUSTS)
        if state.plays(side, Card.FLOOD):
            flooded = standing_on(state, state.force(side, state.battlefield), Terrain.FERTILE)
            state.flooded |= flooded
            followers = count_bits(flooded) * rules.flood_followers
            state.followers[side] += followers
            narrate(story.followers_gained, state, side, followers, "Flood")
            state.used[Effect.FLOOD] += flooded != 0
    if rules.build_before_plague:
        then(state, Step.BUILD_ROUND)
    for _ in range(plagues if rules.auction_per_plague else min(plagues, 1)):
        then(state, Step.OPEN_AUCTION)
    if not rules.build_before_plague:
        then(state, Step.BUILD_ROUND)


def open_auction(state: State) -> None:
    for side in each_bit(sides_in(state, state.battlefield) & state.fighters):
        then(state, Step.BID, side)
    then(state, Step.CLOSE_AUCTION)


def highest_bid(state: State, side: int) -> int:
    return min(state.followers[side], MAX_MOVES - 1)


def offer_bids(state: State, side: int, moves: Moves) -> None:
    for amount in range(highest_bid(state, side) + 1):
        moves.add(choice(amount))


def close_auction(state: State) -> None:
    victims = state.figures_in[state.battlefield] & ~GOD_FIGURES
    spared = sole_leader(state.bid)
    narrate(story.bids_revealed, state, spared)
    if spared >= 0:
        victims &= ~state.army[spared]
    for side in each_bit(state.fighters):
        state.followers[side] -= max(state.bid[side], 0)
    state.bid.fill(NONE)
    state.used[Effect.PLAGUE] += 1
    kill(state, victims, curse_now=True)


def build_round(state: State) -> None:
    for side in ascending(state, state.fighters):
        if state.plays(side, Card.BUILD_MONUMENT):
            then(state, Step.BUILD, side)


def build_cost(state: State, side: int) -> int:
    return 0 if state.power[side][Power.INSPIRING] else state.rules.build_cost


def can_build(state: State, side: int) -> bool:
    """Whether the side has the followers and the ankh token for a monument."""
    return state.followers[side] >= build_cost(state, side) and has_ankh_token(state, side)


def offer_monument_types(state: State, side: int, moves: Moves) -> None:
    if can_build(state, side) and has_bare_land(state, state.battlefield):
        for kind in range(state.rules.monument_types):
            if supply(state, kind):
                moves.add(choice(kind))
    allow_pass(moves)


def offer_bare_land(state: State, item: int, moves: Moves) -> None:
    """Every hex of the battlefield on which a monument or an underworld token can go."""
    for place in range(LAND_HEXES):
        if state.region[place] == state.battlefield and is_bare(state, place):
            moves.add(choice(item, place))


def build(state: State, side: int, kind: int, place: int) -> None:
    state.followers[side] -= build_cost(state, side)
    state.used[Effect.INSPIRING] += state.power[side][Power.INSPIRING]
    state.monuments_built[side] += 1
    put_monument(state, kind, place, side)
