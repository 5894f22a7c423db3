"""Playing the same games in a new process."""

import os
import pickle
from hashlib import blake2b

import numpy as np
from joblib.externals import loky

from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.table import Sitting, Table
from simbalance.errors import RunError
from simbalance.runs.spec.cells import Cell


def digest_of(table: Table) -> str:
    """Of the rows of the first few games."""
    sitting = Sitting(table, 0, -(-(50 if table.compiled else 5) // table.seating.block_size))
    play_chunk(sitting)
    games, seats = sitting.games, sitting.games * table.players
    ints = sitting.game_ints[:, :games].tobytes() + sitting.seat_ints[:, :seats].tobytes()
    return blake2b(ints + np.nan_to_num(sitting.seat_floats[:, :seats]).tobytes()).hexdigest()


def digests_in_new_process(cells: list[Cell]) -> list[str]:
    # Another hash seed shows up rules that depend on the order of a set of texts.
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    with loky.ProcessPoolExecutor(1, env={"PYTHONHASHSEED": hash_seed}) as process:
        sent = bytes(loky.backend.reduction.dumps(cells))
        digests: list[str] = process.submit(_digests, sent).result()
    return digests


def _digests(cells: bytes) -> list[str]:
    """The cells come as bytes, so that a failure to load them is an ordinary error."""
    try:
        loaded = pickle.loads(cells)
    except RunError:
        raise RunError(
            "the game's code or globals differ each time that it is loaded. Look for the clock or "
            "chance outside the functions, or a file that was saved meanwhile"
        ) from None
    return [digest_of(cell.untried_table()) for cell in loaded]
