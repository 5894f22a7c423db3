import math
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from simbalance.reporting import words
from simbalance.reporting.markdown import markdown
from simbalance.reporting.words import Point
from tests.reporting.documents import of_compare, of_length, of_run, of_sweep
from tests.stats.synthetic import GAME, cell_of, successes, walk


def said(document):
    return " ".join(document.findings)


@pytest.mark.parametrize(
    ("point", "text"),
    [
        (Point(0.2612, 0.2591, 0.2634, True), "26.1% (25.9 to 26.3)"),
        (Point(0.00002, 0.000005, 0.00007, True), "0.002% (0.001 to 0.007)"),
        (Point(0.99998, 0.99993, 0.999994, True), "99.998% (99.993 to 99.999)"),
        (Point(1234.4, 1220.2, 1248.6), "1,234 (1,220 to 1,249)"),
        (Point(43, 42, math.inf), "43 (at least 42)"),
        (Point(-0.0001, -0.3, 0.3), "0.0 (−0.3 to 0.3)"),
    ],
)
def test_numbers_show_the_digits_that_their_intervals_support(point, text):
    assert words.amount(point) == text


@pytest.mark.parametrize(
    ("wins", "games", "expected"),
    [
        (51_000, 100_000, "Seat 1 wins 51.0% of games (50.6 to 51.4)"),
        (51_000, 100_000, "a real but small edge"),
        (300, 1000, "Seat 2 wins 70.0%"),
        (56, 100, "No seat shows an edge"),
        (50_010, 100_000, "fair to within 1 point"),
    ],
)
def test_seats_are_called_fair_only_when_that_is_shown(wins, games, expected):
    assert expected in said(of_run(successes(wins, games)))


def test_fixed_seats_are_said_to_mix_seat_and_strategy():
    cell = successes(700, 1000, strategies=("a", "b"), fixed_seats=True)
    assert "mixes seat and strategy" in said(of_run(cell))


def test_solo_and_cooperative_games_get_their_chance_of_winning():
    won = (np.arange(1000) < 400)[:, None]
    outcome = {"outcome": np.where(won[:, 0], "sole", "none")}
    together = cell_of(won * [0.5, 0.5], games=outcome, game=replace(GAME, cooperative=True))
    assert "The players win together in 40.0% of games" in said(of_run(together))
    assert "The player wins 40.0% of games" in said(of_run(cell_of(won)))
    assert "seat" not in said(of_run(together)).lower()


def cooperative(players, wins):
    won = np.arange(1000) < wins
    return cell_of(
        won[:, None] * np.full(players, 1 / players),
        games={"outcome": np.where(won, "sole", "none")},
        game=replace(GAME, cooperative=True),
    )


def test_a_cooperative_game_gets_its_chance_of_winning_at_every_player_count():
    cells = [cooperative(*each) for each in enumerate([300, 700, 500, 200, 400], start=1)]
    assert re.search(
        r"won is 30.0% \(.*\) with 1 player, 70.0% .* with 2 players and 50.0% .* with 3 players",
        said(of_run(*cells[:3])),
    )
    many = said(of_run(*cells))
    assert re.search(r"won runs from 20.0% .* with 4 players to 70.0% .* with 2 players", many)


def test_length_gives_the_share_within_a_time_and_states_the_pace():
    rounds = np.arange(1, 1001)
    document = of_length(cell_of(games={"rounds": rounds}), within=[45])
    assert "Half of all 1-player games are over within 500 rounds" in said(document)
    assert "Over within 45 minutes: 9.0%" in said(document)
    assert "Minutes assume 30 seconds a turn. A guess." in document.basis


def test_a_comparison_says_what_differs_what_is_the_same_and_what_is_open():
    text = said(of_compare(walk(3000), walk(3000, bonus=1, variant="rich")))
    assert "Under rich, the mean score rises by 11" in text
    assert "No change in game length that matters" in text
    few = said(of_compare(walk(100), walk(100, seed=1, variant="other")))
    assert re.search(r"Not enough games to tell.*About [\d,]+ games each would settle it", few)


def test_an_open_question_names_the_player_count_of_its_figure():
    cells = [
        walk(100, players, seed=seed, variant=variant)
        for players in (2, 3)
        for seed, variant in enumerate("AB")
    ]
    assert re.search(
        r"Not enough games[^:]*: under B, with [23] players,", said(of_compare(*cells))
    )


def test_a_comparison_says_what_depends_on_who_plays():
    cells = [
        walk(3000, variant=variant, lineup=lineup, bonus=bonus, head_start=bonus * edge)
        for lineup, edge in (("casual", 0), ("sharp", 4))
        for variant, bonus in (("A", 0), ("B", 1))
    ]
    last = of_compare(*cells).findings[-1]
    assert re.search(r"For every line-up, [^.]*mean score rises", last)
    assert re.search(r"win share of seat 1[^.]*depends on who plays", last)


def test_a_comparison_says_which_styles_gain_and_lose():
    cells = [
        walk(1000, variant=variant, skills={style: skill, "usual": 1})
        for style, skills in (("bold", (1, 2)), ("shy", (1, 0)))
        for variant, skill in zip("AB", skills, strict=True)
    ]
    text = said(of_compare(*cells))
    assert re.search(r"Winning more under B: bold \+[^:]*Winning less under B: shy −", text)
    assert "usual +" not in text and "usual −" not in text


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


def test_a_sweep_names_effects_interactions_and_ties():
    text = said(of_sweep(*grid(3000)))
    assert "From start=0 to 2: win share of seat 1 +" in text
    assert "From bonus=0 to 1: mean score +" in text
    assert re.search(r"The fairest is start=0,bonus=\d.*ties with start=0,bonus=\d", text)
    assert "cannot tell which of the 4 is longest or shortest" in text
    assert "start=2 and bonus=1 together move the win share of seat 1" in text


KINDS = [of_run, of_length, of_compare, of_sweep]


@pytest.mark.parametrize("build", KINDS)
def test_unfinished_games_come_first_and_the_caveat_is_shown(build):
    document = build(*grid(200, cap=15, game=replace(GAME, caveat="The deck is assumed.")))
    assert "did not finish" in document.findings[0]
    assert "The deck is assumed." in document.basis
    assert len(document.findings) <= 5


@pytest.mark.parametrize("build", KINDS)
@pytest.mark.parametrize(
    ("blocks", "options"),
    [(1, {}), (2, {}), (20, {"cap": 1}), (20, {"players": (1,)}), (20, {"players": (1, 3)})],
)
def test_degenerate_runs_still_read_sensibly(build, blocks, options):
    document = build(*grid(blocks, **options))
    text = markdown(document, {figure.name: "x.png" for figure in document.figures})
    assert document.findings
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_findings_need_no_plotting_library():
    script = (
        "import sys; from tests.stats.synthetic import walk; "
        "from tests.reporting.documents import of_run; assert of_run(walk(50)).findings; "
        "print(sorted({'matplotlib', 'scipy.stats', 'pandas', 'jinja2'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == "[]"
