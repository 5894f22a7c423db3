"""Where only hidden things bear on the moves, the best few are tried in every world."""

from dataclasses import replace

import numpy as np
import pytest

from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import quiet
from simbalance.games.imhotep import Kind, kind_of
from simbalance.learning.appraiser import Appraiser
from simbalance.runs.trained import Order
from tests.learning.test_trained import cells_of


def values_of(shortlist):
    """Of the first moves on the B sides, none of which draws a card."""
    (cell,) = cells_of("imhotep", settings={"sides": "B"}, strategies="trained")
    table = cell.table()
    network = Order.of(cell).player().network(cell.game.game)
    network = replace(network, style=network.style.model_copy(update={"shortlist": shortlist}))
    values = Appraiser(network, table.program, quiet).move_values(Playthrough(table).state)
    assert {kind_of(move) for move in values} == {Kind.TAKE_STONES, Kind.LOAD}
    return np.array(list(values.values()))


def test_the_best_get_their_full_value_and_the_rest_move_with_them():
    once, full, short = values_of(0), values_of(1_000), values_of(4)
    best, rest = np.split(np.argsort(-once, kind="stable"), [4])
    shift = (full - once)[best].mean()
    assert len(rest) > 0 and shift != 0
    assert short[best] == pytest.approx(full[best], abs=1e-12)
    assert short[rest] == pytest.approx(once[rest] + shift, abs=1e-12)
