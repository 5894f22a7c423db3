"""Which other players a second opinion asks, and for how many games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from simbalance.questions.common.kinds import CASUAL, DEFAULT, TRAINED, is_played_by, played_by
from simbalance.questions.opinion.effort import (
    SAMPLE_BLOCKS,
    SEARCH_DEPTH,
    SEARCH_ITERATIONS,
    Effort,
    Work,
)
from simbalance.runs.spec.cells import Cell
from simbalance.stats.rows import CellRows

SEARCH = f"search=rollout:iterations={SEARCH_ITERATIONS},depth={SEARCH_DEPTH}"
RANDOM = "random"
USUAL = "usual"
"""The label of the run's own strategy, at a table with one other player."""

MOST_SETUPS = 16
"""Each takes time to analyse, however few its games. Past this, only the first is tried."""
# The seconds that each part may take beside a short run.
ALIKE_SECONDS, STRONG_SECONDS, MATCH_SECONDS = 1.0, 3.0, 1.0
# Beside a long run, each kind of player may take this part of the run's own work.
PART_OF_RUN = 0.08
FEWEST_GAMES, ENOUGH_GAMES, MOST_MATCH_GAMES = SAMPLE_BLOCKS, 40_000, 4_000


@dataclass(frozen=True)
class Consultation:
    """A cell of the second opinion, and what it may cost."""

    cell: Cell
    cost: Callable[[Work], float]
    seconds: float
    most_games: int
    least_games: int = 0

    def games(self, work: Work) -> int:
        return max(self.least_games, min(self.most_games, int(self.seconds / self.cost(work))))


@dataclass(frozen=True)
class PlayedCell:
    """A cell of the run itself, as it turned out."""

    cell: Cell
    games: int
    work: Work
    effort: Effort


def consultations(
    cells: Sequence[Cell],
    rows: Sequence[CellRows],
    compiled: bool,
    is_trained: Callable[[Cell], bool],
) -> list[Consultation]:
    """Those that fit the allowance. `is_trained` says whether a trained player is at hand."""
    setups: dict[tuple[str, int], PlayedCell] = {}
    for cell, played in zip(cells, rows, strict=True):
        if (cell.variant, cell.players) not in setups and len(setups) <= MOST_SETUPS:
            setup = PlayedCell(cell, played.games, Work.of(played), Effort.of(cell, compiled))
            setups[cell.variant, cell.players] = setup
    tried = list(setups.values())[: MOST_SETUPS if len(setups) <= MOST_SETUPS else 1]
    asked = {contender.name for cell in cells for contender in cell.contenders}

    found = []
    lineups = {cell.lineup: cell for cell in reversed(cells)}.values()
    for kind in (CASUAL, DEFAULT):
        if not any(is_played_by(cell, kind) for cell in lineups):
            found += _tables(tried, kind, Effort.usual, ALIKE_SECONDS)
    if TRAINED not in asked:
        if all(is_trained(setup.cell) for setup in tried):
            found += _tables(tried, TRAINED, Effort.trained, STRONG_SECONDS)
        else:
            found += _tables(tried, SEARCH, Effort.search, STRONG_SECONDS)

    # The players are judged under the first rules, at the fullest table.
    first = [setup for setup in tried if setup.cell.variant == tried[0].cell.variant]
    host = max(first, key=lambda setup: setup.cell.players)
    if len({contender.label for cell in cells for contender in cell.contenders}) == 1:
        found += _matches(host, is_trained(host.cell) and TRAINED not in asked, found)
    return found


def _tables(
    setups: Sequence[PlayedCell], kind: str, cost: Callable[[Effort, Work], float], seconds: float
) -> list[Consultation]:
    """Every set-up with all seats given to one kind of player; or none, if any is too dear."""
    found = []
    for setup in setups:
        effort, cell = setup.effort, played_by(setup.cell, [kind])
        of_run = PART_OF_RUN * setup.games
        # Players that are much like the run's own are known to take as long.
        alike = cell.contenders[0].found.code == setup.cell.contenders[0].found.code
        consultation = Consultation(
            replace(cell, checkpoints=False),
            partial(cost, effort),
            seconds=max(seconds / len(setups), of_run * effort.rules(setup.work)),
            most_games=min(setup.games, max(ENOUGH_GAMES, int(of_run))),
            least_games=int(of_run) if alike else 0,
        )
        if consultation.games(setup.work) < min(FEWEST_GAMES, setup.games):
            return []
        found.append(consultation)
    return found


def _matches(host: PlayedCell, trained: bool, tables: Sequence[Consultation]) -> list[Consultation]:
    """The run's own players against random play, and against the strongest at hand."""
    effort, cell = host.effort, host.cell
    strong = effort.trained if trained else effort.search
    contested = cell.players > 1 and not cell.game.game.cooperative
    seats = cell.players if contested else 1

    def with_strong(work: Work) -> float:
        return effort.usual(work) + strong(work) / seats

    found = []
    for rival, cost in ((RANDOM, effort.usual), (TRAINED if trained else SEARCH, with_strong)):
        match = _joined_by(cell, rival) if contested else played_by(cell, [rival])
        match = replace(match, checkpoints=False, fixed_seats=False)
        consultation = Consultation(match, cost, MATCH_SECONDS, most_games=MOST_MATCH_GAMES)
        is_new = all(_place(table.cell) != _place(match) for table in tables)
        if is_new and consultation.games(host.work) >= max(FEWEST_GAMES, match.seating.block_size):
            found.append(consultation)
    return found


def _joined_by(cell: Cell, rival: str) -> Cell:
    guest = played_by(cell, [rival]).contenders[0]
    usual = replace(cell.contenders[0], label=USUAL)
    contenders = (guest, *[usual] * (cell.players - 1))
    return replace(cell, contenders=contenders, lineup=f"{guest.label} {USUAL}")


def _place(cell: Cell) -> tuple[str, int, str]:
    return cell.variant, cell.players, cell.lineup
