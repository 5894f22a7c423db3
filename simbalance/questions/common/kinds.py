"""The kinds of player that an answer is checked with, and a cell played by other players."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import lineup_name
from simbalance.runs.spec.lineups import Contender, Contenders

CASUAL = "casual=default:mistakes=0.1"
DEFAULT = "default"
TRAINED = "trained"


def played_by(cell: Cell, strategies: Sequence[str]) -> Cell:
    """The same rules and luck with other strategies. The last of them fills the seats."""
    maker = Contenders(cell.game)
    made = [maker.make(strategy) for strategy in strategies]
    contenders = (*made, *[made[-1]] * (cell.players - len(made)))
    return replace(cell, contenders=contenders, lineup=lineup_name(list(strategies)))


def way_of(player: Contender) -> Hashable:
    """It is the same for players who play alike, whatever they are called."""
    return player.found.code, str(player.parameters), player.mistakes, player.never, player.always


def is_played_by(cell: Cell, strategy: str) -> bool:
    """Whether it has every seat already, under whatever name. It is then no second opinion."""
    other = played_by(cell, [strategy]).contenders[0]
    return all(way_of(player) == way_of(other) for player in cell.contenders)
