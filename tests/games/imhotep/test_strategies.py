"""`default` plays well on both sides, and each style plays as its name says."""

import numpy as np
import pytest

from simbalance.engine.play.playthrough import Playthrough
from simbalance.games.imhotep import GAME, Site, Source
from simbalance.games.imhotep.moves import only
from tests.games.imhotep.positions import K, N, W, give, play, position
from tests.games.imhotep.tables import play_blocks, table
from tests.imhotep_notation import build

LAYOUTS = ["A", "B", "ABABA", "BABAB"]
FAVOURITE_SITES = {
    "pyramid": "pyramid",
    "temple": "temple",
    "burial": "burial",
    "obelisks": "obelisks",
    "collector": "market",
}
STYLES = [*FAVOURITE_SITES, "spoiler"]


def least_win_share(strategy, rival, blocks, **settings):
    """Three errors below the share against three rivals. A block is a game in each seat."""
    rows = play_blocks([strategy, rival, rival, rival], blocks, **settings)
    wins = rows.seats["win_share"][rows.first].reshape(blocks, 4).mean(axis=1)
    return wins.mean() - 3 * wins.std() / np.sqrt(blocks)


@pytest.mark.parametrize("sides", LAYOUTS)
def test_default_beats_random_and_greedy(sides):
    assert least_win_share("default", "random", 250, sides=sides) >= 0.90
    assert least_win_share("default", "greedy", 40, sides=sides) >= 0.35


@pytest.mark.parametrize("sides", "AB")
def test_default_uses_every_site_and_most_of_its_blue_cards(sides):
    rows = play_blocks(["default"] * 4, 500, sides=sides)
    assert min(rows.mean(f"stones_{site}") for site in FAVOURITE_SITES.values()) > 2
    taken = sum(rows.mean(f"cards_{card}") for card in ("lever", "hammer", "sail", "chisel"))
    assert rows.mean("points_blue_cards") < taken / 2


def choice_of(strategy, game):
    """What a strategy plays in a position that was set up by hand.

    The positions below are in a last round, where the best move is beyond doubt.
    """
    seated = Playthrough(table([strategy] * 4))
    seated.state.copy_from(game.state)  # with its settings
    return GAME.name_of(seated.state, seated.choose())


def test_default_finishes_its_tower():
    game = position("KK", sleds=[5] * 4, obelisks="B", rounds=1)
    build(game.state, "obelisks", "K")
    assert choice_of("default", game) == "sail ship 1 to obelisks"


def test_default_keeps_a_rival_from_a_tower():
    game = position("WW", sleds=[5] * 4, sides="B", rounds=1)
    build(game.state, "obelisks", "W")
    assert choice_of("default", game) != "sail ship 1 to obelisks"


@pytest.mark.parametrize(("leader", "site"), [(W, "burial"), (N, "obelisks")])
def test_default_sails_against_the_leader(leader, site):
    """Of the two free sites, the Obelisks give White 5 points and the Burial Chamber Brown."""
    game = position("NW", sleds=[5] * 4, obelisks="B", rounds=1, obelisks_b_points=[7])
    game.state.free_sites = only(Site.BURIAL) | only(Site.OBELISKS)
    build(game.state, "obelisks", "WW")
    build(game.state, "burial", "NNN NGG")
    game.state.points[leader][Source.PYRAMID] = 40
    assert choice_of("default", game) == f"sail ship 1 to {site}"


def test_default_completes_a_set_of_statues():
    game = position("K .", market="lever statue entrance temple_decoration", rounds=1)
    give(game, K, "statue statue statue statue")
    game.play("sail ship 1 to market")
    assert choice_of("default", game) == "take statue"


def test_default_puts_its_own_stone_first_with_a_lever():
    game = position("WNK .", market="statue lever lever lever", rounds=1)
    give(game, K, "lever statue statue statue statue")
    play(game, "play lever", "sail ship 1 to market")
    assert choice_of("default", game) == "unload ship 1 slot 3"


@pytest.mark.parametrize("sides", "AB")
@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_competent(style, sides):
    assert least_win_share(style, "random", 150, sides=sides) >= 0.90
    assert least_win_share(style, "default", 500, sides=sides) >= 0.125  # half a fair share


@pytest.mark.parametrize("sides", "AB")
@pytest.mark.parametrize("style", FAVOURITE_SITES)
def test_each_style_favours_its_own_site(style, sides):
    rows = play_blocks([style, "default", "default", "default"], 250, sides=sides)
    ratios = {
        site: rows.mean(f"stones_{site}") / rows.others(f"stones_{site}")
        for site in FAVOURITE_SITES.values()
    }
    assert ratios.pop(FAVOURITE_SITES[style]) > 1.25
    assert max(ratios.values()) < 1.05


@pytest.mark.parametrize("sides", "AB")
def test_the_spoiler_lowers_its_rivals_scores(sides):
    usual = play_blocks(["default"] * 4, 2000, sides=sides).seats["score"].mean(axis=1)
    rows = play_blocks(["spoiler", "default", "default", "default"], 2000, sides=sides)
    spoiled = rows.seats["score"][~rows.first].reshape(2000, -1).mean(axis=1)
    drop = usual - spoiled  # block by block, on the same cards
    assert drop.mean() > 4 * drop.std() / np.sqrt(len(drop))


@pytest.mark.parametrize(("strategy", "site"), [("default", "obelisks"), ("spoiler", "burial")])
def test_the_spoiler_gives_up_points_to_deny_a_rival(strategy, site):
    """At the Obelisks, Black finishes a tower, but so do White and Brown."""
    game = position("WNK", sleds=[5] * 4, rounds=1, obelisks="B", obelisks_b_points=[10])
    game.state.free_sites = only(Site.BURIAL) | only(Site.OBELISKS)
    build(game.state, "obelisks", "WW NN KK")
    assert choice_of(strategy, game) == f"sail ship 1 to {site}"
