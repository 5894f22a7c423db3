"""Rows made with numpy, in the shape that the runner stores."""

from dataclasses import replace

import numpy as np
import polars as pl

from simbalance.stats.rows import CellRows, GameFacts, frame_reader

GAME = GameFacts(
    name="walk",
    title="Walk",
    seconds_per_turn=30,
    pace_basis="A guess.",
    max_rounds=1000,
)


def cell_of(wins=None, *, games=None, seats=None, block_size=1, **facts):
    """A cell from win shares (games × seats), further game columns and further seat columns."""
    games, seats = dict(games or {}), dict(seats or {})
    if wins is None:
        wins = np.ones((len(next(iter(games.values()))), 1))
    wins = np.asarray(wins, float)
    count, players = wins.shape
    winners = (wins > 0).sum(axis=1)
    outcome = games.pop("outcome", np.array(["none", "sole", "shared"])[np.minimum(winners, 2)])
    rounds = games.pop("rounds", np.full(count, 6))
    ids = np.arange(count)
    game_rows = pl.DataFrame(
        {"game_id": ids + 7000, "block": ids // block_size, "outcome": outcome, "rounds": rounds}
        | {"turns": np.asarray(rounds) * players}
        | games
    ).fill_nan(None)
    finished = np.repeat(np.asarray(outcome) != "unfinished", players)
    strategies = facts.pop("strategies", ("default",) * players)
    seat_rows = pl.DataFrame(
        {
            "game_id": np.repeat(ids + 7000, players),
            "block": np.repeat(ids // block_size, players),
            "seat": np.tile(np.arange(players) + 1, count),
            "strategy": np.tile(strategies, count),
            "win_share": wins.ravel(),
            "rank": np.where(finished, 2.0 - (wins.ravel() > 0), np.nan),
        }
        | {name: np.asarray(values).ravel() for name, values in seats.items()}
    ).fill_nan(None)
    facts["game"] = replace(facts.get("game", GAME), solitaire=players == 1)
    return CellRows(
        **{"lineup": " ".join(dict.fromkeys(strategies)), "folder": "runs/walk"} | facts,
        players=players,
        strategies=strategies,
        block_size=block_size,
        blocks=count // block_size,
        read=frame_reader(game_rows, seat_rows, block_size),
    )


def two_seats(first_wins, **more):
    first = np.asarray(first_wins, float)
    return cell_of(np.column_stack([first, 1 - first]), **more)


def successes(wins, games, **more):
    return two_seats(np.arange(games) < wins, **more)


def walk(
    blocks, players=4, *, rounds=None, seed=0, head_start=0, bonus=0, skills=None, cap=1000, **facts
):
    """Games with every column: each seat gains points from two sources in each round.

    `skills` maps a label to its extra points a round, and rotates the labels through the seats.
    """
    rng = np.random.default_rng(seed)
    size = players if skills else 1
    count = blocks * size
    labels = [*(skills or ["default"])]
    labels += labels[-1:] * (players - len(labels))
    seating = np.array([np.roll(labels, turn) for turn in range(size)] * blocks)
    needed = np.repeat(4 + rng.negative_binomial(3, 0.3, blocks), size)
    if rounds:
        needed = np.full(count, rounds)
    rounds = np.minimum(needed, cap)
    playing = (np.arange(needed.max()) < rounds[:, None])[:, :, None]
    shape = (blocks, needed.max(), players)
    farms = np.repeat(rng.integers(0, 6, shape), size, axis=0) * playing
    trade = np.repeat(rng.integers(0, 3, shape), size, axis=0) + bonus
    trade = (trade + np.vectorize(lambda x: (skills or {}).get(x, 0))(seating)[:, None]) * playing
    trade[:, 0, 0] += head_start
    standing = np.cumsum(farms + trade, axis=1)
    score, finished, every = standing[:, -1], needed <= cap, np.arange(count)
    best = score == score.max(axis=1, keepdims=True)
    wins = best / best.sum(axis=1, keepdims=True) * finished[:, None]
    sole = finished & (best.sum(axis=1) == 1)
    games = {
        "outcome": np.where(finished, np.where(sole, "sole", "shared"), "unfinished"),
        "rounds": rounds,
        "decisions": rounds * players * 2,
        "tiebreak": np.zeros(count, int),
        "choices": rounds * players,
        "options": rounds * players * 3,
    }
    if players > 1:
        deficit = (standing.max(axis=2) - standing[every, :, score.argmax(axis=1)]) * playing[
            ..., 0
        ]
        leaders = standing.argmax(axis=2)
        games |= {
            "margin": np.where(finished, np.diff(np.sort(score)[:, -2:])[:, 0], np.nan),
            "lead_changes": np.where(finished, (np.diff(leaders) != 0).sum(axis=1), np.nan),
            "winner_behind": np.where(sole, (deficit > 0).sum(axis=1) / rounds, np.nan),
            "max_deficit": np.where(sole, deficit.max(axis=1), np.nan),
        }
        for stage in (10, 25, 50, 75, 90):
            then = standing[every, -(-stage * rounds // 100) - 1]
            alone = finished & ((then == then.max(axis=1, keepdims=True)).sum(axis=1) == 1)
            games[f"leader_won_{stage}"] = np.where(alone, wins[every, then.argmax(axis=1)], np.nan)
    games["storms"] = np.repeat(rng.poisson(2, blocks), size)
    seats = {
        "strategy": seating,
        "score": score,
        "points_farms": farms.sum(axis=1),
        "points_trade": trade.sum(axis=1),
        "good_harvests": (farms == 5).sum(axis=1),
    }
    counters = {"storms": "Storms in the game", "good_harvests": "Harvests worth five points"}
    facts["game"] = replace(facts.get("game", GAME), counters=counters, max_rounds=cap)
    return cell_of(
        wins, games=games, seats=seats, block_size=size, strategies=tuple(labels), **facts
    )
