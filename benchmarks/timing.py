"""Timing on a noisy machine: the two sides take turns, and the result is their ratio."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

ROUNDS = 5

# Does some work, and returns how much: games or decisions.
Work = Callable[[], float]


def rate(work: Work, clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    return work() / (clock() - began)


def race(
    title: str,
    ours: Work,
    others: Mapping[str, Work],
    rounds: int = ROUNDS,
    clock: Callable[[], float] = time.perf_counter,
) -> None:
    """Print our rate over each other's: the median of the rounds, the least and the most."""
    for work in (ours, *others.values()):
        work()
    rates = [[rate(work, clock) for work in (ours, *others.values())] for _ in range(rounds)]
    print(f"{title}: {statistics.median(each[0] for each in rates):,.0f} a second")
    for index, name in enumerate(others, 1):
        ratios = [each[0] / each[index] for each in rates]
        print(
            f"  {statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f}) {name},"
            f" at {statistics.median(each[index] for each in rates):,.0f}",
            flush=True,
        )


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, on a single core (Linux)."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def command(*words: object, **environment: str) -> Cost:
    """The time and the peak memory of a `simbalance` command."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "simbalance", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"simbalance {' '.join(map(str, words))} failed")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)
