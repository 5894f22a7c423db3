"""The map, and the lines that divide it."""

from collections import Counter

import pytest

from simbalance.games.ankh import HEX_NAMES, Step
from simbalance.games.ankh.board import RIVERS, TERRAIN, Terrain
from tests.games.ankh.scene import CAMEL, B, Scene
from tests.naive import ankh_map


def lines(scene):
    return {frozenset(name.split()[1:]): name for name in scene.options - {"no caravan"}}


def lay(scene, camels):
    return scene.play(lines(scene.event(CAMEL))[frozenset(camels.split())])


def sizes(scene):
    return [list(scene.state.region).count(region) for region in range(scene.state.regions)]


def test_the_map():
    assert Counter(TERRAIN) == {Terrain.FERTILE: 43, Terrain.DESERT: 39, Terrain.WATER: 19}
    terrain = {name: each.name.lower() for name, each in zip(HEX_NAMES, TERRAIN, strict=True)}
    assert terrain == ankh_map.TERRAIN
    assert {frozenset(HEX_NAMES[end] for end in edge) for edge in RIVERS} == ankh_map.RIVERS


@pytest.mark.parametrize(
    ("scenario", "players", "land", "camels", "caravans"),
    [
        ("middle_kingdom", 2, [32, 28, 22], 0, 92),
        ("middle_kingdom", 3, [32, 28, 22], 0, 92),
        ("middle_kingdom", 4, [14, 18, 22, 28], 4, 71),
        ("middle_kingdom", 5, [14, 16, 12, 22, 18], 10, 54),
        ("old_kingdom", 2, [32, 28, 22], 0, 92),
        ("old_kingdom", 3, [22, 28, 32], 0, 92),
        ("old_kingdom", 4, [12, 32, 22, 16], 4, 72),
        ("old_kingdom", 5, [12, 15, 17, 22, 16], 7, 53),
    ],
)
def test_regions_and_first_caravans(scenario, players, land, camels, caravans):
    scene = Scene(players=players, scenario=scenario).event(CAMEL)
    assert (sizes(scene), scene.state.camels) == (land, camels)
    assert len(lines(scene)) == len(scene.game.moves()) - 1 == caravans


def test_a_line_halves_the_west_and_its_tokens_are_chosen():
    scene = lay(Scene(), "A4-A5 A5-B4 B4-B5")
    assert (sizes(scene), scene.state.camels) == ([16, 28, 22, 16], 3)
    assert scene.options == {"token 1 stays with A1", "token 1 stays with A5"}
    scene.play("token 1 stays with A5")
    assert (scene.token("A5"), scene.token("A1")) == (1, 4)
    swaps = {
        f"swap tokens {pair}" for pair in ("1 and 2", "1 and 3", "1 and 4", "4 and 2", "4 and 3")
    }
    assert scene.options == swaps | {"no swap"}
    scene.play("swap tokens 4 and 2")
    assert [scene.token(spot) for spot in ("A5", "A1", "F3", "G4")] == [1, 2, 3, 4]
    assert scene.asks == (Step.ACTION, B)


def test_each_part_needs_six_hexes():
    short = frozenset(["H3-I3", "I3-I4"])
    assert short not in lines(Scene().event(CAMEL))
    assert short in lines(Scene(smallest_region=4).event(CAMEL))


def test_declining_the_line_declines_the_swap():
    scene = Scene().event(CAMEL).play("no caravan")
    assert (scene.asks, sizes(scene)) == ((Step.ACTION, B), [32, 28, 22])


def test_camels_part_neighbours():
    scene = lay(Scene("god B4, obelisk A5", "god G7"), "A4-A5 A5-B4 B4-B5")
    scene.play("token 1 stays with A5", "no swap").turn_of(0).play("gain followers")
    assert scene.followers == [1, 1]


def test_a_line_needs_camels_and_a_token():
    assert max(map(len, lines(Scene(camels=3).event(CAMEL)))) == 3
    assert Scene(order_tokens=3).event(CAMEL).options == {"no caravan"}


def test_the_longest_lines_allowed_cut_a_region_in_two():
    scene = Scene(longest_caravan=8, smallest_region=1).event(CAMEL)
    assert max(map(len, lines(scene))) == 8
    assert len(lines(scene)) == len(scene.game.moves()) - 1
    for line in lines(scene):
        assert len(ankh_map.parts(ankh_map.LAND, ankh_map.edges(" ".join(line)))) == 4
