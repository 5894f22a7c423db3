"""A table: one game with its settings and its players, ready to play any blocks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.columns import CounterColumn, counters_of
from simbalance.engine.model.records import address_of, allocate, point_at_settings, point_span
from simbalance.engine.model.seating import Seating
from simbalance.engine.model.settings import Settings, pack
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import ANY_PLAYER, Player
from simbalance.engine.model.streams import stream_key
from simbalance.engine.native.unit import Problem
from simbalance.engine.play.job import GAME_FLOATS, GAME_INTS, JOB, Job
from simbalance.engine.play.offers import MOST_OFFERS_IN_A_GAME, OFFER_COLUMNS
from simbalance.engine.play.program import GameProgram, StrategyProgram

STEPS_FOR_EACH_ROUND = 1_000
LEAST_STEPS = 100_000
_CHECKPOINT_BUFFER = 1 << 18


@dataclass(frozen=True)
class Entrant:
    """A strategy with its parameters. `never` and `always` name one of the game's options."""

    label: str
    program: StrategyProgram
    parameters: Settings
    mistakes: float = 0.0
    never: str | None = None
    always: str | None = None
    adviser: "Entrant | None" = None


@dataclass(frozen=True)
class Table:
    """`repeats` maps a stream to how many blocks in a row share its luck; by default, one.

    `lot_share` of the choices that offer an option are made by lot, and noted. At 0 the
    players make them all, and all are noted. With None, nothing is.
    """

    program: GameProgram
    settings: Settings
    lineup: tuple[Entrant, ...]
    seed: int = 0
    fixed_seats: bool = False
    max_rounds: int = 1_000
    checkpoints: bool = False
    repeats: Mapping[str, int] = field(default_factory=dict)
    lot_share: float | None = None

    @property
    def options(self) -> tuple[str, ...]:
        return self.program.game.options_for(self.settings)

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def seating(self) -> Seating:
        labels = tuple(entrant.label for entrant in self.lineup)
        return self.program.game.seating(self.settings, labels, self.fixed_seats)

    @property
    def counters(self) -> list[CounterColumn]:
        return counters_of(self.program.game.layout, self.settings)

    @property
    def entrants(self) -> list[Entrant]:
        """The line-up, and its advisers."""
        return [*self.lineup, *(each.adviser for each in self.lineup if each.adviser)]

    @property
    def compiled(self) -> bool:
        """Whether play runs without Python, and so on threads side by side."""
        return self.program.compiled and not any(each.program.refusal for each in self.entrants)

    def blank_state(self) -> GameState:
        state: GameState = allocate(self.program.game.layout)
        point_at_settings(state, "rules", pack(self.settings))
        state.players, state.round, state.turn = self.players, 1, 1
        state._restricted = any(each.never or each.always for each in self.lineup)
        return state


class Sitting:
    """The memory with which one thread plays blocks `start` up to `stop` at a table."""

    def __init__(self, table: Table, start: int, stop: int) -> None:
        game, seating, players = table.program.game, table.seating, table.players
        self.table, self.start, self.block_size = table, start, seating.block_size
        self.games = (stop - start) * self.block_size
        self.blank = table.blank_state()
        self.gave_up: Problem | None = None  # why a game was played interpreted after all
        self.players: list[Player[Any]] = []
        addresses = [self._seat(entrant) for entrant in table.lineup]

        # Blocks that share all their luck share their seating too.
        together = min(table.repeats.get(name, 1) for name in game.streams or ("",))
        blocks = np.arange(start, stop) // together
        self.places, self.roles = seating.arrange(table.seed, blocks)
        names = list(game.roles.names) if game.roles else []
        numbers = [names.index(role) for role in seating.roles] or [0] * players
        self.roles = np.array(numbers, np.int32)[self.roles]

        self.game_counters = [each for each in table.counters if not each.per_seat]
        self.seat_counters = [each for each in table.counters if each.per_seat]
        # An odd length keeps the columns from contending for the same lines of the cache.
        length = (self.games + 16) | 17
        self.game_ints = np.empty((GAME_INTS + len(self.game_counters), length), np.int32)
        self.game_floats = np.empty((GAME_FLOATS, length))
        self.seat_ints = np.empty((1 + len(self.seat_counters), length * players), np.int32)
        self.seat_floats = np.empty((2, length * players))
        spare = _CHECKPOINT_BUFFER if table.checkpoints else 0
        self.standings = np.empty(table.max_rounds * players + spare)

        notes_offers = table.lot_share is not None
        self._offers = np.empty((2 * MOST_OFFERS_IN_A_GAME * notes_offers, OFFER_COLUMNS))
        self.offers = [self._offers[:0]]
        """The rows that were noted, in parts."""

        def option(name: str | None) -> int:
            return table.options.index(name) + 1 if name else 0

        self._spans: dict[str, NDArray[Any]] = {
            "stream_keys": _longs([stream_key(table.seed, name) for name in game.streams]),
            "stream_repeats": _longs([table.repeats.get(name, 1) for name in game.streams]),
            "seat_keys": _longs([stream_key(table.seed, f"seat {n + 1}") for n in range(players)]),
            "player_addresses": _longs(addresses),
            "never": _ints([option(each.never) for each in table.lineup]),
            "always": _ints([option(each.always) for each in table.lineup]),
            "game_counters": _ints([each.word for each in self.game_counters]),
            "seat_counters": _ints([each.word for each in self.seat_counters]),
            "seat_strides": _ints([each.stride for each in self.seat_counters]),
            "places": self.places,
            "roles": self.roles,
            "game_ints": self.game_ints,
            "game_floats": self.game_floats,
            "seat_ints": self.seat_ints,
            "seat_floats": self.seat_floats,
            "standings": self.standings,
            "option_takers": _ints([0] * len(table.options) if notes_offers else []),
            "offers": self._offers,
        }
        job: Job = allocate(JOB)
        for name, items in self._spans.items():
            point_span(job, name, items)
        job.first_block, job.block_size, job.games = start, self.block_size, self.games
        job.max_rounds = table.max_rounds
        job.max_steps = max(table.max_rounds * STEPS_FOR_EACH_ROUND, LEAST_STEPS)
        job.has_score, job.has_standings = game.has_score, game.has_standings
        job.keep_checkpoints = table.checkpoints and game.has_standings
        job.column_length = length
        job.lot_share, job.watch_offers = table.lot_share or 0.0, table.lot_share == 0
        job.offers_room, job.lot_key = MOST_OFFERS_IN_A_GAME, stream_key(table.seed, "the lots")
        self.job = job

    def empty_offers(self) -> None:
        """Move the rows of finished games from the loop's memory to `offers`."""
        if self.job.offers_kept:
            self.offers.append(self._offers[: self.job.offers_kept].copy())
        self.job.offers_kept = self.job.offers_used = 0

    def player_at(self, address: int) -> Player[Any]:
        """With its own memory and parameters, which the loop's view of it lacks."""
        return next(player for player in self.players if address_of(player) == address)

    def _seat(self, entrant: Entrant) -> int:
        layout = entrant.program.strategy.layout
        player: Player[Any] = allocate(layout)
        point_at_settings(player, "params", pack(entrant.parameters))
        player._entry, player._mistakes = entrant.program.entry, entrant.mistakes
        player._memory_size = layout.size - ANY_PLAYER.size
        player._adviser = self._seat(entrant.adviser) if entrant.adviser else 0
        if data := entrant.program.strategy.data:
            player._data = data.address
        self.players.append(player)
        return address_of(player)


def _longs(values: list[int]) -> NDArray[np.int64]:
    return np.array(values, np.int64)


def _ints(values: list[int]) -> NDArray[np.int32]:
    return np.array(values, np.int32)
