"""The rows that the loop writes, against plain calculations from the rules and the checkpoints."""

import math
from dataclasses import replace
from itertools import pairwise

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import simbalance
from simbalance.runs.loading.catalog import find_game
from tests.samples import ARENA, ISLAND, copy_of, line_of


@pytest.fixture
def run(tmp_path):
    folders = (tmp_path / str(number) for number in range(99))

    def run(game=ARENA, games=240, strategies="random", **options):
        options |= {"games": games, "strategies": strategies, "out": next(folders)}
        return simbalance.run(game, report=False, jobs=1, **options)

    return run


def figures(standings, seats, team):
    """A game's row as `docs/metrics.md` defines it. `standings` has a list for each round."""

    def alone(values, pick):
        teams = {team(seat) for seat, value in enumerate(values) if value == pick(values)}
        return teams.pop() if len(teams) == 1 else None

    def share(side):
        return None if side is None else (side in won) / max(len(won), 1)

    rounds, scores = len(standings), [seat["score"] for seat in seats]
    won = {team(number) for number, seat in enumerate(seats) if seat["win_share"]}
    leaders = [alone(values, max) for values in standings]
    top = team(scores.index(max(scores)))
    row = {
        "outcome": ("none", "sole", "shared")[min(len(won), 2)],
        "margin": max(scores) - max(s for seat, s in enumerate(scores) if team(seat) != top),
        "lead_changes": sum(a != b for a, b in pairwise(x for x in leaders if x is not None)),
        "last_won_50": share(alone(standings[math.ceil(rounds / 2) - 1], min)),
    } | dict.fromkeys(["winner_behind", "max_deficit", "lock_in"])
    for percent in (10, 25, 50, 75, 90):
        row[f"leader_won_{percent}"] = share(leaders[math.ceil(percent * rounds / 100) - 1])
    if len(won) == 1:
        deficits = [
            max(values) - max(value for seat, value in enumerate(values) if team(seat) in won)
            for values in standings
        ]
        for_good = [n + 1 for n in range(rounds) if set(leaders[n:]) == won]
        row["winner_behind"] = sum(deficit > 0 for deficit in deficits) / rounds
        row["max_deficit"], row["lock_in"] = max(deficits), min(for_good, default=rounds) / rounds
    return row


def each_game(result):
    seats = result.seats.partition_by("game_id")
    return zip(result.games.to_dicts(), (each.to_dicts() for each in seats), strict=True)


@pytest.mark.parametrize(
    ("players", "settings"),
    [(2, {"rounds": 1}), (3, {"doom": 0.2}), (4, {"pairs": True}), (4, {"opener": 3})],
)
def test_shape_columns_follow_from_the_checkpoints(run, players, settings):
    result = run(players=players, settings=settings, checkpoints=True)
    checkpoints = result.scan("checkpoints").collect().partition_by("game_id")
    team = (lambda seat: seat % 2) if "pairs" in settings else (lambda seat: seat)
    for (game, seats), points in zip(each_game(result), checkpoints, strict=True):
        standings = points["standing"].to_numpy().reshape(game["rounds"], players).tolist()
        assert standings[-1] == [seat["score"] for seat in seats]
        expected = figures(standings, seats, team)
        assert {name: game[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("exile", [False, True])
def test_finish_ranks_by_standing_then_tiebreak_and_the_eliminated_last(run, exile):
    result = run(players=3, games=600, settings={"rounds": 3, "exile": exile})
    for game, seats in each_game(result):
        keys = [(not (exile and s["seat"] == 1), s["score"], -s["bold"]) for s in seats]
        winners = [key == max(keys) for key in keys]
        assert [s["rank"] for s in seats] == [1 + sum(k > key for k in keys) for key in keys]
        assert [s["win_share"] for s in seats] == [won / sum(winners) for won in winners]
        assert game["tiebreak"] == (sum(key[:2] == max(keys)[:2] for key in keys) > sum(winners))
    assert set(result.games["outcome"]) == {"sole", "shared"}
    assert set(result.games["tiebreak"]) == {0, 1}


def test_a_team_wins_together(run):
    result = run(players=4, settings={"pairs": True})
    shares = {tuple(seat["win_share"] for seat in seats) for _, seats in each_game(result)}
    assert shares == {(0.5, 0, 0.5, 0), (0, 0.5, 0, 0.5), (0.25,) * 4}
    assert "The omens are made up." in " ".join(result.to_json()["basis"])


def test_lengths_and_counters(run):
    result = run(players=3, games=3000, settings={"opener": 2, "doom": 0.25})
    games, seats = result.games, result.seats
    lengths = games.select("rounds", "turns", "decisions", "choices", "options").unique()
    assert lengths.rows() == [(5, 15, 15, 15, 30)]  # each turn has a choice of two, then AUTO
    assert (games["seen_red_moon"] + games["seen_comet"] == 15).all()
    assert games["seen_comet"].mean() == pytest.approx(15 / 4, abs=4 * (15 * 3 / 16 / 3000) ** 0.5)
    assert games["doomed"].mean() == pytest.approx(0.25, abs=4 * (3 / 16 / 3000) ** 0.5)
    assert (games["doomed"] == (games["outcome"] == "none")).all()
    assert (seats["score"] == seats["points_dice"] + seats["points_favour"]).all()


def test_a_spreadsheet_names_the_counters_and_is_stored(run, tmp_path):
    (tmp_path / "omens.csv").write_text("Omens\n\nNAME;Weight\nÉclipse;0,0\nHail;2,5\n", "utf-16")
    result = run(players=2, settings={"omens": f"@{tmp_path / 'omens.csv'}"})
    assert result.games.select(pl.col("^seen_.*$")).unique().to_dicts() == [
        {"seen_éclipse": 0, "seen_hail": 10}
    ]
    assert '"weight": 2.5' in (result.out / "manifest.json").read_text("utf-8")


def test_a_capped_game_is_kept_as_unfinished(run):
    result = run(players=2, max_rounds=3)
    assert result.games.select("outcome", "rounds", "margin").unique().rows() == [
        ("unfinished", 3, None)
    ]
    assert result.seats.select("win_share", "rank").unique().rows() == [(0, None)]


def test_roles_move_through_the_seats_and_get_win_shares(run):
    result = run(players=3, settings={"favour": 100})
    assert set(result.seats.group_by("seat", "role").len()["len"]) == {80}
    shares = dict(result.estimates.select("metric", "estimate").rows())
    assert (shares["win.role.sun"], shares["win.role.moon"]) == (1, 0)
    assert shares["win.seat.1"] == pytest.approx(1 / 3)


def test_options_can_be_forced_and_denied_and_greedy_finds_the_better_one(run):
    lineup = ["yes=random:always=bold", "no=random:never=bold", "greedy"]
    bold = dict(run(players=3, strategies=lineup).seats.group_by("strategy").agg("bold").rows())
    assert (set(bold["yes"]), set(bold["no"])) == ({5}, {0})
    assert sum(bold["greedy"]) > 0.99 * 5 * len(bold["greedy"])


@pytest.mark.parametrize("players", [1, 3])
def test_a_cooperative_game_reports_the_chance_of_winning(run, players):
    result = run(ISLAND, games=20_000, players=players, strategies="default")
    chance = 1 - (5 / 6) ** (2 * players)
    won = (result.games["outcome"] == "sole").mean()
    assert won == pytest.approx(chance, abs=4 * (chance * (1 - chance) / 20_000) ** 0.5)
    assert (
        result.seats.group_by("game_id").agg(pl.col("win_share").n_unique())["win_share"].max() == 1
    )
    assert result.games.select("decisions", "margin").unique().rows() == [(0, None)]
    assert result.seats["score"].is_null().all()
    findings = " ".join(result.findings)
    assert f"{won:.0%}" in findings
    assert "seat" not in findings.casefold()


def test_code_that_cannot_compile_gives_the_same_rows_and_a_notice(run, tmp_path, capsys):
    slow = copy_of(ARENA, tmp_path, ("(4) if", "(eval('4')) if"))
    options = {"games": 18, "players": 3, "strategies": ["greedy", "random"], "checkpoints": True}
    interpreted, compiled = run(slow, **options), run(**options)
    for table in ("games", "seats", "checkpoints"):
        assert_frame_equal(interpreted.scan(table), compiled.scan(table), check_exact=True)
    line = line_of(slow, "eval")
    [notice] = [each for each in capsys.readouterr().err.splitlines() if "interpreted" in each]
    assert f"arena.py, line {line}: `eval` is not among the functions that compile" in notice
    assert "times slower" in notice


def test_where_the_lowest_score_wins_the_margin_is_between_the_lowest_two(run):
    game = replace(find_game(ARENA).game, standing=lambda state, seat: -sum(state.points[seat]))
    for row, seats in each_game(run(game, players=4)):
        least, next_least, *_ = sorted(seat["score"] for seat in seats)
        assert row["margin"] == next_least - least
        assert {seat["score"] for seat in seats if seat["win_share"]} == {least}
