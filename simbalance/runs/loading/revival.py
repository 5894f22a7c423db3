"""From a manifest's record of a cell back to a cell that can be played.

The code is today's, found where the run found it. A results folder may come from anybody, so
no file inside it is run unless the user names that file.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from simbalance.engine.model.settings import Settings
from simbalance.errors import InputError
from simbalance.learning.player import TRAINED
from simbalance.runs.loading.catalog import (
    SHIPPED_STRATEGIES,
    UNTRAINED,
    FoundGame,
    FoundStrategy,
    find_game,
    find_strategy,
    game_names,
    is_strategy_file,
)
from simbalance.runs.spec.assignments import explain
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import Contender, StrategyLike, label_of
from simbalance.runs.spec.parsing import parse_strategy
from simbalance.runs.store.manifest import CellRecord, StrategyRecord


class CodeNotFound(InputError):
    """The user must name the game's or a strategy's file."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause} {cure}")
        self.cause = cause


def revive(
    record: CellRecord, folder: Path, game: Any = None, strategies: Sequence[StrategyLike] = ()
) -> Cell:
    """`game` and `strategies` stand in for those that have moved, or came from a script."""
    cure = "Name it with --game, or with game= in Python."
    if game is None and record.game.file:
        game = _outside(record.game.file, folder, cure)
    elif game is None and record.game.name not in game_names():
        raise CodeNotFound(f'The game "{record.game.name}" came from a script.', cure)
    found = find_game(record.game.name if game is None else game)
    if record.players not in found.game.players:
        raise InputError(f"{found.game.name} is not for {record.players} players, as the run was.")
    players = [each for one in record.strategies for each in (one, one.adviser) if each]
    for given in strategies:
        if not any(_stands_for(given, stored) for stored in players):
            raise InputError(
                f'"{label_of(given)}" did not play this game, whose line-up is {record.lineup}. '
                "Leave it out, or say whom it stands for, as in LABEL=FILE.py."
            )
    loaded: dict[tuple[str, str], FoundStrategy] = {}

    def contender(stored: StrategyRecord) -> Contender:
        if (key := (stored.file, stored.played_by)) not in loaded:
            loaded[key] = _strategy(stored, record, found, folder, strategies)
        return Contender(
            stored.label,
            stored.name,
            loaded[key],
            _still_valid(loaded[key].strategy.parameters, stored.parameters),
            stored.mistakes,
            stored.never,
            stored.always,
            contender(stored.adviser) if stored.adviser else None,
        )

    return Cell(
        game=found,
        settings=_still_valid(found.game.settings, record.settings),
        contenders=tuple(map(contender, record.strategies)),
        **record.model_dump(include={"variant", "lineup", "seed", "fixed_seats", "max_rounds"}),
        first_block=record.first_block,
        repeats=record.repeats,
        lot_share=record.lot_share,
        train_on=record.train_on,
    )


def changes_since(record: CellRecord, cell: Cell) -> list[str]:
    """The parts whose code is not what the run played."""
    changed = [cell.game.game.name] if cell.game.code != record.game.code else []
    for stored, contender in zip(record.strategies, cell.contenders, strict=True):
        for then, now in ((stored, contender), (stored.adviser, contender.adviser)):
            if then and now and then.code != now.found.code:
                changed.append(f"strategy {then.label}")
    return list(dict.fromkeys(changed))


def _outside(file: str, folder: Path, cure: str) -> Path:
    path = Path(file).resolve()
    if path.is_relative_to(folder.resolve()):
        raise CodeNotFound(
            f"{file} lies in the results folder, whose code is not run unasked.", cure
        )
    if not (is_strategy_file(path) and path.is_file()):
        raise CodeNotFound(f"The run used {file}, which is not there now.", cure)
    return path


def _stands_for(given: StrategyLike, stored: StrategyRecord) -> bool:
    stem = "" if callable(given) else Path(parse_strategy(str(given)).name).stem
    return label_of(given) == stored.label or stem == stored.played_by


def _strategy(
    stored: StrategyRecord,
    record: CellRecord,
    game: FoundGame,
    folder: Path,
    given: Sequence[StrategyLike],
) -> FoundStrategy:
    for each in given:
        if _stands_for(each, stored):
            return find_strategy(each if callable(each) else parse_strategy(str(each)).name, game)
    cure = "Name it with -s, or with strategies= in Python."
    if stored.file == record.game.file != "" and game.heuristic:
        return find_strategy("default", game)
    if stored.file:
        return find_strategy(_outside(stored.file, folder, cure), game)
    if stored.played_by == TRAINED:
        return UNTRAINED
    # By path, since a `strategies` folder in the current one would hide it by name.
    for path in sorted(SHIPPED_STRATEGIES.glob("*/*.py"), key=lambda p: p.parent.name == "general"):
        if path.stem == stored.played_by and path.parent.name in (game.game.name, "general"):
            return find_strategy(path, game)
    raise CodeNotFound(f'The strategy "{stored.label}" came from a script.', cure)


def _still_valid(model: type[Settings], stored: dict[str, Any]) -> dict[str, Any]:
    """The stored values, without those that today's code no longer has."""
    values = {key: value for key, value in stored.items() if key in model.model_fields}
    try:
        model.model_validate(values)
    except ValidationError as error:
        raise InputError(
            f"The code has changed, and refuses the run's settings: {explain(error.errors()[0])}"
        ) from None
    return values
