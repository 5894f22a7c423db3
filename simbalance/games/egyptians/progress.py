"""How far a player has come."""

from simbalance.games.egyptians.components import TYPES
from simbalance.games.egyptians.hidden import deal_hidden
from simbalance.games.egyptians.state import ALL_TYPES, Stage, State
from simbalance.kit import clone, count_bits

# A useful card in hand has yet to reach a Pyramid square, and can be lost on the way.
WORTH_IN_HAND = 0.5


def stage(state: State, seat: int) -> int:
    """The seat's `Stage`."""
    if not state.complete[seat]:
        return Stage.COLLECTING
    return Stage.HOMING if state.position[seat] else Stage.WAITING


def square_under(state: State, seat: int) -> int:
    """The kind of `Square` on which the seat's camel stands."""
    return state.rules.squares[state.position[seat]]


def squares_to_start(state: State, seat: int) -> int:
    """How far it is to the next arrival on Start: a whole lap, from Start itself."""
    return len(state.rules.squares) - state.position[seat]


def useful_types(state: State, seat: int) -> int:
    """A bit for each type that the seat has in hand but not in its pyramid."""
    return state.hand[seat].types & ~state.pyramid[seat].types


def lacking_types(state: State, seat: int) -> int:
    """A bit for each type that the seat has neither in hand nor in its pyramid."""
    return ALL_TYPES & ~(state.hand[seat].types | state.pyramid[seat].types)


def spare_copies(state: State, seat: int, card: int) -> int:
    """The cards of one type in hand, less the one that the pyramid still needs."""
    return state.hand[seat].copies[card] - (useful_types(state, seat) >> card & 1)


def spare_cards(state: State, seat: int) -> int:
    """The cards in hand that the pyramid does not need."""
    return state.hand[seat].size - count_bits(useful_types(state, seat))


def standing(state: State, seat: int) -> float:
    """1 for each type entombed, a half for each useful card; 6 to 7 on the way home; 8 at Ra."""
    if state.cards_hidden and seat != state.viewer and not state.complete[seat]:
        world = clone(state)
        deal_hidden(world)
        return _progress(world, seat)
    return _progress(state, seat)


def _progress(state: State, seat: int) -> float:
    if state.has_won(seat):
        return TYPES + 2.0
    if stage(state, seat) == Stage.WAITING:
        return TYPES + 1.0
    if state.complete[seat]:
        return TYPES + state.position[seat] / len(state.rules.squares)
    entombed = state.pyramid[seat].types
    return count_bits(entombed) + WORTH_IN_HAND * count_bits(useful_types(state, seat))


def clues(state: State, seat: int) -> tuple[int, ...]:
    """For a learning player. It leaves out by itself those of a rival that it cannot see."""
    return (
        stage(state, seat),
        count_bits(useful_types(state, seat)),
        count_bits(lacking_types(state, seat)),
        spare_cards(state, seat),
        int(2 * standing(state, seat)) if not state.cards_hidden or seat == state.viewer else 0,
    )
