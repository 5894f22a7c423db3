"""`rollout` and `mcts`, on positions whose right move follows from the rules."""

import random
from functools import cache

import pytest

from simbalance.engine.play.playthrough import Playthrough
from tests.strategies.general.puzzles import GAME, SETTLE, VENTURE
from tests.strategies.tables import estimate, first_moves, first_wins, moves_of, run, table_of

BOTH = pytest.mark.parametrize("search", ["rollout:iterations=1000", "mcts:iterations=1000"])


def puzzle(*strategies, players=2, compiled=True, **settings):
    return table_of(
        GAME, *strategies, players=players, compiled=compiled, fixed_seats=True, settings=settings
    )


@BOTH
@pytest.mark.parametrize(("odds", "right"), [(0.7, VENTURE), (0.3, SETTLE)])
def test_a_bet_is_taken_when_it_beats_a_draw(search, odds, right):
    assert set(first_moves(puzzle(search, odds=odds))) == {right}


@BOTH
@pytest.mark.parametrize("unknown", ["card", "dice"])
def test_it_does_not_plan_on_knowing_what_it_only_imagined(search, unknown):
    # A guess wins 1 in 5. A search that solved each imagined world would expect to win them all.
    assert set(first_moves(puzzle(search, puzzle=unknown))) == {SETTLE}


@BOTH
def test_no_reply_is_expected_to_a_secret_choice(search):
    # Hiding wins 4 in 5. It would always lose to a seeker whose tree branched on the place.
    assert first_moves(puzzle(search, puzzle="hide"), 100).count(VENTURE) >= 90


def test_a_secret_choice_is_found_no_more_often_than_by_luck():
    table = puzzle("mcts:iterations=200,always=venture", "mcts:iterations=200", puzzle="hide")
    assert first_wins(table, 2000).mean() == pytest.approx(0.8, abs=0.036)  # 4 standard errors


def test_a_partner_is_trusted_and_a_rival_is_not():
    # Random play would win 1 in 5 through the partner, and 4 in 5 through the rival.
    assert set(first_moves(puzzle("mcts:iterations=1000", players=3, puzzle="partner"))) == {
        VENTURE
    }
    assert set(first_moves(puzzle("mcts:iterations=1000", players=3, puzzle="rival"))) == {SETTLE}


@pytest.mark.parametrize("search", ["rollout", "mcts"])
def test_playouts_by_the_default_strategy_see_what_random_ones_miss(search):
    # Here `default` is greedy, which takes a win.
    table = puzzle(f"{search}:iterations=20,playout=default", players=3, puzzle="partner")
    assert set(first_moves(table)) == {VENTURE}
    table = puzzle(f"{search}:iterations=20", players=3, puzzle="partner")
    assert SETTLE in first_moves(table)


@BOTH
def test_a_playout_that_never_ends_is_judged_by_the_standings(search):
    assert set(first_moves(puzzle(f"{search},depth=10", puzzle="endless"))) == {VENTURE}


@pytest.mark.parametrize(("game", "playout"), [("pig", "default"), ("tic_tac_toe", "random")])
def test_playouts_use_a_games_own_heuristic_if_it_has_one(game, playout):
    def moves(parameters):
        return [moves_of(table_of(game, f"mcts:iterations=20{parameters}"), n) for n in range(5)]

    other = "random" if playout == "default" else "default"
    assert moves("") == moves(f",playout={playout}") != moves(f",playout={other}")


@pytest.mark.parametrize("search", ["rollout:iterations=30", "mcts:iterations=30"])
@pytest.mark.parametrize("playout", ["random", "default"])
def test_interpreted_it_makes_the_same_moves(search, playout):
    strategy = f"{search},playout={playout},depth=6"
    for name in ("hide", "card", "partner", "endless"):
        tables = [puzzle(strategy, players=3, puzzle=name, compiled=c) for c in (True, False)]
        for block in range(2):
            assert moves_of(tables[0], block, 5) == moves_of(tables[1], block, 5)


LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]


@cache
def minimax(mine, theirs):
    """The value of each empty cell of tic-tac-toe, to the player about to mark it."""
    values = {}
    for cell in set(range(9)) - mine - theirs:
        marked = mine | {cell}
        won = any(line <= marked for line in LINES)
        values[cell] = 1 if won else -max(minimax(theirs, marked).values(), default=0)
    return values


@pytest.mark.parametrize("games", [30, pytest.param(1000, marks=pytest.mark.trial)])
@pytest.mark.parametrize("perfect", [True, False])
def test_mcts_never_loses_at_tic_tac_toe(games, perfect):
    table, rng = table_of("tic_tac_toe", "mcts:iterations=10000"), random.Random(0)
    for number in range(games):
        game, seat = Playthrough(table, number), number % 2
        marks = [frozenset(), frozenset()]
        while not game.ended:
            mover = game.state.seat
            values = minimax(marks[mover], marks[1 - mover])
            good = [cell for cell in values if not perfect or values[cell] == max(values.values())]
            move = game.choose() if mover == seat else rng.choice(sorted(good))
            game.play(move)
            marks[mover] |= {move}
        assert game.state.has_won(seat)  # a draw is a win for both


def test_more_iterations_win_more_at_connect_four():
    for weak, strong in [(10, 100), (100, 1000)]:
        table = table_of("connect_four", f"mcts:iterations={strong}", f"mcts:iterations={weak}")
        assert first_wins(table, 100).mean() > 0.65  # an even match is 3 standard errors below


@pytest.mark.trial
@pytest.mark.parametrize("sides", ["A", "B"])
def test_mcts_beats_three_default_players_at_imhotep(sides, tmp_path):
    def share(strategy):
        options = {"games": 200, "players": 4, "settings": {"sides": sides}, "jobs": None}
        result = run("imhotep", tmp_path / strategy[-3:], f"x={strategy}", "default", **options)
        return estimate(result, "win.strategy.x")

    usual = share("mcts")
    assert usual["low"] >= 0.40
    assert share("mcts:iterations=30")["high"] < usual["low"]
