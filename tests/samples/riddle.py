"""Guess a number from 0 to 5, knowing only what is left of it after dividing by 3.

Blind guesses win a sixth of games, the best honest play half, and a look at the secret all. The
answer comes one step after the guess, so only a player that has learned something can tell.
"""

from simbalance.kit import AUTO, Game, GameState, Settings, Stream, setting


class Rules(Settings):
    guesses: int = setting(6, "The numbers that may be guessed", low=1, high=6)
    endless: bool = setting(False, "The answer never comes")
    faulty: bool = setting(False, "A guess of 5 breaks the rules")


class State(GameState):
    rules: Rules
    luck: Stream
    hint: int
    secret: int
    miss: int  # 1 + the distance from the hint to the guess, counted upwards
    stake: float


def setup(state):
    state.hint = state.luck.below(3)
    state.secret = 3 * state.luck.below(2)
    state.stake = state.luck.uniform() - 0.5


def legal_moves(state, moves):
    if state.miss:
        moves.add(AUTO)
    else:
        for guess in range(state.rules.guesses):
            moves.add(guess)


def apply(state, move):
    if move == 5 and state.rules.faulty:
        raise ValueError("five is too many")
    if move != AUTO:
        state.miss = 1 + (move - state.hint) % 6
    elif state.rules.endless:
        state.next_turn()
    elif state.miss == 1 + state.secret:
        state.everybody_wins()
    else:
        state.nobody_wins()


def imagine(state, seat, rng):
    state.secret = 3 * rng.below(2)


GAME = Game(
    name="riddle",
    state=State,
    players=(1, 2),
    cooperative=True,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    imagine=imagine,
)
