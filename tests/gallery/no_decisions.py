"""A race on one die. Nobody ever chooses anything, and how far one got is no score."""

from simbalance.kit import Game, GameState, PerSeat, Settings, Stream, setting


class Rules(Settings):
    length: int = setting(20, "The squares of the track", low=1, high=200)


class State(GameState):
    rules: Rules
    dice: Stream
    square: PerSeat[int]


def apply(state, move):
    state.square[state.seat] += state.dice.roll()
    if state.square[state.seat] >= state.rules.length:
        state.win(state.seat)
    else:
        state.next_turn()


def square(state, seat) -> int:
    return state.square[seat]


GAME = Game(
    name="race", state=State, players=(2, 3, 4), apply=apply, score=square, score_matters=False
)
