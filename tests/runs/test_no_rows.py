"""With --no-rows, the answer must be the one that all the rows give."""

import re

import pytest

import simbalance
from simbalance.errors import InputError

QUIET = {"report": False}
ASKED = {
    "players": [2, 3],
    "strategies": ["hold:at=12", "default"],
    "columns": {"far": "score * 1000.5 + 1e6"},
    "metrics": ["far.sd", "far.mean", "win_share.mean where busts >= 3"],
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_alike(tallied, whole):
    ours, theirs = (result.to_json()["estimates"] for result in (tallied, whole))
    assert [row["metric"] for row in ours] == [row["metric"] for row in theirs]
    for own, other in zip(ours, theirs, strict=True):
        # How alike a block's values are, for a quantile's interval, is judged on the sample.
        keys = ["estimate"] + ([] if re.search(r"\.p\d", own["metric"]) else ["low", "high"])
        for key in keys:
            assert own[key] == (other[key] and pytest.approx(other[key], rel=1e-9)), own["metric"]


def test_the_estimates_are_those_of_all_the_rows_and_only_a_sample_is_kept(capsys):
    whole = simbalance.run("pig", games=60_000, **ASKED, **QUIET)
    tallied = simbalance.run("pig", games=60_000, rows=False, **ASKED, **QUIET)
    assert_alike(tallied, whole)
    assert_alike(simbalance.load(tallied.out), whole)
    assert tallied.games.filter(players=2).equals(whole.games.filter(players=2).head(10_000))
    assert "the rows of its sample only" in capsys.readouterr().err
    assert "120,000 games" in tallied.to_json()["basis"][0]


def test_a_game_past_the_sample_is_named_and_replayed():
    options = {"games": 200_000, "players": [2, 3], "second_opinion": False}
    page = simbalance.length("pig", rows=False, **options).out / "report.md"
    whole = simbalance.length("pig", **options)
    ours, theirs = (
        re.findall(r"simbalance replay \S+ (\d+)", path.read_text("utf-8"))
        for path in (page, whole.out / "report.md")
    )
    assert ours == theirs and "--no-rows" in page.read_text("utf-8")
    game_id = max(map(int, ours))
    assert game_id > 20_000
    told = simbalance.replay(page.parent, game_id).to_json()
    assert told["game"]["turns"] == whole.games.filter(game_id=game_id)["turns"].item()


def test_lost_tallies_are_played_again_and_more_games_are_added(capsys):
    first = simbalance.run("pig", games=40_000, rows=False, **QUIET)
    next((first.out / "tallies").iterdir()).write_bytes(b"damaged")
    with pytest.raises(InputError, match="files are gone or damaged"):
        simbalance.load(first.out)
    more = simbalance.run("pig", games=70_000, rows=False, **QUIET)
    assert_alike(more, simbalance.run("pig", games=70_000, **QUIET))
    assert_alike(simbalance.run("pig", games=30_000, rows=False, **QUIET), more)
    assert "cannot be cut short" in capsys.readouterr().err
    few = simbalance.run("pig", games=500, rows=False, **QUIET)
    assert_alike(few, simbalance.run("pig", games=500, **QUIET))


def test_a_precision_is_reached():
    result = simbalance.run("pig", precision=0.005, rows=False, **QUIET)
    wins = result.estimates.filter(metric="win.seat.1").row(0, named=True)
    assert 0.004 < (wins["high"] - wins["low"]) / 2 <= 0.005


def test_what_needs_all_the_rows_says_so():
    with pytest.raises(InputError, match="needs all the rows"):
        simbalance.compare("pig", "target=50", rows=False)
    options = {"games": 20_000, "rows": False, "within": 5, **QUIET}
    out = simbalance.run("pig", **options).out
    for asking in ({"metrics": "busts.p90"}, {"seconds_per_turn": 99}, {"within": 7}):
        with pytest.raises(InputError, match="needs all the rows"):
            simbalance.report(out, **asking)
    with pytest.raises(InputError, match="needs all the rows"):
        simbalance.compare(out, simbalance.run("pig", settings="target=50", **options).out)
    with pytest.raises(InputError, match="holds tallies of other metrics"):
        simbalance.run("pig", metrics="score.mean where busts > 2", **options)
    assert simbalance.load(out).findings
