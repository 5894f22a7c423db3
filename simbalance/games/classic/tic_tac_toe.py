"""Tic-tac-toe. The cells count from 0, row by row, and a set of cells is a bit for each."""

from simbalance.kit import Game, GameState, Moves, PerSeat

CELLS = 9
ALL_CELLS = (1 << CELLS) - 1
CELL_NAMES = [column + row for row in "123" for column in "abc"]
ROWS = [0b000_000_111, 0b000_111_000, 0b111_000_000]
COLUMNS = [0b001_001_001, 0b010_010_010, 0b100_100_100]
DIAGONALS = [0b100_010_001, 0b001_010_100]
# For every set of cells, whether it holds three in a line.
HAS_LINE = [
    any(cells & line == line for line in ROWS + COLUMNS + DIAGONALS)
    for cells in range(ALL_CELLS + 1)
]


class State(GameState):
    marked: PerSeat[int]


def empty_cells(state: State) -> int:
    return ALL_CELLS & ~(state.marked[0] | state.marked[1])


def legal_moves(state: State, moves: Moves) -> None:
    moves.add_bits(0, empty_cells(state), CELLS)


def apply(state: State, cell: int) -> None:
    state.marked[state.seat] |= 1 << cell
    if HAS_LINE[state.marked[state.seat]]:
        state.win(state.seat)
    elif not empty_cells(state):
        state.everybody_wins()
    state.next_turn()


def threats(state: State, seat: int) -> int:
    """The number of empty cells that would complete a line for the seat."""
    found = 0
    for cell in range(CELLS):
        found += empty_cells(state) >> cell & 1 and HAS_LINE[state.marked[seat] | 1 << cell]
    return found


def evaluate(state: State, seat: int) -> int:
    """A threat by the seat to move wins, so it outweighs any number of the other's."""
    if state.over:
        return 0
    for_mover = CELLS * threats(state, state.seat) - threats(state, 1 - state.seat)
    return for_mover if seat == state.seat else -for_mover


def show(state: State) -> str:
    crosses, noughts = state.marked
    signs = ["X" if crosses >> n & 1 else "O" if noughts >> n & 1 else "." for n in range(CELLS)]
    rows = (f"{row + 1} {' '.join(signs[3 * row : 3 * row + 3])}" for row in range(3))
    return "\n".join(["  a b c", *rows])


GAME = Game(
    name="tic_tac_toe",
    title="Tic-tac-toe",
    summary="Three in a line on a grid of nine",
    state=State,
    players=(2,),
    legal_moves=legal_moves,
    apply=apply,
    evaluate=evaluate,
    move_name=lambda state, cell: CELL_NAMES[cell],
    show=show,
    seconds_per_turn=3,
    pace_basis="a guess: a glance and a mark",
)
