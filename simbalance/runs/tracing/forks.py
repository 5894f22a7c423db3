"""Measuring luck by playing on: how far the players' own results depend on one throw or draw.

A *fork* stops a game at one of its steps of chance, picked at random, lets that step go in several
ways, and plays each of those worlds to the end many times. The changes in a true chance of winning
are uncorrelated, so the variance among the worlds, times the game's count of such steps, is on
average luck's part of the variance of the result. No network is involved.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from simbalance.engine.model.bits import mix
from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.layout import WORD
from simbalance.engine.model.lookahead import list_moves, luck_used, play
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Record, allocate, clone, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import ANY_PLAYER, player_at
from simbalance.engine.model.streams import Stream, stream_key
from simbalance.engine.model.vectors import copy_words, word_address
from simbalance.engine.native.unit import inlined
from simbalance.engine.play.job import Job
from simbalance.engine.play.loop import decide, start_game
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.tracing.filling import Filler
from simbalance.runs.tracing.steps import Routines, compiled, either_way, has_ended, result_for

WORLDS, ENDINGS = 4, 16
GROUPS = 40  # the forks are stored as the means of so many
# A fork takes as long as about 32 games. Judging a game's moves takes longer, if play is quick.
_GAMES_FOR_A_FORK, _GAMES_FOR_A_QUICK_FORK, _MOST_FORKS = 10, 1, 5_000
_PLAYER_WORDS = ANY_PLAYER.size // WORD


class Fork(Record):
    rng: Stream
    chances: Long  # the game's steps of chance. Its set-up is one, if that draws anything
    steps: Long  # those before the fork; -1 if it lies in the set-up
    move: int
    players: Span[int]  # as they were at the fork, with their memories
    results: Span[float]  # for each world, ending and seat


FORK = record_layout(Fork)


def forks_for(table: Table, games: int) -> int:
    """How many go with the moves of so many games. Each group gets as many."""
    is_quick = all(
        entrant.program.strategy.name in ("default", "random") or entrant.mistakes == 1
        for entrant in table.lineup
    )
    forks = games // (_GAMES_FOR_A_QUICK_FORK if is_quick else _GAMES_FOR_A_FORK)
    return min(forks, _MOST_FORKS) // GROUPS * GROUPS


def luck_by_forks(filler: Filler, cell: int, forks: int) -> list[float]:
    """Independent estimates of the variance that luck gives to a seat's result."""
    table = filler.table(cell)
    table = replace(table, seed=stream_key(table.seed, "forks") % 2**63, repeats={})
    routines = filler.prepare(partial(compiled, "the measure of luck", (fork,), (FORK,), table))

    def work(start: int, stop: int) -> list[float]:
        sitting = Sitting(replace(table, checkpoints=False), start, stop)
        size = sitting.block_size
        games = [(block - start) * size + block % size for block in range(start, stop)]
        return [
            either_way(partial(_variance, sitting, game), routines, sitting, game)
            for game in filler.each(games)
        ]

    variances = np.reshape(filler.play_aside(cell, forks, work), (-1, GROUPS))
    return [round(float(mean), 6) for mean in variances.mean(axis=0)]


def _variance(sitting: Sitting, game: int, routines: Routines) -> float:
    words = sum(_PLAYER_WORDS + player._memory_size // WORD for player in sitting.players)
    players, results = np.zeros(words, np.int32), np.zeros((WORLDS, ENDINGS, sitting.table.players))
    record: Fork = allocate(FORK)
    point_span(record, "players", players)
    point_span(record, "results", results)
    number = sitting.start * sitting.block_size + game
    record.rng._key = stream_key(sitting.table.seed, f"fork {number}")
    routines.get(fork, fork)(sitting.job, sitting.blank, record, game)
    # The mean covariance, over the worlds, of two different endings: their own noise drops out.
    of_sums = results.sum(axis=1).var(axis=0, ddof=1)
    of_each = results.var(axis=0, ddof=1).sum(axis=0)
    return record.chances * float((of_sums - of_each).mean()) / (ENDINGS * (ENDINGS - 1))


# What follows is compiled.


def fork(job: Job, blank: GameState, record: Fork, game: int) -> None:
    """Each ending has the same later luck in every world, so that they differ less by chance."""
    before, state = clone(blank), clone(blank)
    _pick_step(job, state, before, record, game)
    if record.chances == 0:
        return
    worlds, endings = record.rng._bits(), record.rng._bits()
    for world in range(WORLDS):
        for ending in range(ENDINGS):
            state.copy_from(before)
            if record.steps < 0:
                _set_up_anew(job, state, game, mix(worlds, world))
            else:
                _copy_players(job, record, state.players, True)
                _new_luck(state, mix(worlds, world))
                play(state, record.move)
            _play_out(job, state, record.steps + 1, mix(endings, ending))
            for seat in range(state.players):
                row = world * ENDINGS + ending
                record.results[row * state.players + seat] = result_for(state, seat)


def _pick_step(job: Job, state: GameState, before: GameState, record: Fork, game: int) -> None:
    """Play the game twice: to count its steps of chance, and to stop `before` one of them."""
    start_game(job, state, game)
    in_setup = int(luck_used(state) > 0)
    lucky_steps = _play_until(job, state, record, -1)
    record.chances, record.steps = in_setup + lucky_steps, -1
    picked = record.rng._below(max(record.chances, 1)) - in_setup
    if picked < 0 or lucky_steps == 0:
        return
    state.copy_from(before)
    start_game(job, state, game)
    _play_until(job, state, record, picked)
    before.copy_from(state)
    _copy_players(job, record, state.players, False)


@inlined(always=False)
def _play_until(job: Job, state: GameState, record: Fork, lucky_step: int) -> int:
    """Stop once that step of chance, counted from 0, has its move. Returns how many went before."""
    moves, steps, passed = Moves(), 0, 0
    while not has_ended(job, state, steps):
        list_moves(state, moves)
        record.steps, record.move = steps, decide(job, state, moves)
        after = clone(state)
        play(after, record.move)
        if luck_used(after) != luck_used(state):
            if passed == lucky_step:
                break
            passed += 1
        state.copy_from(after)
        steps += 1
    return passed


def _play_out(job: Job, state: GameState, steps: int, key: int) -> None:
    _new_luck(state, key)
    for seat in range(state.players):
        player_at(job.seated[seat]).rng._key = mix(key, -1 - seat)
    moves = Moves()
    while not has_ended(job, state, steps):
        list_moves(state, moves)
        play(state, decide(job, state, moves))
        steps += 1


def _new_luck(state: GameState, key: int) -> None:
    for index in range(len(state._streams)):
        state._streams[index]._key = mix(key, index)


def _set_up_anew(job: Job, state: GameState, game: int, key: int) -> None:
    for index in range(len(job.stream_keys)):
        job.stream_keys[index] ^= key
    start_game(job, state, game)
    for index in range(len(job.stream_keys)):
        job.stream_keys[index] ^= key


def _copy_players(job: Job, record: Fork, players: int, back: bool) -> None:
    place = 0
    for seat in range(players):
        kept, seated = word_address(record.players, place), job.seated[seat]
        words = _PLAYER_WORDS + player_at(seated)._memory_size // WORD
        if back:
            copy_words(seated, kept, words)
        else:
            copy_words(kept, seated, words)
        place += words
