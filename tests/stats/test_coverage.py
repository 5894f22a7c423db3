"""Do 95% intervals cover the truth? Repeated experiments on games whose answers are known.

One long run is cut into experiments of 500 blocks. `make trials` makes 4,000 of them and holds
them to 93.5%; `make test` makes a few, and allows three standard errors below 95%.
"""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from simbalance.games.classic.chutes_and_ladders import CHUTES, LADDERS
from simbalance.questions.common.rows import cell_rows
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import open_runner
from simbalance.stats.comparisons import compare
from simbalance.stats.differences import differences
from simbalance.stats.estimates import Measurement, estimate
from simbalance.stats.intervals import Z95
from simbalance.stats.precision import blocks_for_precision
from simbalance.stats.rows import TABLES, frame_reader

BLOCKS = 500
FULL = 4000
repeated = pytest.mark.parametrize("repeats", [100, pytest.param(FULL, marks=pytest.mark.trial)])

# Exact values, by dynamic programming (Neller and Presser 2004 for Pig; Althoen, King and
# Schilling 1993 for Chutes and Ladders). Pig's are the first player's chance, by who holds at what.
PIG_FIRST_WINS = {(20, 20): 0.534698, (25, 20): 0.543482, (20, 25): 0.520034, (25, 25): 0.529756}
PIG_TURNS, PIG_TURNS_SD = 19.866620, 5.9023
CHUTES_TURNS = {"exact": 39.225122, "overshoot": 35.834938, "bounce": 43.324597}
CHUTES_TURNS_SD = 25.2250


@cache
def chutes_over_by(finish="exact", players=1):
    """The chance that the game is over after 0, 1, 2... rounds, from its Markov chain."""
    step = np.zeros((101, 101))
    step[100, 100] = 1
    for square in range(100):
        for reached in range(square + 1, square + 7):
            if reached > 100:
                reached = {"exact": square, "overshoot": 100, "bounce": 200 - reached}[finish]
            step[square, (LADDERS | CHUTES).get(reached, reached)] += 1 / 6
    where, home = np.eye(101)[0], []
    for _ in range(2000):
        home.append(where[100])
        where = where @ step
    return 1 - (1 - np.array(home)) ** players


def chutes_quantile(q, finish="exact", players=1):
    return int(np.searchsorted(chutes_over_by(finish, players), q))


def played(game, blocks, columns=None, **options):
    """Each cell's rows, held in memory so that they can be cut up quickly."""
    experiment = make_experiment(game, options)
    cells = Planner(experiment).cells()
    with open_runner(cells, experiment, stored=False) as runner:
        found = cell_rows(runner.play([blocks] * len(cells)))

    def frame(cell, table):
        names = cell.read(table, 0, 1).columns
        wanted = ["block", "outcome", "strategy", *columns] if columns else names
        return cell.read(table, 0, blocks, [name for name in names if name in wanted]).rechunk()

    return [
        replace(cell, read=frame_reader(*(frame(cell, t) for t in TABLES), cell.block_size))
        for cell in found
    ]


def experiments(cell):
    return [cell.part(start, start + BLOCKS) for start in range(0, cell.blocks, BLOCKS)]


def least_coverage(repeats):
    return 0.935 if repeats >= FULL else 0.95 - 3 * math.sqrt(0.95 * 0.05 / repeats)


def assert_covered(results, truths, exact_sds=()):
    """`exact_sds` gives the true sd of one game, for metrics whose width is checked too."""
    for name, truth in truths.items():
        found = [result[name] for result in results]
        coverage = np.mean([one.low <= truth <= one.high for one in found])
        print(f"\n{name}: covered {coverage:.2%} of {len(found)}", end="")
        assert coverage >= least_coverage(len(found)), name
        if name in exact_sds:
            exact = 2 * Z95 * exact_sds[name] / math.sqrt(BLOCKS)
            ratio = np.mean([one.high - one.low for one in found]) / exact
            print(f", {ratio:.3f} of the exact width", end="")
            assert ratio <= 1.2, name


def test_the_markov_chain_gives_the_published_lengths():
    for finish, turns in CHUTES_TURNS.items():
        assert (1 - chutes_over_by(finish)).sum() == pytest.approx(turns, abs=1e-6)
    assert [chutes_quantile(q) for q in (0.25, 0.5, 0.75, 0.9, 0.99)] == [22, 32, 50, 72, 128]


@repeated
def test_rates_and_means(repeats):
    (cell,) = played("pig", repeats * BLOCKS, ["turns", "win_share"], strategies="hold", seed=1)
    first = PIG_FIRST_WINS[20, 20]
    truths = {"win.seat.1": first, "turns.mean": PIG_TURNS, "seat_spread": 2 * first - 1}
    results = [estimate(part, truths, z=Z95) for part in experiments(cell)]
    sds = {"win.seat.1": math.sqrt(first * (1 - first)), "turns.mean": PIG_TURNS_SD}
    assert_covered(results, truths, sds)


@repeated
def test_a_skewed_length_its_quantiles_and_a_rare_event(repeats):
    (cell,) = played("chutes_and_ladders", repeats * BLOCKS, ["rounds"], players=1, seed=2)
    truths = {f"rounds.p{q:02}": chutes_quantile(q / 100) for q in (5, 25, 50, 90, 95, 99)}
    truths |= {"rounds.mean": CHUTES_TURNS["exact"], "rounds.within.7": chutes_over_by()[7]}
    results = [estimate(part, truths) for part in experiments(cell)]
    assert_covered(results, truths, {"rounds.mean": CHUTES_TURNS_SD})


@repeated
def test_a_mixed_lineup(repeats):
    lineup = ["bold=hold:at=25", "hold"]
    (cell,) = played("pig", repeats * BLOCKS, ["win_share"], strategies=lineup, seed=3)
    first, second = PIG_FIRST_WINS[25, 20], PIG_FIRST_WINS[20, 25]
    truths = {"win.strategy.bold": (first + 1 - second) / 2, "win.seat.1": (first + second) / 2}
    assert_covered([estimate(part, truths, z=Z95) for part in experiments(cell)], truths)


@repeated
def test_blocks_whose_games_are_all_alike(repeats):
    # Nobody decides anything here, so both seatings of a block are the same game.
    options = {"players": 2, "strategies": ["a=random", "b=random"], "seed": 4}
    (cell,) = played("chutes_and_ladders", repeats * BLOCKS, ["rounds"], **options)
    truths = {f"rounds.p{q}": chutes_quantile(q / 100, players=2) for q in (50, 95)}
    truths["rounds.mean"] = (1 - chutes_over_by(players=2)).sum()
    assert_covered([estimate(part, truths) for part in experiments(cell)], truths)


def paired(before, after, names):
    return [
        differences([{Measurement(b, names): 1, Measurement(a, names): -1}], z=Z95)[0]
        for a, b in zip(experiments(before), experiments(after), strict=True)
    ]


@repeated
def test_paired_lengths(repeats):
    options = {"players": 1, "vary": {"finish": "exact,overshoot"}, "seed": 5}
    cells = played("chutes_and_ladders", repeats * BLOCKS, ["rounds"], **options)
    truths = {
        "rounds.mean": CHUTES_TURNS["overshoot"] - CHUTES_TURNS["exact"],
        "rounds.p50": chutes_quantile(0.5, "overshoot") - chutes_quantile(0.5),
    }
    assert_covered(paired(*cells, truths), truths)


@repeated
def test_paired_rates(repeats):
    options = {"strategies": "hold", "vary": {"strategy.hold.at": "20,25"}, "seed": 6}
    cells = played("pig", repeats * BLOCKS, ["win_share"], **options)
    truths = {"win.seat.1": PIG_FIRST_WINS[25, 25] - PIG_FIRST_WINS[20, 20]}
    assert_covered(paired(*cells, truths), truths)


@repeated
def test_stopping_at_a_precision(repeats):
    room, precision = 1600, 0.03
    (cell,) = played("pig", repeats * room, ["win_share"], strategies="hold", seed=7)
    truths, results = {"win.seat.1": PIG_FIRST_WINS[20, 20]}, []
    for start in range(0, cell.blocks, room):
        blocks = 0
        while (more := blocks_for_precision(cell.part(start, start + blocks), precision)) > blocks:
            blocks = more
        assert 1000 < blocks <= room
        results.append(estimate(cell.part(start, start + blocks), truths, z=Z95))
    assert_covered(results, truths)


@repeated
def test_equivalent_variants_seldom_differ_in_any_metric(repeats):
    # The same rules on other luck: every game is different, and no metric truly is.
    alarms = []
    for batch in range(0, repeats, 500):
        count = min(500, repeats - batch)
        (cell,) = played("pig", 2 * count * BLOCKS, strategies="hold", seed=8 + batch)
        parts = experiments(cell)
        for a, b in zip(parts[::2], parts[1::2], strict=True):
            (found,) = compare([(Measurement(b), Measurement(a))])
            assert len(found.differences) > 50
            alarms.append(any(one.verdict == "differs" for one in found.differences.values()))
    print(f"\nsome metric differs in {np.mean(alarms):.2%} of {len(alarms)}", end="")
    assert np.mean(alarms) <= 1 - least_coverage(repeats)
