"""Going on from a trained player under other rules, which may bring new facts and larger counts."""

import numpy as np

from simbalance.learning.inputs import MOST_LEVELS, Column, Inputs, Scale
from simbalance.learning.network import Weights


def widened(parent: Weights, surveyed: Inputs) -> Weights:
    """The parent's network, which also reads what the survey found, and as yet plays the same."""
    old = parent.inputs
    wanted = {_key(surveyed, number): number for number in range(len(surveyed.table))}
    table, places, rows = old.table.tolist(), old.places.T.tolist(), [0]
    for number, first_row in enumerate(old.first_rows[:-1].tolist()):
        own = table[number]
        low, levels = own[Column.LOW], own[Column.LEVELS]
        match = wanted.pop(_key(old, number), None)
        if match is not None and own[Column.SCALE] != Scale.SEAT:
            other = surveyed.table[match].tolist()
            start = min(low, other[Column.LOW])
            stop = max(low + levels, other[Column.LOW] + other[Column.LEVELS])
            if stop - start <= MOST_LEVELS:
                own[Column.LOW], own[Column.LEVELS] = start, stop - start
        wider = np.arange(own[Column.LEVELS]) + own[Column.LOW] - low
        rows += (first_row + np.clip(wider, 0, levels - 1)).tolist()
    for number in wanted.values():
        table.append(surveyed.table[number].tolist())
        places.append(surveyed.places[:, number].tolist())
        rows += [0] * table[-1][Column.LEVELS]
    inputs = Inputs(np.array(table, np.int32), np.ascontiguousarray(np.array(places, np.int32).T))
    return Weights(inputs, parent.rows[rows], parent.outputs)


def _key(inputs: Inputs, number: int) -> tuple[int, ...]:
    """What an input reads and how, but not over what range."""
    how = inputs.table[number, [Column.SCALE, Column.SHIFT, Column.MASK]]
    return (*how.tolist(), *inputs.places[:, number].tolist())
