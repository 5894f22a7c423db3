"""Telling the files that `export` wrote from the user's own."""

from pathlib import Path

import polars as pl

from simbalance.runs.store.chunks import EVERY_TABLE

USUAL_FOLDER = "export"
FORMATS = ("csv", "parquet")
SUMMARIES = ("estimates", "differences", "effects")
# A spreadsheet runs a cell that begins with one of these, even after spaces.
FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"
NUMBER = r"^-?\d+(\.\d+)?$"


def exports_in(results_folder: Path) -> list[Path]:
    names = [f"{table}.{kind}" for table in (*EVERY_TABLE, *SUMMARIES) for kind in FORMATS]
    paths = (results_folder / USUAL_FOLDER / name for name in names)
    return [path for path in paths if path.is_file() and is_export(path)]


def is_export(path: Path) -> bool:
    scan = pl.scan_csv if path.suffix == ".csv" else pl.scan_parquet
    try:
        columns = set(scan(path, glob=False).collect_schema())
    except pl.exceptions.PolarsError:
        return False
    return {"players", "lineup"} <= columns and bool({"game_id", "metric"} & columns)
