"""A learned player as a file: numpy's .npz, with five arrays and no code.

`header` is JSON. `table` and `places` are the `Inputs`, and `rows` and `outputs` the weights.
Compiled code follows the numbers without checks, so all of them are checked here.
"""

import io
import json
import zipfile
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from simbalance.engine.model.game import Game
from simbalance.engine.model.state import MAX_PLAYERS
from simbalance.engine.model.vectors import LARGEST_OUTPUT_WEIGHT, WIDTH
from simbalance.learning.curriculum import Curriculum
from simbalance.learning.facts import Dials, Facts, layout_digest
from simbalance.learning.inputs import MOST_LEVELS, Column, Inputs, Scale
from simbalance.learning.network import OUTPUTS, LoadedNetwork, Style, Weights, aligned_zeros

PLAYER_FORMAT = 1
SUFFIX = ".npz"
_MOST_BYTES = 500_000_000
_DAMAGED = "is damaged, or `simbalance train` did not write it"


class Unfit(Exception):
    """Why a file cannot be played, in words that follow its name."""


class Progress(BaseModel):
    """How the network did on its own after so many games of training, in games set aside."""

    games: int
    result: float
    se: float
    blocks: int


class Header(BaseModel):
    format: int = PLAYER_FORMAT
    game: str
    version: int
    layout: str
    players: int = Field(ge=1, le=MAX_PLAYERS)
    style: Style
    recipe: str
    """A digest of all that decided the training."""
    curriculum: Curriculum
    code: str
    """A digest of the game's code at the time. The player is not tied to it."""
    games: int
    """All that it learned from, with those of any player that it went on from."""
    usual_games: int
    """The default budget for the game."""
    teacher: str | None
    yardstick: str
    """The strategy that the curve was measured against."""
    by_score: bool
    """Whether results are scores, as in a solitaire that cannot be lost, rather than wins."""
    curve: list[Progress]


@dataclass(frozen=True, eq=False)
class PlayerFile:
    """A file's content. Nothing is read from it until it is needed."""

    content: bytes = field(repr=False)

    @classmethod
    def of(cls, header: Header, weights: Weights) -> "PlayerFile":
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer,
            header=np.frombuffer(header.model_dump_json().encode(), np.uint8),
            table=weights.inputs.table,
            places=weights.inputs.places,
            rows=weights.rows,
            outputs=weights.outputs,
        )
        return cls(buffer.getvalue())

    def __reduce__(self) -> tuple[Any, ...]:
        return PlayerFile, (self.content,)

    @cached_property
    def digest(self) -> str:
        return blake2b(self.content, digest_size=16).hexdigest()

    @cached_property
    def header(self) -> Header:
        try:
            fields = json.loads(self._array("header", np.uint8).tobytes())
            found = fields["format"]
            if isinstance(found, int) and found != PLAYER_FORMAT:
                raise Unfit(f"is in format {found}, and this simbalance reads {PLAYER_FORMAT}")
            return Header.model_validate(fields)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Unfit(_DAMAGED) from None

    def check(self, game: Game[Any]) -> None:
        """Raises `Unfit` unless the player was trained for this game as it is now."""
        header = self.header
        if header.game != game.name:
            raise Unfit(f"plays {header.game}, not {game.name}")
        if header.version != game.version:
            raise Unfit(f"learned version {header.version} of the game, which is at {game.version}")
        if header.layout != layout_digest(_facts(game, header.players)):
            raise Unfit("learned the game when its state had other fields or sizes")

    def network(self, game: Game[Any], dials: Dials = ()) -> LoadedNetwork:
        """Raises `Unfit` as `check` does, or if the file is damaged."""
        self.check(game)
        facts, weights = _facts(game, self.header.players), self._weights
        if not _are_sound(weights.inputs, facts) or not _fit(weights):
            raise Unfit(_DAMAGED)
        return LoadedNetwork(facts, weights, self.header.style, dials)

    @cached_property
    def _weights(self) -> Weights:
        inputs = Inputs(self._array("table", np.int32), self._array("places", np.int32))
        stored = self._array("rows", np.int16)
        rows = aligned_zeros(stored.shape, np.int16)
        rows[...] = stored
        return Weights(inputs, rows, np.ascontiguousarray(self._array("outputs", np.int16)))

    def _array(self, name: str, dtype: type) -> NDArray[Any]:
        try:
            with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
                if archive.getinfo(f"{name}.npy").file_size > _MOST_BYTES:
                    raise ValueError
                member = io.BytesIO(archive.read(f"{name}.npy"))
            array: NDArray[Any] = np.lib.format.read_array(member, allow_pickle=False)
        except Exception:  # zipfile, zlib and numpy have many ways to say so
            raise Unfit(_DAMAGED) from None
        if array.dtype != dtype:
            raise Unfit(_DAMAGED)
        return array


_facts = lru_cache(16)(Facts)


def _are_sound(inputs: Inputs, facts: Facts) -> bool:
    table, places = inputs.table, inputs.places
    if table.shape[1:] != (len(Column),) or not len(table):
        return False
    scale, shift, _, _, levels = table.T
    return bool(
        places.shape == (facts.players, len(table))
        and ((places >= 0) & (places < facts.size)).all()
        and np.isin(scale, list(Scale)).all()
        and ((shift >= 0) & (shift < 32)).all()
        and ((levels >= 1) & (levels <= MOST_LEVELS)).all()
        and (levels[scale == Scale.SEAT] == facts.players + 1).all()
    )


def _fit(weights: Weights) -> bool:
    inputs, rows, outputs = weights.inputs, weights.rows, weights.outputs
    return bool(
        rows.shape == (inputs.first_rows[-1], WIDTH)
        and not rows[0].any()
        and outputs.shape == (OUTPUTS, WIDTH)
        and np.abs(outputs.astype(int)).max() <= LARGEST_OUTPUT_WEIGHT
    )
