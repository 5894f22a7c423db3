"""Measuring many small cells in one go. One by one, Python's own work would take the longest."""

from collections.abc import Callable, Iterable, Sequence

import polars as pl

from simbalance.stats.estimates import Measurement, blank_tallies, influence
from simbalance.stats.metrics import Metric, Source, resolve
from simbalance.stats.rows import TABLES, CellRows
from simbalance.stats.tally import Window, columns_of

_FEWEST_CELLS = 4


def measure_all(
    cells: Sequence[CellRows], names: Callable[[CellRows], Iterable[str]]
) -> list[Measurement]:
    """`names` gives a cell's metrics. It is asked once for all those that are alike."""
    groups: dict[object, list[CellRows]] = {}
    for cell in cells:
        groups.setdefault(_shape(cell) if cell.is_small and cell.blocks else cell, []).append(cell)
    found: dict[CellRows, Measurement] = {}
    for group in groups.values():
        if len(group) < _FEWEST_CELLS:
            found |= {cell: Measurement(cell, names(cell)) for cell in group}
        else:
            found |= zip(group, _together(group, resolve(group[0], names(group[0]))), strict=True)
    return [found[cell] for cell in cells]


def _shape(cell: CellRows) -> object:
    """All that decides what its metrics are, and how many values each has."""
    schemas = str([list(schema.items()) for schema in cell.schemas.values()])
    seating = cell.players, cell.strategies, cell.roles, cell.sides, cell.block_size, cell.blocks
    return repr(cell.game), schemas, seating


def _together(cells: list[CellRows], metrics: dict[str, Metric]) -> list[Measurement]:
    blocks, blanks = cells[0].blocks, blank_tallies(metrics.values())
    windows: dict[Source, Window] = {}
    for table in TABLES:
        if sources := [source for source in blanks if source.table == table]:
            columns = columns_of(sources)
            frame = pl.concat(cell.read_any(table, 0, blocks, columns) for cell in cells).rechunk()
            windows |= {source: Window(source, frame, 0, blocks * len(cells)) for source in sources}
    tallies = {source: blanks[source].of_parts(windows[source], len(cells)) for source in blanks}
    influences = {
        name: influence(metric, windows[metric.source], tallies[metric.source])
        for name, metric in metrics.items()
        if metric.statistic in ("mean", "sd")
    }
    return [
        Measurement.of_tallies(
            cell,
            metrics,
            {source: parts[place] for source, parts in tallies.items()},
            {name: parts[place] for name, parts in influences.items()},
        )
        for place, cell in enumerate(cells)
    ]
