"""Whole games between random players."""

import numpy as np
import pytest

from simbalance.engine.play.playthrough import Playthrough
from simbalance.games.imhotep import GAME, Card, Site, Source
from tests.games.imhotep.tables import LAYOUTS, play_blocks, table


def test_four_random_players_match_two_independent_programs():
    """Those gave these figures over 2 million games. The margins are 4 errors, plus rounding."""
    games = 200_000
    rows = play_blocks(["random"] * 4, games)
    scores = rows.seats["score"].mean(axis=1)
    error = 4 * np.sqrt(1 / games + 1 / 2e6)
    assert rows.turns.mean() == pytest.approx(93.68, abs=3.42 * error + 0.005)
    assert rows.turns.std() == pytest.approx(3.42, abs=3.42 * error + 0.005)
    assert scores.mean() == pytest.approx(27.443, abs=2.05 * error + 0.0005)
    assert scores.std() == pytest.approx(2.05, abs=2.05 * error + 0.005)
    wins = rows.seats["win_share"].mean(axis=0)
    assert wins == pytest.approx([0.220, 0.261, 0.257, 0.262], abs=0.44 * error + 0.0005)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("sides", LAYOUTS)
def test_stones_and_cards_are_conserved_at_every_move(sides, players):
    game = Playthrough(table(["random"] * players, sides=sides), block=LAYOUTS.index(sides))
    assert (game.state.rules.stones, sum(game.state.rules.copies)) == (29, 34)
    while not game.ended:
        GAME.invariants(game.state)
        game.step()
    GAME.invariants(game.state)
    assert (game.state.over, game.state.round) == (True, 6)


def test_the_invariants_notice_a_lost_stone_and_a_lost_card():
    state = Playthrough.of(GAME).state
    state.quarry[0] -= 1
    with pytest.raises(AssertionError, match="28 stones"):
        GAME.invariants(state)
    state.quarry[0] += 1
    card = Card(state.market.pop())
    with pytest.raises(AssertionError, match=card.name):
        GAME.invariants(state)


def test_the_columns_add_up():
    seats = play_blocks(["random"] * 3, 500, sides="B", wrath=True).seats
    points = sum(seats[f"points_{source.name.lower()}"] for source in Source)
    assert (points == seats["score"]).all()
    cards = sum(seats[f"cards_{card.name.lower()}"] for card in Card)
    assert (cards >= seats["stones_market"]).all()
    missing = np.any([seats[f"stones_{site.name.lower()}"] == 0 for site in list(Site)[1:]], axis=0)
    assert (seats["points_wrath"] == -5 * missing).all()


def test_variants_see_the_same_ships_in_every_round():
    def fleets(sides):
        game, seen = Playthrough(table(["random"] * 4, sides=sides), block=3), {}
        while not game.ended:
            seen.setdefault(game.state.round, [ship.size for ship in game.state.ships])
            game.step()
        return seen

    assert fleets("A") == fleets("B")


def test_each_option_stands_for_the_moves_of_its_name():
    met = set()
    for block in range(12):
        game = Playthrough(table(["random"] * 2, sides="B"), block)
        while not game.ended:
            for name, move in game.names().items():
                words = name.partition(" (")[0].replace("keep", "take").split()
                option = "_".join(words[:1] + words[3:] if words[0] == "sail" else words)
                used = [
                    each
                    for index, each in enumerate(GAME.options)
                    if GAME.uses_option(game.state, move, index)
                ]
                assert used == ([option] if option in GAME.options else [])
                met.update(used)
            game.step()
    assert met == set(GAME.options)
