"""Fifty kills at random moments lose no finished chunk and duplicate no game."""

import random
import time

import pytest

from tests.processes import chunk_files, finish, same_rows, start, succeed, wait_until

PIG = ("run", "pig", "-p", "2,3", "--no-report", "-o")


@pytest.mark.trial
def test_fifty_kills(tmp_path):
    moments, folder = random.Random(0), tmp_path / "killed"
    finished = set()
    for _ in range(50):
        process = start(*PIG, folder, "-n", "40M", cwd=tmp_path)
        if moments.random() < 0.8:
            wait_until(lambda: set(chunk_files(folder)) - finished, process)
            time.sleep(moments.uniform(0, 0.15))
        else:
            time.sleep(moments.uniform(0, 1.5))
        process.kill()
        finish(process)
        assert finished <= set(chunk_files(folder))
        finished.update(chunk_files(folder))
    games = max(int(path.name.split("-")[2]) for path in finished)
    for name in (folder, "whole"):
        succeed(*PIG, name, "-n", games, cwd=tmp_path)
    assert finished <= set(chunk_files(folder))
    assert same_rows(folder, tmp_path / "whole")
