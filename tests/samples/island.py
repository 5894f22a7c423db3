"""A cooperative game without decisions or scores: all escape if anybody throws a 6 in time."""

from simbalance.kit import Game, GameState, Stream

ROUNDS = 2


class State(GameState):
    dice: Stream


def apply(state, move):
    if state.dice.roll() == 6:
        state.win(state.seat)
        return
    state.next_turn()
    if state.round > ROUNDS:
        state.nobody_wins()


GAME = Game(name="island", state=State, players=(1, 3), apply=apply, cooperative=True)
