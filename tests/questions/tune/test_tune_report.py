import numpy as np

from simbalance.questions.tune.document import tune_document
from simbalance.questions.tune.finalists import Entry, Finals, Search
from simbalance.questions.tune.goals import Goal
from tests.reporting.documents import SOURCE
from tests.stats.synthetic import cell_of


def finalists(games):
    """Three tracks, of which two meet the goal. The shortest is played only so many times."""
    plays = {12: 2000, 9: 2000, 6: games}
    search = Search(
        goals=[
            Goal(metric="rounds.mean", high=10),
            Goal(metric="outcome.unfinished", high=0.01, guard=True),
        ],
        ranges={},
        combinations=3,
        tried=[],
        refused=[],
        entries=[Entry({"track": n}, ["track"] * (n != 12), (12 - n) / 6) for n in plays],
        present_competes=True,
        games=0,
    )
    cells = [
        cell_of(games={"rounds": track + np.arange(count) % 2}, variant=f"track={track}")
        for track, count in plays.items()
    ]
    return tune_document(Finals(search, cells), SOURCE, None).tables[0]


def test_the_table_shows_a_guard_only_if_it_holds_back_a_verdict():
    # No stall in 100 games does not rule out 1 in 100; none in 2,000 does.
    few, enough = finalists(100), finalists(2000)
    assert [row[-2] for row in few.rows] == ["met", "undecided", "missed"]
    assert "Share of games left unfinished" in few.columns
    assert [row[-2] for row in enough.rows] == ["met", "met", "missed"]
    assert "Share of games left unfinished" not in enough.columns
