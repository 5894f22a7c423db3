"""Take one to three sticks; whoever takes the last wins. There is no score and no chance."""

from simbalance.kit import Game, GameState, Settings, setting


class Rules(Settings):
    sticks: int = setting(12, "The sticks on the table", low=1, high=99)


class State(GameState):
    rules: Rules
    taken: int


def legal_moves(state, moves):
    for sticks in range(1, min(3, state.rules.sticks - state.taken) + 1):
        moves.add(sticks)


def apply(state, move):
    state.taken += move
    if state.taken == state.rules.sticks:
        state.win(state.seat)
    else:
        state.next_turn()


GAME = Game(name="sticks", state=State, players=(2,), legal_moves=legal_moves, apply=apply)
