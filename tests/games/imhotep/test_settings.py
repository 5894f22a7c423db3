"""Settings: the layout, what is refused, and that whatever is accepted can be played."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from simbalance.engine.play.playthrough import Playthrough
from simbalance.games.imhotep import GAME, Rules
from simbalance.games.imhotep.settings import Cards
from tests.games.imhotep.tables import LAYOUTS, play_blocks, table


@pytest.mark.parametrize(
    ("given_settings", "layout"),
    [
        ({}, "AAAAA"),
        ({"sides": "b"}, "BBBBB"),
        ({"sides": "abbab"}, "ABBAB"),
        ({"sides": "B", "temple": "A"}, "BBABB"),
        ({"market": "B", "burial": "b"}, "BAABA"),
        ({"sides": "BBAAA", "pyramid": "A", "obelisks": "B"}, "BAAAB"),
    ],
)
def test_each_site_overrides_sides(given_settings, layout):
    assert Rules(**given_settings).layout == layout


@pytest.mark.parametrize("sides", ["", "C", "AB", "AAAAAA", "AABAC"])
def test_a_bad_layout_is_refused(sides):
    with pytest.raises(ValidationError, match="five of those letters"):
        Rules(sides=sides)


@pytest.mark.parametrize(
    ("given_settings", "cause"),
    [
        ({"starting_stones": [2, 3]}, "each of the 4 seats"),
        ({"starting_stones": [2, 3, 4, 6]}, "sled_size is 5"),
        ({"stones": 4}, "stones is 4"),
        ({"minimum_load": [1, 3, 2, 3]}, "minimum_load.2"),
        ({"pyramid_b_points": [[1], [1], [1]]}, "pyramid_b_perks"),
        ({"temple_width_4p": 6}, "temple_a_points needs 6"),
        ({"temple": "B", "temple_b_perks": ["card"]}, "temple_b_perks needs 5"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(given_settings, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(**given_settings).check(4)


def numbers(model, name):
    """The ends of the range come up often: that is where a fault would be."""
    bounds = model.bounds(name)
    return st.sampled_from([bounds.low, bounds.high]) | st.integers(bounds.low, bounds.high)


def lists(items, shortest, longest=None):
    return st.lists(items, min_size=shortest, max_size=longest or shortest)


@st.composite
def accepted_settings(draw):
    """Every setting anywhere within its bounds, with just the ties that `check` asks for."""
    chosen = {"sides": draw(st.sampled_from(LAYOUTS)), "wrath": draw(st.booleans())}
    for name, field in Rules.model_json_schema()["properties"].items():
        number = numbers(Rules, name)
        if field.get("type") == "integer":
            chosen[name] = draw(number)
        elif "minItems" in field:
            inner = field["items"]
            item = (
                lists(number, inner["minItems"], inner["maxItems"]) if "items" in inner else number
            )
            chosen[name] = draw(lists(item, field["minItems"], field["maxItems"]))
    copies = draw(st.sampled_from([st.just(0), st.integers(0, 1), numbers(Cards, "statue")]))
    chosen["cards"] = {name: draw(copies) for name in Cards.model_fields}
    most = min(chosen["stones"], chosen["sled_size"])
    chosen["starting_stones"] = draw(lists(st.integers(0, most), 4))
    chosen["minimum_load"] = [min(pair) for pair in enumerate(chosen["minimum_load"], 1)]
    perks = st.sampled_from(["none", "card", "stones", "load"])
    chosen["pyramid_b_perks"] = [draw(lists(perks, len(row))) for row in chosen["pyramid_b_points"]]
    chosen["temple_b_perks"] = draw(lists(st.sampled_from(["none", "card", "stones"]), 8))
    for players in (2, 3, 4):
        spaces = min(len(chosen["temple_a_points"]), len(chosen["temple_b_points"]))
        chosen[f"temple_width_{players}p"] = min(chosen[f"temple_width_{players}p"], spaces)
    return chosen


def plays_without_a_fault(chosen, players):
    assert {*chosen, "market", "pyramid", "temple", "burial", "obelisks"} == {*Rules.model_fields}
    for strategy in ("random", "default"):
        seats = play_blocks([strategy] * players, 20, **chosen).seats
        assert seats["win_share"].sum(axis=1) == pytest.approx(1)
    game = Playthrough(table(["random"] * players, **chosen))
    while not game.ended:
        game.step()
        if game.steps % 10 == 0 or game.ended:
            GAME.invariants(game.state)
    assert game.state.round == chosen["rounds"]
    assert GAME.show(game.state).count("Seat") == players


SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@settings(SEEDED, max_examples=80)
@given(accepted_settings(), st.integers(2, 4))
def test_any_accepted_settings_play_without_a_fault(chosen, players):
    plays_without_a_fault(chosen, players)


@pytest.mark.trial
@settings(SEEDED, max_examples=1000)
@given(accepted_settings(), st.integers(2, 4))
def test_many_more_settings_play_without_a_fault(chosen, players):
    plays_without_a_fault(chosen, players)


def test_a_chain_of_entrances_can_fill_every_small_pyramid():
    cards = dict.fromkeys(Cards.model_fields, 0) | {"entrance": 30}
    chain = {"pyramid_b_points": [[1] * 8] * 3, "pyramid_b_perks": [["card"] * 8] * 3}
    seats = play_blocks(["random"] * 2, 50, pyramid="B", stones=40, cards=cards, **chain).seats
    assert (seats["stones_pyramid"].max(axis=1) >= 25).all()
