"""Scenarios of one's own, refused settings, and the text of a replay."""

import pytest

from simbalance.games.ankh import GAME, NONE, Rules
from tests.games.ankh.scene import A, B, Scene

DUEL = {
    "regions": ["F3", "a5", "A1", "G4"],
    "camels": ["A4-A5", "A5-B4", "B4-B5"],
    "neutral": ["Temple F2"],
    "seats": [["god A3", "warrior A4", "warrior B3"], ["god A6", "pyramid A7"]],
}


def custom(**changes):
    return {"setups": [DUEL | changes]}


def test_a_scenario_of_ones_own():
    scene = Scene(custom_scenario=custom())
    assert [scene.token(spot) for spot in ("B0", "E9", "F5", "K3")] == [1, 2, 3, 4]
    assert scene.figures(A) == {"A3": "god", "A4": "warrior", "B3": "warrior"}
    assert (scene.monuments(B), scene.monuments(NONE), scene.state.camels) == ({"A7"}, {"F2"}, 3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"neutral": ["temple Z9"]}, 'no hex "Z9"'),
        ({"neutral": ["temple C5"]}, "C5 is water"),
        ({"neutral": ["god F2"]}, "must be one of obelisk"),
        ({"neutral": ["temple A3"]}, "A3 holds two pieces"),
        ({"seats": [["god A3"], ["warrior A4"]]}, "seat 2 needs exactly one god"),
        ({"camels": ["A4-A5"]}, "lie in one region"),
        ({"camels": ["A1-B1"]}, "neighbours that no river parts"),
        ({"camels": [*DUEL["camels"], "G7-G8"]}, "G7-G8 divides nothing"),
        ({"regions": ["F3", "A5", "A1"]}, "add a hex of F6's region"),
        (
            {
                "regions": ["F3", "A1", "G4", "F2"],
                "camels": [f"F2-{near}" for near in ("F1", "G2", "G3", "F3", "E3", "E2")],
            },
            "surrounds another",
        ),
    ],
)
def test_a_faulty_scenario_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        Rules(custom_scenario=custom(**changes))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"custom_scenario": custom()}, "no set-up for 3 players"),
        ({"scenario": custom()}, "as custom_scenario=@FILE"),
        ({"gods": ["ra", "isis"]}, "3 or more gods"),
        ({"gods": ["ra", "isis", "amun", "ra"]}, "none of them twice"),
        ({"last_red_space": 31}, "below winning_devotion"),
        ({"sphinxes": True}, "set pharaoh=true"),
        ({"pharaoh": True, "pharaoh_start": "F3"}, "F3 is taken"),
        ({"monuments_per_type": 2}, "starts with 3 obelisks"),
        ({"warriors": 0}, "raise warriors"),
        ({"political_cards": [{"name": "x"}, {"name": "x"}]}, "a name of its own"),
    ],
)
def test_settings_that_cannot_be_played_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Rules(**settings).check(3)


def test_the_other_reading_of_the_middle_kingdom():
    def other(players):
        return Scene(players=players, scenario="middle_kingdom_alternative")

    assert (other(3).figures(2), other(3).monuments(2)) == ({"F2": "god", "E3": "warrior"}, {"E2"})
    assert (other(4).token("A1"), other(4).token("A4")) == (2, 1)
    assert other(5).monuments(2) == {"I9"}


def test_the_position_is_shown_as_a_map():
    lines = GAME.show(Scene(pharaoh=True).state).splitlines()

    def cell(name):
        column = "ABCDEFGHIJK".index(name[0])
        return lines[1 + 2 * int(name[1]) + column % 2][3 + 7 * column :][:7].strip()

    cells = [cell(name) for name in ("A5", "B5", "G6", "F2", "G3", "C5", "A0")]
    assert cells == ["1:O1", "1:G1", "2.w2", "3.P-", "3.Ph", "~~", ""]
