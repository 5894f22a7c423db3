"""The search: Optuna proposes candidates, and successive halving gives the promising more games."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from simbalance.errors import InputError
from simbalance.questions.tune.candidates import Candidate, shortlist
from simbalance.questions.tune.space import Combination, Space
from simbalance.questions.tune.trials import RUNGS, Trials

if TYPE_CHECKING:
    import optuna

FINALISTS = 3
_EXPLORING = 0.4  # of the search's games; the rungs share the rest
TRIALS_FOR_EACH_KEY = 32
_BATCH = 8
# In a small or nearly exhausted space Optuna keeps proposing what it has seen.
_MOST_PROPOSALS_FOR_EACH = 4
_MISS_WEIGHT, _CHANGE_WEIGHT = 4.0, 0.5


def require_optuna() -> None:
    try:
        import optuna  # noqa: F401
    except ImportError:
        raise InputError(
            "tune needs Optuna, which comes with the extra `tune`. In a checkout of simbalance, "
            'run: pip install ".[tune]"'
        ) from None


def search(space: Space, trials: Trials, games: int, least: int, seed: int) -> list[Combination]:
    """The finalists, the most preferred first, for `games` in all and `least` for a candidate."""
    exploring = int(games * _EXPLORING)
    count = min(space.size, TRIALS_FOR_EACH_KEY * len(space.axes), max(exploring // least, 1))
    ration = exploring // count
    if count == space.size:
        trials.play(list(space.everything()), ration)
    else:
        with _quiet():
            _explore(space, trials, count, ration, seed)
    if not trials.found:
        raise next(iter(trials.refused.values()))
    alive, shrink = list(trials.found), (FINALISTS / len(trials.found)) ** (1 / RUNGS)
    for rung in range(RUNGS):
        size = max(FINALISTS + 1, math.ceil(count * shrink ** (rung + 1)))
        alive = _best(trials, alive, size)
        spare = (games - trials.games) // (RUNGS - rung)
        near = [point for best in alive[:2] for point in space.neighbours(best, trials.tried)]
        # A newcomer must catch up with the others, on at most half of the rung's games.
        alive += list(dict.fromkeys(near))[: min(spare // (2 * ration), len(alive))]
        held = sum(trials.found[point].games for point in alive if point in trials.found)
        ration = max(ration, (spare + held) // len(alive))
        trials.play(alive, ration)
        alive = [point for point in alive if point in trials.found]
    return _best(trials, alive, FINALISTS)


def _best(trials: Trials, points: list[Combination], size: int) -> list[Combination]:
    among = {trials.found[point]: point for point in points}
    return [among[candidate] for candidate in shortlist(list(among), size)]


def _explore(space: Space, trials: Trials, count: int, games: int, seed: int) -> None:
    """Changes to one key and then to two, since those are wanted most; then Optuna's proposals."""
    import optuna

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))

    def try_next(size: int) -> None:
        asked = [study.ask() for _ in range(size)]
        points = [_propose(space, trial) for trial in asked]
        trials.play([point for point in dict.fromkeys(points) if point not in trials.tried], games)
        for trial, point in zip(asked, points, strict=True):
            found = trials.found.get(point)
            study.tell(trial, _objective(found) if found else math.inf)

    def try_these(points: list[Combination]) -> None:
        for point in points:
            places = {f"value {index}": place for index, place in enumerate(point)}
            kept = {f"keep {index}": at == space.nearest[index] for index, at in enumerate(point)}
            study.enqueue_trial(places | kept)
        try_next(len(points))

    try_these(space.single_changes(max(2, count // (3 * len(space.axes))))[:count])
    try_these(_likely_pairs(space, trials)[: (count - len(trials.found)) // 3])
    for _ in range(_MOST_PROPOSALS_FOR_EACH * count // _BATCH + 1):
        try_next(min(_BATCH, count - len(trials.found)))


def _likely_pairs(space: Space, trials: Trials) -> list[Combination]:
    """Two single changes at once, the best first if their effects were to add up."""
    if space.nearest not in trials.found:
        return []
    start, forecasts = trials.found[space.nearest], {}
    for (left, first), (right, second) in combinations(trials.found.items(), 2):
        places = list(zip(left, right, space.nearest, strict=True))
        both = tuple(x + y - home for x, y, home in places)
        if both not in (left, right) and all(home in (x, y) for x, y, home in places):
            parts = zip(start.estimates, first.estimates, second.estimates, strict=True)
            sums = [replace(x, value=x.value + y.value - now.value) for now, x, y in parts]
            forecast = replace(first, estimates=sums, distance=space.distance(both))
            forecasts[both] = _objective(forecast)
    return sorted(forecasts, key=forecasts.__getitem__)


def _propose(space: Space, trial: "optuna.Trial") -> Combination:
    """With several keys, leaving one alone is a choice of its own, which Optuna can learn."""
    point = []
    for index, axis in enumerate(space.axes):
        name, size = f"value {index}", len(axis.values)
        if len(space.axes) > 1 and trial.suggest_categorical(f"keep {index}", [True, False]):
            point.append(space.nearest[index])
        elif axis.numeric:
            point.append(trial.suggest_int(name, 0, size - 1))
        else:
            point.append(trial.suggest_categorical(name, list(range(size))))
    return tuple(point)


def _objective(candidate: Candidate) -> float:
    """One number, in margins, that roughly follows `preferred`. It only steers the proposals."""
    losses = candidate.extremes.size + candidate.off_target.size
    change = len(candidate.changed) + candidate.distance
    return _MISS_WEIGHT * candidate.miss + losses + _CHANGE_WEIGHT * change


@contextmanager
def _quiet() -> Iterator[None]:
    from optuna import logging

    before = logging.get_verbosity()
    logging.set_verbosity(logging.ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(before)
