"""Setting up."""

from simbalance.games.ankh.components import (
    FEWEST_PLAYERS,
    FIRST_GUARDIAN,
    FULL_HAND,
    LEVELS,
    MOST_COPIES,
    NONE,
    WARRIORS,
    Guardian,
    god_figure,
    run_of,
)
from simbalance.games.ankh.flow import advance
from simbalance.games.ankh.palace import set_up_palace
from simbalance.games.ankh.pieces import give_figure, pool, put_figure, put_monument
from simbalance.games.ankh.scenarios import GOD_PIECE, WARRIOR_PIECE
from simbalance.games.ankh.state import State
from simbalance.games.ankh.turn import begin_turn
from simbalance.kit import count_bits, each_bit, lowest_bit

_GUARDIANS_PER_LEVEL = len(Guardian) // LEVELS


def setup(state: State) -> None:
    state.figure_at.fill(NONE)
    state.monument_at.fill(NONE)
    state.hex_of.fill(NONE)
    state.bid.fill(NONE)
    state.pharaoh = state.battlefield = state.tiebreaker = NONE
    _seat_gods(state)
    _lay_out(state)
    for level in range(LEVELS):
        _draw_guardian(state, level)
    if state.rules.pharaoh:
        set_up_palace(state)
    begin_turn(state)
    advance(state, 0)


def _seat_gods(state: State) -> None:
    rules = state.rules
    state.sides, state.arrivals = run_of(0, state.players), state.players
    for seat in range(state.players):
        state.side_of[seat], state.abilities[seat] = seat, 1 << state.role[seat]
        state.followers[seat], state.hand[seat] = rules.starting_followers, FULL_HAND
        state.arrival[seat] = state.players - seat if rules.starts_on_top == "first_seat" else seat
        for figure in each_bit(run_of(god_figure(seat), 1 + rules.warriors)):
            give_figure(state, figure, seat)


def _lay_out(state: State) -> None:
    layout = state.rules.layouts[state.players]
    state.region.copy_from(layout.region)
    state.regions, state.camels = max(layout.region) + 1, layout.camels
    for piece in layout.pieces:
        if piece.kind == GOD_PIECE:
            put_figure(state, god_figure(piece.owner), piece.place)
        elif piece.kind == WARRIOR_PIECE:
            put_figure(state, lowest_bit(pool(state, piece.owner) & WARRIORS), piece.place)
        else:
            put_monument(state, piece.kind, piece.place, piece.owner)


def _draw_guardian(state: State, level: int) -> None:
    rules = state.rules
    allowed = rules.guardians_allowed & run_of(level * _GUARDIANS_PER_LEVEL, _GUARDIANS_PER_LEVEL)
    # Always one draw, so that fixing one level's guardian leaves the luck of the others alone.
    second = state.guardian_draw.below(_GUARDIANS_PER_LEVEL)
    if allowed == 0:
        return
    guardian = lowest_bit(allowed) + (second if count_bits(allowed) > 1 else 0)
    small = guardian < Guardian.APEP
    copies = rules.small_guardian_copies if small else rules.large_guardian_copies
    figures = run_of(FIRST_GUARDIAN + level * MOST_COPIES, copies[state.players - FEWEST_PLAYERS])
    state.in_play[guardian], state.copies[guardian] = True, figures
    state.unclaimed |= figures
    state.small |= figures if small else 0
