"""A tournament: every table that the strategies can form, each in every seating."""

import math
from itertools import combinations, combinations_with_replacement

from simbalance.errors import InputError
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.tournament.league import leagues_of
from simbalance.runs.loading.catalog import strategy_files
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import label_of
from simbalance.runs.spec.parsing import MOST_CELLS
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner
from simbalance.stats.precision import GROWTH

# Without -n, the tables share the game's usual number of games, but each plays this many blocks.
FEWEST_BLOCKS = 100


def tables(strategies: int, players: int) -> list[tuple[int, ...]]:
    """Every group of different strategies or, if they are too few, every way to share the seats."""
    if strategies >= players:
        return list(combinations(range(strategies), players))
    extras = combinations_with_replacement(range(strategies), players - strategies)
    return [tuple(sorted((*range(strategies), *extra))) for extra in extras]


def tournament_cells(planner: Planner) -> list[Cell]:
    _check(planner)
    strategies, variants = planner.experiment.strategies, list(planner.variants())
    # Partners all play alike, so a cooperative table is formed like a table for one.
    rivals = {count: 1 if planner.game.game.cooperative else count for count in planner.players}
    size = len(variants) * sum(
        math.comb(len(strategies), seats) or math.comb(seats - 1, len(strategies) - 1)
        for seats in rivals.values()
    )
    if size > MOST_CELLS:
        raise InputError(
            f"That makes {size:,} tables; the limit is {MOST_CELLS:,}. Enter fewer strategies."
        )
    return [
        planner.cell(players, [strategies[n] for n in table], changes, variant=name, varied=varied)
        for name, changes, varied in variants
        for players in planner.players
        for table in tables(len(strategies), rivals[players])
    ]


def _check(planner: Planner) -> None:
    experiment, game = planner.experiment, planner.game.game
    if experiment.lineups:
        raise experiment.error(
            "A tournament forms its own line-ups. List the strategies with -s instead.", "lineups"
        )
    if experiment.fixed_seats:
        raise experiment.error(
            "A tournament plays every seating. For fixed seats, use `simbalance run`.",
            "fixed_seats",
        )
    labels = [label_of(strategy) for strategy in experiment.strategies]
    if len(labels) < 2 and not game.legal_moves:
        raise InputError(f"{game.name} has no decisions to play well. Use `simbalance run`.")
    if len(labels) < 2:
        names = sorted({"default", *strategy_files(planner.game)})
        raise experiment.error(
            "A tournament needs two or more strategies, as in -s default -s random. "
            f"{game.name} has {', '.join(names)}.",
            "strategies",
        )
    for label in labels:
        if labels.count(label) > 1:
            raise experiment.error(
                f'"{label}" is entered twice. Remove one, or give it a label: -s other={label}.',
                "strategies",
            )


def play_tournament(runner: Runner) -> Run:
    """Play -n games at each table, or until each overall win share meets --precision."""
    experiment, cells = runner.experiment, runner.cells
    if experiment.games:
        return runner.play(runner.blocks_for())
    if experiment.precision is None:
        leagues = len({(cell.variant, cell.players) for cell in cells})
        shared = runner.blocks_for(math.ceil(cells[0].game.game.games * leagues / len(cells)))
        return runner.play([max(blocks, FEWEST_BLOCKS) for blocks in shared])
    blocks = FEWEST_BLOCKS
    while True:
        run = runner.play([blocks] * len(cells))
        reach = max(
            max(share.high - share.value, share.value - share.low)
            for league in leagues_of(cell_rows(run))
            for share in league.win_shares.values()
        )
        if reach <= experiment.precision:
            return run
        # The allowance for rare results shrinks with the games, and the rest with their root.
        blocks = math.ceil(blocks * max(GROWTH, reach / experiment.precision))
