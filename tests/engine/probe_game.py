"""A game whose every move is a probe, so that one compile serves them all."""

from simbalance.kit import Game
from tests.engine.probe_state import State
from tests.engine.probes import PROBES


def _either(probes):
    """A function that runs probe number `move`. Compiled code cannot index a list of functions."""
    if len(probes) == 1:
        only = probes[0]
        return lambda state, move: only(state)
    half = len(probes) // 2
    first, second = _either(probes[:half]), _either(probes[half:])
    return lambda state, move: first(state, move) if move < half else second(state, move - half)


COUNT = len(PROBES)


def legal_moves(state, moves):
    for move in range(COUNT):
        moves.add(move)


def imagine(state, seat, rng):
    state.number = 99


GAME = Game(
    name="probes",
    state=State,
    players=(3, 4),
    setup=lambda state: state.row.copy_from((3, 1, 4, 1)),
    legal_moves=legal_moves,
    score=lambda state, seat: state.coins[seat],
    standing=lambda state, seat: 10 * state.coins[seat],
    evaluate=lambda state, seat: 0.5,
    imagine=imagine,
    is_secret=lambda state: state.flag,
    mid_action=lambda state: not state.flag,
    options=["seven"],
    uses_option=lambda state, move, option: move == 7,
    apply=_either([probe for probe, _ in PROBES]),
)
