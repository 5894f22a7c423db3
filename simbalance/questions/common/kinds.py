"""The kinds of player that an answer is checked with, and a cell played by other players."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import lineup_name
from simbalance.runs.spec.lineups import Contenders

CASUAL = "casual=default:mistakes=0.1"
DEFAULT = "default"
TRAINED = "trained"


def played_by(cell: Cell, strategies: Sequence[str]) -> Cell:
    """The same rules and luck with other strategies. The last of them fills the seats."""
    maker = Contenders(cell.game)
    made = [maker.make(strategy) for strategy in strategies]
    contenders = (*made, *[made[-1]] * (cell.players - len(made)))
    return replace(cell, contenders=contenders, lineup=lineup_name(list(strategies)))
