"""From the loop's columns of numbers to the stored tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from simbalance.engine.model.columns import CONVERSION_PERCENTS, GAME_COLUMNS, OUTCOMES
from simbalance.engine.play.chunk import Fault
from simbalance.engine.play.job import GAME_INTS, MISSING, GameFloat, GameInt
from simbalance.engine.play.offers import Offer
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.parsing import typed
from simbalance.runs.store.manifest import CellRecord, record_of

_FLOATS = [each.name.lower() for each in GameFloat]
_FLOATS += [f"leader_won_{percent}" for percent in CONVERSION_PERCENTS]
_INTS = [each.name.lower() for each in GameInt]


@dataclass(frozen=True)
class Heading:
    """What a cell's rows begin with, and the columns that all cells of the run share."""

    index: int
    cells: int
    constants: Mapping[str, object]
    game_counters: Sequence[str]
    seat_counters: Sequence[str]
    has_roles: bool
    whole_scores: bool
    has_offers: bool
    nullable: frozenset[str]  # the other columns are quicker to write


def headings(cells: Sequence[CellRecord]) -> list[Heading]:
    keys = dict.fromkeys(key for cell in cells for key in cell.varied)
    columns = {key: _one_type([cell.varied.get(key) for cell in cells]) for key in keys}
    game_counters = list({name: 0 for cell in cells for name in cell.game.game_counters})
    seat_counters = list({name: 0 for cell in cells for name in cell.game.seat_counters})
    seat_counters.sort(key=lambda name: not name.startswith("points_"))
    owned = [{*cell.game.game_counters, *cell.game.seat_counters} for cell in cells]
    nullable = {*_FLOATS, "lead_changes", "rank", "score", "role", "chance", "chance_instead"}
    nullable |= set.union(*owned) - set.intersection(*owned)
    has_roles = any(cell.roles for cell in cells)
    whole_scores = all(cell.game.whole_scores for cell in cells)
    has_offers = any(cell.lot_share is not None for cell in cells)
    return [
        Heading(
            index,
            len(cells),
            {"variant": cell.variant, "players": cell.players, "lineup": cell.lineup}
            | {f"setting_{key}": values[index] for key, values in columns.items()},
            game_counters,
            seat_counters,
            has_roles,
            whole_scores,
            has_offers,
            frozenset(nullable),
        )
        for index, cell in enumerate(cells)
    ]


def _one_type(values: list[Any]) -> list[Any]:
    kinds = {type(value) for value in values}
    if kinds <= {int, float} and float in kinds:
        return [float(value) for value in values]
    return values if kinds in ({int}, {bool}) else [typed(value) for value in values]


def tables_of(
    sitting: Sitting, standings: NDArray[np.float64], heading: Heading, first_block: int
) -> dict[str, Any]:
    """The Arrow tables of a played sitting. Block `first_block` holds the cell's first game."""
    table, games = sitting.table, sitting.games
    players, rows = table.players, games * table.players
    numbers = np.arange(games) + (sitting.start - first_block) * sitting.block_size
    ids = numbers * heading.cells + heading.index
    blocks = numbers // sitting.block_size + first_block

    def start(repeats: Any) -> dict[str, Any]:
        game_ids, game_blocks = np.repeat(ids, repeats), np.repeat(blocks, repeats)
        shared = {key: _constant(value, len(game_ids)) for key, value in heading.constants.items()}
        return shared | {"game_id": _numbers(game_ids), "block": _numbers(game_blocks)}

    def scores(values: NDArray[np.float64]) -> Any:
        if not heading.whole_scores:
            return _numbers(values, values == values)
        with np.errstate(invalid="ignore"):
            whole, known = values.astype(np.int32), values == values
        if len(wrong := np.flatnonzero((whole != values) & known)):
            block, seating = divmod(int(wrong[0]) * games // len(values), sitting.block_size)
            cause = f"`score` is annotated `-> int`, but gave {values[wrong[0]]}: say `-> float`"
            raise Fault(sitting.start + block, seating, "", cause)
        return _numbers(whole, known)

    ints = dict(zip(_INTS, sitting.game_ints[:, :games], strict=False))
    floats = dict(zip(_FLOATS, sitting.game_floats[:, :games], strict=True))
    found = {name: _numbers(values, values == values) for name, values in floats.items()}
    found |= {name: _numbers(values, values != MISSING) for name, values in ints.items()}
    found["outcome"] = _labels(ints["outcome"], OUTCOMES)
    seat_scores = scores(sitting.seat_floats[1, :rows])
    found["margin"] = scores(floats["margin"])
    own = dict(zip(sitting.game_counters, sitting.game_ints[GAME_INTS:, :games], strict=True))
    game_columns = start(1) | {name: found[name] for name in GAME_COLUMNS}
    game_columns |= _counters(heading.game_counters, own, games)

    ranks = sitting.seat_ints[0, :rows]
    seats = np.arange(1, players + 1, dtype=np.int32)
    own = dict(zip(sitting.seat_counters, sitting.seat_ints[1:, :rows], strict=True))
    counters = _counters(heading.seat_counters, own, rows)
    seat_columns = start(players) | {
        "seat": _numbers(np.tile(seats, games)),
        "strategy": _labels(sitting.places.ravel(), [each.label for each in table.lineup]),
        "win_share": _numbers(sitting.seat_floats[0, :rows]),
        "rank": _numbers(ranks, ranks != MISSING),
        "score": seat_scores,
    }
    seat_columns |= {name: each for name, each in counters.items() if name.startswith("points_")}
    if heading.has_roles:
        roles = table.program.game.roles
        seat_columns["role"] = (
            _labels(sitting.roles.ravel(), roles.names) if roles else pa.nulls(rows, pa.string())
        )
    tables = {"games": game_columns, "seats": seat_columns | counters}
    if table.checkpoints:
        rounds = ints["rounds"] * bool(len(standings))
        within = np.arange(rounds.sum()) - np.repeat(np.cumsum(rounds) - rounds, rounds)
        tables["checkpoints"] = start(rounds * players) | {
            "seat": _numbers(np.tile(seats, len(within))),
            "checkpoint": _numbers(np.repeat(within + 1, players).astype(np.int32)),
            "standing": _numbers(standings),
        }
    if heading.has_offers:
        offers = np.concatenate(sitting.offers)
        in_each = np.bincount(offers[:, Offer.GAME].astype(np.int64), minlength=games)
        tables["offers"] = start(in_each) | _offer_columns(offers, table)
    return {name: _table(columns, heading) for name, columns in tables.items()}


def _offer_columns(offers: NDArray[np.float64], table: Table) -> dict[str, Any]:
    def whole(column: Offer) -> NDArray[np.int32]:
        return offers[:, column].astype(np.int32)

    by_lot = np.full(len(offers), bool(table.lot_share))
    return {
        "seat": _numbers(whole(Offer.SEAT) + 1),
        "decision": _numbers(whole(Offer.DECISION)),
        "option": _labels(whole(Offer.OPTION), table.options),
        "taken": _numbers(whole(Offer.TAKEN)),
        "plain": _numbers(whole(Offer.PLAIN)),
        "instead": _numbers(whole(Offer.INSTEAD)),
        "chance": _numbers(offers[:, Offer.CHANCE].copy(), by_lot),
        "chance_instead": _numbers(offers[:, Offer.CHANCE_INSTEAD].copy(), by_lot),
        "won": _numbers(offers[:, Offer.WON].copy()),
    }


def empty_tables(cells: Sequence[Cell]) -> dict[str, Any]:
    """The tables that these cells would give, without rows. Nothing is compiled or played."""
    heading = headings([record_of(cell) for cell in cells])[0]
    sitting = Sitting(cells[0].untried_table(compiled=False), 0, 0)
    tables = tables_of(sitting, np.empty(0), heading, 0)
    return {name: pq.read_table(pa.BufferReader(parquet(table))) for name, table in tables.items()}


@dataclass(frozen=True)
class Labels:
    """A column of text, each row of which is one of a few `texts`."""

    indexes: NDArray[np.int32]
    texts: Sequence[str]


def traced_table(
    heading: Heading,
    cell: CellRecord,
    numbers: NDArray[np.int64],
    own: Mapping[str, NDArray[Any] | Labels],
) -> Any:
    """`numbers` say to which of the cell's games each row belongs. A NaN is stored as null."""
    columns = {key: _constant(value, len(numbers)) for key, value in heading.constants.items()}
    columns["game_id"] = _numbers(numbers * heading.cells + heading.index)
    columns["block"] = _numbers(numbers // cell.block_size + cell.first_block)
    nullable = set()
    for name, values in own.items():
        if isinstance(values, Labels):
            columns[name] = _labels(values.indexes, values.texts)
        else:
            columns[name] = _numbers(np.ascontiguousarray(values), values == values)
            if values.dtype.kind == "f":
                nullable.add(name)
    return _table(columns, replace(heading, nullable=frozenset(nullable)))


def _table(columns: Mapping[str, Any], heading: Heading) -> Any:
    fields = [pa.field(name, each.type, name in heading.nullable) for name, each in columns.items()]
    return pa.Table.from_arrays(list(columns.values()), schema=pa.schema(fields))


def _counters(names: Sequence[str], own: Mapping[Any, Any], rows: int) -> dict[str, Any]:
    """A counter that only other cells have is null."""
    values = {counter.name: column for counter, column in own.items()}
    return {
        name: _numbers(values[name]) if name in values else pa.nulls(rows, pa.int32())
        for name in names
    }


# Arrays are made from buffers, because `pa.array` imports pandas, which takes a second.


def _numbers(values: NDArray[Any], known: NDArray[np.bool_] | None = None) -> Any:
    valid = None if known is None or known.all() else np.packbits(known, bitorder="little")
    buffers = [None if valid is None else pa.py_buffer(valid), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _labels(indexes: NDArray[np.int32], labels: Sequence[str]) -> Any:
    distinct = list(dict.fromkeys(labels))
    if len(distinct) < len(labels):
        indexes = np.array([distinct.index(label) for label in labels], np.int32)[indexes]
    texts = [label.encode(errors="replace") for label in distinct]
    ends = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(texts))]
    dictionary = pa.Array.from_buffers(pa.string(), len(texts), buffers)
    return pa.DictionaryArray.from_arrays(_numbers(indexes), dictionary, safe=False)


def _constant(value: object, rows: int) -> Any:
    if isinstance(value, str):
        return _labels(np.zeros(rows, np.int32), [value])
    if isinstance(value, bool):
        bits = np.full(rows // 8 + 1, 255 * value, np.uint8)
        return pa.Array.from_buffers(pa.bool_(), rows, [None, pa.py_buffer(bits)])
    return _numbers(np.full(rows, value, np.int32 if isinstance(value, int) else np.float64))


def parquet(table: Any) -> bytes:
    """Text comes back as plain text, and every reader of Parquet knows these encodings."""
    whole = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        use_dictionary=[name for name in table.column_names if name not in whole],
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        compression="zstd",
        write_statistics=["game_id", "block"],
        write_batch_size=16_384,
        max_rows_per_page=1 << 20,
        store_schema=False,
    )
    return bytes(sink.getvalue())
