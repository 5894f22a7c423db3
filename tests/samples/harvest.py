"""For three rounds, take a point now or sow a field. Then fields pay, and a die is added.

`greedy` sees only the point, so it never sows. The first seat's fields pay `sunshine` more, which
only players who sow can show. `head_start` helps the first seat whoever plays.
"""

from simbalance.kit import Game, GameState, PerSeat, Settings, Stream, setting

TAKE, SOW, REAP = 0, 1, 2
ROUNDS = 3


class Rules(Settings):
    crop: int = setting(3, "What a field pays", low=0, high=9)
    sunshine: int = setting(0, "What the first seat's fields pay on top", low=0, high=9)
    head_start: int = setting(0, "The first seat's points at the start", low=0, high=9)


class State(GameState):
    rules: Rules
    dice: Stream
    points: PerSeat[int]
    fields: PerSeat[int]


def setup(state):
    state.points[0] = state.rules.head_start


def legal_moves(state, moves):
    if state.round > ROUNDS:
        moves.add(REAP)
    else:
        moves.add(TAKE)
        moves.add(SOW)


def apply(state, move):
    if move == REAP:
        state.points[0] += state.fields[0] * state.rules.sunshine
        for seat in range(state.players):
            state.points[seat] += state.fields[seat] * state.rules.crop + state.dice.roll()
        state.finish()
        return
    if move == TAKE:
        state.points[state.seat] += 1
    else:
        state.fields[state.seat] += 1
    state.next_turn()


def score(state, seat) -> int:
    return state.points[seat]


GAME = Game(
    name="harvest",
    state=State,
    players=(1, 2),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
)
