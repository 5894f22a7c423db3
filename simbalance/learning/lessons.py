"""One game of training: play it, and work out how the network should have valued it.

This is TD(λ) (Sutton, 1988) on the position after each move, from every seat's view. The result is
a list of `Exchange`s. The gradient of a row of weights is that of the sums, added up over the
positions for which the row was in use. So it takes just two terms: the total from the position at
which the row came in to the end of the game, less the total from where it went out.

What each throw or draw did to a value, against its mean over other luck, is taken out of the
targets. That has a mean of zero, and in a game of dice it is most of their noise.
"""

import numpy as np

from simbalance.engine.model.bits import fraction, lowest_bit
from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.lookahead import imagine, list_moves, luck_used, payoff, play
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Record, allocate, clone, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.streams import Stream
from simbalance.engine.model.vectors import (
    BLOCK,
    FLOAT_ROW,
    WEIGHT_ROW,
    WIDTH,
    clear_words,
    copy_words,
    differences,
    propagate,
    record_at,
    word_address,
)
from simbalance.engine.play.job import Job
from simbalance.engine.play.loop import decide, start_game
from simbalance.learning.appraisal import stratify
from simbalance.learning.facts import read_facts
from simbalance.learning.network import (
    NETWORK,
    OUTPUTS,
    SUM_WORDS,
    WORLDS,
    LoadedNetwork,
    Network,
    aligned_zeros,
    expected_margin,
    final_margin,
    look_again,
    rows_in_use,
    win_chance,
)

TRACE_DECAY = 0.75
WIN_LOSS_WEIGHT = 0.5
_MOST_EXCHANGES = 1 << 21


class Exchange(Record):
    """An input went from one row to another in a `sight`: one position, seen from one seat."""

    sight: int
    old: int
    new: int
    earlier: int  # the same input's exchange before this one, or 0


class Lesson(Record):
    network: Long
    most_steps: int
    learners: int  # the first so many of the line-up. Nothing is learned from the others' seats
    has_secrets: bool
    exploring: float  # the share of moves that are made at random
    rng: Stream
    memory: Span[int]
    known_rows: Span[int]  # for each viewer and input, its row as of the last exchange
    explored: Span[int]  # for each position, whether a random move led to it
    luck: Span[float]  # for each sight and output, what chance added on the way to it
    sums: Long  # a row for each sight
    totals: Long  # for each sight, the gradient of the sums from there to the end of the game
    output_gradients: Long
    exchanges: Span[Exchange]
    exchanges_made: int
    latest: Span[int]  # each input's last exchange, or 0


LESSON = record_layout(Lesson)


class Desk:
    """A `Lesson` record and all that it points to, for one game at a time."""

    def __init__(self, network: LoadedNetwork, most_steps: int, has_secrets: bool) -> None:
        players, inputs = network.facts.players, network.record.input_room
        sights = (most_steps + 1) * players
        self.lesson: Lesson = allocate(LESSON)
        self.lesson.network = network.address
        self.lesson.most_steps, self.lesson.has_secrets = most_steps, has_secrets
        self._spans = {
            "memory": aligned_zeros((network.memory_needed,), np.int32),
            "known_rows": np.zeros(players * inputs, np.int32),
            "explored": np.zeros(most_steps, np.int32),
            "luck": np.zeros(sights * OUTPUTS),
            "exchanges": np.zeros(min(sights * inputs, _MOST_EXCHANGES), "V16"),
            "latest": np.zeros(inputs, np.int32),
        }
        self._rows = {
            "sums": aligned_zeros((sights, WIDTH), np.int16),
            "totals": aligned_zeros((sights, WIDTH), np.float32),
            "output_gradients": aligned_zeros((OUTPUTS, WIDTH), np.float32),
        }
        for name, items in self._spans.items():
            point_span(self.lesson, name, items)
        for name, rows in self._rows.items():
            setattr(self.lesson, name, rows.ctypes.data)


# What follows is compiled.


def take_lesson(job: Job, blank: GameState, lesson: Lesson, game: int) -> None:
    """Play the job's game of that number. One that goes on too long counts as won by nobody."""
    network: Network = record_at(NETWORK, lesson.network)
    state, before, moves = clone(blank), clone(blank), Moves()
    start_game(job, state, game)
    lesson.rng._key = job.seat_keys[0] ^ (job.first_block * job.block_size + game + 1)
    lesson.rng._restart(0)
    clear_words(word_address(lesson.memory, 0), len(lesson.memory))
    clear_words(word_address(lesson.known_rows, 0), len(lesson.known_rows))
    clear_words(word_address(lesson.latest, 0), len(lesson.latest))
    lesson.exchanges_made = positions = 0
    for _ in range(lesson.most_steps):
        if state.over or state.round > job.max_rounds:
            break
        list_moves(state, moves)
        explores = len(moves) > 1 and fraction(lesson.rng._bits()) < lesson.exploring
        move = moves[lesson.rng._below(len(moves))] if explores else decide(job, state, moves)
        before.copy_from(state)
        play(state, move)
        _note_luck(lesson, network, before, move, state, positions)
        lesson.explored[positions] = int(explores)
        room = len(lesson.exchanges) - lesson.exchanges_made
        if not state.over and room > len(lesson.known_rows):
            _note_position(lesson, network, state, positions)
            positions += 1
    clear_words(lesson.output_gradients, OUTPUTS * WIDTH)
    for seat in range(state.players):
        if job.places[game * state.players + seat] < lesson.learners:
            _look_back(lesson, network, state, seat, positions)
        else:
            for position in range(positions + 1):
                clear_words(lesson.totals + (position * state.players + seat) * FLOAT_ROW, WIDTH)


def _note_luck(
    lesson: Lesson, network: Network, before: GameState, move: int, after: GameState, position: int
) -> None:
    start = position * after.players * OUTPUTS
    for place in range(start, start + after.players * OUTPUTS):
        lesson.luck[place] = 0.0
    if luck_used(after) == luck_used(before):
        return
    _add_values(lesson, network, after, start, 1.0)
    first, world = clone(before), clone(before)
    for stream in first._streams:
        stream._key = lesson.rng._bits()
    for number in range(WORLDS):
        world.copy_from(first)
        if number > 0:
            stratify(world, first, number, lesson.rng)
        play(world, move)
        _add_values(lesson, network, world, start, -1 / WORLDS)


def _add_values(
    lesson: Lesson, network: Network, state: GameState, start: int, weight: float
) -> None:
    if not state.over:
        read_facts(network.reading, state, lesson.memory, 0)
    for seat in range(state.players):
        if state.over:
            margin, chance = final_margin(network, state, seat), payoff(state, seat)
        else:
            sums = look_again(network, seat, lesson.memory)
            margin, chance = expected_margin(network, sums), win_chance(network, sums)
        lesson.luck[start + seat * OUTPUTS] += weight * margin
        lesson.luck[start + seat * OUTPUTS + 1] += weight * chance


def _note_position(lesson: Lesson, network: Network, state: GameState, position: int) -> None:
    for viewer in range(state.players):
        if lesson.has_secrets:
            world = clone(state)
            imagine(world, viewer, lesson.rng)
            read_facts(network.reading, world, lesson.memory, 0)
        elif viewer == 0:
            read_facts(network.reading, state, lesson.memory, 0)
        sight = position * state.players + viewer
        sums = look_again(network, viewer, lesson.memory)
        copy_words(lesson.sums + sight * WEIGHT_ROW, sums, SUM_WORDS)
        _note_exchanges(lesson, network, viewer, sight)


def _note_exchanges(lesson: Lesson, network: Network, viewer: int, sight: int) -> None:
    rows, known = rows_in_use(network, viewer), viewer * network.input_room
    for block in range(0, network.input_room, BLOCK):
        now = word_address(lesson.memory, rows + block)
        changed = differences(now, word_address(lesson.known_rows, known + block))
        while changed:
            number = block + lowest_bit(changed)
            changed &= changed - 1
            lesson.exchanges_made += 1
            exchange = lesson.exchanges[lesson.exchanges_made]
            exchange.sight, exchange.earlier = sight, lesson.latest[number]
            exchange.old = lesson.known_rows[known + number]
            exchange.new = lesson.known_rows[known + number] = lesson.memory[rows + number]
            lesson.latest[number] = lesson.exchanges_made


def _look_back(lesson: Lesson, network: Network, end: GameState, seat: int, positions: int) -> None:
    """From the end to the start, with what each position turned out to be worth to the seat."""
    true_margin, true_chance = final_margin(network, end, seat), payoff(end, seat)
    left_at_random = end.over and lesson.explored[positions] != 0
    clear_words(lesson.totals + (positions * end.players + seat) * FLOAT_ROW, WIDTH)
    for position in range(positions - 1, -1, -1):
        sight = position * end.players + seat
        sums, total = lesson.sums + sight * WEIGHT_ROW, lesson.totals + sight * FLOAT_ROW
        margin, chance = expected_margin(network, sums), win_chance(network, sums)
        if end.over or position < positions - 1:
            true_margin -= lesson.luck[(sight + end.players) * OUTPUTS]
            true_chance -= lesson.luck[(sight + end.players) * OUTPUTS + 1]
        if left_at_random:  # what followed says nothing of good play from here
            true_margin, true_chance = margin, chance
        copy_words(total, total + end.players * FLOAT_ROW, WIDTH)
        propagate(sums, network.outputs, margin - true_margin, total, lesson.output_gradients)
        error = WIN_LOSS_WEIGHT * (chance - true_chance)
        weights, gradient = network.outputs + WEIGHT_ROW, lesson.output_gradients + FLOAT_ROW
        propagate(sums, weights, error, total, gradient)
        true_margin = margin + TRACE_DECAY * (true_margin - margin)
        true_chance = chance + TRACE_DECAY * (true_chance - chance)
        left_at_random = lesson.explored[position] != 0
