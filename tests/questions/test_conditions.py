"""Derived columns, `METRIC where CONDITION` and `result.estimate`, against pandas on the rows."""

import json

import polars as pl
import pytest

import simbalance
from simbalance import InputError

COLUMNS = {
    "ahead": "score - avg(score) over (partition by game_id)",
    "points_per_turn": "score / turns",
    "long": "minutes > 3",
    "per_bust": "score / busts",
    "clear": "ahead > 20",
}
METRICS = [
    "win_share.mean where score >= 40",
    "win.seat.* where turns * 2 > 40",
    "turns.mean where seat = 1 and win_share > 0",
    "won.strategy.bold WHERE busts > 3",
    "real_choices where long",
    "turns.p50 where clear",
    "score.mean where score > 1000",
]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return simbalance.compare(
        "pig",
        "target=100",
        "target=60",
        players=3,
        strategies=["bold=hold:at=25", "hold"],
        games=600,
        columns=COLUMNS,
        metrics=METRICS,
        out=tmp_path_factory.mktemp("conditions"),
        report=False,
        jobs=1,
    )


@pytest.fixture(scope="module")
def rows(result):
    """The first variant's stored seats with their games' columns, as pandas reads them."""
    import pandas as pd

    games, seats = (pd.read_parquet(result.out / table) for table in ("games", "seats"))
    seats = seats[seats.variant == "target=100"].merge(games[["game_id", "turns"]])
    return seats.assign(ahead=seats.score - seats.groupby("game_id").score.transform("mean"))


def value(result, metric):
    return result.estimates.filter(variant="target=100", metric=metric)["estimate"].item()


def test_derived_columns_have_metrics_and_appear_in_the_frames(result, rows):
    busted = rows[rows.busts > 0]
    assert len(busted) < len(rows)
    assert value(result, "per_bust.mean") == pytest.approx((busted.score / busted.busts).mean())
    assert value(result, "points_per_turn.mean") == pytest.approx((rows.score / rows.turns).mean())
    assert value(result, "long.mean") == pytest.approx((rows.turns * 10 > 180).mean())
    stored = simbalance.load(result.out)
    assert stored.seats["ahead"].head(len(rows)).to_list() == pytest.approx(list(rows.ahead))
    assert stored.games["long"].dtype == pl.Boolean
    assert not any("mostly from" in text for text in stored.scan("claims").collect()["text"])


def test_conditions_pick_rows(result, rows):
    bold = rows[(rows.strategy == "bold") & (rows.busts > 3)]
    clear = rows[rows.ahead > 20].groupby("game_id").turns.first().sort_values()
    expected = {
        METRICS[0]: rows[rows.score >= 40].win_share.mean(),
        "win.seat.2 where turns * 2 > 40": rows.query("seat == 2 and turns > 20").win_share.mean(),
        METRICS[2]: rows.query("seat == 1 and win_share > 0").turns.mean(),
        METRICS[3]: (bold.win_share > 0).mean(),
        METRICS[4]: 1.0,
        METRICS[5]: clear.iloc[(len(clear) - 1) // 2],
    }
    assert {name: value(result, name) for name in expected} == pytest.approx(expected)
    assert result.estimates.filter(metric=METRICS[6]).is_empty()
    assert "not what causes what" in result.findings[0]


def test_estimate_weighs_rows_and_takes_its_error_over_blocks(result, rows):
    found = result.estimate("score", where=pl.col("busts") > 3, by="seat").row(1, named=True)
    own = rows[(rows.busts > 3) & (rows.seat == 2)]
    se = ((own.score - own.score.mean()).groupby(own.block).sum() ** 2).sum() ** 0.5 / len(own)
    assert " ".join(found) == "variant players lineup seat estimate low high rows"
    assert (found["seat"], found["rows"]) == (2, len(own))
    assert found["estimate"] == pytest.approx(own.score.mean())
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * se, rel=0.1)


@pytest.mark.parametrize(
    ("metric", "arguments"),
    [
        (METRICS[0], ("win_share", "score >= 40")),
        (METRICS[2], ("turns", "seat = 1 and win_share > 0")),
    ],
)
def test_estimate_and_the_metric_agree(result, metric, arguments):
    numbers = ["estimate", "low", "high"]
    metrics = result.estimates.filter(metric=metric)[numbers].to_numpy()
    assert result.estimate(*arguments)[numbers].to_numpy() == pytest.approx(metrics)
    change = result.estimate(*arguments, against="target=100").row(0, named=True)
    corrected = result.differences.filter(metric=metric).row(0, named=True)
    assert change["estimate"] == pytest.approx(corrected["estimate"])
    assert corrected["low"] < change["low"] < change["high"] < corrected["high"]


def test_estimate_lists_a_cell_without_rows_and_names_mistakes(result):
    assert result.estimate("score", where="score > 1000")["rows"].to_list() == [0, 0]
    for arguments, cure in [
        (["scor"], 'Did you mean "score"'),
        (["strategy"], "not a number"),
        (["score", "busts"], "true or false"),
        ([pl.col("turn")], 'Did you mean "turns"'),
    ]:
        with pytest.raises(InputError, match=cure):
            result.estimate(*arguments)


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"metrics": "score.mean where scor > 1"}, 'Did you mean "score"'),
        ({"metrics": "score.mean where score"}, "not true or false"),
        ({"metrics": "score.mean where score >"}, "not a whole expression"),
        ({"metrics": "score.mean where score > 1 & seat = 1"}, "Write `and`"),
        ({"metrics": "score.mean where strategy > 1"}, "numbers with numbers"),
        ({"metrics": 'score.mean where strategy = "bold"'}, "single quotes"),
        ({"columns": "x=score - avg(score)"}, "partition by game_id"),
        ({"columns": "x=score turns"}, "operator is missing"),
        ({"columns": "x=x + 1"}, 'no column "x"'),
        ({"columns": "score=turns"}, "another name"),
        ({"columns": "score >= 40"}, "NAME=EXPRESSION"),
    ],
)
def test_a_mistake_is_named_before_any_game(options, cure, tmp_path, monkeypatch):
    monkeypatch.setattr("simbalance.runs.workers.runner.Runner.play", None)
    with pytest.raises(InputError, match=cure):
        simbalance.run("pig", out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "text",
    [
        "score in (select score from read_csv('{}'))",
        "score in (from read_csv('{}'))",
        "read_csv('{}')",
        "score + length('\\') in (select score from read_csv('{}')) --')",
    ],
)
def test_a_stored_expression_never_reaches_the_parser_with_a_file(text, tmp_path, monkeypatch):
    folder = simbalance.run("pig", games=5, out=tmp_path / "out", report=False).out
    (tmp_path / "scores.csv").write_text("score\n1\n")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["columns"] = {"x": text.format(tmp_path / "scores.csv")}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    monkeypatch.setattr(pl, "sql_expr", None)
    with pytest.raises(InputError, match="In the column x"):
        simbalance.load(folder).findings  # noqa: B018


def test_a_stored_run_takes_new_columns(result, rows, tmp_path):
    again = simbalance.run("pig", games=50, out=tmp_path / "a", report=False)
    told = simbalance.report(again.out, columns={"twice": "2 * turns"})
    assert '"twice"' in told.findings[0]
    assert told.estimate("twice")["estimate"].item() == 2 * again.games["turns"].mean()


def test_sweep_and_tune(tmp_path):
    metric, shared = "turns.mean where lucky = true", {"columns": "lucky=busts = 0", "jobs": 1}
    swept = simbalance.sweep(
        "pig", vary="target=20,60", games=500, metrics=metric, out=tmp_path / "a", **shared
    )
    assert swept.differences.filter(metric=metric)["verdict"].to_list() == ["differs"]
    goal = swept.estimates.filter(metric=metric, variant="target=60")["estimate"].item()
    tuned = simbalance.tune(
        "pig",
        vary="target=20,60,200",
        goals=f"{metric}={goal - 1:.1f}..{goal + 1:.1f}",
        budget=20_000,
        out=tmp_path / "b",
        report=False,
        **shared,
    )
    assert tuned.to_json()["best"] == {"target": 60}


def test_the_gate(tmp_path):
    file = tmp_path / "pig.toml"
    text = (
        'game = "pig"\n[columns]\nclose = "margin < 20"\n[gate]\n"win.seat.1 where close" = 0.1\n'
    )
    file.write_text(text)
    simbalance.baseline(file, jobs=1)
    assert simbalance.check(file, jobs=1, report=False).exit_code == 0
    moved = simbalance.check(file, settings={"head_start": [60, 0]}, jobs=1, report=False)
    assert moved.exit_code == 1
    file.write_text(text.replace("margin <", "margn <"))
    with pytest.raises(InputError, match=r'line 3: .*Did you mean "margin"'):
        simbalance.check(file)
