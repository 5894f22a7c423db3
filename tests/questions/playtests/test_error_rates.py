"""How often the fit and the checks are right, on made-up plays. `-s` prints the docs' figures."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from simbalance.questions.common.playtests.checking import checks_of, likeness_of
from simbalance.questions.common.playtests.record import Agreement
from simbalance.stats.intervals import Z95
from simbalance.stats.pace import TableTimes
from simbalance.stats.pace_fitting import fit_pace
from tests.questions.playtests.made_up import EVERYTHING, People, simulated

pytestmark = [pytest.mark.trial, pytest.mark.parametrize("plays", [5, 12, 50])]
TRIALS, RANGES = 1_000, 250
# Who played, and the player count that is asked about.
TIMED = {
    "imhotep, times alone": (People("imhotep", (4,), setup=8, seconds=25, spread=0.2), 4),
    "imhotep, unplayed count": (People("imhotep", (4,), seconds=25, spread=0.2), 2),
    "pig, with turns": (People("pig", (2, 3, 4), seconds=30, spread=0.35, noted=("turns",)), 3),
    "pig, skewed": (People("pig", (2,), setup=3, seconds=30, spread=0.15, skewed=True), 2),
}


@pytest.mark.parametrize("case", TIMED)
def test_the_median_is_covered_and_the_range_holds_nine_in_ten(case, plays):
    people, players = TIMED[case]
    truth, rng = people.all_minutes(players), np.random.default_rng(plays)
    covered, widths, held = [], [], []
    for trial in range(TRIALS):
        sheet = people.plays(plays, rng)
        games = partial(simulated, people.game, seed=trial % 25)  # they are a sample too
        work = np.unique(games(players).work, return_counts=True)
        fit = fit_pace([games(play.players).timed(play) for play in sheet])
        times = TableTimes(fit, players, *work, 2_000)
        median = times.quantile(0.5)
        low, high = median.interval(Z95)
        covered.append(low <= truth[len(truth) // 2] <= high)
        widths.append((high - low) / 2 / median.value)
        if trial < RANGES:
            ends = np.searchsorted(truth, [times.quantile(q).value for q in (0.05, 0.95)])
            held.append((ends[1] - ends[0]) / len(truth))
    print(f"\n{case}, {plays}: covered {np.mean(covered):.1%}, ±{np.median(widths):.0%}, ", end="")
    print(f"range holds {np.mean(held):.1%}")
    assert np.mean(covered) >= 0.93
    assert np.mean(held) >= 0.9 - 2 * np.std(held) / np.sqrt(RANGES)


def flagged(people, plays, trials):
    rng, flags = np.random.default_rng(plays), []
    for trial in range(trials):
        # The simulated games are a sample too, so they change now and then.
        pairs = [
            (play, simulated(people.game, play.players, seed=trial % 5))
            for play in people.plays(plays, rng)
        ]
        flags.append(any(check.verdict is Agreement.DISAGREES for check in checks_of(pairs)))
    return np.mean(flags)


@pytest.mark.parametrize(
    ("game", "counts", "other"), [("imhotep", (4,), "sides=B"), ("pig", (2, 3, 4), "target=70")]
)
def test_other_rules_are_flagged_and_the_same_are_not(game, counts, other, plays):
    same = People(game, counts, noted=EVERYTHING)
    false, true = (
        flagged(same, plays, TRIALS),
        flagged(replace(same, settings=(other,)), plays, 200),
    )
    print(f"\n{game}, {plays}: same rules flagged {false:.1%}, {other} flagged {true:.1%}")
    assert false <= 0.06
    assert true >= (0.9 if plays >= 12 else 0.5)


def test_the_wrong_kind_of_player_is_seldom_named(plays):
    kinds = {"casual": "default:mistakes=0.1", "default": "default"}
    rng, named = np.random.default_rng(plays), []
    for kind, strategy in kinds.items():
        people = People("imhotep", (4,), noted=EVERYTHING, strategy=strategy)
        for _ in range(100):
            sheet = people.plays(plays, rng)
            games = {name: simulated("imhotep", 4, strategy=how) for name, how in kinds.items()}
            best = likeness_of({name: [(p, games[name]) for p in sheet] for name in kinds})[0]
            named.append("none" if best.weight < 0.9 else "right" if best.kind == kind else "wrong")
    print(f"\n{plays}: right kind {named.count('right') / 2}%, wrong {named.count('wrong') / 2}%")
    assert named.count("wrong") <= 0.1 * len(named)
