"""A fox in seat 1 against two hounds. One draw decides which side wins."""

from simbalance.kit import Game, GameState, Settings, Stream, setting


class Rules(Settings):
    lone_wins: float = setting(0.5, "How often the fox escapes", low=0, high=1)


class State(GameState):
    rules: Rules
    luck: Stream


def apply(state, move):
    escaped = state.luck.chance(state.rules.lone_wins)
    state.win(0 if escaped else 1)


def team(state, seat):
    return 0 if seat == 0 else 1


GAME = Game(name="hunt", state=State, players=(3,), apply=apply, team=team)
