import struct
from hashlib import sha256

import numpy as np

from simbalance.questions.gate.digests import digest
from simbalance.stats import rows
from tests.stats.synthetic import cell_of, walk

COLUMNS = ["games.outcome", "games.x"]


def test_the_recipe_that_baselines_rely_on():
    cell = cell_of(games={"x": np.array([3, np.nan, -0.0, 0.1])})
    tenth = round(0.1 * 2**35) / 2**35  # 0.1 is 0.8 / 8, and 0.8 keeps 32 bits
    columns = [b"sole\n" * 4, struct.pack("<4d", 3, float("inf"), 0, tenth)]
    expected = sha256(b"".join(sha256(each).digest() for each in columns)).hexdigest()[:32]
    assert digest(cell, COLUMNS) == expected


def test_values_count_and_their_types_do_not():
    def of(values):
        return digest(cell_of(games={"x": np.array(values)}), COLUMNS)

    assert of(np.array([1, 2], np.int32)) == of([1.0, 2.0]) == of([1.0, np.nextafter(2, 0)])
    different = [[1, 2], [2, 1], [1, np.nan], [1, 0], [1, 2**31 - 1], [1, 2**31 - 2]]
    assert len({of(values) for values in different}) == len(different)


def test_how_the_rows_are_read_does_not_count(monkeypatch):
    cell, columns = walk(50), ["games.outcome", "games.margin", "seats.score", "seats.strategy"]
    whole = digest(cell, columns)
    monkeypatch.setattr(rows, "WINDOW_GAMES", 7)
    assert digest(cell, columns) == whole != digest(cell.part(0, 49), columns)


def test_a_column_that_has_gone_matches_nothing():
    assert digest(walk(5), ["games.gone"]) is None
