"""Worked examples: the rulebook's own are 1 to 11, and the rest are computed from its rules."""

import pytest

from simbalance.games.imhotep import Card, Source, scoring
from tests.games.imhotep.positions import G, K, N, W, give, offered, play, position, stack_deck
from tests.imhotep_notation import build, site_points

SITES = {
    1: ("pyramid", "A", "GWNW", [0, 3, 3, 2]),
    2: ("temple", "A", "WWNKG G", [1, 1, 1, 2]),
    3: ("temple", "A", "GKWGN NW", [0, 2, 2, 1]),
    4: ("burial", "A", "NNW GNW GKN GGG G", [1, 3, 7, 17]),
    5: ("obelisks", "A", "KKK WWWW GGG", [7, 15, 0, 7]),
    6: ("pyramid", "B", "Nm Km Nm Wl", [3, 2, 3, 0]),
    7: ("temple", "B", "KNWWK G", [1, 1, 2, 1]),
    8: ("burial", "B", "WKG NKG GWG WKG W", [8, 12, 3, 11]),
    9: ("obelisks", "B", "NNN WW KWG", [1, 9, 10, 1]),
    12: ("pyramid", "A", "KKKKKKKKK KKKK K", [34, 0]),
    13: ("pyramid", "A", "KWKWKWKWK WKWK W KW", [21, 15]),
    14: ("pyramid", "A", "KWNNKWWNK KW", [11, 9, 6]),
    15: ("pyramid", "B", "Kl Wl Kl Wl Kl", [9, 3]),
    16: ("pyramid", "B", "Kr Wr Nr Kr Wm Nr", [3, 5, 7]),
    17: ("pyramid", "B", "Kl Kl Kl Kl Kl Wm Wm Wm Wm Wm Kr Wr Kr Wr Kr Wx Kx", [22, 16]),
    18: ("temple", "A", "KKKK WW", [2, 2]),
    19: ("temple", "A", "KKKKW W", [3, 2, 0]),
    20: ("temple", "A", "KWNKW NNNNN K", [1, 0, 4]),
    21: ("temple", "B", "KWKW K", [2, 2]),
    22: ("temple", "B", "KWN", [1, 2, 1]),
    23: ("burial", "A", "KWK WKW KWK", [5, 4]),
    24: ("burial", "A", "WWK KWW", [2, 10]),
    25: ("burial", "A", "KWK KWK KKK", [19, 3]),
    26: ("burial", "A", "KWK KWK KK", [13, 3]),
    27: ("burial", "A", "WWK WKK KK", [15, 6]),
    28: ("burial", "B", "KKW WKW", [14, 14]),
    29: ("burial", "B", "KWN WNK NKW", [12, 12, 12]),
    30: ("burial", "B", "KWN WNG NGK GKW", [9, 9, 9, 9]),
    31: ("burial", "B", "KKK KKK WWW NNW GWN", [20, 14, 6, 2]),
    32: ("burial", "B", "K", [8, 0]),
    33: ("obelisks", "A", "KKKKKK WWWWWW", [5, 5]),
    34: ("obelisks", "A", "KKK", [10, 0]),
    35: ("obelisks", "A", "KKKKK WWWWW NNNNN", [6, 6, 6]),
    36: ("obelisks", "A", "KKKKK WW", [15, 10, 0, 0]),
    37: ("obelisks", "B", "KKWWWKK", [10, 10]),
    38: ("obelisks", "B", "KKKKKK WW N", [19, 2, 1]),
    39: ("obelisks", "B", "KKK WWW NNN GGG KKK WWW NNN GGG KK", [18, 14, 13, 12]),
}
# Black holds the cards, and White built the site.
CARDS = {
    10: ("burial_decoration", "burial", "W" * 13, 4),
    11: ("statue " * 3, "burial", "", 6),
    40: ("statue " * 10, "burial", "", 25),
    41: ("temple_decoration " * 2, "temple", "W" * 11, 6),
    42: ("obelisk_decoration", "obelisks", "WWW NNN WW NN G", 3),
}


@pytest.mark.parametrize("example", SITES)
def test_site(example):
    site, side, stones, expected = SITES[example]
    assert site_points(site, side, len(expected), stones) == expected


@pytest.mark.parametrize("example", CARDS)
def test_cards(example):
    held, site, stones, expected = CARDS[example]
    game = position(obelisks="B")
    give(game, K, held)
    build(game.state, site, stones)
    assert scoring.score(game.state, K) == expected


def test_6_the_middle_pyramid_gives_stones():
    game = position("NKNW .", sleds=[0, 0, 1, 0], pyramid="B")
    play(game, "sail ship 1 to pyramid", *["build middle pyramid"] * 3, "build left pyramid")
    assert game.state.sled == [0, 0, 4, 0]


def test_7_three_players_may_take_stones_and_white_draws():
    game = position("G", sleds=[0, 0, 0, 0], temple="B")
    build(game.state, "temple", "KNWWK")
    stack_deck(game, "statue")
    game.play("sail ship 1 to temple")
    for seat in (G, W, K):
        assert (game.state.seat, offered(game)) == (seat, {"take points", "take stones"})
        game.play("take stones")
    assert game.state.sled == [2, 2, 0, 2]
    assert [points[Source.TEMPLE] for points in game.state.points] == [0, 0, 2, 0]
    assert [cards[Card.STATUE] for cards in game.state.cards] == [0, 1, 0, 0]


def test_9_a_tower_pays_at_once_and_waiting_stones_at_the_end():
    game = position(obelisks="B")
    build(game.state, "obelisks", "NNN WW KWG")
    assert [points[Source.OBELISKS] for points in game.state.points] == [0, 9, 10, 0]


def test_15_the_left_pyramid_gives_a_card():
    game = position("KW .", 2, pyramid="B")
    stack_deck(game, "statue")
    play(game, "sail ship 1 to pyramid", "build left pyramid", "build left pyramid")
    assert [cards[Card.STATUE] for cards in game.state.cards] == [0, 1]


def test_16_the_right_pyramid_offers_a_load():
    game = position("KWNK ..", 3, pyramid="B")
    play(game, "sail ship 1 to pyramid", *["build right pyramid"] * 4)
    assert game.state.seat == K
    assert offered(game) == {"decline", "load ship 2 slot 1", "load ship 2 slot 2"}


@pytest.mark.parametrize(
    ("stones", "choosers", "drawn"), [("KWKW K", [K, K], [0, 1]), ("KWN", [K, N], [0, 0, 0])]
)
def test_21_and_22_only_a_stone_on_the_fourth_space_draws(stones, choosers, drawn):
    game = position("K", len(drawn), temple="B")
    build(game.state, "temple", stones)
    stack_deck(game, "statue")
    game.play("sail ship 1 to obelisks")
    for seat in choosers:
        assert game.state.seat == seat
        game.play("take points")
    assert game.state.round == 2
    assert [cards[Card.STATUE] for cards in game.state.cards] == drawn


def test_43_only_unplayed_blue_cards_score():
    game = position()
    give(game, K, "statue statue lever sail hammer")
    play(game, "play hammer", "load ship 1 slot 1")
    assert scoring.score(game.state, K) == 5


@pytest.mark.parametrize(
    ("sites", "expected"), [("pyramid burial", 33), ("pyramid temple burial obelisks", 38)]
)
def test_44_and_45_wrath_is_one_penalty_and_covered_stones_count(sites, expected):
    state = position(wrath=True).state
    for site in sites.split():
        build(state, site, "K")
    build(state, "temple", "WWWWW")
    scoring.end_game(state)
    others = sum(state.points[K][: Source.WRATH])
    state.points[K][Source.PYRAMID] += 38 - others
    assert K not in state.temple
    assert scoring.score(state, K) == expected


@pytest.mark.parametrize(
    ("totals", "sleds", "winners"), [([44, 44, 40], [1, 3, 5], [W]), ([50, 50], [2, 2], [K, W])]
)
def test_46_and_47_the_sled_breaks_a_tie(totals, sleds, winners):
    state = position(players=len(totals), sleds=sleds).state
    for seat, total in enumerate(totals):
        state.points[seat][Source.PYRAMID] = total
    scoring.end_game(state)
    assert [seat for seat in range(state.players) if state.has_won(seat)] == winners
