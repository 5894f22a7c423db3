"""`openings`, against the exact chances of random tic-tac-toe."""

from functools import cache

import polars as pl
import pytest

import simbalance
from simbalance import InputError
from tests.gallery import GALLERY

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@cache
def chance(first, second):
    """That the first player wins, if both go on at random. A draw is half a win."""
    for own, result in ((first, 1.0), (second, 0.0)):
        if any(own.issuperset(line) for line in LINES):
            return result
    free = [frozenset([square]) for square in range(9) if square not in first | second]
    if not free:
        return 0.5
    if len(first) == len(second):
        return sum(chance(first | square, second) for square in free) / len(free)
    return sum(chance(first, second | square) for square in free) / len(free)


def test_the_gains_are_the_exact_ones(tmp_path):
    options = {"strategies": "random", "games": 4_000, "out": tmp_path / "run", "jobs": 1}
    result = simbalance.openings("tic_tac_toe", report=False, **options)
    rows = result.scan("openings").collect()
    squares = dict(rows["name", "move"].unique().rows())
    exact = {square: chance(frozenset([square]), frozenset()) for square in range(9)}
    ranking = result.scan("ranking").collect()
    for row in ranking.to_dicts():
        assert row["low"] < exact[squares[row["name"]]] - sum(exact.values()) / 9 < row["high"]
        assert row["high"] - row["low"] < 0.05
        assert row["chosen"] == pytest.approx(1 / 9, abs=0.02)
    assert squares[ranking["name"][0]] == 4
    assert f'"{ranking["name"][0]}" is the best opening' in result.findings[0]

    unforced = rows.filter(usual=1).join(result.seats, on=["game_id", "seat"])
    assert unforced.height == 4_000 and (unforced["result"] == unforced["win_share"]).all()
    assert simbalance.load(result.out).findings == result.findings
    fewer = simbalance.openings("tic_tac_toe", report=False, **options | {"games": 100})
    assert fewer.scan("openings").collect().equals(rows.filter(pl.col("game_id") < 100))
    assert simbalance.load(result.out).findings == result.findings


def test_a_game_without_choices_is_refused(tmp_path):
    with pytest.raises(InputError, match="no openings"):
        simbalance.openings(GALLERY["no_decisions"], out=tmp_path / "run")
