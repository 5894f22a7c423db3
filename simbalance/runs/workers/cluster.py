"""Workers on a Dask cluster. They need simbalance installed, but none of the user's files."""

import logging
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import Any, TypeVar

from simbalance.engine.libraries import engine_digest
from simbalance.errors import InputError, RunError, SimbalanceError
from simbalance.runs.store.chunks import Chunk
from simbalance.runs.workers.tasks import Done, Task, perform
from simbalance.version import __version__

T = TypeVar("T")
PATIENCE = 12  # seconds, for any one answer of the scheduler and for a first worker
TASKS_FOR_EACH_THREAD = 2
_POLL = 0.02
_GO_ON = "Finished games are kept: run the same command again, with or without --scheduler."


def installation() -> dict[str, str]:
    """What must be the same on every machine for the rows to be."""
    return {
        "simbalance": f"{__version__} (engine {engine_digest()[:8]})",
        "Python": "{}.{}".format(*sys.version_info),
        "llvmlite": version("llvmlite"),
    }


def _call_if_alike(call: Callable[[], T], expected: dict[str, str]) -> T:
    """Workers that join during the run are checked too."""
    _require_alike(expected, {"A worker": installation()})
    return call()


def _require_alike(ours: dict[str, str], workers: dict[str, Any]) -> None:
    for worker, theirs in workers.items():
        if not isinstance(theirs, dict):
            raise InputError(f"{worker} cannot run simbalance ({theirs}). Install it there.")
        for name in ours:
            if theirs.get(name) != ours[name]:
                raise InputError(
                    f"{worker} has {name} {theirs.get(name)}, but this machine has {ours[name]}. "
                    "Install the same versions everywhere."
                )


class ClusterWorkers:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. In a checkout of simbalance, run: pip install ".[cluster]"'
            ) from None
        for name in ("distributed", "distributed.client"):  # our errors say it without tracebacks
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        self.stuck: list[tuple[Chunk, int]] = []
        self._ours = installation()
        try:
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except ValueError as error:
            raise InputError(f'"{address}" is not like tcp://HOST:8786 ({error}).') from None
        except (OSError, TypeError) as error:
            raise RunError(
                f"Cannot reach a Dask scheduler at {address} ({error}). Start one with "
                "`dask scheduler`, or leave out --scheduler to play on this machine."
            ) from None
        try:
            self.count = self._threads()
            found = self._ask(self._client.run, installation, on_error="return")
            _require_alike(self._ours, {f"The worker {name}": each for name, each in found.items()})
        except BaseException:
            self.close()
            raise

    def _ask(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        try:
            if self._client.status != "running":
                raise OSError("the connection closed")
            return method(*args, callback_timeout=PATIENCE, **kwargs)
        except (OSError, TimeoutError) as error:
            cause = str(error) or "no answer"
            raise RunError(f"Lost the scheduler at {self._address} ({cause}). {_GO_ON}") from None

    def _threads(self) -> int:
        deadline = time.monotonic() + PATIENCE
        while not (threads := sum(self._ask(self._client.nthreads).values())):
            if time.monotonic() > deadline:
                raise RunError(
                    f"The scheduler at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`. {_GO_ON}"
                )
            time.sleep(0.2)
        return int(threads)

    def perform(self, tasks: Iterator[Task]) -> Generator[Done, None, None]:
        return self.results(partial(perform, task) for task in tasks)

    def results(self, calls: Iterator[Callable[[], T]]) -> Generator[T, None, None]:
        """In the order in which they end."""
        flying: set[Any] = set()
        counted = time.monotonic()
        while True:
            if time.monotonic() - counted > 2:
                self.count, counted = self._threads(), time.monotonic()
            room = max(0, TASKS_FOR_EACH_THREAD * self.count - len(flying))
            try:
                for call in islice(calls, room):
                    flying.add(self._client.submit(_call_if_alike, call, self._ours, pure=False))
                if not flying:
                    return
                time.sleep(_POLL)
                finished = [future for future in flying if future.done()]
                results = self._ask(self._client.sync, self._gather, finished) if finished else []
            except SimbalanceError:
                raise
            except Exception as error:
                self._threads()
                raise RunError(f"The cluster failed: {error!r}. {_GO_ON}") from error
            flying.difference_update(finished)
            yield from results

    def _gather(self, futures: list[Any]) -> Any:
        return self._client.gather(futures, asynchronous=True)

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)
