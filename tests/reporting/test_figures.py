"""Which figures an answer has, and what they show, for each kind of game."""

from dataclasses import replace

import pytest

import simbalance
from simbalance.reporting.finding import Topic
from tests.gallery import GALLERY
from tests.reporting.documents import of_compare, of_run
from tests.reporting.layout import drawn_texts
from tests.stats.synthetic import walk


def named(document):
    return {figure.name: figure for figure in document.figures}


def with_game(cell, **facts):
    return replace(cell, game=replace(cell.game, **facts))


def figures_of(kind, tmp_path, **options):
    options |= {"games": 2000, "jobs": 1, "report": False, "out": tmp_path / "run"}
    return simbalance.run(str(GALLERY[kind]), **options).figures


def test_unequal_teams_are_drawn_by_side(tmp_path):
    figures = figures_of("unequal_teams", tmp_path, settings={"lone_wins": 0.25})
    assert "wins-by-seat" not in figures
    assert figures["wins-by-side"].title == "Seat 1 wins less than its share"
    assert len(figures["wins-by-side"]().axes[0].get_yticks()) == 2


@pytest.mark.parametrize("kind", ["solitaire", "cooperative"])
def test_a_game_without_rivals_has_no_figure_of_seats(kind, tmp_path):
    figures = figures_of(kind, tmp_path).values()
    assert Topic.WINNING in {figure.topic for figure in figures}
    assert not any("seat" in figure.alt.lower() for figure in figures)


def test_a_meaningless_score_has_no_figure_and_a_named_one_goes_by_its_name():
    cell = walk(400)
    assert {Topic.SCORE, Topic.LEAD} <= {figure.topic for figure in of_run(cell).figures}
    figures = of_run(with_game(cell, score_matters=False)).figures
    assert not {Topic.SCORE, Topic.LEAD} & {figure.topic for figure in figures}
    figures = of_run(with_game(cell, score_name="gold")).figures
    (figure,) = (figure for figure in figures if figure.topic == Topic.SCORE)
    assert "gold" in figure.title and "score" not in figure.alt


def test_the_leader_plot_has_a_panel_for_each_player_count_and_stops_before_the_end():
    """In six rounds, the five stages are noted after rounds 1, 2, 3, 5 and 6."""
    cells = [walk(800, players, rounds=6) for players in (2, 3)]
    panels = named(of_run(*cells))["leader"]().axes
    assert [axes.get_title("left").split()[0] for axes in panels] == ["2", "3"]
    assert [list(axes.lines[0].get_xdata()) for axes in panels] == [[17, 33, 50, 83]] * 2


def test_a_change_is_drawn_in_its_own_unit_under_a_title_that_agrees():
    before, after = walk(600, rounds=6), walk(600, rounds=6, bonus=1, variant="more")
    figure = named(of_compare(before, after))["change-score.mean"]
    assert figure.title == 'Under "more", the mean score rises'
    assert "+6.00" in {text.get_text() for text in drawn_texts(figure())}  # 1 in each round
