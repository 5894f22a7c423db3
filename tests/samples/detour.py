"""The first move, to take a point or to leave it, settles how many turns the game lasts."""

from simbalance.kit import Game, GameState, Moves, PerSeat, Settings, setting

LEAVE, TAKE = 0, 1


class Rules(Settings):
    routes: list[int] = setting([9, 9], "Turns after leaving, and after taking", max_length=2)


class State(GameState):
    rules: Rules
    points: PerSeat[int]
    turns_left: int


def legal_moves(state: State, moves: Moves) -> None:
    moves.add(LEAVE)
    moves.add(TAKE)


def apply(state: State, move: int) -> None:
    if state.turns_left == 0:
        state.turns_left = state.rules.routes[move]
    state.points[state.seat] += move
    state.turns_left -= 1
    if state.turns_left == 0:
        state.win(state.seat)
    state.next_turn()


GAME = Game(
    name="detour",
    state=State,
    players=(2,),
    legal_moves=legal_moves,
    apply=apply,
    score=lambda state, seat: state.points[seat],
)
