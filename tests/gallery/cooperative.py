"""The players share six turns to raise a dyke: by 3 with care, or by a die's throw in haste.

Care alone reaches 18. Haste alone reaches 30 in 918 of 46,656 games, and 24 in 13,035.
"""

from simbalance.kit import Game, GameState, Settings, Stream, setting

CARE, HASTE = 0, 1
TURNS = 6


class Rules(Settings):
    goal: int = setting(30, "The height that holds the flood", low=1, high=60)


class State(GameState):
    rules: Rules
    dice: Stream
    dyke: int


def legal_moves(state, moves):
    moves.add(CARE)
    moves.add(HASTE)


def apply(state, move):
    state.dyke += state.dice.roll() if move == HASTE else 3
    if state.dyke >= state.rules.goal:
        state.everybody_wins()
    elif state.turn == TURNS:
        state.nobody_wins()
    else:
        state.next_turn()


def score(state, seat) -> int:
    return state.dyke


GAME = Game(
    name="dyke",
    state=State,
    players=(2, 3),
    cooperative=True,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
)
