"""What the analysis is given: the facts about a game, and a way to read one cell's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol, Self

import polars as pl

from simbalance.stats.formulas import Formulas, collected
from simbalance.stats.pace import PaceFit

if TYPE_CHECKING:
    from simbalance.stats.kept import KeptTallies
    from simbalance.stats.rowless import StoredTallies

TableName = Literal["games", "seats"]
TABLES: tuple[TableName, ...] = ("games", "seats")

# Rows are read this many games at a time, so memory does not grow with the run.
WINDOW_GAMES = 100_000
NEEDS_ROWS = (
    "This needs all the rows, and --no-rows kept only a sample. Run again without it, or with it "
    "and with the metrics and the pace that you want."
)


@dataclass(frozen=True, kw_only=True)
class GameFacts:
    """What a report needs to know about a game, beyond its rows."""

    name: str
    title: str
    caveat: str = ""
    cooperative: bool = False
    solitaire: bool = False
    score_name: str = "score"
    score_matters: bool = True
    seconds_per_turn: float
    seconds_per_decision: float = 0.0
    setup_minutes: float = 0.0
    pace_basis: str
    """A sentence that says where the pace comes from."""
    fit: PaceFit | None = None
    """What real plays made of that pace. It then decides every figure in minutes."""
    max_rounds: int
    counters: Mapping[str, str] = field(default_factory=dict)
    """The game's own columns, in either table, each with its description."""
    yes_or_no_counters: frozenset[str] = frozenset()
    """Those that hold 0 or 1, so that their means are shares."""
    derived: Mapping[str, str] = field(default_factory=dict)
    """The user's own columns, each with its expression."""

    def is_points(self, column: str) -> bool:
        """Whether the column is one of the sources of the score."""
        return column.startswith("points_") and column not in self.derived

    @property
    def seconds_of_play(self) -> pl.Expr:
        """A game's time at the declared pace, without the set-up."""
        seconds = pl.col("turns").cast(pl.Float64) * self.seconds_per_turn
        if self.seconds_per_decision:
            seconds += pl.col("decisions").cast(pl.Float64) * self.seconds_per_decision
        return seconds

    @property
    def minutes(self) -> pl.Expr | None:
        """A game's whole time. With real plays it has none, since that depends on the table."""
        return None if self.fit else self.setup_minutes + self.seconds_of_play / 60

    @property
    def contested(self) -> bool:
        """Whether the players compete with each other, rather than with the game."""
        return not self.cooperative and not self.solitaire


@dataclass(frozen=True)
class Side:
    """Seats, or roles, that always win together."""

    group: str
    members: tuple[str, ...]

    @property
    def metric(self) -> str:
        """The share of games that the side wins."""
        return f"won.{self.group}.{self.members[0]}"


class Reader(Protocol):
    """Gives the rows of blocks `start` up to `stop`, in game order and then seat order."""

    def __call__(
        self, table: TableName, start: int, stop: int, columns: Sequence[str] | None = None, /
    ) -> pl.DataFrame: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class CellRows:
    """One variant at one player count with one line-up, and its rows.

    The same block number is the same luck in every cell.
    """

    game: GameFacts
    variant: str = "base"
    players: int
    lineup: str
    settings: Mapping[str, object] = field(default_factory=dict)
    """The value of each varied setting."""
    sets: tuple[str, ...] = ()
    """What sets its variant apart from the others, each as KEY=VALUE."""
    strategies: tuple[str, ...]
    """One label for each place at the table."""
    roles: tuple[str, ...] = ()
    """Every role that may be in play."""
    roles_pinned: bool = False
    sides: tuple[Side, ...] = ()
    """Empty unless the game is played by fixed teams."""
    fixed_seats: bool = False
    block_size: int = 1
    blocks: int
    read: Reader
    is_small: bool = False
    """Whether the whole run is small enough to keep in memory all that is read of it."""
    rowless: "StoredTallies | None" = None
    """If given, only the first of the blocks have rows."""
    kept: "KeptTallies | None" = None
    folder: str = ""
    """The results folder as the user would type it, for replay commands."""

    @property
    def games(self) -> int:
        return self.blocks * self.block_size

    def rows_in_a_block(self, table: TableName) -> int:
        return self.block_size * (self.players if table == "seats" else 1)

    @property
    def labels(self) -> tuple[str, ...]:
        """The different strategies at the table."""
        return tuple(dict.fromkeys(self.strategies))

    @property
    def role_names(self) -> tuple[str, ...]:
        """The different roles that may be in play."""
        return tuple(dict.fromkeys(self.roles))

    @property
    def contested(self) -> bool:
        return self.players > 1 and self.game.contested

    @cached_property
    def has_choices(self) -> bool:
        """Whether any player ever had two moves to choose from."""
        if "choices" not in self.columns:
            return True
        windows = (self.read("games", *span, ["choices"]) for span in self.sample().windows())
        return any(window["choices"].max() for window in windows)

    @cached_property
    def schemas(self) -> dict[str, pl.Schema]:
        return {table: self.read(table, 0, min(1, self.blocks)).schema for table in TABLES}

    @cached_property
    def formulas(self) -> Formulas:
        return Formulas(self.schemas, self.game.derived, self.game.minutes)

    def read_any(
        self, table: TableName, start: int, stop: int, columns: Sequence[str]
    ) -> pl.DataFrame:
        """Like `read`, but also for derived columns, conditions, and a seat's game's columns."""
        if all(column in self.schemas[table] for column in columns):
            return self.read(table, start, stop, columns)

        def scan(source: str, names: list[str]) -> pl.LazyFrame:
            return self.read("games" if source == "games" else "seats", start, stop, names).lazy()

        return collected(self.formulas.frame(scan, table, columns))

    @cached_property
    def columns(self) -> dict[str, TableName]:
        """The table of each column that holds a measurement."""
        found: dict[str, TableName] = {}
        for table in TABLES:
            schema = self.schemas[table]
            names = schema.names()
            for name in names[names.index("block") + 1 :]:
                if name != "seat" and (schema[name].is_numeric() or schema[name] == pl.Boolean):
                    found.setdefault(name, table)
        for name, formula in self.formulas.derived.items():
            if formula.dtype != pl.String:
                found[name] = "games" if formula.table == "games" else "seats"
        return found

    def part(self, start: int, stop: int) -> Self:
        """The same cell with only blocks `start` up to `stop`, numbered from 0 again."""
        if not 0 <= start <= stop <= self.blocks:
            raise ValueError(f"blocks {start} to {stop} are not among the {self.blocks} played")

        def read(
            table: TableName, first: int, last: int, columns: Sequence[str] | None = None, /
        ) -> pl.DataFrame:
            return self.read(table, start + first, start + last, columns)

        return replace(self, blocks=stop - start, read=read, rowless=None, kept=None)

    def sample(self) -> Self:
        """The same cell with only the blocks that have rows."""
        return replace(self, blocks=self.rowless.kept, rowless=None) if self.rowless else self

    def windows(self) -> Iterator[tuple[int, int]]:
        """Block ranges that cover the cell, each small enough to hold in memory."""
        size = max(1, WINDOW_GAMES // self.block_size)
        for start in range(0, self.blocks, size):
            yield start, min(start + size, self.blocks)


def frame_reader(games: pl.DataFrame, seats: pl.DataFrame, block_size: int = 1) -> Reader:
    """A reader of one cell's rows that are already in memory."""
    frames = {"games": games, "seats": seats}

    def read(
        table: TableName, start: int, stop: int, columns: Sequence[str] | None = None, /
    ) -> pl.DataFrame:
        frame = frames[table]
        rows = block_size * (frame.height // max(1, games.height))
        window = frame.slice(start * rows, (stop - start) * rows)
        return window if columns is None else window[list(columns)]

    return read
