"""Climb for six turns: a step gains 3, and a leap a die's throw at the cost of one health.

Steps alone reach 18. Six leaps reach 30 in 918 of 46,656 games, and 24 in 13,035.
"""

from simbalance.kit import Game, GameState, Settings, Stream, setting

STEP, LEAP = 0, 1
TURNS = 6


class Rules(Settings):
    goal: int = setting(30, "The height that wins", low=1, high=60)


class State(GameState):
    rules: Rules
    dice: Stream
    height: int
    wounds: int


def legal_moves(state, moves):
    moves.add(STEP)
    moves.add(LEAP)


def apply(state, move):
    if move == LEAP:
        state.height += state.dice.roll()
        state.wounds += 1
    else:
        state.height += 3
    if state.height >= state.rules.goal:
        state.everybody_wins()
    elif state.turn == TURNS:
        state.nobody_wins()
    else:
        state.next_turn()


def health(state, seat) -> int:
    return 10 - state.wounds


def height(state, seat):
    return state.height


GAME = Game(
    name="climb",
    state=State,
    players=(1,),
    legal_moves=legal_moves,
    apply=apply,
    score=health,
    score_name="health left",
    evaluate=height,
)
