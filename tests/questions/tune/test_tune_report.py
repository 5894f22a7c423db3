import numpy as np
import pytest

from simbalance.questions.tune.document import tune_document
from simbalance.questions.tune.finalists import Entry, Finals, Search
from simbalance.questions.tune.goals import Goal
from tests.reporting.documents import SOURCE
from tests.stats.synthetic import cell_of


def document(games=2000, most=10, **facts):
    """Three tracks, of 12, 9 and 6 rounds. The shortest is played only so many times."""
    plays = {12: 2000, 9: 2000, 6: games}
    search = Search(
        goals=[
            Goal(metric="rounds.mean", high=most),
            Goal(metric="outcome.unfinished", high=0.01, guard=True),
        ],
        ranges={},
        tried=[],
        refused=[],
        entries=[
            Entry(values={"track": 12}),
            *(Entry(values={"track": n}, changed=["track"], distance=(12 - n) / 6) for n in (9, 6)),
        ],
        present_competes=True,
        games=0,
        **{"combinations": 3} | facts,
    )
    cells = [
        cell_of(games={"rounds": track + np.arange(count) % 2}, variant=f"track={track}")
        for track, count in plays.items()
    ]
    return tune_document(Finals(search, cells), SOURCE, None)


def test_the_table_shows_a_guard_only_if_it_holds_back_a_verdict():
    # No stall in 100 games does not rule out 1 in 100; none in 2,000 does.
    few, enough = document(100).tables[0], document(2000).tables[0]
    assert [row[-1] for row in few.rows] == ["met", "undecided", "missed"]
    assert "Share of games left unfinished" in few.columns
    assert [row[-1] for row in enough.rows] == ["met", "met", "missed"]
    assert "Share of games left unfinished" not in enough.columns


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({"combinations": 3}, "unreachable"),
        ({"combinations": 5, "ruled_out": 2}, "unreachable"),
        ({"combinations": 5, "ruled_out": 1}, "not_found"),
    ],
)
def test_a_goal_is_unreachable_only_if_every_combination_is_shown_to_miss(facts, verdict):
    assert document(most=5, **facts).claims[0].finding.verdict == verdict
