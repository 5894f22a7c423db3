"""Do intervals on `METRIC where CONDITION` cover the truth, also when few games meet it?

The truth comes from the exact distribution of how games end. An experiment in which no game meets
the condition has no estimate, and is not counted.
"""

from functools import cache

import numpy as np
import polars as pl
import pytest

from simbalance.stats.differences import differences
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95
from tests.stats.test_coverage import BLOCKS, chutes_over_by, experiments, least_coverage, played

FULL = 2000
repeated = pytest.mark.parametrize("repeats", [20, pytest.param(FULL, marks=pytest.mark.trial)])


@cache
def pig_seats(at):
    """Each way that a game of two who hold at `at` can end for a seat, with its chance."""
    turn = np.zeros((106, 106))  # from a score to the score after one more turn
    for banked in range(100):
        totals, enough = np.eye(at + 6)[0], min(at, 100 - banked)
        for total in range(enough):
            turn[banked, banked] += totals[total] / 6
            totals[total + 2 : total + 7] += totals[total] / 6
        turn[banked, banked + enough : banked + enough + 6] += totals[enough : enough + 6]
    alone = [np.eye(106)[0]]
    for _ in range(120):
        alone.append(alone[-1] @ turn)
    rows = []
    for own_turns in range(1, len(alone)):
        for winner in (1, 2):
            turns = 2 * own_turns - (winner == 1)
            won, lost = alone[own_turns][100:], alone[turns - own_turns][:100]
            rows += [(turns, winner, 1, 100 + n, p * lost.sum()) for n, p in enumerate(won)]
            rows += [(turns, 3 - winner, 0, n, p * won.sum()) for n, p in enumerate(lost)]
    return pl.DataFrame(rows, ["turns", "seat", "win_share", "score", "chance"], orient="row")


def chutes_games(finish):
    chances = np.diff(chutes_over_by(finish))
    return pl.DataFrame({"rounds": np.arange(len(chances)) + 1, "chance": chances})


def exact(endings, value, condition):
    met = endings.filter(condition)
    return met.select((value * pl.col("chance")).sum() / pl.col("chance").sum()).item()


SCORE, TURNS, SEAT, WON, ROUNDS = map(pl.col, ["score", "turns", "seat", "win_share", "rounds"])
# In 500 games, the rarest of these conditions are met by about 3 rows.
PIG = {
    "win_share.mean where score >= 60": (WON, SCORE >= 60),
    "score.mean where turns <= 12": (SCORE, TURNS <= 12),
    "turns.mean where win_share = 0 and score >= 85": (TURNS, (WON == 0) & (SCORE >= 85)),
    "win.seat.1 where turns <= 10": (WON, (SEAT == 1) & (TURNS <= 10)),
    "score.seat.2 where turns >= 38": (SCORE, (SEAT == 2) & (TURNS >= 38)),
    "win.seat.2 where turns >= 38": (WON, (SEAT == 2) & (TURNS >= 38)),
}
CHUTES = {
    "rounds.mean where rounds > 32": (ROUNDS, ROUNDS > 32),
    "rounds.mean where rounds > 90": (ROUNDS, ROUNDS > 90),
    "rounds.mean where rounds > 128": (ROUNDS, ROUNDS > 128),
    "rounds.within.130 where rounds > 120": (ROUNDS <= 130, ROUNDS > 120),
    "rounds.within.150 where rounds > 90": (ROUNDS <= 150, ROUNDS > 90),
}


def assert_covered(cells, endings, metrics):
    """Of the first variant's metrics, and of the second's difference from them."""
    before, after = ({name: exact(e, *parts) for name, parts in metrics.items()} for e in endings)
    held = {(name, kind): [] for name in metrics for kind in ("level", "change")}
    for first, second in zip(*map(experiments, cells), strict=True):
        old, new = Measurement(first, metrics), Measurement(second, metrics)
        for name, level in old.estimates.items():
            held[name, "level"].append(level.low <= before[name] <= level.high)
        for name, change in differences([{new: 1, old: -1}], z=Z95)[0].items():
            held[name, "change"].append(change.low <= after[name] - before[name] <= change.high)
    repeats = cells[0].blocks // BLOCKS
    for (name, kind), hits in held.items():
        print(f"\n{name}, {kind}: covered {np.mean(hits):.2%} of {len(hits)}", end="")
    for key, hits in held.items():
        assert len(hits) > repeats / 2, key
        assert np.mean(hits) >= (0.935 if repeats >= FULL else least_coverage(len(hits))), key


def test_the_endings_of_pig_give_the_published_chance():
    assert exact(pig_seats(20), WON, SEAT == 1) == pytest.approx(0.534698, abs=1e-6)


@repeated
def test_pig(repeats):
    options = {"strategies": "hold", "vary": {"strategy.hold.at": "20,25"}, "seed": 11}
    columns = ["game_id", "turns", "seat", "win_share", "score", "rank"]
    cells = played("pig", repeats * BLOCKS, columns, **options)
    assert_covered(cells, [pig_seats(20), pig_seats(25)], PIG)


@repeated
def test_chutes_and_ladders(repeats):
    options = {"players": 1, "vary": {"finish": "exact,bounce"}, "seed": 12}
    cells = played("chutes_and_ladders", repeats * BLOCKS, ["game_id", "rounds"], **options)
    assert_covered(cells, [chutes_games("exact"), chutes_games("bounce")], CHUTES)
