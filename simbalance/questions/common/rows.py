"""A run's cells in the form that the statistics read, and where they came from."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from simbalance.errors import InputError
from simbalance.reporting.basis import Provenance
from simbalance.runs.spec.parsing import typed
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import CellRecord, StrategyRecord
from simbalance.runs.tables.changes import assignments
from simbalance.stats.kept import KeptTallies
from simbalance.stats.pace import PaceFit
from simbalance.stats.rowless import StoredTallies
from simbalance.stats.rows import NEEDS_ROWS, CellRows, GameFacts, Side, TableName

_LONGEST_VALUE = 60
_MOST_EDITS = 6
_MOST_READ_APART = 64
_MOST_GAMES_IN_MEMORY = 250_000


def cell_rows(run: Run, in_memory: bool = True) -> list[CellRows]:
    """One for each cell of the run, with the blocks that it has now. A small run is read once."""
    fitted = run.manifest.fitted_pace
    fit = PaceFit.model_validate(fitted) if fitted else None
    cells = [_rows(run, index, fit) for index in range(len(run.cells))]
    is_small = sum(cell.games for cell in cells) <= _MOST_GAMES_IN_MEMORY and not any(run.tallied)
    if not (is_small and in_memory):
        return cells
    memory = _InMemory(run, cells)
    return [
        replace(cell, read=partial(memory.read, index), is_small=True)
        for index, cell in enumerate(cells)
    ]


class _InMemory:
    """In a sweep of many small cells, opening their files again and again would take longest."""

    def __init__(self, run: Run, cells: Sequence[CellRows]) -> None:
        self._cells = cells
        self._tables: dict[tuple[int, TableName], pl.DataFrame] = {}
        # Many small files are read sooner in one go. A copy keeps the blocks that it has now.
        are_many = len(cells) > _MOST_READ_APART and all(run.blocks)
        self._together = copy(run) if are_many else None

    def read(
        self,
        index: int,
        table: TableName,
        start: int,
        stop: int,
        columns: Sequence[str] | None = None,
    ) -> pl.DataFrame:
        cell = self._cells[index]
        if (index, table) not in self._tables and self._together:
            self._cut_into_cells(self._together.scan(table).collect(), table)
        elif (index, table) not in self._tables:
            self._tables[index, table] = cell.read(table, 0, cell.blocks)
        rows = cell.rows_in_a_block(table)
        window = self._tables[index, table].slice(start * rows, (stop - start) * rows)
        return window if columns is None else window[list(columns)]

    def _cut_into_cells(self, rows: pl.DataFrame, table: TableName) -> None:
        start = 0
        for index, cell in enumerate(self._cells):
            length = cell.blocks * cell.rows_in_a_block(table)
            self._tables[index, table] = rows.slice(start, length)
            start += length


def _rows(run: Run, index: int, fit: PaceFit | None) -> CellRows:
    cell, pace = run.cells[index], run.manifest.seconds_per_turn
    game = cell.game
    basis = game.pace_basis.rstrip(".")
    basis = f"That is {basis}" if basis[:1].islower() else basis
    return CellRows(
        game=GameFacts(
            name=game.name,
            title=game.title,
            caveat=game.caveat,
            cooperative=game.cooperative,
            solitaire=cell.players == 1,
            score_name=game.score_name,
            score_matters=game.score_matters,
            seconds_per_turn=pace or game.seconds_per_turn,
            seconds_per_decision=0.0 if pace else game.seconds_per_decision,
            setup_minutes=game.setup_minutes,
            fit=fit,
            pace_basis="That is the pace that you gave." if pace else f"{basis}.",
            max_rounds=cell.max_rounds,
            counters=game.game_counters | game.seat_counters,
            yes_or_no_counters=frozenset(game.yes_or_no_counters),
            derived=run.manifest.columns,
        ),
        variant=cell.variant,
        players=cell.players,
        lineup=cell.lineup,
        settings=cell.varied,
        sets=_sets(cell, run.cells),
        strategies=tuple(strategy.label for strategy in cell.strategies),
        roles=tuple(cell.roles),
        roles_pinned=cell.roles_pinned,
        sides=_sides(cell),
        fixed_seats=cell.fixed_seats,
        block_size=cell.block_size,
        blocks=run.tallied[index] or run.blocks[index],
        read=partial(_read, run, index),
        rowless=stored_tallies(run, index) if run.tallied[index] else None,
        kept=KeptTallies(kept) if (kept := run.window_tallies(index)) else None,
        folder=str(run.folder or ""),
    )


def _read(
    run: Run, index: int, table: str, start: int, stop: int, columns: Sequence[str] | None = None
) -> pl.DataFrame:
    if run.tallied[index] and stop > run.blocks[index]:
        raise InputError(NEEDS_ROWS)
    return run.read(index, table, start, stop, columns)


def stored_tallies(run: Run, index: int) -> StoredTallies:
    return StoredTallies(run.blocks[index], len(run.cells), run.tallies(index))


def _sides(cell: CellRecord) -> tuple[Side, ...]:
    """By role where teams follow the roles, since roles have names. None if all play alone."""
    by_seat = {str(seat): team for seat, team in enumerate(cell.teams or (), start=1)}
    for group, teams in (("role", cell.role_teams or {}), ("seat", by_seat)):
        members: dict[int, list[str]] = {}
        for member, team in teams.items():
            members.setdefault(team, []).append(member)
        if 1 < len(members) < cell.players:
            return tuple(Side(group, tuple(names)) for names in sorted(members.values(), key=len))
    return ()


def _choices(cell: CellRecord) -> dict[str, Any]:
    """All that a variant can set, under the keys of --set."""
    found = dict(cell.settings)
    for strategy in cell.strategies:
        own = strategy.parameters | strategy.model_dump(include={"mistakes", "never", "always"})
        found |= {f"strategy.{strategy.label}.{key}": value for key, value in own.items()}
    return found | {"game": Path(cell.game.file).name}


def _sets(cell: CellRecord, cells: list[CellRecord]) -> tuple[str, ...]:
    """Where a named variant differs from the first; for the first, where all the others do."""
    if "=" in cell.variant or cell.variant == Path(cell.game.file).name:
        return ()  # the name says it
    table = cell.players, cell.lineup
    first, *others = (other for other in cells if (other.players, other.lineup) == table)
    rivals = [_choices(other) for other in (others if cell is first else [first])]
    own = _choices(cell)
    keys = [key for key in own if rivals and all(own[key] != rival.get(key) for rival in rivals)]
    return tuple(_setting_text(own, key, _edits(rivals, own, key)) for key in keys)


def _edits(rivals: list[dict[str, Any]], own: dict[str, Any], key: str) -> list[str]:
    """The cells of a table in which it differs from all the rivals'."""
    first, *others = (assignments(rival, own, key) for rival in rivals)
    return [text for text in first if all(text in other for other in others)]


def provenance(run: Run) -> Provenance:
    """The seed, the command, the settings that all cells changed, and who `default` is."""
    first = run.cells[0]
    shared = [
        _setting_text(first.settings, key, first.changed_rows.get(key, []))
        for key in first.changed_settings
        if all(cell.settings.get(key) == first.settings[key] for cell in run.cells)
    ]
    strategies = (strategy for cell in run.cells for strategy in cell.strategies)
    notes = dict.fromkeys(note for strategy in strategies for note in _notes_on(strategy))
    return Provenance(
        seed=run.manifest.seed,
        command=run.manifest.command,
        notes=[f"Changed settings: {', '.join(shared)}."] if shared else [],
        strategy_notes=list(notes),
    )


def _notes_on(strategy: StrategyRecord) -> list[str]:
    notes = []
    if strategy.name.casefold() == "default":
        own = strategy.played_by == "default"
        what = "a rule of thumb for this game" if own else "greedy, which looks one move ahead"
        notes.append(f"The strategy default is {what}.")
    elif strategy.file and not strategy.name.casefold().endswith((".py", ".npz")):
        notes.append(f"The strategy {strategy.name} is your {Path(strategy.file).name}.")
    if strategy.note:
        notes.append(f"The strategy {strategy.label} {strategy.note}.")
    elif strategy.adviser:
        notes.append(f"The strategy {strategy.label} draws on default's choices.")
    return notes


def _setting_text(settings: Mapping[str, Any], key: str, edits: list[str]) -> str:
    """A table is told by its `edits`, if they are few."""
    if 0 < len(edits) <= _MOST_EDITS:
        return ", ".join(edits)
    text = typed(settings[key])
    return f"{key}={text}" if len(text) <= _LONGEST_VALUE and "{" not in text else f"{key} (custom)"
