"""Connect Four: drop discs into seven columns, and make a line of four."""

from typing import Annotated

from simbalance.kit import Game, GameState, Ints, Long, Moves, PerSeat, Size

COLUMNS, ROWS = 7, 6
# A set of cells is a bit for each. Every column has a spare bit on top, which stays empty so
# that no line runs on into the next column. These are the distances between neighbouring bits.
UP, ACROSS = 1, ROWS + 1


class State(GameState):
    discs: PerSeat[Long]
    height: Annotated[Ints, Size(COLUMNS)]
    open_columns: int  # a bit for each column that has room


def cell(column: int, row: int) -> int:
    return 1 << (column * ACROSS + row * UP)


def fours(discs: int, step: int) -> int:
    """The cells at which four discs in a line begin, in the direction of `step`."""
    pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


def has_four(discs: int) -> bool:
    straight = fours(discs, UP) | fours(discs, ACROSS)
    diagonal = fours(discs, ACROSS + UP) | fours(discs, ACROSS - UP)
    return straight | diagonal != 0


def setup(state: State) -> None:
    state.open_columns = (1 << COLUMNS) - 1


def legal_moves(state: State, moves: Moves) -> None:
    moves.add_bits(0, state.open_columns, COLUMNS)


def apply(state: State, column: int) -> None:
    state.discs[state.seat] |= cell(column, state.height[column])
    state.height[column] += 1
    if state.height[column] == ROWS:
        state.open_columns &= ~(1 << column)
    if has_four(state.discs[state.seat]):
        state.win(state.seat)
    elif not state.open_columns:
        state.everybody_wins()
    state.next_turn()


def show(state: State) -> str:
    def sign(place: int) -> str:
        return "X" if state.discs[0] & place else "O" if state.discs[1] & place else "."

    rows = [" ".join(sign(cell(column, row)) for column in range(COLUMNS)) for row in range(ROWS)]
    return "\n".join([*reversed(rows), "1 2 3 4 5 6 7"])


GAME = Game(
    name="connect_four",
    title="Connect Four",
    summary="Four in a line on an upright grid",
    state=State,
    players=(2,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    move_name=lambda state, column: f"column {column + 1}",
    show=show,
    seconds_per_turn=10,
    pace_basis="a guess: casual play",
)
