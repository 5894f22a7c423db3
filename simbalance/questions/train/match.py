"""The match that ends a training: the new player against three others, on seeds it has not met."""

from dataclasses import replace
from enum import StrEnum

from simbalance.learning.player import TRAINED
from simbalance.learning.player_file import Progress
from simbalance.questions.common.pipeline import Details
from simbalance.runs.loading.catalog import SHIPPED_STRATEGIES
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import Contender, Contenders
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner

# A search's time grows with the square of a game's length, so a long game gets fewer iterations.
_MOST_ITERATIONS, _FEWEST_ITERATIONS, _USUAL_GAMES_FOR_MOST = 100, 10, 50_000
# A match's games as a share of the training's. Search is slow, so it gets a part of those.
_SHARE, _FEWEST_GAMES, _MOST_GAMES, _PART_FOR_SEARCH = 0.05, 1_000, 10_000, 0.025
_FEWEST_BLOCKS = 10


class Opponent(StrEnum):
    TEACHER = "teacher"
    """Or `default`, where the game has no heuristic to learn from."""
    RANDOM = "random"
    SEARCH = "search"


class TrainingDetails(Details):
    file: str
    games: int
    teacher: str | None
    yardstick: str
    variants: int
    asks_default: bool
    by_score: bool
    curve: list[Progress]
    opponents: dict[str, Opponent]
    """By label."""
    iterations: int
    """Of the search."""


def search_iterations(usual_games: int) -> int:
    """`usual_games` is the game's default budget, which is smaller for a larger game."""
    iterations = _MOST_ITERATIONS * (usual_games / _USUAL_GAMES_FOR_MOST) ** 2
    return round(min(max(iterations, _FEWEST_ITERATIONS), _MOST_ITERATIONS))


def opponents_of(cell: Cell, iterations: int) -> dict[Opponent, Contender]:
    """The cell holds the teacher. The others are the shipped ones, whatever the user has."""
    makers, general = Contenders(cell.game), SHIPPED_STRATEGIES / "general"
    teacher = cell.contenders[0]
    if teacher.label == TRAINED:
        teacher = replace(teacher, label="teacher")
    opponents = {Opponent.TEACHER: teacher}
    for kind, label, parameters in (
        (Opponent.RANDOM, "random", {}),
        (Opponent.SEARCH, "mcts", {"iterations": iterations}),
    ):
        if label != teacher.label:
            opponents[kind] = makers.of_file(label, general / f"{label}.py", parameters)
    return opponents


def match_cells(cell: Cell, trained: Contender, opponents: dict[Opponent, Contender]) -> list[Cell]:
    """One trained player among each kind of opponent. Without rivals, a table for each kind."""

    def table(first: Contender, rest: Contender) -> Cell:
        lineup = " ".join(dict.fromkeys([first.label, rest.label]))
        return replace(cell, contenders=(first, *[rest] * (cell.players - 1)), lineup=lineup)

    if cell.players > 1 and not cell.game.game.cooperative:
        return [table(trained, opponent) for opponent in opponents.values()]
    return [table(player, player) for player in (trained, *opponents.values())]


def play_match(details: TrainingDetails, runner: Runner) -> Run:
    usual = min(max(int(details.games * _SHARE), _FEWEST_GAMES), _MOST_GAMES)
    blocks = runner.blocks_for(runner.experiment.games or usual)
    for index, cell in enumerate(runner.cells):
        if details.opponents.get(cell.contenders[-1].label) is Opponent.SEARCH:
            blocks[index] = max(int(blocks[index] * _PART_FOR_SEARCH), _FEWEST_BLOCKS)
    return runner.play(blocks)
