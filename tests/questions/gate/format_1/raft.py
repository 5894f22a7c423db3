"""Two players paddle for six rounds, and the one ahead wins, unless a storm sinks them both.

Never change its rules: the baseline beside it rests on them.
"""

from simbalance.kit import Game, GameState, PerSeat, Settings, Stream, setting


class Rules(Settings):
    storm: float = setting(0.0, "The chance that nobody wins", low=0, high=1)


class State(GameState):
    rules: Rules
    dice: Stream
    miles: PerSeat[int]


def legal_moves(state, moves):
    moves.add(0)  # on the left or on the right: it makes no difference
    moves.add(1)


def apply(state, move):
    state.miles[state.seat] += state.dice.roll()
    state.next_turn()
    if state.round > 6:
        if state.dice.chance(state.rules.storm):
            state.nobody_wins()
        else:
            state.finish()


def score(state, seat) -> int:
    return state.miles[seat]


GAME = Game(
    name="raft", state=State, players=(2,), legal_moves=legal_moves, apply=apply, score=score
)
