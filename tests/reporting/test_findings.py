"""The claims of run, length, compare and sweep, on made-up rows whose answers are known."""

import math
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from simbalance.reporting import words
from simbalance.reporting.finding import Finding, Topic
from simbalance.reporting.markdown import markdown
from simbalance.reporting.reducers import against, holds_across
from simbalance.reporting.words import Point
from simbalance.stats.rows import Side
from tests.reporting.documents import of_compare, of_length, of_run, of_sweep
from tests.reporting.reading import claims, most_figures, only
from tests.stats.synthetic import GAME, cell_of, successes, walk


@pytest.mark.parametrize(
    ("point", "text"),
    [
        (Point(0.2612, 0.2591, 0.2634, True), "26.1% (25.9 to 26.3)"),
        (Point(0.00002, 0.000005, 0.00007, True), "0.002% (0.001 to 0.007)"),
        (Point(0.99998, 0.99993, 0.999994, True), "99.998% (99.993 to 99.999)"),
        (Point(1234.4, 1220.2, 1248.6), "1,234 (1,220 to 1,249)"),
        (Point(43, 42, math.inf), "43 (at least 42)"),
        (Point(-0.0001, -0.3, 0.3), "0.0 (−0.3 to 0.3)"),
        (Point(0, 0, 0.00004), "0.00"),
    ],
)
def test_tables_show_the_digits_that_an_interval_supports(point, text):
    assert words.amount(point) == text


@pytest.mark.parametrize(
    ("point", "reference", "text"),
    [
        (Point(0.709, 0.704, 0.714, True), 0.5, "71%"),
        (Point(0.575, 0.512, 0.638, True), 0.5, "57% (51 to 64)"),
        (Point(0.575, 0.503, 0.645, True), 0.5, "57.5% (50.3 to 64.5)"),
        (Point(0.9955, 0.995, 0.996, True), None, "99.6%"),
        (Point(0.0004, 0.0003, 0.0005, True), None, "0.04%"),
        (Point(43.74, 43.7, 43.8), None, "44"),
    ],
)
def test_sentences_round_but_never_onto_the_reference(point, reference, text):
    assert words.rough(point, reference) == text


@pytest.mark.parametrize(
    ("wins", "games", "verdict"),
    [
        (52_000, 100_000, "unfair"),
        (300, 1000, "unfair"),
        (115, 200, "undecided"),
        (56, 100, "undecided"),
        (50_010, 100_000, "fair"),
        (505_000, 1_000_000, "fair"),
    ],
)
def test_the_verdict_on_seats_agrees_with_its_interval(wins, games, verdict):
    claim = only(of_run(successes(wins, games)), topic="fairness")
    assert (claim["verdict"], claim["reference"]) == (verdict, 0.5)
    assert abs(claim["estimate"] - 0.5) == pytest.approx(abs(wins / games - 0.5))
    if verdict != "fair":
        assert (claim["low"] <= 0.5 <= claim["high"]) == (verdict == "undecided")


def test_an_edge_is_judged_among_the_games_that_are_won():
    wins = np.zeros((100_000, 2))
    wins[:900, 0] = wins[900:1000, 1] = 1
    assert only(of_run(cell_of(wins)), topic="fairness")["verdict"] == "unfair"


def test_fixed_seats_are_said_to_mix_seat_and_strategy():
    cell = successes(700, 1000, strategies=("a", "b"), fixed_seats=True)
    assert "mixes seat and strategy" in only(of_run(cell), topic="fairness")["text"]


def test_teams_that_follow_roles_are_judged_by_side():
    games = 30_000
    roles = np.array([np.roll(["wolf", "sheep", "sheep"], game % 3) for game in range(games)])
    wolf_wins = (np.arange(games) < games // 3)[:, None]
    wins = np.where(roles == "wolf", wolf_wins * 1.0, ~wolf_wins * 0.5)
    cell = cell_of(
        wins,
        games={"outcome": np.full(games, "sole")},
        seats={"role": roles},
        roles=("wolf", "sheep", "sheep"),
        sides=(Side("role", ("wolf",)), Side("role", ("sheep",))),
    )
    sides, seats = claims(of_run(cell), topic="fairness")
    assert (sides["metric"], sides["verdict"]) == ("won.role.wolf", "unfair")
    assert (sides["estimate"], sides["reference"]) == pytest.approx((1 / 3, 1 / 2))
    assert seats["verdict"] == "fair"


def seats_at(players, first, **facts):
    """Seat 1 wins the share `first`, and the others share the rest evenly."""
    games = 60_000
    winner = np.where(np.arange(games) < first * games, 0, 1 + np.arange(games) % (players - 1))
    return cell_of(np.eye(players)[winner], **facts)


def test_the_worst_player_count_speaks_first_and_each_has_its_claim():
    document = of_run(seats_at(2, 0.7), seats_at(3, 0.4), seats_at(4, 0.25))
    found = claims(document, topic="fairness")
    assert [(claim["players"], claim["verdict"]) for claim in found] == [
        (2, "unfair"),
        (3, "unfair"),
        (4, "fair"),
    ]
    assert found[0]["text"] in document.findings and found[1]["text"] not in document.findings
    assert "The edge of seat 1 fades as players are added." in found[0]["text"]


@pytest.mark.parametrize(
    ("shares", "holds"),
    [((0.7,), "unchecked"), ((0.7, 0.6), "everyone"), ((0.7, 0.5), "depends")],
)
def test_a_finding_says_whether_it_holds_for_every_lineup(shares, holds):
    cells = [seats_at(2, share, lineup=f"kind {share}") for share in shares]
    assert claims(of_run(*cells), topic="fairness")[0]["holds"] == holds


def cooperative(players, wins):
    won = np.arange(1000) < wins
    return cell_of(
        won[:, None] * np.full(players, 1 / players),
        games={"outcome": np.where(won, "sole", "none")},
        game=replace(GAME, cooperative=True),
    )


@pytest.mark.parametrize(
    ("wins", "verdict"),
    [((300, 500, 700), "rises"), ((700, 500, 300), "falls"), ((300, 700, 300), "differs")],
)
def test_the_chance_of_winning_is_judged_as_a_trend_over_player_counts(wins, verdict):
    document = of_run(*(cooperative(*cell) for cell in enumerate(wins, start=1)))
    overall, *each_count = claims(document, topic="winning")
    assert (overall["verdict"], overall["text"]) == (verdict, document.findings[0])
    assert [claim["estimate"] for claim in each_count] == [won / 1000 for won in wins]


def test_length_gives_the_share_within_a_time_and_states_the_pace():
    document = of_length(cell_of(games={"rounds": np.arange(1, 1001)}), within=[45])
    assert only(document, metric="minutes.p50")["estimate"] == 250
    assert only(document, metric="minutes.within.45")["estimate"] == 0.09
    assert document.findings[0].startswith("With one player, a typical game takes about 250 min")
    assert "Minutes assume 30 seconds a turn. A guess." in document.basis[0]


def test_a_comparison_says_what_differs_what_is_the_same_and_what_is_open():
    rich = walk(3000, bonus=1, variant="rich", sets=("bonus=1",))
    document = of_compare(walk(3000), rich)
    first = claims(document)[0]
    assert (first["topic"], first["metric"], first["verdict"]) == (
        "change",
        "score.mean",
        "differs",
    )
    assert first["low"] < 11 < first["high"]  # one more point in each of 4 + 7 rounds
    for part in ("four players", 'mostly from "trade"', '"rich" means bonus=1', 'from "base"'):
        assert part in first["text"]
    assert only(document, topic="change", metric="turns.mean")["verdict"] == "same"
    few = claims(of_compare(walk(100), walk(100, seed=1, variant="other")), topic="change")
    assert {claim["verdict"] for claim in few} == {"undecided"}
    assert any(re.search(r"About [\d,]+ games for each set-up", claim["text"]) for claim in few)


def test_a_change_too_small_to_matter_is_never_a_headline():
    rounds = np.full(100_000, 100)
    longer = rounds + (np.arange(100_000) < 20_000)
    document = of_compare(
        cell_of(games={"rounds": rounds}), cell_of(games={"rounds": longer}, variant="B")
    )
    trifle = only(document, topic="change", metric="turns.mean")
    assert (trifle["verdict"], trifle["estimate"]) == ("differs", pytest.approx(0.2))
    assert trifle["text"] not in document.findings
    assert claims(document)[0]["verdict"] == "same"


def test_a_change_that_turns_with_the_player_count_is_not_said_to_hold():
    shares = {("A", 2): 0.7, ("A", 4): 0.25, ("B", 2): 0.5, ("B", 4): 0.4}
    document = of_compare(
        *(seats_at(n, share, variant=name) for (name, n), share in shares.items())
    )
    overall, two, four = claims(document, topic="change", metric="seat_spread")
    assert overall["players"] is None and overall["text"] == document.findings[0]
    assert "depends on the number of players" in overall["text"]
    assert (two["estimate"], four["estimate"]) == pytest.approx((-0.4, 0.2))


def test_a_comparison_says_what_depends_on_who_plays():
    cells = [
        walk(3000, variant=variant, lineup=lineup, bonus=bonus, head_start=bonus * edge)
        for lineup, edge in (("casual", 0), ("sharp", 4))
        for variant, bonus in (("A", 0), ("B", 1))
    ]
    document = of_compare(*cells, metrics=["win.seat.1"])
    assert claims(document, topic="change", metric="score.mean")[0]["holds"] == "everyone"
    seat = claims(document, topic="change", metric="win.seat.1")[0]
    assert (seat["holds"], seat["lineup"]) == ("depends", "sharp")


def test_a_comparison_says_which_styles_gain_and_lose_but_not_their_yardstick():
    cells = [
        walk(1000, variant=variant, skills={style: skill, "usual": 1})
        for style, skills in (("bold", (1, 2)), ("shy", (1, 0)))
        for variant, skill in zip("AB", skills, strict=True)
    ]
    changes = {claim["metric"]: claim for claim in claims(of_compare(*cells), topic="change")}
    assert changes["win.strategy.bold"]["low"] > 0 > changes["win.strategy.shy"]["high"]
    assert "Winning less: shy" in changes["win.strategy.bold"]["text"]
    assert "win.strategy.usual" not in changes


def grid(blocks, players=(4,), **more):
    return [
        walk(
            blocks,
            count,
            variant=f"start={start},bonus={bonus}",
            settings={"start": start, "bonus": bonus},
            head_start=start * (1 + bonus),
            bonus=bonus,
            **more,
        )
        for count in players
        for start in (0, 2)
        for bonus in (0, 1)
    ]


def test_a_sweep_names_effects_interactions_and_the_fairest():
    document = of_sweep(*grid(3000))
    assert only(document, variant="start=2", metric="win.seat.1")["low"] > 0
    assert only(document, variant="bonus=1", metric="score.mean")["low"] > 0
    assert only(document, variant="start=2 and bonus=1")["metric"] == "win.seat.1"
    assert only(document, verdict="fairest")["variant"].startswith("start=0")
    assert not claims(document, verdict="longest")


@pytest.mark.parametrize(
    ("focus", "first"),
    [
        ("lead", ("lead", "lead_held_50")),
        ("Seats", ("fairness", "win.seat.1")),
        ("storms.mean", ("measure", "storms.mean")),
        ("win.seat.3", ("fairness", "win.seat.3")),
    ],
)
@pytest.mark.parametrize("build", [of_run, of_length])
def test_the_focus_comes_first_and_states_the_player_count(build, focus, first):
    document = build(walk(2000, head_start=5), focus=[focus], question="Well?")
    claim = claims(document)[0]
    assert (document.title, claim["topic"], claim["metric"]) == ("Well?", *first)
    assert claim["text"] == document.findings[0] and "four players" in claim["text"]


def test_a_family_of_metrics_is_ranked():
    first = claims(of_run(walk(500), metrics=["points_*.mean"]))[0]
    assert (first["metric"], first["verdict"]) == ("points_farms.mean", "differs")


KINDS = [of_run, of_length, of_compare, of_sweep]


@pytest.mark.parametrize("build", KINDS)
def test_unfinished_games_come_first_and_the_caveat_is_shown(build):
    document = build(*grid(200, cap=15, game=replace(GAME, caveat="The deck is assumed.")))
    assert claims(document)[0]["verdict"] == "unfinished"
    assert "The deck is assumed." in document.basis[0]
    texts = [claim["text"] for claim in claims(document)]
    assert len(document.findings) <= 5 and texts[: len(document.findings)] == document.findings
    assert {"fairness", "lead", "length", "score"} <= {claim["topic"] for claim in claims(document)}


@pytest.mark.parametrize("build", KINDS)
@pytest.mark.parametrize(
    ("blocks", "options"),
    [(1, {}), (2, {}), (20, {"cap": 1}), (20, {"players": (1,)}), (20, {"players": (1, 3)})],
)
@pytest.mark.parametrize("metrics", [[], ["win.*", "turns.*", "score.max", "*.seat.1"]])
def test_degenerate_runs_still_read_sensibly(build, blocks, options, metrics):
    document = build(*grid(blocks, **options), metrics=metrics)
    text = markdown(document, {figure.name: "x.png" for figure in document.figures})
    assert document.findings
    assert not re.search(r"\b(nan|inf|None)\b", text)


@pytest.mark.parametrize("blocks", [100, 3000])
@pytest.mark.parametrize("build", [of_run, of_length, of_compare])
def test_no_sentence_holds_more_than_eight_figures(build, blocks):
    cells = [
        walk(blocks, players, variant=name, head_start=start, bonus=start)
        for players in (2, 3, 4, 5)
        for name, start in (("plain", 0), ("rich", 3))
    ]
    for chosen in (cells, cells[1::2]) if build is not of_compare else (cells, cells[:2]):
        assert most_figures(claim["text"] for claim in claims(build(*chosen))) <= 8


def test_findings_need_no_plotting_library():
    script = (
        "import sys; from tests.stats.synthetic import walk; "
        "from tests.reporting.documents import of_run; assert of_run(walk(50)).findings; "
        "print(sorted({'matplotlib', 'scipy.stats', 'pandas', 'jinja2'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == "[]"


def test_stories_that_differ_by_a_hair_do_not_depend_on_the_players():
    def judged(value):
        effect = Point(value, value - 0.2, value + 0.2)
        position = against(effect, 0, margin=1)
        return Finding(topic=Topic.CHANGE, verdict="", effect=effect, position=position)

    assert holds_across([judged(5), judged(1.1)]) == "everyone"
    assert holds_across([judged(1.1), judged(0.9)]) == "unchecked"
    assert holds_across([judged(5), judged(0.9)]) == holds_across([judged(2), judged(-3)])
    assert holds_across([judged(2), judged(-3)]) == "depends"
