"""The general players put the result before the points."""

import pytest

from simbalance import RunError
from tests.strategies.general.endings import GAME, NEEDLE, RIGHT, TEMPTING
from tests.strategies.tables import first_moves, moves_of, run, table_of

SEARCHES = ["rollout", "mcts"]
EVERYONE = pytest.mark.parametrize("player", ["greedy", *SEARCHES])


def choices(player, **settings):
    return set(first_moves(table_of(GAME, player, settings=settings)))


@EVERYONE
def test_a_win_on_offer_is_taken(player):
    assert choices(player, story="dawdle") == {RIGHT}
    assert choices(player, story="needle") == {NEEDLE}


@pytest.mark.parametrize("player", SEARCHES)
def test_a_sooner_win_is_preferred_to_a_larger_one(player):
    assert choices(player, story="declare") == {RIGHT}


@pytest.mark.parametrize("player", SEARCHES)
def test_a_sure_win_is_preferred_to_a_quick_gamble(player):
    assert choices(player, story="gamble") == {RIGHT}


@EVERYONE
@pytest.mark.parametrize("bait", [0, 50])
def test_a_draw_is_preferred_to_a_loss(player, bait):
    assert choices(player, story="block", bait=bait) == {RIGHT}


@EVERYONE
def test_where_everybody_loses_only_the_points_are_left(player):
    assert choices(player, story="block", bait=1, doom=True) == {TEMPTING}


@EVERYONE
def test_an_infinite_evaluation_can_be_weighed(player):
    assert choices(player, story="block", bust=True) == {RIGHT}


def test_without_rivals_a_search_plays_for_the_score():
    table = table_of(GAME, "mcts", players=1, settings={"story": "solo"})
    assert moves_of(table, 0)[:3] == [TEMPTING] * 3


def test_an_infinite_final_score_is_an_error_in_the_score_function(tmp_path):
    with pytest.raises(RunError, match=r"endings.py, line \d+, in score: .*score of seat 1 is inf"):
        run(GAME, tmp_path, "random", games=40, settings={"story": "block", "bust": True})
