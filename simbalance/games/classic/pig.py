"""Pig: throw a die as often as you dare. A 1 wipes out the turn's total; holding banks it."""

from typing import Annotated

from simbalance.kit import Counter, Game, GameState, Moves, PerSeat, Settings, Stream, lead, setting

ROLL, HOLD = 0, 1
MOVE_NAMES = ("roll", "hold")


class Rules(Settings):
    target: int = setting(100, "Points that win", low=1, high=100_000)
    head_start: list[int] = setting(
        [0, 0, 0, 0], "Points that each seat starts with", low=0, high=100_000, max_length=4
    )

    def check(self, players: int) -> None:
        if max(self.head_start[:players], default=0) >= self.target:
            raise ValueError("head_start must stay below target")


class State(GameState):
    rules: Rules
    dice: Stream
    banked: PerSeat[int]
    turn_total: int
    busts: Annotated[PerSeat[int], Counter("Turns lost to a 1")]


def setup(state: State) -> None:
    for seat in range(min(state.players, len(state.rules.head_start))):
        state.banked[seat] = state.rules.head_start[seat]


def legal_moves(state: State, moves: Moves) -> None:
    moves.add(ROLL)
    moves.add(HOLD)


def apply(state: State, move: int) -> None:
    if move == ROLL:
        die = state.dice.roll()
        if die > 1:
            state.turn_total += die
            return
        state.busts[state.seat] += 1
    else:
        state.banked[state.seat] += state.turn_total
        if state.banked[state.seat] >= state.rules.target:
            state.win(state.seat)
    state.turn_total = 0
    state.next_turn()


def score(state: State, seat: int) -> int:
    return state.banked[seat]


GAME = Game(
    name="pig",
    summary="A push-your-luck dice game",
    state=State,
    players=(1, 2, 3, 4),
    usual_players=2,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    evaluate=lambda state, seat: lead(state, seat) + state.turn_total * (seat == state.seat),
    move_name=lambda state, move: MOVE_NAMES[move],
    show=lambda state: f"banked {state.banked}, this turn {state.turn_total}",
    options=MOVE_NAMES,
    uses_option=lambda state, move, option: move == option,
    seconds_per_turn=10,
    pace_basis="a guess: three or four throws a turn",
)
