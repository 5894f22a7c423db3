"""Watching some games before training: what the facts look like, and how the games end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.lookahead import list_moves, luck_used, play, reimagine
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Record, allocate, clone, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.streams import Stream
from simbalance.engine.play.job import Job
from simbalance.engine.play.loop import decide, start_game
from simbalance.engine.play.table import Sitting, Table
from simbalance.learning.facts import Dials, Facts, Reading, margin, read_facts

MOST_STEPS = 10_000
_MOST_SAMPLED_FROM_GAME = 32
_MOST_SAMPLED_WORDS = 12_000_000


class Notes(Record):
    """What `watch` saw of one game, and in `redrawn` and `looks` of all games so far."""

    reading: Reading
    rng: Stream
    positions: Span[int]  # the facts of each, and room for one more
    redrawn: Span[int]  # for each seat and fact, how often `imagine` changed it
    looks: Span[int]  # for each seat, how often `imagine` was tried
    margins: Span[float]
    steps: int
    options: Long  # the legal moves of all the real choices
    uncertain_options: Long  # of those choices that met with chance or hidden things
    over: bool
    by_standing: bool


NOTES = record_layout(Notes)


def watch(job: Job, blank: GameState, notes: Notes, game: int) -> None:
    """Play one game, and take notes. It is compiled."""
    state, moves, size = clone(blank), Moves(), notes.reading.size
    start_game(job, state, game)
    notes.steps = notes.options = notes.uncertain_options = 0
    read_facts(notes.reading, state, notes.positions, 0)
    while not state.over and state.round <= job.max_rounds and notes.steps < MOST_STEPS:
        hidden = _note_what_is_hidden(notes, state)
        luck = luck_used(state)
        list_moves(state, moves)
        play(state, decide(job, state, moves))
        notes.steps += 1
        read_facts(notes.reading, state, notes.positions, notes.steps * size)
        if len(moves) > 1:
            notes.options += len(moves)
            if hidden or luck_used(state) != luck:
                notes.uncertain_options += len(moves)
    notes.over, notes.by_standing = state.over, state._by_standing
    for seat in range(state.players):
        notes.margins[seat] = margin(notes.reading, state, seat)


def _note_what_is_hidden(notes: Notes, state: GameState) -> bool:
    """For one seat, picked at random. Returns whether anything is."""
    seat, size = notes.rng._below(state.players), notes.reading.size
    world = clone(state)
    hidden = reimagine(world, seat, notes.rng)
    notes.looks[seat] += 1
    real, imagined = notes.steps * size, (notes.steps + 1) * size
    read_facts(notes.reading, world, notes.positions, imagined)
    for fact in range(size):
        if notes.positions[real + fact] != notes.positions[imagined + fact]:
            notes.redrawn[seat * size + fact] += 1
    return hidden


@dataclass(frozen=True)
class Survey:
    """`before` and `after` hold the facts on either side of a sample of moves, a row for each."""

    facts: Facts
    before: NDArray[np.int32]
    after: NDArray[np.int32]
    lowest: NDArray[np.int32]  # of each fact, in all the positions
    highest: NDArray[np.int32]
    redrawn: NDArray[np.float64]  # for each seat and fact, the share of looks that changed it
    margins: NDArray[np.float64]  # at the end, of every seat in every game
    lengths: list[int]  # the steps of those games that ended
    options: float  # in a game, as in `Notes`
    uncertain_options: float
    by_standing: bool  # whether most games that end are won on points

    @cached_property
    def opening(self) -> int:
        """The last turn of the first fifth of a game."""
        turn = next(fact.place for fact in self.facts.listed if fact.field == "turn")
        return int(np.quantile(self.after[:, turn], 1 / 5))


Watcher = Callable[[Sitting, Notes, int], None]


def survey(tables: list[tuple[Table, Dials]], games: int, watcher: Watcher) -> Survey:
    """Watch so many games at each table. `watcher` calls `watch` in its compiled form."""
    first, _ = tables[0]
    players, facts = first.players, Facts(first.program.game, first.players)
    positions = np.empty((MOST_STEPS + 2, facts.size), np.int32)
    redrawn, looks = np.zeros((players, facts.size), np.int32), np.zeros(players, np.int32)
    margins = np.zeros(players)
    notes: Notes = allocate(NOTES)
    point_span(notes, "positions", positions)
    point_span(notes, "redrawn", redrawn)
    point_span(notes, "looks", looks)
    point_span(notes, "margins", margins)

    total = games * len(tables)
    sampled = min(max(_MOST_SAMPLED_WORDS // (facts.size * total), 1), _MOST_SAMPLED_FROM_GAME)
    before, after, lowest, highest, endings, lengths = [], [], [], [], [], []
    options = uncertain_options = by_standing = 0
    for number, (table, dials) in enumerate(tables):
        facts.write_into(notes.reading, dials)
        sitting = Sitting(table, number * games, (number + 1) * games)
        for block in range(games):
            watcher(sitting, notes, game_in(sitting, block))
            seen = positions[: notes.steps + 1]
            steps = sorted(
                {notes.rng._below(notes.steps) for _ in range(min(sampled, notes.steps))}
            )
            before.append(seen[:-1][steps])
            after.append(seen[1:][steps])
            lowest.append(seen.min(axis=0))
            highest.append(seen.max(axis=0))
            endings.append(margins.copy())
            lengths += [notes.steps] if notes.over else []
            options += notes.options
            uncertain_options += notes.uncertain_options
            by_standing += notes.by_standing
    return Survey(
        facts=facts,
        before=np.concatenate(before),
        after=np.concatenate(after),
        lowest=np.min(lowest, axis=0),
        highest=np.max(highest, axis=0),
        redrawn=redrawn / np.maximum(looks, 1)[:, None],
        margins=np.concatenate(endings),
        lengths=lengths,
        options=options / total,
        uncertain_options=uncertain_options / total,
        by_standing=2 * by_standing > len(lengths),
    )


def game_in(sitting: Sitting, block: int) -> int:
    """The games of a block share their luck, so just one is taken from each, by turns."""
    return block * sitting.block_size + (sitting.start + block) % sitting.block_size
