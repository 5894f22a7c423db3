"""A tug of war in which the dice have a weight of your choice, so that luck's share is known.

In each round, each of two players pulls with 0 to 5, and a die adds `weight` times 0 to 5. Between
random players, luck's share of the outcome is about weight² / (weight² + 1).
"""

from simbalance.kit import Game, GameState, Moves, PerSeat, Settings, Stream, setting


class Rules(Settings):
    weight: float = setting(1.0, "What a pip counts for", low=0, high=10)


class State(GameState):
    rules: Rules
    dice: Stream
    pulled: PerSeat[float]


def legal_moves(state: State, moves: Moves) -> None:
    for pull in range(6):
        moves.add(pull)


def apply(state: State, move: int) -> None:
    state.pulled[state.seat] += move + state.rules.weight * (state.dice.roll() - 1)
    if state.turn == 12:
        state.finish()
    else:
        state.next_turn()


GAME = Game(
    name="tug",
    state=State,
    players=(2,),
    legal_moves=legal_moves,
    apply=apply,
    score=lambda state, seat: state.pulled[seat],
)
