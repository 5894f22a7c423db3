"""What holds after every move. It compiles, so that millions of games can be checked."""

from simbalance.games.ankh.board import is_water
from simbalance.games.ankh.components import (
    ACTIONS,
    FULL_HAND,
    GOD_FIGURES,
    GUARDIANS,
    NONE,
    OF_TYPE,
    WARRIORS,
    Card,
    God,
    Guardian,
    god_figure,
    has,
)
from simbalance.games.ankh.pieces import may_enter, regions_at, side_with
from simbalance.games.ankh.powers import free_bases
from simbalance.games.ankh.state import State
from simbalance.games.ankh.turn import uses_left
from simbalance.kit import count_bits, each_bit


def check_invariants(state: State) -> None:
    pieces = _check_figures(state) + _check_monuments(state) + (state.pharaoh != NONE)
    assert state.occupied.count(True) == pieces, "a hex holds two pieces, or a ghost"
    for side in each_bit(state.sides):
        _check_side(state, side)
    _check_tokens(state)
    for action in range(ACTIONS):
        least = 0 if action == state.action else 1
        assert uses_left(state, action) >= least, "a marker has passed the end of its track"
    for seat in range(state.players):
        side = state.side_of[seat]
        assert sum(state.points[seat]) == state.devotion[side], "points do not add up to devotion"
        assert has(state.sides, side) != state.is_eliminated(seat), "a forgotten god plays on"
    assert sum(state.ending) == state.over, "a game has one ending, once it is over"
    assert state.over or state.side_of[state.seat] == state.side, "the wrong seat decides"


def _check_figures(state: State) -> int:
    on_board, owned, presences = 0, state.unclaimed, 0
    for side in range(state.players):
        assert state.owned[side] & owned == 0, "a figure has two owners"
        assert state.army[side] & ~state.owned[side] == 0, "a side fields another's figure"
        assert has(state.sides, side) or state.owned[side] == 0, "a god that is out has figures"
        owned |= state.owned[side]
        on_board |= state.army[side]
        for figure in each_bit(state.army[side]):
            place = state.hex_of[figure]
            assert state.figure_at[place] == figure and state.owner[figure] == side
            assert state.occupied[place] and may_enter(state, side, place)
            assert not is_water(place) or state.is_guardian(figure, Guardian.APEP)
            for region in each_bit(regions_at(state, place)):
                assert has(state.figures_in[region], figure), "a region has missed a figure"
                presences += 1
    for region in range(state.regions):
        presences -= count_bits(state.figures_in[region])
    assert presences == 0, "a region lists a figure that is not there"
    assert state.trapped & ~(owned & WARRIORS & ~on_board) == 0, "only dead warriors are trapped"
    assert state.radiant & ~(on_board & ~GOD_FIGURES) == 0, "a sun token has no figure"
    return count_bits(on_board)


def _check_monuments(state: State) -> int:
    accounted = state.neutral
    for held in state.held:
        assert held & accounted == 0, "a monument has two owners"
        accounted |= held
    assert accounted == state.standing, "a monument is neither neutral nor controlled"
    for monument in each_bit(state.standing):
        place = state.site[monument]
        assert state.monument_at[place] == monument and state.occupied[place]
        assert has(state.monuments_in[state.region[place]], monument)
        assert place not in state.underworld, "a monument stands on an underworld token"
    for of_type in OF_TYPE:
        assert count_bits(state.standing & of_type) <= state.rules.monuments_per_type
    return count_bits(state.standing)


def _check_side(state: State, side: int) -> None:
    rules = state.rules
    assert has(state.army[side], god_figure(side)), "a god has left the board"
    assert count_bits(state.owned[side] & WARRIORS) == rules.warriors, "a warrior is missing"
    assert count_bits(state.held[side]) == state.monuments[side] <= rules.ankh_tokens
    assert 0 <= state.devotion[side] < rules.winning_devotion + state.has_won(side)
    assert max(state.bid[side], 0) <= state.followers[side], "followers are overspent"
    assert state.power[side].count(True) == state.unlocks[side]
    cards = state.hand[side] | state.cards[side]
    assert has(cards, Card.CYCLE_OF_MAAT) and cards <= FULL_HAND, "a hand could run out"
    assert min(state.priests[side]) >= 0 and sum(state.priests[side]) <= rules.priests
    for guardian in each_bit(state.owned[side] & GUARDIANS):
        assert free_bases(state, side, guardian) >= 0, "a guardian has no base"
    for other in each_bit(state.sides & (1 << side) - 1):
        assert state.arrival[other] != state.arrival[side], "two tokens share a place in a stack"


def _check_tokens(state: State) -> None:
    rules = state.rules
    assert state.regions <= rules.order_tokens and state.camels <= rules.camels
    assert count_bits(state.trapped) <= rules.anubis_capacity
    assert count_bits(state.radiant) <= rules.sun_tokens
    assert len(state.underworld) <= rules.underworld_tokens
    assert state.trapped == 0 or side_with(state, God.ANUBIS) != NONE
    assert state.radiant == 0 or side_with(state, God.RA) != NONE
    assert len(state.underworld) == 0 or side_with(state, God.OSIRIS) != NONE
