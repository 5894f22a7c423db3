"""Workers on this machine: threads for compiled code, and processes for Python."""

import signal
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from warnings import catch_warnings

import joblib

from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.store.chunks import Chunk
from simbalance.runs.workers.tasks import Done, Task, perform

_SECONDS_TO_STOP = 1.0


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class LocalWorkers:
    """`stuck` lists the (chunk, game within it) that would not stop when told to."""

    def __init__(self, tables: Sequence[Table], jobs: int | None) -> None:
        self._tables = tables
        self.count: int = jobs or joblib.cpu_count()
        self.stuck: list[tuple[Chunk, int]] = []

    def perform(self, tasks: Iterator[Task]) -> Generator[Done, None, None]:
        playing: dict[Chunk, Sitting] = {}
        if self.count == 1 or all(table.compiled for table in self._tables):
            config = joblib.parallel_config("threading")
            calls = (
                joblib.delayed(perform)(task, self._tables[task.chunk.cell], playing)
                for task in tasks
            )
        else:
            config = joblib.parallel_config("loky", initializer=_leave_interrupts_to_the_parent)
            calls = (joblib.delayed(perform)(task) for task in tasks)
        # With n_jobs=1 joblib would play on this thread, which could then not be interrupted.
        with config:
            results = joblib.Parallel(
                max(self.count, 2),
                pre_dispatch=self.count,
                batch_size=1,
                max_nbytes=None,
                return_as="generator_unordered",
            )(calls)
        try:
            for done in results:  # noqa: UP028 - `yield from` would close it outside the filter
                yield done
        finally:
            with catch_warnings(action="ignore"), suppress(Exception):
                results.close()
            self._stop(playing)

    def _stop(self, playing: dict[Chunk, Sitting]) -> None:
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while playing and time.monotonic() < deadline:
            for sitting in list(playing.values()):
                sitting.job.stop = True
            time.sleep(0.01)
        self.stuck = [(chunk, sitting.job.current) for chunk, sitting in list(playing.items())]

    def close(self) -> None:
        """Threads and processes are joblib's to keep or end."""
