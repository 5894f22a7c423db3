"""The rulings in `docs/games/imhotep.md`. Black opens, and a ship is written bow first."""

import pytest

from simbalance.games.imhotep import Card, Site, Source, Step, scoring
from simbalance.kit import AUTO
from tests.games.imhotep.positions import (
    G,
    K,
    N,
    W,
    give,
    named,
    offered,
    play,
    points,
    position,
    stack_deck,
)
from tests.imhotep_notation import build, site_points

# Turns


def test_a_player_without_an_action_passes():
    game = position("....", sleds=[0, 1, 1, 1], quarries=[0, 9, 9, 9])
    assert game.moves() == [AUTO]
    game.play(AUTO)
    assert (game.state.seat, game.state.turn, game.state.round) == (W, 2, 1)


def test_when_nobody_can_act_the_round_ends():
    game = position("KW.. ...", 2, sleds=[1, 0], quarries=[0, 0])
    build(game.state, "temple", "W")
    play(game, "load ship 2 slot 1", AUTO)
    assert game.state.round == 1
    game.play(AUTO)
    assert (game.state.round, game.state.turn, game.state.seat) == (2, 4, W)
    assert game.state.quarry == [2, 1]
    assert points(game, Source.TEMPLE) == [0, 1]


def test_a_harmful_action_is_compulsory():
    game = position("W", sleds=[5, 0, 0, 0])
    assert offered(game) == {f"sail ship 1 to {site.name.lower()}" for site in Site}


@pytest.mark.parametrize(
    ("sled", "quarry", "taken"), [(0, 9, 3), (3, 9, 2), (0, 2, 2), (0, 1, 1), (4, 2, 1)]
)
def test_taking_stones_is_limited_by_sled_and_quarry(sled, quarry, taken):
    game = position(sleds=[sled] * 4, quarries=[quarry] * 4)
    game.play("take stones")
    assert (game.state.sled[K], game.state.quarry[K]) == (sled + taken, quarry - taken)


def test_ships_need_their_minimum_load_and_a_free_dock():
    game = position("WW.. W.. .W W")
    assert offered(game, "sail ship 1") == offered(game, "sail ship 2") == set()
    game.play("sail ship 3 to temple")
    sites = ("market", "pyramid", "burial", "obelisks")
    assert offered(game, "sail") == {f"sail ship 4 to {site}" for site in sites}


def test_unloading_starts_at_the_bow_and_skips_gaps():
    game = position("G.WN .")
    game.play("sail ship 1 to pyramid")
    assert points(game, Source.PYRAMID) == [0, 1, 3, 2]


def test_the_temple_pays_when_no_ship_went_there():
    game = position("W")
    build(game.state, "temple", "GG")
    game.play("sail ship 1 to obelisks")
    assert points(game, Source.TEMPLE) == [0, 0, 0, 2]


# The Market and red cards


def test_every_stone_must_take_a_card_and_twins_are_two_options():
    game = position("W .", market="statue lever statue sail")
    game.play("sail ship 1 to market")
    assert game.state.seat == W
    assert offered(game) == {"take statue", "take lever", "take statue (copy 2)", "take sail"}


@pytest.mark.parametrize("side", "AB")
def test_both_markets_serve_a_full_ship(side):
    game = position("KWNG .", sides=side + "AAAA")
    game.play("sail ship 1 to market")
    while game.state.step != Step.ACTION:
        game.step()
    assert [sum(cards) for cards in game.state.cards] == [1, 1, 1, 1]
    assert len(game.state.market) == len(game.state.pair) == 0


def test_a_market_stone_cannot_pay_for_its_own_red_card_but_an_earlier_one_can():
    game = position("KK .", quarries=[0, 9, 9, 9], market="paved_path sarcophagus")
    play(game, "sail ship 1 to market", "take paved path", "take sarcophagus")
    state = game.state
    assert (state.stones[K][Site.OBELISKS], state.stones[K][Site.BURIAL]) == (0, 1)
    assert (state.sled[K], state.quarry[K]) == (2, 1)
    assert state.market_deck.discards[Card.PAVED_PATH] == 1


def test_a_red_card_needs_no_dock_and_takes_none():
    game = position("G KW N", market="entrance sarcophagus")
    play(game, "sail ship 1 to pyramid", "sail ship 2 to market")
    play(game, "take entrance", "take sarcophagus")
    assert points(game, Source.PYRAMID) == [1, 0, 0, 2]
    assert "sail ship 3 to burial" in offered(game)


def test_only_the_kept_card_of_the_pair_acts():
    game = position("W .", sides="B")
    game.state.pair.copy_from(named("paved_path statue"))
    play(game, "sail ship 1 to market", "take pair")
    assert offered(game) == {"keep paved path", "keep statue"}
    game.play("keep statue")
    assert game.state.built[Site.OBELISKS] == 0
    assert game.state.market_deck.discards[Card.PAVED_PATH] == 1


def test_a_red_card_from_a_pyramid_acts_before_the_next_stone():
    game = position("KWN .", pyramid="B")
    stack_deck(game, "entrance")
    play(game, "sail ship 1 to pyramid", "build left pyramid", "build left pyramid")
    assert game.state.seat == W
    assert game.state.market_deck.discards[Card.ENTRANCE] == 0
    game.play("build left pyramid")
    assert (game.state.seat, points(game, Source.PYRAMID)) == (N, [2, 1 + 3, 0, 0])
    assert game.state.market_deck.discards[Card.ENTRANCE] == 1


def test_a_red_card_from_the_temple_acts_before_the_next_space_even_in_the_last_round():
    game = position("K", sleds=[5, 5, 5, 0], pyramid="B", temple="B", rounds=1)
    build(game.state, "temple", "KKKNG")
    stack_deck(game, "entrance")
    game.play("sail ship 1 to burial")
    assert (game.state.seat, game.state.step) == (N, Step.PYRAMID)
    game.play("build right pyramid")
    assert (game.state.seat, game.state.step) == (G, Step.TEMPLE)


def test_red_cards_earn_perks_and_towers():
    game = position("KK .", market="entrance paved_path", pyramid="B", obelisks="B")
    build(game.state, "pyramid", "Wm Wm")
    build(game.state, "obelisks", "KK")
    play(game, "sail ship 1 to market", "take entrance", "build middle pyramid", "take paved path")
    assert game.state.sled[K] == 5
    assert (points(game, Source.PYRAMID)[K], points(game, Source.OBELISKS)[K]) == (1, 10)


def test_an_empty_deck_is_made_anew_from_all_discards():
    game = position("KW .", pyramid="B")
    stack_deck(game, "statue", copies=0)
    game.state.unseen_discards.append(Card.LEVER)
    game.state.market_deck.discard(Card.LEVER)
    play(game, "sail ship 1 to pyramid", "build left pyramid", "build left pyramid")
    assert game.state.blue_cards[W][Card.LEVER] == game.state.market_deck.size == 1


# Blue cards


@pytest.mark.parametrize(
    ("card", "fleet", "sled", "quarry", "playable"),
    [
        ("chisel", "W. W.", 2, 9, True),
        ("chisel", "W. W.", 1, 9, False),
        ("chisel", "W. WW", 5, 9, False),
        ("sail", "WW..", 1, 9, True),
        ("sail", "WW..", 0, 9, False),
        ("sail", "W...", 1, 9, False),
        ("sail", "WW", 1, 9, False),
        ("lever", "W.", 0, 9, True),
        ("lever", "W..", 5, 9, False),
        ("hammer", "..", 0, 1, True),
        ("hammer", "WW", 0, 9, False),
        ("hammer", "..", 5, 9, False),
        ("hammer", "..", 2, 0, False),
    ],
)
def test_a_blue_card_must_be_carried_out_in_full(card, fleet, sled, quarry, playable):
    game = position(fleet, sleds=[sled] * 4, quarries=[quarry] * 4)
    give(game, K, card)
    assert offered(game, "play") == ({f"play {card}"} if playable else set())


@pytest.mark.parametrize("sled", [3, 4])
def test_a_hammer_fills_the_sled_before_it_loads(sled):
    game = position(sleds=[sled] * 4)
    give(game, K, "hammer hammer")
    play(game, "play hammer", "load ship 1 slot 2")
    assert (game.state.sled[K], game.state.seat) == (4, W)
    assert game.state.market_deck.discards[Card.HAMMER] == 1


def test_a_chisel_may_load_two_ships():
    game = position(".. ..")
    give(game, K, "chisel")
    play(game, "play chisel", "load ship 1 slot 2", "load ship 2 slot 1")
    assert (game.state.sled[K], game.state.seat, game.state.turn) == (0, W, 2)


def test_a_sail_card_sails_the_ship_that_it_loaded():
    game = position("W... W.. W")
    give(game, K, "sail")
    game.play("play sail")
    assert offered(game) == {"load ship 2 slot 2", "load ship 2 slot 3"}
    game.play("load ship 2 slot 3")
    assert offered(game) == {f"sail ship 2 to {site.name.lower()}" for site in Site}


def test_a_lever_sets_the_whole_order_before_anything_is_unloaded():
    game = position("WN.G .")
    give(game, K, "lever")
    play(game, "play lever", "sail ship 1 to market", "unload ship 1 slot 4")
    assert offered(game) == {"unload ship 1 slot 1", "unload ship 1 slot 2"}
    play(game, "unload ship 1 slot 1", "unload ship 1 slot 2")
    for seat in (G, W, N):
        assert (game.state.seat, game.state.step) == (seat, Step.MARKET)
        game.step()


@pytest.mark.parametrize(
    "moves",
    [
        ["play lever", "sail ship 1 to burial", "unload ship 1 slot 1"],
        ["play sail", "load ship 1 slot 2", "sail ship 1 to burial"],
    ],
)
def test_a_blue_card_can_end_the_round(moves):
    game = position("G.")
    give(game, K, "lever sail")
    play(game, *moves)
    assert (game.state.round, game.state.seat) == (2, W)


# The end of a round, and the B sides


def test_the_last_ship_is_unloaded_before_the_temple_pays():
    game = position("NG")
    game.play("sail ship 1 to temple")
    assert points(game, Source.TEMPLE) == [0, 0, 1, 1]

    game = position("G", market="paved_path")
    build(game.state, "temple", "N")
    game.play("sail ship 1 to market")
    assert points(game, Source.TEMPLE) == [0, 0, 0, 0]
    game.play("take paved path")
    assert (points(game, Source.TEMPLE), game.state.built[Site.OBELISKS]) == ([0, 0, 1, 0], 1)
    assert (game.state.round, game.state.seat) == (2, W)


@pytest.mark.parametrize(("fleet", "sled"), [("N. ..", 0), ("N. WW", 3), ("N.", 3)])
def test_the_load_perk_is_lost_without_a_stone_or_a_slot(fleet, sled):
    game = position(fleet, sleds=[sled] * 4, pyramid="B")
    build(game.state, "pyramid", "Gr Gr Gr")
    play(game, "sail ship 1 to pyramid", "build right pyramid")
    assert points(game, Source.PYRAMID)[N] == 1
    assert (game.state.step, game.state.seat, game.state.sled[N]) == (Step.ACTION, W, sled)


def test_the_load_perk_is_lost_while_the_temple_pays():
    game = position("K.", sleds=[5] * 4, pyramid="B", temple="B")
    build(game.state, "pyramid", "Gr Gr Gr")
    build(game.state, "temple", "KKKN")
    stack_deck(game, "entrance")
    play(game, "sail ship 1 to burial", "build right pyramid")
    assert (game.state.round, game.state.sled[N], points(game, Source.PYRAMID)[N]) == (2, 5, 1)


@pytest.mark.parametrize(("choice", "can_sail"), [("load ship 2 slot 1", True), ("decline", False)])
def test_the_load_perk_sails_nothing_and_keeps_the_turn_order(choice, can_sail):
    game = position("N ..", pyramid="B")
    build(game.state, "pyramid", "Gr Gr Gr")
    play(game, "sail ship 1 to pyramid", "build right pyramid", choice)
    assert (game.state.round, game.state.seat) == (1, W)
    assert bool(offered(game, "sail ship 2")) == can_sail


def test_an_unfinished_small_pyramid_must_be_picked():
    game = position("K .", pyramid="B")
    build(game.state, "pyramid", "Wl" * 5 + "Wm" * 4 + "Wr" * 5)
    game.play("sail ship 1 to pyramid")
    assert offered(game) == {"build middle pyramid"}


@pytest.mark.parametrize(("sled", "quarry"), [(5, 9), (0, 0)])
def test_temple_b_pays_the_point_when_no_stone_is_on_offer(sled, quarry):
    game = position("W", sleds=[sled] * 4, quarries=[quarry] * 4, temple="B")
    game.play("sail ship 1 to temple")
    assert (game.state.round, points(game, Source.TEMPLE)) == (2, [0, 1, 0, 0])


def test_temple_b_is_paid_in_full_in_the_last_round():
    game = position("W", 2, sleds=[1, 2], temple="B", rounds=1)
    build(game.state, "temple", "KWK")
    game.state.points[K][Source.PYRAMID] = 3
    stack_deck(game, "statue")
    play(game, "sail ship 1 to temple", "take stones", "take stones")
    assert [scoring.score(game.state, seat) for seat in (K, W)] == [3, 2 + 1]
    assert (game.state.has_won(K), game.state.has_won(W)) == (True, False)


def test_a_ninth_tower_scores_five():
    assert site_points("obelisks", "B", 2, "K" * 24 + "WWW") == [55, 5]


def test_wrath_ignores_the_market_and_can_make_a_total_negative():
    game = position(wrath=True, sides="B")
    for site, stones in {"pyramid": "Wl", "temple": "W", "burial": "W", "obelisks": "W"}.items():
        build(game.state, site, stones)
    scoring.end_game(game.state)
    assert points(game, Source.WRATH) == [-5, 0, -5, -5]
    assert scoring.score(game.state, K) == -5
