"""The naive Ankh referee against examples worked out from the rules."""

from copy import deepcopy

import pytest

from tests.naive import ankh_options as legal
from tests.naive.ankh import conflict_event, forget, merge, score_palace, winners
from tests.naive.ankh_conflict import figure_strength, resolve_conflict
from tests.naive.ankh_map import LAND, RIVERS, WATER, caravan_lines, edges, parts
from tests.naive.ankh_position import Figure, Monument, Readings, ascending, blank_position

WEST_4 = "A3-A4 A4-B3 B3-B4 B4-C4"
EAST_4 = "F6-G6 G6-G7 G7-H6 H6-H7"


def layout(*sides, neutral="", **readings):
    """Each text is one side's pieces, as "god:B5 B4 obelisk:A5"; a bare hex is a warrior."""
    position = blank_position(len(sides), Readings(**readings))
    for owner, text in [*enumerate(sides), (None, neutral)]:
        for piece in text.split():
            kind, _, spot = piece.rpartition(":")
            if kind in ("obelisk", "pyramid", "temple"):
                position.monuments[spot] = Monument(kind, owner)
            else:
                position.figures[spot] = Figure(owner, kind or "warrior")
                if kind not in ("", "god"):
                    position.gods[owner].guardians.append(kind)
    return position


def give(position, **values):
    for name, by_side in values.items():
        for side, value in enumerate(by_side):
            setattr(position.gods[side], name, value)
    return position


def script(**answers):
    """Choices that give each kind's answers in turn, and then decline."""

    def choices(kind, side, options):
        if answers.get(kind):
            return answers[kind].pop(0)
        return False if False in options else None

    return choices


def fight(position, trigger=0, **answers):
    before = deepcopy(position)
    after = resolve_conflict(position, trigger, script(**answers))
    assert position == before
    assert not any(answers.values()), "some answers were never asked for"
    return after


def each(position, name):
    return [getattr(god, name) for god in position.gods.values()]


def test_the_map_has_its_published_counts():
    assert (len(LAND), len(WATER), len(RIVERS)) == (82, 19, 31)
    assert sorted(map(len, parts(LAND, frozenset()))) == [22, 28, 32]


@pytest.mark.parametrize(
    ("camels", "count"),
    [
        ("", 92),
        (WEST_4, 71),
        (WEST_4 + " F6-F7 F6-G7 G6-G7 G6-H6 H5-H6 H6-I6", 54),
        (EAST_4, 72),
        (EAST_4 + " A5-A6 A5-B5 B4-B5", 53),
    ],
)
def test_counts_of_first_caravans(camels, count):
    assert len(caravan_lines(edges(camels))) == count


def test_a_caravan_leaves_six_hexes_a_side_and_allows_one_swap():
    line, lines = edges("A4-A5 A5-B4 B4-B5"), caravan_lines(frozenset())
    assert line in lines
    assert edges("H3-I3 I3-I4") not in lines
    # Either part keeps the token; then no swap, or either part with either of two other regions.
    assert len(legal.caravan_numberings(blank_position(2), line)) == 2 * (1 + 2 * 2)


def test_the_opening_of_a_game_for_two():
    position = layout(
        "god:B5 B4 obelisk:A5",
        "god:G7 G6 temple:F6",
        neutral="pyramid:B8 temple:D0 pyramid:F2 obelisk:I1 pyramid:I5",
    )
    assert legal.followers_gained(position, 0) == 1
    assert legal.second_actions(position, 0, "gain") == {"unlock"}
    assert len(legal.unlockable_powers(position, 0)) == 4
    assert legal.controllable_monuments(position, 1) == set()
    ends = legal.destinations(position, "B5") - {"B5"}
    assert len(ends) == 20
    assert ends & {"E5", "C5", "B8", "F5"} == {"E5"}
    position.markers["gain"] = 2
    assert legal.second_actions(position, 0, "gain") == set()


def test_control_needs_adjacency_and_takes_from_enemies_last():
    position = layout("god:G5", "temple:G4", neutral="pyramid:F5")
    assert legal.followers_gained(position, 0) == 0
    assert legal.controllable_monuments(position, 0) == set()
    del position.monuments["F5"]
    assert legal.controllable_monuments(position, 0) == {"G4"}


def test_satet_pushes_into_the_hex_she_left_and_perhaps_over_a_river():
    for across, ends in ((True, {"A2", "B0", "B1"}), (False, {"A2"})):
        position = layout("satet:A2", "god:A1", push_across_borders=across)
        assert legal.pushes(position, "A2") == {("A1", end) for end in ends}


def test_summons_of_every_sort():
    position = layout("god:A1 pyramid:C9", "god:G7")
    give(position, guardians=[["apep"]], powers=[{"pyramid_attuned"}], underworld=[{"K2"}])
    give(position, trapped=[[], [0]])
    kinds = {"warrior", "apep", "trapped_warrior"}
    by_pyramid = {(kind, spot) for kind in kinds for spot in ("B8", "C8", "D8")}
    assert legal.pyramid_summons(position, 0, "C9") == by_pyramid
    assert legal.underworld_summons(position, 0) == {(kind, "K2") for kind in kinds}
    others = {(kind, "A2") for kind in kinds} | {("apep", spot) for spot in WATER}
    assert legal.normal_summons(position, 0) == by_pyramid | others


def test_domination_is_two_gains():
    position = layout("god:A1 A2 A3 pyramid:A4 pyramid:A5 temple:A6", "temple:A7 obelisk:A8")
    assert each(fight(position), "devotion") == [2, 0]
    give(position, devotion=[5], powers=[{"bountiful"}])
    assert each(fight(position), "devotion") == [9, 0]


@pytest.mark.parametrize(("bid", "left"), [(1, {"A1", "A2"}), (2, {"A1"})])
def test_a_plague_spares_only_the_sole_highest_bidder(bid, left):
    position = give(layout("god:A1 A2", "A4 A5 A6"), followers=[2, 2])
    after = fight(position, card=["chariots", "plague"], bid=[2, bid])
    assert set(after.figures) == left
    assert (each(after, "devotion"), each(after, "followers")) == ([1, 0], [0, 2 - bid])


def test_the_tiebreaker_serves_only_the_tied():
    position = layout("A1", "A3", "A5 A6")
    after = fight(position, 2, card=["chariots", "chariots", "cycle"])
    assert (after.figures, each(after, "devotion")) == ({}, [0, 0, 0])
    assert each(after, "played") == [{"chariots"}, {"chariots"}, set()]
    after = fight(position, 1, card=["chariots", "chariots", "cycle"], tiebreaker=[True])
    assert (set(after.figures), each(after, "devotion")) == ({"A3"}, [0, 1, 0])


def test_a_flood_shelters_fertile_ground():
    after = fight(layout("A1 A2 A3", "god:A8"), card=["flood", "chariots"])
    assert (set(after.figures), after.gods[0].followers) == ({"A1", "A2", "A8"}, 3)


@pytest.mark.parametrize(("piece", "devotion"), [("god:A1", 1), ("A1", 0)])
def test_building_before_the_plague(piece, devotion):
    position = give(layout(piece, "god:A8", plague_before_build=False), followers=[3])
    after = fight(position, card=["build", "plague"], build=[("temple", "A4")], bid=[0, 0])
    assert (after.gods[0].followers, after.gods[0].devotion) == (0, devotion)


@pytest.mark.parametrize(
    ("pieces", "powers", "cards", "start", "end"),
    [
        (("god:A1 A2 A3 A4", "A7 A8"), {"glorious", "bountiful"}, ["drought", "cycle"], 10, 16),
        (("god:A1 temple:A4", "A8"), {"bountiful"}, ["chariots", "cycle"], 20, 23),
        (("god:A1 A2 A3", "A8"), {"magnanimous"}, ["miracle", "chariots"], 22, 26),
    ],
)
def test_gains_from_cards_and_powers(pieces, powers, cards, start, end):
    position = give(layout(*pieces), powers=[powers], devotion=[start])
    assert fight(position, card=list(cards)).gods[0].devotion == end


def test_the_lower_token_scores_first():
    position = layout("god:A1 temple:A2", "god:A8 obelisk:A7")
    assert winners(fight(give(position, devotion=[30, 30]), card=["cycle", "cycle"])) == {1}
    after = fight(give(position, devotion=[12, 12]), card=["cycle", "cycle"])
    assert (each(after, "devotion"), ascending(after, [0, 1])) == ([13, 13], [1, 0])


def test_a_god_is_strengthened_unless_an_androsphinx_is_adjacent():
    position = layout("god:A1 obelisk:A4 obelisk:A5 obelisk:G7", "androsphinx:B1")
    give(position, powers=[{"resplendent"}], trapped=[[1, 1]])
    assert figure_strength(position, "A1") == 5
    position.figures["A2"] = position.figures.pop("B1")
    assert figure_strength(position, "A1") == 0


def test_apep_is_on_both_shores_until_killed():
    assert each(fight(layout("apep:E6", "")), "devotion") == [2, 0]
    after = fight(layout("apep:E6", "god:A1"), card=["cycle", "chariots"])
    assert each(after, "devotion") == [0, 1]


def test_a_mummy_dies_twice_and_a_cat_costs_the_others():
    position = layout("god:A1 mummy:A4 cat_mummy:A5", "god:A8", "")
    give(position, devotion=[5, 5, 5])
    after = fight(position, card=["miracle", "plague"], bid=[0, 0], mummy=["A2", "A2"])
    # The battle is tied 2 to 2, so the Miracle counts three deaths and nobody gains a win.
    assert (each(after, "devotion"), set(after.figures)) == ([8, 4, 4], {"A1", "A2", "A8"})


def test_the_abilities_of_the_gods():
    position = layout("A3 A8", "god:A4 A6", "")
    give(position, abilities=[{"isis", "osiris"}, {"amun", "ra"}, {"anubis"}])
    position.figures["A6"] = Figure(1, "warrior", radiant=True)
    after = fight(
        position,
        amun=[True],
        card=["chariots", "chariots"],
        second_card=["drought"],
        trap=[0],
        underworld=[(None, "A8")],
    )
    assert (set(after.figures), each(after, "devotion")) == ({"A3", "A4", "A6"}, [0, 4, 0])
    assert (after.gods[0].underworld, after.gods[2].trapped) == ({"A8"}, [0])


def test_a_scorpion_strikes_before_an_obelisk_brings_it():
    position = layout("god:A1 obelisk:A4", "god:A8 temple:G4 temple:F5 temple:F4")
    position.figures["G5"] = Figure(0, "scorpion", aim=5)
    give(position, powers=[{"obelisk_attuned", "commanding", "omnipresent", "worshipful"}])
    after = fight(position, obelisk=[("G5", "A5")], aim=[2], card=["cycle"] * 2, worship=[True])
    assert set(after.monuments) == {"A4", "F4", "F5"}
    # Obelisks, the win and worship against the two temples that the river saved.
    assert (each(after, "devotion"), after.gods[0].followers) == ([3, 1], 1 + 2 + 3 - 2)


def test_the_two_lowest_merge():
    position = layout("", "", "god:A1 satet:A2", "god:A8 A7 satet:A6 mummy:A5 temple:A4")
    give(position, devotion=[19, 15, 12, 9], followers=[0, 0, 2, 4])
    give(position, abilities=[set(), set(), {"ra"}, {"isis"}])
    after = merge(position, script(keep_guardian=[("mummy", "A5")]))
    god = after.gods[2]
    assert (god.devotion, god.followers, god.abilities) == (9, 6, {"ra", "isis"})
    assert (set(after.figures), after.monuments) == ({"A1", "A2", "A5"}, {})
    assert legal.second_actions(after, 3, "move") == set()
    god.devotion, after.events_done = 25, 17
    assert winners(conflict_event(after, 0, script())) == {2, 3}


@pytest.mark.parametrize(
    ("devotion", "result"), [([24, 21, 20], None), ([24, 20, 20], {0}), ([20, 19, 18], set())]
)
def test_gods_in_the_red_are_forgotten(devotion, result):
    after = forget(give(blank_position(3), devotion=devotion))
    assert 2 in after.forgotten
    assert winners(after) == result


def test_the_palace_rewards_strict_majorities():
    position = give(layout("god:A1 temple:A2", "", pharaoh=True), priests=[[1, 1, 3], [1, 3, 2]])
    position.pharaoh = "G3"
    position.political_row, position.political_deck = ["move", "priest", "warrior"], ["follower"]
    after = score_palace(position, script(pharaoh=["G6"]))
    assert (each(after, "priests"), after.pharaoh) == ([[3], [1, 3]], "G6")
    assert (after.gods[1].political_hand, after.gods[1].followers) == (["warrior"], 2)
    assert after.political_row == ["follower", "move", "priest"]
    assert legal.priest_placings(after, 0) == {2, 4}
    assert legal.priest_moves(after, 0) == {(3, 2), (3, 4)}
