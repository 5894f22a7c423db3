"""What a game costs to play, judged by its rows and never by the clock, so that plans repeat.

Costs are in seconds of one core, and are about twice what the shipped games take.
`benchmarks/second_opinion.py` times what the plans add to a command.
"""

import math
from dataclasses import dataclass
from typing import Self

from simbalance.learning.course import FEWEST_GAMES, MOST_GAMES
from simbalance.runs.spec.cells import Cell
from simbalance.runs.trained import Order
from simbalance.stats.rows import CellRows

SAMPLE_BLOCKS = 16
STEP, STEP_FOR_EACH_BYTE = 15e-9, 0.02e-9
"""To list the moves and make one."""
INTERPRETED = 1_000
"""How many times slower a game is if it does not compile."""
WORLDS = 8
"""In which a strategy that scores positions tries each move."""
NETWORK = 1.5e-6
"""For a trained player to weigh one move."""
USUAL_TRAINING = 80
"""For trained players to play as many games as the usual budget of a large game's training."""
SEARCH_ITERATIONS, SEARCH_DEPTH = 48, 60


@dataclass(frozen=True)
class Work:
    """The size of one game, on average."""

    decisions: float
    choices: float
    options: float
    """Summed over the choices."""

    @classmethod
    def of(cls, rows: CellRows) -> Self:
        """From the first few blocks, so that playing more of them changes no plan."""
        columns = ["decisions", "choices", "options"]
        sample = rows.read("games", 0, min(SAMPLE_BLOCKS, rows.blocks), columns)
        return cls(*(max(1.0, mean) for mean in sample.mean().row(0)))


@dataclass(frozen=True)
class Effort:
    """The cost of a game at a table that is full of one kind of player."""

    step: float
    tries: int
    """How many steps the usual player takes to weigh one move."""
    advised: bool
    """Whether a search plays its imagined games with the game's own heuristic."""
    trained_at_least: float
    """A training's budget allows for the worlds and the facts that each move takes."""

    @classmethod
    def of(cls, cell: Cell, compiled: bool) -> Self:
        step = STEP + STEP_FOR_EACH_BYTE * cell.game.game.layout.size
        strategy = cell.contenders[0].found.strategy
        player = Order.of(cell).at_hand()
        budget = max(player.header.usual_games, FEWEST_GAMES) if player else MOST_GAMES
        return cls(
            trained_at_least=USUAL_TRAINING / budget if budget < MOST_GAMES else 0.0,
            step=step if compiled else INTERPRETED * step,
            tries=WORLDS if strategy.kind == "score_position" else 1,
            advised=strategy.name == "default",
        )

    def rules(self, work: Work) -> float:
        """The least that any players can take."""
        return self.step * work.decisions

    def usual(self, work: Work) -> float:
        return self.rules(work) + self.step * self.tries * work.options

    def trained(self, work: Work) -> float:
        return max(self.rules(work) + (self.step + NETWORK) * work.options, self.trained_at_least)

    def search(self, work: Work) -> float:
        moves = work.options / work.choices
        imagined = max(SEARCH_ITERATIONS, moves * math.ceil(math.log2(max(moves, 2))))
        whole = self.usual(work) if self.advised else self.rules(work)
        played_out = whole * min(0.5, SEARCH_DEPTH / work.decisions)
        return self.usual(work) + work.choices * imagined * (2 * self.step + played_out)
