"""What a learning player would be slow to see for itself on the map."""

from simbalance.games.ankh.pieces import majorities, monuments_beside
from simbalance.games.ankh.state import State
from simbalance.games.ankh.strength import figure_strength
from simbalance.games.ankh.turn import income, open_to_control
from simbalance.kit import count_bits, each_bit


def clues(state: State, seat: int) -> tuple[int, ...]:
    """All are of the seat's side, so a merged pair has the same."""
    side = state.side_of[seat]
    alone = far_ahead = ahead = level = behind = paying = unattended = 0
    for region in range(state.regions):
        held = majorities(state, side, state.monuments_in[region])
        force = state.force(side, region)
        if force == 0:
            unattended += held
            continue
        paying += held
        if force == state.figures_in[region]:
            alone += 1
            continue
        lead = _lead_in(state, side, region)
        far_ahead += lead > 2
        ahead += lead > 0
        level += lead == 0
        behind += lead < 0
    within_reach = monuments_beside(state, state.army[side]) & open_to_control(state, side)
    return (
        alone,
        far_ahead,
        ahead,
        level,
        behind,
        paying,
        unattended,
        income(state, side),
        min(count_bits(within_reach), 2),
        count_bits(state.army[side]),
        count_bits(state.hand[side]),
        state.devotion[side],
        state.followers[side],
        state.unlocks[side],
        int(side == state.side_of[state.active]),
    )


def _lead_in(state: State, side: int, region: int) -> int:
    strongest = 0
    for rival in each_bit(state.sides & ~(1 << side)):
        strongest = max(strongest, figure_strength(state, rival, state.force(rival, region)))
    return figure_strength(state, side, state.force(side, region)) - strongest
