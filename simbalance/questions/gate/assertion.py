"""The drift gate as one line of a test."""

from pathlib import Path
from typing import Unpack

from simbalance.questions.common.options import Options
from simbalance.questions.gate.check import CheckResult, check


def assert_no_drift(
    *files: str | Path, baseline: str | Path | None = None, **options: Unpack[Options]
) -> CheckResult:
    """Raise AssertionError, with the gate's table, unless `check` passes.

    >>> def test_balance():
    ...     assert_no_drift("balance.toml")

    An inconclusive gate fails too. No report is written unless `out` names a folder for it.
    """
    __tracebackhide__ = True  # pytest shows the user's line, and not this function
    options.setdefault("report", bool(options.get("out")))
    result = check(*files, baseline=baseline, **options)
    if result.verdict != "pass":
        from simbalance.reporting.terminal import plain_text

        raise AssertionError(plain_text(result._answer.document))
    return result
