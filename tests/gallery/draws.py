"""Two boats fish for eight rounds, and the fuller one gets a following wind after each.

A storm at the end may sink both, whoever leads, so it has no bearing on how well a lead lasts.
"""

from simbalance.kit import Game, GameState, PerSeat, Settings, Stream, setting

ROUNDS = 8


class Rules(Settings):
    storm: float = setting(0.3, "The chance that nobody wins", low=0, high=1)
    wind: float = setting(0.4, "What the leader gains in a round", low=0, high=5)


class State(GameState):
    rules: Rules
    sea: Stream
    sky: Stream
    catch: PerSeat[float]


def apply(state, move):
    state.catch[state.seat] += state.sea.uniform()
    if state.seat == 1:
        leader = 0 if state.catch[0] > state.catch[1] else 1
        state.catch[leader] += state.rules.wind
    if state.turn < 2 * ROUNDS:
        state.next_turn()
    elif state.sky.chance(state.rules.storm):
        state.nobody_wins()
    else:
        state.finish()


def score(state, seat):
    return state.catch[seat]


GAME = Game(name="boats", state=State, players=(2,), apply=apply, score=score)
