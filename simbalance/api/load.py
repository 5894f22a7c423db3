"""`load`: open a results folder."""

from pathlib import Path

from simbalance.api.pipeline import result_of
from simbalance.api.result import Result
from simbalance.reporting.files import HTML
from simbalance.runs.store.chunks import load_run


def load(folder: str | Path) -> Result:
    """The result stored in a folder, with all its games. None of its author's code is run."""
    folder = Path(folder).expanduser()
    result = result_of(load_run(folder))
    result.report = folder / HTML if (folder / HTML).is_file() else None
    return result
