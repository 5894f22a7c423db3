"""Running the real command in a process of its own, and reading what it stored."""

import os
import subprocess
import sys
import time

import polars as pl


def start(*words, cwd, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "simbalance", *map(str, words)],
        cwd=cwd,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        encoding="utf-8",
    )


def finish(process):
    """Its exit code, stdout and stderr."""
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    return process.returncode, out, err


def succeed(*words, cwd, **environment):
    code, out, err = finish(start(*words, cwd=cwd, **environment))
    assert code == 0, err
    return out, err


def wait_until(condition, process=None):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None, process.communicate()
        time.sleep(0.005)


def chunk_files(folder):
    return sorted((folder / "games").glob("*.parquet"))


def stored_rows(folder):
    """Both tables, read as an analyst would, with no help from simbalance."""
    return [pl.read_parquet(folder / table / "*.parquet") for table in ("games", "seats")]


def same_rows(first, second):
    return all(a.equals(b) for a, b in zip(stored_rows(first), stored_rows(second), strict=True))
