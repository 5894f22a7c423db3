import codecs

import pandas as pd
import polars as pl
import pyarrow.csv
import pytest

import simbalance


@pytest.mark.parametrize("label", ["Zoë", "Zoe"])
def test_exported_csv_has_the_mark_that_excel_needs_for_accents(tmp_path, label):
    options = {"games": 4, "jobs": 1, "report": False, "out": tmp_path / "run"}
    simbalance.run("pig", strategies=[f"{label}=random"], **options)
    simbalance.export(tmp_path / "run")
    simbalance.export(tmp_path / "run")  # it still knows its own files, and replaces them

    file = tmp_path / "run/export/seats.csv"
    assert file.read_bytes().startswith(codecs.BOM_UTF8) == (label == "Zoë")
    stored = simbalance.load(tmp_path / "run").seats.columns
    for frame in (pd.read_csv(file), pl.read_csv(file), pyarrow.csv.read_csv(file).to_pandas()):
        assert list(frame.columns) == stored
        assert set(frame["strategy"]) == {label}
