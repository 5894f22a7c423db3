"""Writing the rows of a game that has ended. `docs/metrics.md` defines the figures."""

from math import inf, nan

from simbalance.engine.model import hooks
from simbalance.engine.model.bits import count_bits, each_bit
from simbalance.engine.model.columns import CONVERSION_PERCENTS
from simbalance.engine.model.lookahead import reward, score, standing, team, winning_teams
from simbalance.engine.model.records import Array, scratch_floats, scratch_ints
from simbalance.engine.model.state import MAX_PLAYERS, GameState
from simbalance.engine.play.job import (
    FIRST_CONVERSION,
    GAME_FLOATS,
    GAME_INTS,
    MISSING,
    GameFloat,
    GameInt,
    Job,
    Outcome,
)

NOBODY = -1
_LOWEST = -1e300  # stands for minus infinity, where differences are taken


def put_int(job: Job, column: int, game: int, value: int) -> None:
    job.game_ints[column * job.column_length + game] = value


def put_float(job: Job, column: int, game: int, value: float) -> None:
    job.game_floats[column * job.column_length + game] = value


def note_standings(job: Job, state: GameState, round_number: int) -> None:
    start = job.standings_used + (round_number - 1) * state.players
    for seat in range(state.players):
        value = standing(state, seat)
        if value != value:
            raise ValueError(f"the score or standing of seat {seat + 1} is not a number (NaN)")
        job.standings[start + seat] = value


def note_knockouts(job: Job, seats: int, step: int) -> None:
    for seat in each_bit(seats):
        job.out_at[seat] = step


def write_rows(job: Job, state: GameState, game: int, rounds: int) -> None:
    players = state.players
    teams = winning_teams(state)
    outcome = Outcome.SOLE if teams == 1 else Outcome.SHARED if teams else Outcome.NONE
    put_int(job, GameInt.OUTCOME, game, outcome if state.over else Outcome.UNFINISHED)
    put_int(job, GameInt.TIEBREAK, game, state._tie_broken)
    for index in range(len(job.game_counters)):
        put_int(job, GAME_INTS + index, game, state._words[job.game_counters[index]])
    put_int(job, GameInt.LEAD_CHANGES, game, MISSING)
    for column in range(GAME_FLOATS):
        put_float(job, column, game, nan)

    team_bits = scratch_ints(MAX_PLAYERS)  # each seat's team, as a set of seats
    for seat in range(players):
        for other in range(players):
            team_bits[seat] |= (team(state, other) == team(state, seat)) << other
    _write_seats(job, state, game, rounds, team_bits)
    if state.over and job.has_standings and count_bits(team_bits[0]) < players:
        _write_shape(job, state, game, rounds, team_bits, teams == 1)


def _write_seats(job: Job, state: GameState, game: int, rounds: int, teams: Array[int]) -> None:
    players = state.players
    row, length = game * players, job.column_length * players
    standings, tiebreaks = scratch_floats(MAX_PLAYERS), scratch_floats(MAX_PLAYERS)
    scores = job.seat_floats[length + row : length + row + players]
    for seat in range(players):
        won = state.has_won(seat)
        job.seat_floats[row + seat] = 1 / count_bits(state._winners) if won else 0.0
        scores[seat] = _final_score(state, seat) if job.has_score else nan
        if job.has_standings:
            standings[seat] = job.standings[job.standings_used + (rounds - 1) * players + seat]
        tiebreaks[seat] = hooks.tiebreak(state, seat)

    for seat in range(players):
        ahead = 0
        for other in range(players):
            better = (standings[other] > standings[seat]) | (
                (standings[other] == standings[seat]) & (tiebreaks[other] > tiebreaks[seat])
            )
            if state.is_eliminated(other) != state.is_eliminated(seat):
                better = state.is_eliminated(seat)
            elif state.is_eliminated(seat) and job.out_at[other] != job.out_at[seat]:
                better = job.out_at[other] > job.out_at[seat]
            ahead += state.has_won(other) | better
        rank = 1 if state.has_won(seat) else 1 + ahead
        job.seat_ints[row + seat] = rank if state.over else MISSING
    if state.over and job.has_score:
        first = _best_outside(0, players, standings, scores)
        second = _best_outside(teams[first], players, standings, scores)
        if second != NOBODY:
            put_float(job, GameFloat.MARGIN, game, abs(scores[first] - scores[second]))

    words, cells = state._words, job.seat_ints
    for index in range(len(job.seat_counters)):
        word, stride = job.seat_counters[index], job.seat_strides[index]
        for seat in range(players):
            cells[(index + 1) * length + row + seat] = words[word + seat * stride]


def _final_score(state: GameState, seat: int) -> float:
    value = score(state, seat)
    if abs(value) == inf:
        raise ValueError(f"the score of seat {seat + 1} is infinite. Give a finite number")
    return value


def _best_outside(seats: int, players: int, standings: Array[float], scores: Array[float]) -> int:
    """By standing, since in some games the lowest score wins; then by score."""
    best, best_standing, best_score = NOBODY, -inf, -inf
    for seat in range(players):
        level = (standings[seat] == best_standing) & (scores[seat] >= best_score)
        if ((standings[seat] > best_standing) | level) & (not seats >> seat & 1):
            best, best_standing, best_score = seat, standings[seat], scores[seat]
    return best


def _alone_at(standings: Array[float], teams: Array[int], sign: float) -> int:
    """A seat of the one team that is first (sign 1) or last (sign -1), or NOBODY on a tie."""
    best, seat_found = sign * standings[0], 0
    for seat in range(1, len(standings)):
        value = sign * standings[seat]
        seat_found = seat if value > best else seat_found
        best = max(best, value)
    level = 0
    for seat in range(len(standings)):
        level |= (sign * standings[seat] == best) << seat
    return seat_found if level & ~teams[seat_found] == 0 else NOBODY


def _after_round(job: Job, players: int, round_number: int) -> Array[float]:
    start = job.standings_used + (round_number - 1) * players
    standings: Array[float] = job.standings[start : start + players]
    return standings


def _write_shape(
    job: Job, state: GameState, game: int, rounds: int, teams: Array[int], sole_winner: bool
) -> None:
    players, winners = state.players, state._winners
    last_leaders = changes = behind = 0
    deficit, locked_in = 0.0, 1
    for number in range(1, rounds + 1):
        standings = _after_round(job, players, number)
        leader = _alone_at(standings, teams, 1.0)
        leaders = teams[max(leader, 0)] if leader != NOBODY else 0
        changes += (leaders != 0) & (last_leaders != 0) & (leaders != last_leaders)
        last_leaders = leaders if leaders else last_leaders
        locked_in = locked_in if leaders == winners else number + 1
        best = winners_best = _LOWEST
        for seat in range(players):
            best = max(best, standings[seat])
            winners_best = max(winners_best, standings[seat] if winners >> seat & 1 else _LOWEST)
        behind += best > winners_best
        deficit = max(deficit, best - winners_best)
    put_int(job, GameInt.LEAD_CHANGES, game, changes)
    if sole_winner:
        if deficit >= -_LOWEST:
            raise ValueError(
                "an infinite score or standing put the winner endlessly far behind. "
                "Give a finite number"
            )
        put_float(job, GameFloat.WINNER_BEHIND, game, behind / rounds)
        put_float(job, GameFloat.MAX_DEFICIT, game, deficit)
        put_float(job, GameFloat.LOCK_IN, game, min(locked_in, rounds) / rounds)

    for index in range(len(CONVERSION_PERCENTS)):
        number = (CONVERSION_PERCENTS[index] * rounds + 99) // 100
        leader = _alone_at(_after_round(job, players, number), teams, 1.0)
        if leader != NOBODY:
            put_float(job, FIRST_CONVERSION + index, game, reward(state, leader))
    last = _alone_at(_after_round(job, players, (rounds + 1) // 2), teams, -1.0)
    if last != NOBODY:
        put_float(job, GameFloat.LAST_WON_50, game, reward(state, last))
