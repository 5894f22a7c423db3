"""A results folder of each question, and the figures that the first release gave for it.

`format_1_questions.tar.xz` holds small runs of Pig as that release wrote them. Never renew it,
nor `format_1_additions.tar.xz`, which holds a player, and folders with moves, offers and tallies,
nor `format_1_windows_and_opinions.tar.xz`, with `window-tallies` and each kind of second opinion.
"""

import json
import tarfile
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import simbalance
from simbalance.stats.metrics import Source, is_share
from simbalance.stats.rowless import lists_in
from simbalance.stats.tally import Tally

QUESTIONS = ("length", "compare", "sweep", "tournament", "audit", "tune")
LEADS = ("snowball", "endgame")
NUMBERS = ("estimate", "low", "high")


def unpack(name, folder):
    with tarfile.open(Path(__file__).with_name(name)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(folder)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    unpack("format_1_questions.tar.xz", folder)
    return folder


def by_name(records):
    """Each record's numbers, under the texts that say what it is."""
    keys = ("variant", "players", "lineup", "metric", "against", "change", "strategy", "check")
    keys += ("subject",)
    return {tuple(map(record.get, keys)): [record[key] for key in NUMBERS] for record in records}


@pytest.mark.parametrize("question", QUESTIONS)
def test_it_loads_with_the_same_figures_and_is_reported(question, released, tmp_path):
    then = json.loads((released / f"{question}.json").read_text())
    now = simbalance.load(released / question).to_json()
    assert now["claims"] and now.get("best") == then.pop("best", None)
    for table, records in then.items():
        found = by_name(now[table])
        # That release judged the leads of one-round games, where the leader has already won.
        records = [record for record in records if record.get("check") not in LEADS]
        for name, (value, low, high) in by_name(records).items():
            # That release gave a sample of equal fractions an interval of no width.
            expected = [value] if low == high else [value, low, high]
            new = found[name][: len(expected)]
            if expected[1:] and is_share(name[3] or "") and None not in (*new, *expected):
                # It cut short the outer side of a share whose blocks vary less than a coin does.
                assert new[1] > low - 0.05 and new[2] < high + 0.05, (table, name)
                new = [new[0], max(new[1], low), min(new[2], high)]
            assert new == pytest.approx(expected), (table, name)
    page = simbalance.report(released / question, out=tmp_path).report
    assert "Pig" in page.read_text("utf-8")


@pytest.fixture
def additions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unpack("format_1_additions.tar.xz", tmp_path)
    unpack("format_1_windows_and_opinions.tar.xz", tmp_path)


@pytest.mark.parametrize(
    ("folder", "table"),
    [
        ("moves", "course"),
        ("tallies", "estimates"),
        ("cards", "cards"),
        ("windows", "estimates"),
        ("opinion", "second_opinion"),
        ("tuning", "second_opinion"),
        ("card_opinions", "second_opinion"),
    ],
)
def test_later_tables_load_with_the_same_figures(additions, folder, table):
    then = json.loads(Path(f"{folder}.json").read_text())
    now = simbalance.load(folder).to_json()[table]
    for record in then:
        if table == "course":  # these had the names of other metrics
            renamed = {"comeback": "real_comeback", "real_choices": "weighty_choices"}
            record["metric"] = renamed.get(record["metric"], record["metric"])
        names = {key: value for key, value in record.items() if isinstance(value, str)}
        (found,) = (other for other in now if names.items() <= other.items())
        for key in record.keys() - names.keys():
            assert found[key] == (record[key] and pytest.approx(record[key])), (names, key)


def test_stored_window_tallies_are_read_and_agree_with_the_rows(additions):
    (file,) = Path("windows/window-tallies").glob("*-00000000000-*")
    stored = lists_in(file)
    (name,) = (name for name in stored if name.startswith("games | turns |"))
    tally = Tally.from_lists(Source("turns", "games", pl.col("turns")), *stored[name])
    turns = simbalance.load("windows").games["turns"].head(100_000)
    assert (tally.count, tally.most) == (100_000, turns.max())
    assert (tally.mean, tally.variance) == pytest.approx((turns.mean(), turns.var(ddof=0)))


def test_a_stored_player_plays_the_same_games(additions):
    then = simbalance.load("moves")
    options = {"settings": {"target": 20}, "games": 200, "moves": 50, "report": False}
    now = simbalance.run("pig", strategies="player.npz", **options)
    for table in ("games", "seats", "moves"):
        stored = then.scan(table).collect()
        assert_frame_equal(now.scan(table).select(stored.columns).collect(), stored, abs_tol=1e-3)


@pytest.mark.parametrize(
    ("question", "former", "successor"),
    [
        ("length", "minutes", "length"),
        ("tournament", "ratings-2", "win-shares"),
        ("tournament", "win-shares-2", "win-shares"),
        ("audit", "seats", "wins-by-seat"),
        ("compare", "change-turns.mean", "length"),
    ],
)
def test_a_figures_former_name_gives_its_successor(question, former, successor, released):
    figures = simbalance.load(released / question).figures
    with pytest.warns(FutureWarning, match=successor):
        assert figures[former] is figures[successor]
    with pytest.raises(KeyError, match=successor):
        figures["no such figure"]
