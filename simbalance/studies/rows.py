"""A run's cells in the form that the analysis reads."""

from functools import partial

from simbalance.analysis.rows import CellRows, GameFacts
from simbalance.runs.store.chunks import Run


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
