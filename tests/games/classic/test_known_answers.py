"""Simulated figures against exact ones, each within four standard errors.

The exact figures come from Markov chains, dynamic programming or enumeration. Two are also
published: Chutes and Ladders' 39.2251 turns (Althoen, King and Schilling, Mathematical Gazette
77, 1993), and tic-tac-toe's shares under random play.
"""

import itertools

import numpy as np
import polars as pl
import pytest

import simbalance
from simbalance.games.classic import connect_four, tic_tac_toe
from simbalance.kit import Playthrough

GAMES = 200_000


@pytest.fixture
def run(tmp_path):
    def run(game, players=2, games=GAMES, **options):
        options |= {"players": players, "games": games, "out": tmp_path / "run"}
        return simbalance.run(game, report=False, jobs=1, **options)

    return run


def assert_mean(values, exact):
    values = np.asarray(values, float)
    assert values.mean() == pytest.approx(exact, abs=4 * values.std() / len(values) ** 0.5)


def assert_length(values, mean, sd):
    assert_mean(values, mean)
    assert_mean((values.to_numpy() - mean) ** 2, sd**2)


def assert_seats(result, *shares):
    for seat, share in enumerate(shares, 1):
        assert_mean(result.seats.filter(seat=seat)["win_share"], share)


@pytest.mark.parametrize(
    ("rounds", "turns", "shares"),
    [
        ((26.330957, 13.4887), (52.154002, 26.9803), (0.507912, 0.492088)),
        ((21.728051, 9.6612), (64.164944, 28.9895), (0.342989, 0.333231, 0.323781)),
        ((19.266975, 7.7589), (75.534639, 31.0449), (0.260079, 0.253225, 0.246575, 0.240122)),
    ],
)
def test_chutes_and_ladders(run, rounds, turns, shares):
    result = run("chutes_and_ladders", len(shares))
    assert_length(result.games["rounds"], *rounds)
    assert_length(result.games["turns"], *turns)
    assert_seats(result, *shares)


def test_chutes_and_ladders_alone(run):
    turns = run("chutes_and_ladders", 1, 1_000_000).games["turns"]
    assert_length(turns, 39.225122, 25.2250)
    assert turns.min() == 7
    assert_mean(turns == 7, 0.001511)
    counts = np.bincount(turns)
    assert counts.max() - counts[22] <= 4 * (counts.max() + counts[22]) ** 0.5  # the mode
    for share, quantile in {0.25: 22, 0.5: 32, 0.75: 50, 0.9: 72, 0.95: 89, 0.99: 128}.items():
        slack = 4 * (share * (1 - share) / len(turns)) ** 0.5
        assert (turns < quantile).mean() - slack < share <= (turns <= quantile).mean() + slack


@pytest.mark.parametrize(
    ("settings", "alone", "first_seat"),
    [
        ({"finish": "overshoot"}, 35.834938, 0.508784),
        ({"finish": "bounce"}, 43.324597, 0.506982),
        ({"jumps.11.start": 48}, 39.598366, 0.507803),
    ],
)
def test_chutes_and_ladders_variants(run, settings, alone, first_seat):
    result = run("chutes_and_ladders", [1, 2], settings=settings)
    assert_mean(result.games.filter(players=1)["turns"], alone)
    assert_mean(result.seats.filter(players=2, seat=1)["win_share"], first_seat)


def test_two_jumps_cannot_share_a_square(run):
    with pytest.raises(simbalance.InputError, match="two jumps start on square 4"):
        run("chutes_and_ladders", settings={"jumps.1.start": 4})


def test_pig_for_two(run):
    result = run("pig")
    assert_seats(result, 0.534698)
    assert_length(result.games["turns"], 19.866620, 5.9023)
    assert_length(result.games["rounds"], 10.200659, 2.9487)


def test_pig_alone(run):
    assert_length(run("pig", 1).games["turns"], 12.636769, 4.4502)


@pytest.mark.parametrize(
    "shares", [(0.372851, 0.331468, 0.295681), (0.289515, 0.260930, 0.235828, 0.213727)]
)
def test_pig_for_more(run, shares):
    assert_seats(run("pig", len(shares)), *shares)


def test_one_turn_of_pig(run):
    result = run("pig", 1, max_rounds=1, checkpoints=True, settings={"head_start": 7})
    gains = result.scan("checkpoints").collect()["standing"] - 7
    assert_mean(gains, 8.141795)
    chances = (0.624541, 0.099713, 0.094991, 0.074189, 0.054196, 0.035198, 0.017173)
    for gain, chance in zip((0, *range(20, 26)), chances, strict=True):
        assert_mean(gains == gain, chance)


@pytest.mark.parametrize(
    ("first", "second", "share"), [(25, 20, 0.543482), (20, 25, 0.520034), (25, 25, 0.529756)]
)
def test_pig_with_other_thresholds(run, first, second, share):
    strategies = [f"hold:at={first}", f"hold:at={second}"]
    assert_seats(run("pig", strategies=strategies, fixed_seats=True), share)


def test_pig_without_holding_to_win(run):
    def stubborn(state, moves, me):
        return int(state.turn_total >= 20)

    result = run("pig", strategies=stubborn)
    assert_seats(result, 0.532612)
    assert_mean(result.games["turns"], 20.937895)


def test_tic_tac_toe(run):
    result = run("tic_tac_toe", strategies="random")
    for seat, chance in ((1, 737 / 1260), (2, 121 / 420)):
        assert_mean(result.seats.filter(seat=seat)["win_share"] == 1, chance)
    assert_mean(result.games["outcome"] == "shared", 8 / 63)
    assert_length(result.games["turns"], 3203 / 420, 1.298637)
    for turns, chance in enumerate((2 / 21, 37 / 420, 37 / 140, 1 / 5, 37 / 105), 5):
        assert_mean(result.games["turns"] == turns, chance)


def test_tic_tac_toe_has_the_known_number_of_move_sequences():
    """X wins 131,184 of them, O wins 77,904, and 46,080 are drawn."""
    game, counted = Playthrough.of(tic_tac_toe.GAME), {}

    def endings():
        state = game.state
        if state.over:
            winners = [state.has_won(0), state.has_won(1)]
            return np.array([winners == each for each in ([1, 0], [0, 1], [1, 1])], int)
        if (key := tuple(state.marked)) not in counted:
            counted[key] = 0
            for move in game.moves():
                game.state = simbalance.kit.clone(state)
                tic_tac_toe.apply(game.state, move)
                counted[key] += endings()
        return counted[key]

    assert endings().tolist() == [131_184, 77_904, 46_080]


def test_connect_four_against_a_plain_grid():
    def has_line(cells):
        steps = ((0, 1), (1, 0), (1, 1), (1, -1))
        return any(
            all((x + n * dx, y + n * dy) in cells for n in range(4))
            for (x, y), (dx, dy) in itertools.product(cells, steps)
        )

    for block in range(200):
        game = Playthrough.of(connect_four.GAME, block=block, compiled=True)
        heights, cells = [0] * 7, (set(), set())
        for turn in range(42):
            assert game.moves() == [column for column in range(7) if heights[column] < 6]
            column = game.step()
            cells[turn % 2].add((column, heights[column]))
            heights[column] += 1
            won = has_line(cells[turn % 2])
            assert game.state.over == (won or turn == 41)
            if won:
                assert game.state.has_won(turn % 2) and not game.state.has_won(1 - turn % 2)
                break


def test_a_full_grid_of_connect_four_is_shared(run):
    games = run("connect_four", games=20_000, strategies="random").games
    assert set(games.filter(pl.col("outcome") == "shared")["turns"]) == {42}
