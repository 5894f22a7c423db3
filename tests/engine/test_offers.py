"""The table `offers`: what was on offer, and the choices that were made by lot."""

from dataclasses import replace

import polars as pl
import pytest

from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import open_runner
from tests.samples import tombola


def played(lot_share, games, **settings):
    experiment = make_experiment(tombola.__file__, {"settings": settings, "jobs": 1})
    cell = replace(Planner(experiment).cells()[0], lot_share=lot_share)
    with open_runner([cell], experiment, stored=False) as runner:
        run = runner.play([games])
    return {table: run.scan(table).collect() for table in run.tables}


def test_noting_the_offers_changes_no_game():
    plain, watched = played(None, 300), played(0.0, 300)
    assert "offers" not in plain
    assert watched["seats"].equals(plain["seats"])
    offers = watched["offers"].join(watched["seats"], on="game_id")
    assert offers["won"].equals(offers["win_share"])
    assert offers["chance"].is_null().all()
    assert offers.filter(option="A1")["taken"].max() == 0  # the player never takes it


@pytest.mark.parametrize(
    ("may_pass", "chance", "chance_instead"), [(True, 2 / 9, 1 / 3), (False, 1 / 3, 2 / 3)]
)
def test_lots_fall_as_their_rows_say(may_pass, chance, chance_instead):
    free = [row | {"cost": 0} for row in tombola.fair_deck()]
    offers = played(0.25, 8_000, cards=free, may_pass=may_pass)["offers"]
    # A quarter of 16,000 decisions, with three cards each.
    assert offers.height / 3 == pytest.approx(4_000, abs=4 * 55)
    assert offers["chance"].unique().to_list() == pytest.approx([chance])
    assert offers["chance_instead"].unique().to_list() == pytest.approx([chance_instead])
    assert offers["instead"].mean() == pytest.approx(chance_instead, abs=0.03)
    taken = offers.group_by("option").agg(pl.col("taken").mean())["taken"]
    assert taken.to_list() == pytest.approx([chance] * 12, abs=0.06)


def test_rows_outlast_the_loops_memory_for_them():
    offers = played(0.0, 600, rounds=100, purse=1, shown=12)["offers"]
    assert offers.group_by("game_id").len()["len"].to_list() == [300] * 600
