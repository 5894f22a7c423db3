"""`export`: a stored run's tables, one file each."""

from pathlib import Path

import polars as pl

from simbalance.errors import InputError, RunError, suggest
from simbalance.questions.common.exports import (
    FORMATS,
    FORMULA,
    NUMBER,
    SUMMARIES,
    USUAL_FOLDER,
    is_export,
)
from simbalance.questions.common.pipeline import result_of
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.stored.load import question_of
from simbalance.reporting.document import Document
from simbalance.runs.notices import notice
from simbalance.runs.store.chunks import EVERY_TABLE, load_run

SPREADSHEET_ROWS = 1_048_575


def export(folder: str | Path, *, format: str = "csv", out: str | Path | None = None) -> Result:
    """Write the rows and the estimates of a results folder as CSV or Parquet.

    >>> export("runs/pig-1a2b3c4d", format="parquet").to_json()["files"]

    The files go into `out`, by default the folder's `export/`. In CSV, text that a spreadsheet
    would take for a formula gets an apostrophe in front, and a file with accents begins with a
    byte-order mark, as Excel needs.
    """
    kind = format.strip().lstrip(".").casefold()
    if kind not in FORMATS:
        raise InputError(f'There is no format "{format}". {suggest(kind, FORMATS)}')
    folder = Path(folder).expanduser()
    run = load_run(folder)
    target = Path(out).expanduser() if out else folder / USUAL_FOLDER
    _take(target, folder, [target / f"{name}.{kind}" for name in (*run.readable, *SUMMARIES)])
    stored = result_of(question_of(run), run)
    data = stored.to_json()
    names = [*run.readable, *(name for name in SUMMARIES if data.get(name))]
    files = [_write(stored.scan(name), target / f"{name}.{kind}") for name in names]

    cells = zip(run.cells, run.blocks, strict=True)
    seats = sum(cell.players * cell.block_size * blocks for cell, blocks in cells)
    if kind == "csv" and seats > SPREADSHEET_ROWS:
        notice(f"seats.csv has {seats:,} rows; a spreadsheet shows the first {SPREADSHEET_ROWS:,}.")
    wrote = f"Wrote {', '.join(file.name for file in files)} to {target}."
    document = Document(title=f"Export of {folder}", remarks=[wrote], basis=[])
    summaries = {name: data[name] for name in SUMMARIES if name in data}
    return Result(run, Answer(document, summaries | {"files": [str(file) for file in files]}))


def _take(target: Path, folder: Path, paths: list[Path]) -> None:
    if target.resolve() in [(folder / table).resolve() for table in EVERY_TABLE]:
        raise InputError(f"{target} holds the run's own rows. Choose another --out.")
    try:
        for path in paths:
            if path.exists() and not is_export(path):
                raise InputError(f"simbalance did not write {path}. Choose another --out.")
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {target} ({error.strerror}). Choose another folder with --out."
        ) from None


def _write(table: pl.LazyFrame, path: Path) -> Path:
    """Streamed, so that memory stays small, and renamed into place once whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        if path.suffix == ".csv":
            _inert(table).sink_csv(partial, include_bom=not _is_ascii(table))
        else:
            table.sink_parquet(partial)
        return partial.replace(path)
    except (OSError, pl.exceptions.ComputeError) as error:
        raise RunError(f"Cannot write {path} ({error}). Make room, or use another --out.") from None
    finally:
        partial.unlink(missing_ok=True)


def _is_ascii(table: pl.LazyFrame) -> bool:
    """Excel reads UTF-8 only after a byte-order mark. Plain files go without, for simple tools."""
    if not "".join(table.collect_schema()).isascii():
        return False
    accented = pl.col(pl.String).str.contains(r"[^\x00-\x7f]").any()
    found = table.select(accented).collect(engine="streaming")
    return not any(column.any() for column in found)


def _inert(table: pl.LazyFrame) -> pl.LazyFrame:
    """Column names need no guard: each is an identifier, or begins with one."""
    text = pl.col(pl.String)
    formula = text.str.contains(FORMULA) & ~text.str.contains(NUMBER)
    return table.with_columns(pl.when(formula).then("'" + text).otherwise(text).name.keep())
