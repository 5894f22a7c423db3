"""The choices of a turn: what a player may do, and what each move does."""

from simbalance.games.imhotep import blue_cards, cards, market, pyramid, ships, temple
from simbalance.games.imhotep.moves import (
    Kind,
    add_blue_cards,
    add_slots,
    add_voyages,
    card_of,
    kind_of,
    move_of,
    only,
    position_of,
    pyramid_of,
    ship_of,
    site_of,
    slot_of,
)
from simbalance.games.imhotep.rounds import carry_on
from simbalance.games.imhotep.state import State, Step
from simbalance.kit import AUTO, Moves, narrate


def legal_moves(state: State, moves: Moves) -> None:
    if state.step == Step.ACTION:
        _list_actions(state, moves)
    else:
        _list_further_choices(state, moves)


def _list_actions(state: State, moves: Moves) -> None:
    seat = state.seat
    moves.add_bits(move_of(Kind.TAKE_STONES), int(ships.can_take_stones(state, seat)), 1)
    add_slots(moves, Kind.LOAD, ships.slots_to_load(state, seat))
    add_voyages(moves, state.ready_ships, state.free_sites)
    add_blue_cards(moves, blue_cards.playable(state, seat))
    if len(moves) == 0:
        moves.add(AUTO)  # a forced pass


def _list_further_choices(state: State, moves: Moves) -> None:
    step = state.step
    if step == Step.MARKET:
        market.list_offers(state, moves)
    elif step == Step.PAIR:
        market.list_cards(state.pair, moves)
    elif step == Step.LOAD or step == Step.LOAD_TWO:
        add_slots(moves, Kind.LOAD, state.free_slots)
    elif step == Step.LOAD_TO_SAIL:
        add_slots(moves, Kind.LOAD, blue_cards.slots_to_sail_from(state, state.seat))
    elif step == Step.SAIL_LOADED:
        add_voyages(moves, only(state.ship), state.free_sites)
    elif step == Step.SAIL_BY_LEVER:
        add_voyages(moves, state.ready_ships, state.free_sites)
    elif step == Step.ORDER:
        add_slots(moves, Kind.UNLOAD, ships.filled_slots(state, state.ship))
    elif step == Step.PYRAMID:
        pyramid.list_pyramids(state, moves)
    elif step == Step.LOAD_PERK:
        moves.add(move_of(Kind.DECLINE))
        add_slots(moves, Kind.LOAD, state.free_slots)
    else:
        moves.add(move_of(Kind.TAKE_POINTS))
        moves.add(move_of(Kind.TAKE_STONES))


def apply(state: State, move: int) -> None:
    seat, step, kind = state.seat, state.step, kind_of(move)
    state.step = Step.NOTHING  # unless the move asks for a further choice
    state.passes = state.passes + 1 if move == AUTO else 0
    if kind == Kind.LOAD:
        _load(state, step, ship_of(move), slot_of(move))
    elif kind == Kind.SAIL:
        _sail(state, step, ship_of(move), site_of(move))
    elif kind == Kind.TAKE_STONES:
        rules = state.rules
        most = rules.temple_b_stones if step == Step.TEMPLE else rules.stones_per_take
        ships.take_stones(state, seat, most)
    elif kind == Kind.TAKE_CARD and step == Step.MARKET:
        market.take_card(state, seat, position_of(move))
    elif kind == Kind.TAKE_CARD:
        market.keep_from_pair(state, seat, position_of(move))
    elif kind == Kind.TAKE_PAIR:
        state.step = Step.PAIR
    elif kind == Kind.PLAY_CARD:
        blue_cards.play(state, seat, card_of(move))
    elif kind == Kind.UNLOAD:
        _put_in_order(state, slot_of(move))
    elif kind == Kind.BUILD:
        _build(state, seat, pyramid_of(move))
    elif kind == Kind.TAKE_POINTS:
        temple.pay_points(state, state.temple_spaces_paid - 1)
    elif state.passes == state.players:
        narrate("Nobody can act, so the stones on the waiting ships go back to the quarries.")
        ships.abandon_ships(state)
    carry_on(state)


def _load(state: State, step: int, ship: int, slot: int) -> None:
    ships.load(state, state.seat, ship, slot)
    if step == Step.LOAD_TWO:
        state.step = Step.LOAD
    elif step == Step.LOAD_TO_SAIL:
        state.ship, state.step = ship, Step.SAIL_LOADED


def _sail(state: State, step: int, ship: int, site: int) -> None:
    ships.sail(state, ship, site)
    if step == Step.SAIL_BY_LEVER:
        state.step = Step.ORDER
    else:
        ships.line_up_from_bow(state)


def _put_in_order(state: State, slot: int) -> None:
    ships.line_up(state, slot)
    if state.ships[state.ship].load > 0:
        state.step = Step.ORDER


def _build(state: State, seat: int, small_pyramid: int) -> None:
    space = pyramid.build(state, seat, small_pyramid)
    perk = state.rules.pyramid_b_perks[small_pyramid][space]
    if perk == "card":
        cards.gain_top_card(state, seat)
    elif perk == "stones":
        ships.take_stones(state, seat, state.rules.pyramid_b_stones)
    elif perk == "load" and ships.slots_to_load(state, seat) != 0:
        state.step = Step.LOAD_PERK


def mid_action(state: State) -> bool:
    return state.step != Step.ACTION
