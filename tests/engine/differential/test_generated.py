"""Generated programs give CPython's result, run interpreted or are refused, and nothing else."""

import gc
import zlib
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.engine.differential.grammar import programs
from tests.engine.differential.three_ways import Outcome, Program, outcomes

POSITIONS = range(6)
# LLVM's optimiser takes most of the time, and the code that it is given is the same without it.
ONE_OPTIMISED_IN = 10
BATCHES, PROGRAMS_IN_A_BATCH = 20, 260


def try_programs(number, count):
    """The outcomes of each distinct program."""
    found = {}

    @seed(number)
    @settings(
        max_examples=count,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(programs)
    def keeps_to_the_rule(body):
        optimise = zlib.crc32(body.encode()) % ONE_OPTIMISED_IN == 0
        found[body] = outcomes(Program(body), POSITIONS, optimise)

    gc.freeze()  # the collector would go through all of pandas and the like, again and again
    try:
        keeps_to_the_rule()
    finally:
        gc.unfreeze()
    return found


def check_and_tell(found, record_property):
    """A compiler that refused everything would keep to the rule too."""
    runs = Counter(outcome for of_program in found.values() for outcome in of_program.by_position)
    summary = {outcome.name: count for outcome, count in runs.items()}
    summary["programs"] = len(found)
    summary["compiled"] = sum(of_program.compiled for of_program in found.values())
    record_property("outcomes", summary)
    print(summary)
    assert summary["compiled"] > 0.7 * len(found)
    assert runs[Outcome.COMPILED] > 0.5 * runs.total()


def test_some_programs(record_property):
    check_and_tell(try_programs(BATCHES, 60), record_property)


@pytest.mark.trial
@pytest.mark.parametrize("batch", range(BATCHES))
def test_thousands_of_programs(batch, record_property):
    found = try_programs(batch, PROGRAMS_IN_A_BATCH)
    assert len(found) >= 250
    check_and_tell(found, record_property)


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("s.hand.insert(1 << (69 + s.flag), 1)", Outcome.RAISES),
        ("xs = [1]\ns.other = xs\nxs.append(1 << (40 + s.flag))", Outcome.REFUSED),
        ("xs = [1, 2]\ns.hand = xs\nxs.extend(s.hand)\nxs += s.hand", Outcome.COMPILED),
        (
            "for _ in range(12):\n  s.hand[:] = [1, 2, 3]\n  s.hand, s.other = s.other, s.hand",
            Outcome.COMPILED,
        ),
    ],
)
def test_programs_that_a_trial_found(body, outcome):
    assert set(outcomes(Program(body), POSITIONS, False).by_position) == {outcome}
