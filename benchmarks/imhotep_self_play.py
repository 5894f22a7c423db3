"""Tune the weights of Imhotep's `default` by self-play, and print them as JSON.

    python benchmarks/imhotep_self_play.py STEPS [--sides A] [--seed N]

Each step nudges all weights at random, seats that player against its mirror image, and moves
towards whichever did better (Spall's simultaneous perturbation, 1992). It starts from the shipped
weights, and 10,000 steps take a few minutes.
"""

import argparse
import json

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.settings import Settings
from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.program import game_program, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.games.imhotep import GAME
from simbalance.runs.loading.catalog import find_game, find_strategy

GAMES_FOR_EACH_STEP = 180
FIRST_RATE, LAST_RATE = 0.3, 0.03
POINTS_FOR_A_WIN = 30  # a lead in points is a steadier guide than wins alone

DEFAULT = find_strategy("default", find_game("imhotep")).strategy
CHARACTER = ("_taste", "leader_focus", "whim")
NAMES = [name for name in DEFAULT.parameters.model_fields if not name.endswith(CHARACTER)]


def draw_rules(rng: np.random.Generator, sides: str | None) -> Settings:
    """All-A, all-B and mixed layouts equally often, unless `sides` is given."""
    mixed = "".join(rng.choice(["A", "B"], 5))
    layout = sides or str(rng.choice(["A", "B", mixed]))
    return GAME.settings.model_validate({"sides": layout, "wrath": rng.random() < 0.1})


def advantage(rules: Settings, players: int, seed: int, pair: list[NDArray[np.float64]]) -> float:
    """By how much the first of two sets of weights beats the second, for each seat held."""
    program = game_program(GAME)
    compiled = strategy_program(DEFAULT, program)
    entrants = [
        Entrant(str(side), compiled, DEFAULT.parameters(**dict(zip(NAMES, weights, strict=True))))
        for side, weights in enumerate(pair)
    ]
    lineup = tuple(entrants[(seed + place) % 2] for place in range(players))
    table = Table(program, rules, lineup, seed)
    sitting = Sitting(table, 0, GAMES_FOR_EACH_STEP // table.seating.block_size)
    play_chunk(sitting)
    wins, scores = sitting.seat_floats[:, : sitting.games * players]
    first = (sitting.places.ravel() + seed % 2) % 2 == 0
    results = wins + scores / POINTS_FOR_A_WIN
    return float(results[first].mean() - results[~first].mean())


def tune(steps: int, sides: str | None, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    weights = np.array([getattr(DEFAULT.parameters(), name) for name in NAMES])
    low = np.array([DEFAULT.parameters.bounds(name).low for name in NAMES])
    high = np.array([DEFAULT.parameters.bounds(name).high for name in NAMES])
    nudge = np.where(high == 1, 0.04, 0.12) + 0.08 * np.abs(weights)
    path = []
    for rate in np.geomspace(FIRST_RATE, LAST_RATE, steps):
        change = nudge * rng.choice([-1, 1], len(NAMES))
        pair = [np.clip(weights + sign * change, low, high) for sign in (1, -1)]
        players = int(rng.choice([2, 3, 4], p=[0.15, 0.15, 0.7]))
        lead = advantage(draw_rules(rng, sides), players, int(rng.integers(2**40)), pair)
        weights = np.clip(weights + rate * lead * change, low, high)
        path.append(weights)
    settled = np.mean(path[-(steps // 5 + 1) :], axis=0)
    return dict(zip(NAMES, settled.round(2).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", type=int)
    parser.add_argument("--sides", help="tune a specialist for one layout")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print(json.dumps(tune(arguments.steps, arguments.sides, arguments.seed), indent=1))
