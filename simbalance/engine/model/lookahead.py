"""What the loop and the strategies can do with the state of any game.

The functions in `SHARED` are compiled once, with the rules. A strategy calls that code rather
than compiling the rules again.
"""

from simbalance.engine.model import hooks
from simbalance.engine.model.bits import scale
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import resize
from simbalance.engine.model.state import GameState
from simbalance.engine.model.streams import Stream
from simbalance.engine.native.unit import inlined

MOST_CLUES = 32


def list_moves(state: GameState, moves: Moves) -> None:
    """Fill `moves` with what the seat to decide may do."""
    moves.clear()
    hooks.legal_moves(state, moves)
    if len(moves) == 0:
        raise ValueError(
            f"seat {state.seat + 1} has no legal move, but the game is not over. "
            "In legal_moves, add AUTO for a step without a choice; or end the game in apply"
        )
    if state._restricted:
        _keep(state, moves, state._never[state.seat], False)
        _keep(state, moves, state._always[state.seat], True)


def is_restricted(state: GameState) -> bool:
    """Whether the seat to decide is denied an option, or made to take one."""
    return state._never[state.seat] != 0 or state._always[state.seat] != 0


@inlined(always=False)
def _keep(state: GameState, moves: Moves, option_from_1: int, wanted: bool) -> None:
    """Narrow `moves` to those that use, or do not use, an option, unless that leaves none."""
    if option_from_1 == 0 or len(moves) == 1:
        return
    kept = 0
    for index in range(len(moves)):
        move = moves[index]
        if uses_option(state, move, option_from_1 - 1) == wanted:
            moves[kept] = move
            kept += 1
    if kept:
        resize(moves, kept)


def play(state: GameState, move: int) -> None:
    """Make a legal move."""
    hooks.apply(state, move)


def play_at_random(state: GameState, rng: Stream, most_moves: int) -> None:
    """Make random moves until the game is over, or `most_moves` are made."""
    moves = Moves()
    for _ in range(most_moves):
        if state.over:
            break
        list_moves(state, moves)
        play(state, moves[scale(rng._bits(), len(moves))])


def imagine(state: GameState, seat: int, rng: Stream) -> None:
    """Turn a copy of the state into a world that `seat` cannot tell from it, with new luck."""
    for stream in state._streams:
        stream._key = rng._bits()
    hooks.imagine(state, seat, rng)


def reimagine(state: GameState, seat: int, rng: Stream) -> bool:
    """`imagine`, and whether anything but the luck to come is hidden from the seat."""
    draws = rng._draws
    imagine(state, seat, rng)
    return rng._draws > draws + len(state._streams)


def score(state: GameState, seat: int) -> float:
    """The seat's score if the game ended now."""
    return float(hooks.score(state, seat))


def standing(state: GameState, seat: int) -> float:
    """How well the seat is doing; by default, its score."""
    return float(hooks.standing(state, seat))


def evaluate(state: GameState, seat: int) -> float:
    """How good the position is for the seat; by default, its lead over the best rival."""
    value = float(hooks.evaluate(state, seat))
    if value != value:
        raise ValueError(f"the evaluation for seat {seat + 1} is not a number (NaN)")
    return value


def team(state: GameState, seat: int) -> int:
    """A number that the seat shares with those who win with it."""
    return int(hooks.team(state, seat))


def is_secret(state: GameState) -> bool:
    """Whether the coming choice stays hidden from the other seats for now."""
    return bool(hooks.is_secret(state))


def mid_action(state: GameState) -> bool:
    """Whether the coming choice only goes on with an action that has begun."""
    return bool(hooks.mid_action(state))


def uses_option(state: GameState, move: int, option: int) -> bool:
    """Whether `move` takes the option at this index of the game's `options`."""
    return bool(hooks.uses_option(state, move, option))


def list_clues(state: GameState, seat: int, found: Moves) -> None:
    """Fill `found` with the whole parts of what the game tells a learner about the seat."""
    found.clear()
    for clue in hooks.clues(state, seat):
        if len(found) == MOST_CLUES:
            raise ValueError("clues gives more than 32 numbers. Keep those that matter most")
        found.add(int(clue))


def lead(state: GameState, seat: int) -> float:
    """The seat's standing less that of its best rival, if it has one."""
    own_team = hooks.team(state, seat)
    best, found = 0.0, False
    for other in range(state.players):
        if hooks.team(state, other) != own_team and not state.is_eliminated(other):
            rival = float(hooks.standing(state, other))
            best, found = rival if not found else max(best, rival), True
    own = float(hooks.standing(state, seat))
    return 0.0 if own == best else own - best  # both may be infinite


def winning_teams(state: GameState) -> int:
    teams = 0
    for seat in range(state.players):
        first_of_team = state.has_won(seat)
        for other in range(seat):
            first_of_team &= team(state, other) != team(state, seat)
        teams += first_of_team
    return teams


def reward(state: GameState, seat: int) -> float:
    """1 if the seat's team has won alone, an equal part of that for a shared win, or else 0."""
    return 1 / winning_teams(state) if state.has_won(seat) else 0.0


def payoff(state: GameState, seat: int) -> float:
    """What the ending is worth to the seat: its `reward`, or an equal part of a draw."""
    if state._winners != 0:
        return reward(state, seat)
    if not state.over or state._all_lost or state.is_eliminated(seat):
        return 0.0
    teams = _teams(state)
    return 1 / teams if teams > 1 else 0.0


def won_outright(state: GameState, seat: int) -> bool:
    """Whether the seat's team has won alone. To have the best score without a rival is no win."""
    if not state.has_won(seat) or reward(state, seat) < 1:
        return False
    return not state._by_standing or _teams(state) > 1


def _teams(state: GameState) -> int:
    teams = 0
    for seat in range(state.players):
        first_of_team = True
        for other in range(seat):
            first_of_team &= team(state, other) != team(state, seat)
        teams += first_of_team
    return teams


def luck_used(state: GameState) -> int:
    """A count that grows whenever the rules draw on chance."""
    draws = 0
    for stream in state._streams:
        draws += stream._draws
    return draws


SHARED = (
    list_moves,
    play,
    play_at_random,
    imagine,
    score,
    standing,
    evaluate,
    team,
    is_secret,
    mid_action,
    uses_option,
    list_clues,
    reward,
)
