"""A game whose length is known exactly: `rounds` turns each, of `steps` decisions a turn."""

from simbalance.kit import Game, GameState, Moves, Settings, setting


class Rules(Settings):
    rounds: int = setting(10, "Rounds in a game", low=1, high=1000)
    steps: int = setting(1, "Decisions in a turn", low=1, high=10)


class State(GameState):
    rules: Rules
    step: int


def legal_moves(state: State, moves: Moves) -> None:
    moves.add(0)
    moves.add(1)


def apply(state: State, move: int) -> None:
    state.step += 1
    if state.step == state.rules.steps:
        state.step = 0
        state.next_turn()
        if state.round > state.rules.rounds:
            state.win(move)


GAME = Game(
    name="relay",
    state=State,
    players=(2, 3, 4),
    legal_moves=legal_moves,
    apply=apply,
    seconds_per_turn=12,
    seconds_per_decision=6,
    setup_minutes=5,
)
