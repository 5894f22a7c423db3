"""Monte Carlo balance analysis for board games.

Each command is a function of the same name: see `docs/python.md`. Games and strategies are
written with `simbalance.kit`. Everything is imported late, so that the command starts quickly.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simbalance.engine.model.table_file import TableFile as _TableFile
from simbalance.errors import BaselineError, InputError, RunError, SimbalanceError
from simbalance.version import __version__ as __version__

if TYPE_CHECKING:
    from simbalance.questions.audit.api import audit
    from simbalance.questions.authoring.describe import describe
    from simbalance.questions.authoring.new import new
    from simbalance.questions.cards.api import cards
    from simbalance.questions.common.result import Result
    from simbalance.questions.compare.api import compare
    from simbalance.questions.gate.api import assert_no_drift, baseline, check, history
    from simbalance.questions.length.api import length
    from simbalance.questions.openings.api import openings
    from simbalance.questions.play.api import play
    from simbalance.questions.replay.api import replay
    from simbalance.questions.run.api import run
    from simbalance.questions.stored.export import export
    from simbalance.questions.stored.load import load
    from simbalance.questions.stored.report import report
    from simbalance.questions.sweep.api import sweep
    from simbalance.questions.tournament.api import tournament
    from simbalance.questions.train.api import train
    from simbalance.questions.tune.api import tune
    from simbalance.questions.verify.api import verify

__all__ = [
    "BaselineError",
    "InputError",
    "Result",
    "RunError",
    "SimbalanceError",
    "assert_no_drift",
    "audit",
    "baseline",
    "cards",
    "check",
    "compare",
    "describe",
    "export",
    "history",
    "length",
    "load",
    "new",
    "openings",
    "play",
    "replay",
    "report",
    "run",
    "sweep",
    "tournament",
    "train",
    "tune",
    "verify",
]

# Where each name lives, under `simbalance.questions`.
_MODULES = {
    "Result": "common.result",
    "assert_no_drift": "gate.api",
    "audit": "audit.api",
    "baseline": "gate.api",
    "cards": "cards.api",
    "check": "gate.api",
    "compare": "compare.api",
    "describe": "authoring.describe",
    "export": "stored.export",
    "history": "gate.api",
    "length": "length.api",
    "load": "stored.load",
    "new": "authoring.new",
    "openings": "openings.api",
    "play": "play.api",
    "replay": "replay.api",
    "report": "stored.report",
    "run": "run.api",
    "sweep": "sweep.api",
    "tournament": "tournament.api",
    "train": "train.api",
    "tune": "tune.api",
    "verify": "verify.api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'simbalance' has no attribute {name!r}")
    from simbalance.questions.catalogue import QUESTIONS
    from simbalance.questions.watch import watchable

    found = getattr(import_module(f"simbalance.questions.{_MODULES[name]}"), name)
    if name in QUESTIONS and "watch" in QUESTIONS[name].options:
        return watchable(QUESTIONS[name], found)
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _read_default(path: Path, model: Any, name: str) -> Any:
    """Not an import statement, which a game's digest would follow into all the file readers."""
    return import_module("simbalance.runs.spec.assignments").read_default(path, model, name)


_TableFile.reader = _read_default
