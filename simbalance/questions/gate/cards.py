"""Gates on `worth.CARD`. Worth takes games with lots, so each set-up gets a second cell for it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

import polars as pl

from simbalance.errors import InputError, suggest
from simbalance.questions.common.lots import Pilot, offers_of
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.gate.baseline_file import Baseline
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.manifest import record_of
from simbalance.runs.workers.runner import Runner
from simbalance.stats import metrics
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.keys import WORTH, key_of
from simbalance.stats.metrics import Metric, Source, matching
from simbalance.stats.rows import CellRows
from simbalance.stats.worth import Pieces, worths


@dataclass(frozen=True, kw_only=True, eq=False)
class RowsWithLots(CellRows):
    """Its games are not the players' own, so it has no metric but the cards' worth."""

    cards: Sequence[str]
    offers: Pieces


def worth_patterns(experiment: Experiment, cell: Cell) -> list[str]:
    """A column that is called `worth` keeps its own metrics."""
    patterns = [*experiment.gate, *(limit.metric for limit in experiment.limits)]
    patterns = [pattern for pattern in patterns if key_of(pattern).quantity == WORTH]
    if not patterns:
        return []
    game = record_of(cell).game
    return (
        [] if WORTH in (*game.game_counters, *game.seat_counters, *experiment.columns) else patterns
    )


def cells_with_lots(
    cells: Sequence[Cell], experiment: Experiment, baseline: Baseline | None
) -> list[Cell]:
    """Worth depends a little on how many choices are made by lot, so a baseline's share stays."""
    stored = baseline.cells if baseline else []
    shares = {
        (old.variant, old.players, old.lineup): old.lot_share for old in stored if old.lot_share
    }
    found = []
    for cell in cells:
        if patterns := worth_patterns(experiment, cell):
            game = cell.game.game
            if game.uses_option is None or not game.options_for(cell.rules):
                raise experiment.error(
                    f'{game.name} names no cards, so it has no "{patterns[0]}". Give its Game '
                    "`options` and `uses_option`: see docs/cards.md.",
                    "gate",
                    patterns[0],
                )
            share = shares.get((cell.variant, cell.players, cell.lineup))
            found.append(replace(cell, lot_share=share or Pilot(cell, experiment).lot_share))
    return found


def gate_rows(runner: Runner, blocks: Sequence[int]) -> list[CellRows]:
    """Play so many blocks of each cell."""
    run = runner.play(blocks)
    found = cell_rows(run)
    for index, (cell, rows) in enumerate(zip(runner.cells, found, strict=True)):
        if cell.lot_share:
            found[index] = RowsWithLots(
                **{field.name: getattr(rows, field.name) for field in fields(rows)},
                cards=list(dict.fromkeys(cell.game.game.options_for(cell.rules))),
                offers=offers_of(run, index),
            )
    return found


def is_for(cell: CellRows, pattern: str) -> bool:
    """Whether this is the one of a set-up's cells in which the pattern is measured."""
    of_cards = key_of(pattern).quantity == WORTH and WORTH not in cell.columns
    return of_cards == isinstance(cell, RowsWithLots)


def resolve(cell: CellRows, pattern: str) -> dict[str, Metric]:
    if not isinstance(cell, RowsWithLots):
        return metrics.resolve(cell, [pattern])
    if key_of(pattern).condition:
        raise InputError(f'A card\'s worth takes no condition, as it has in "{pattern}".')
    known = [f"{WORTH}.{card}" for card in cell.cards]
    if not (names := matching(pattern, known)):
        raise InputError(f'{cell.game.name} has no card for "{pattern}". {suggest(pattern, known)}')
    return {
        name: Metric(name, "mean", (Source(name, "seats", pl.col("win_share"), share=True),))
        for name in names
    }


def has_metric(cell: CellRows, name: str) -> bool:
    if isinstance(cell, RowsWithLots):
        return name.removeprefix(f"{WORTH}.") in cell.cards
    return metrics.parse(cell, name) is not None


class MeasuredWorth:
    """What a `Measurement` is to any other cell."""

    def __init__(self, cell: RowsWithLots, names: Iterable[str]) -> None:
        self.cell, self.metrics = cell, list(names)
        found = worths(cell.offers, cell.cards)
        self._known = {
            f"{WORTH}.{card}": (float(value), float(se))
            for card, value, se in zip(cell.cards, found.value, found.se, strict=True)
            if not math.isnan(value)
        }

    def __contains__(self, name: str) -> bool:
        return name in self._known

    def estimate(self, name: str, z: float) -> Estimate:
        value, se = self._known.get(name, (math.nan, math.inf))
        return Estimate(
            metric=name,
            value=value,
            low=value - z * se if name in self else -math.inf,
            high=value + z * se if name in self else math.inf,
            se=se,
            sd=math.nan,
            share=True,
            step=0.0,
            blocks=self.cell.blocks if name in self else 0,
        )


def measured(cell: CellRows, names: Iterable[str]) -> Measurement | MeasuredWorth:
    if isinstance(cell, RowsWithLots):
        return MeasuredWorth(cell, names)
    return Measurement(cell, names)
