"""A game's options as cards with prices, and cells in which some choices are made by lot."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from simbalance.engine.model.columns import row_labels, slug
from simbalance.errors import InputError, suggest
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.runs.tables.changes import is_table
from simbalance.runs.workers.runner import open_runner
from simbalance.stats.worth import Pieces

USUAL_PRICES = ("cost", "price")
# More lots give more evidence from each game, and play that is less like the players' own.
LOTS_FOR_EACH_PLAYER = 3
_LEAST_SHARE, _MOST_SHARE = 0.05, 0.5
_PILOT_GAMES = 100
_GAMES_AT_A_TIME = 10_000


class Card(BaseModel):
    """One of a game's options and, if it is named after a row of a table, that row."""

    name: str
    table: str = ""
    row: int = 0
    """From 1."""
    verb: str = ""
    """What the option's name has before the row's, such as "buy"."""
    column: str = ""
    """The one that holds its price."""
    price: int | float | None = None


def cards_of(cell: Cell, price: str | None = None) -> list[Card]:
    """`price` names the column of prices, if it is none of `USUAL_PRICES`."""
    names = dict.fromkeys(cell.game.game.options_for(cell.rules))
    tables = {name: rows for name, rows in cell.settings.items() if is_table(rows)}
    matches = {table: dict(_matching(names, rows)) for table, rows in tables.items()}
    # Where tables share a name, the one that explains the most options has it.
    ranked = sorted(tables, key=lambda table: -len(matches[table]))
    cards = []
    for name in names:
        table = next((table for table in ranked if name in matches[table]), None)
        if table is None:
            cards.append(Card(name=name))
            continue
        row, verb = matches[table][name]
        column = _price_column(tables[table], (price,) if price else USUAL_PRICES)
        value = tables[table][row].get(column)
        cards.append(
            Card(name=name, table=table, row=row + 1, verb=verb, column=column, price=value)
        )
    if price and not any(card.column for card in cards):
        rows = [tables[table] for table in ranked if matches[table]]
        columns = [key for table in rows for key in table[0] if _price_column(table, (key,))]
        cure = suggest(price, columns) if columns else "Its options are named after no such table."
        raise InputError(f'The cards have no column of numbers called "{price}". {cure}')
    return cards


def _matching(
    names: Mapping[str, None], rows: list[dict[str, Any]]
) -> Iterator[tuple[str, tuple[int, str]]]:
    """The row and the verb of each option such as "Old Mill" or "buy_old_mill"."""
    labels = row_labels(rows)
    by_slug = {slug(label): row for row, label in enumerate(labels)}
    for name in names:
        parts = slug(name).split("_")
        endings = ("_".join(parts[start:]) for start in range(len(parts)))
        start = next((start for start, ending in enumerate(endings) if ending in by_slug), None)
        if name in labels:
            yield name, (labels.index(name), "")
        elif start is not None:
            yield name, (by_slug["_".join(parts[start:])], "_".join(parts[:start]))


def _price_column(rows: list[dict[str, Any]], wanted: tuple[str, ...]) -> str:
    for name in wanted:
        for column in rows[0]:
            kinds = {type(row.get(column)) for row in rows} - {type(None)}
            if slug(column) == slug(name) and kinds and kinds <= {int, float}:
                return column
    return ""


class Pilot:
    """A few games, to learn how many choices a player has."""

    def __init__(self, cell: Cell, experiment: Experiment) -> None:
        run = played_in_memory(watched(cell), experiment, _PILOT_GAMES)
        offers = run.scan("offers").select("game_id", "decision").collect()
        games = run.blocks[0] * run.cells[0].block_size
        self.offers_in_a_game = offers.height / games
        choices = offers.n_unique() / games / cell.players if offers.height else 1
        share = min(max(LOTS_FOR_EACH_PLAYER / choices, _LEAST_SHARE), _MOST_SHARE)
        self.lot_share = round(share, 2)


def watched(cell: Cell) -> Cell:
    """The players make every choice, and all that offer an option are noted."""
    return replace(cell, lot_share=0.0, checkpoints=False)


def with_lots(cell: Cell, share: float) -> Cell:
    return replace(cell, lot_share=share, variant=f"{cell.variant}, with lots")


def played_in_memory(cell: Cell, experiment: Experiment, games: int) -> Run:
    with open_runner([replace(cell, checkpoints=False)], experiment, stored=False) as runner:
        return runner.play(runner.blocks_for(games))


def offers_of(run: Run, cell: int) -> Pieces:
    blocks = max(1, _GAMES_AT_A_TIME // run.cells[cell].block_size)
    return partial(run.pieces, cell, "offers", blocks)
