"""Fill a bucket to 12, by 2 or by a die's throw. If the well leaks at the start, nobody can."""

from simbalance.kit import Game, GameState, PerSeat, Settings, Stream, setting

DIP, HAUL = 0, 1


class Rules(Settings):
    leak: float = setting(0.2, "The chance that the game can never end", low=0, high=1)


class State(GameState):
    rules: Rules
    dice: Stream
    dry: bool
    water: PerSeat[int]


def setup(state):
    state.dry = state.dice.chance(state.rules.leak)


def legal_moves(state, moves):
    moves.add(DIP)
    moves.add(HAUL)


def apply(state, move):
    if not state.dry:
        state.water[state.seat] += state.dice.roll() if move == HAUL else 2
    if state.water[state.seat] >= 12:
        state.win(state.seat)
    else:
        state.next_turn()


def score(state, seat) -> int:
    return state.water[seat]


GAME = Game(
    name="well",
    state=State,
    players=(2,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
)
