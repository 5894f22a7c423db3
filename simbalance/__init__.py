"""Monte Carlo balance analysis for board games.

Each command is a function of the same name: see `docs/python.md`. Games and strategies are
written with `simbalance.kit`. Everything is imported late, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from simbalance.errors import BaselineError, InputError, RunError, SimbalanceError
from simbalance.version import __version__ as __version__

if TYPE_CHECKING:
    from simbalance.api.assert_no_drift import assert_no_drift
    from simbalance.api.audit import audit
    from simbalance.api.baseline import baseline
    from simbalance.api.check import check
    from simbalance.api.compare import compare
    from simbalance.api.describe import describe
    from simbalance.api.export import export
    from simbalance.api.length import length
    from simbalance.api.load import load
    from simbalance.api.new import new
    from simbalance.api.replay import replay
    from simbalance.api.report import report
    from simbalance.api.result import Result
    from simbalance.api.run import run
    from simbalance.api.sweep import sweep
    from simbalance.api.tournament import tournament
    from simbalance.api.tune import tune
    from simbalance.api.verify import verify

__all__ = [
    "BaselineError",
    "InputError",
    "Result",
    "RunError",
    "SimbalanceError",
    "assert_no_drift",
    "audit",
    "baseline",
    "check",
    "compare",
    "describe",
    "export",
    "length",
    "load",
    "new",
    "replay",
    "report",
    "run",
    "sweep",
    "tournament",
    "tune",
    "verify",
]

# A name lives in the module of the same name in `simbalance.api`, but for these.
_MODULES = {"Result": "result"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'simbalance' has no attribute {name!r}")
    return getattr(import_module(f"simbalance.api.{_MODULES.get(name, name)}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
