"""A run's cells in the form that the analysis reads."""

from functools import partial
from pathlib import Path

from simbalance.reporting.basis import Provenance
from simbalance.runs.spec.parsing import typed
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import CellRecord
from simbalance.stats.rows import CellRows, GameFacts

_LONGEST_VALUE = 60


def cell_rows(run: Run) -> list[CellRows]:
    """One for each cell of the run, with the blocks that it has now."""
    return [_rows(run, index) for index in range(len(run.cells))]


def _rows(run: Run, index: int) -> CellRows:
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
            seconds_per_turn=pace or game.seconds_per_turn,
            pace_basis="That is the pace that you gave." if pace else f"{basis}.",
            max_rounds=cell.max_rounds,
            counters=game.game_counters | game.seat_counters,
            yes_or_no_counters=frozenset(game.yes_or_no_counters),
        ),
        variant=cell.variant,
        players=cell.players,
        lineup=cell.lineup,
        settings=cell.varied,
        strategies=tuple(strategy.label for strategy in cell.strategies),
        roles=tuple(cell.roles),
        roles_pinned=cell.roles_pinned,
        fixed_seats=cell.fixed_seats,
        block_size=cell.block_size,
        blocks=run.blocks[index],
        read=partial(run.read, index),
        folder=str(run.folder or ""),
    )


def provenance(run: Run) -> Provenance:
    """The seed, the command, the settings that all cells changed, and who `default` is."""
    cells, notes = run.cells, []
    first = cells[0]
    shared = [
        _setting_text(first, key)
        for key in first.changed_settings
        if all(cell.settings.get(key) == first.settings[key] for cell in cells)
    ]
    if shared:
        notes.append(f"Changed settings: {', '.join(shared)}.")
    for strategy in (each for cell in cells for each in cell.strategies):
        if strategy.name.casefold() == "default":
            own = strategy.played_by == "default"
            what = "the game's own heuristic" if own else "greedy, which looks one move ahead"
            notes.append(f"The strategy default is {what}.")
        elif strategy.file and not strategy.name.casefold().endswith(".py"):
            notes.append(f"The strategy {strategy.name} is your {Path(strategy.file).name}.")
        if strategy.adviser:
            notes.append(f"The strategy {strategy.label} draws on default's choices.")
    manifest = run.manifest
    return Provenance(seed=manifest.seed, command=manifest.command, notes=[*dict.fromkeys(notes)])


def _setting_text(cell: CellRecord, key: str) -> str:
    text = typed(cell.settings[key])
    return f"{key}={text}" if len(text) <= _LONGEST_VALUE and "{" not in text else f"{key} (custom)"
