"""What was played for the baseline, beside what is played today."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from simbalance.engine.libraries import engine_digest
from simbalance.errors import BaselineError
from simbalance.questions.gate.baseline_file import Baseline, Setup, StoredCell
from simbalance.runs.loading.catalog import GENERAL_PARAMETERS
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.manifest import CellRecord, Manifest
from simbalance.version import __version__

S = TypeVar("S", bound=Setup)
# A game's digest covers all that it calls, so it changes with the engine too.
CODE_DIGESTS_BY = (
    f"Python {sys.version_info[0]}.{sys.version_info[1]}, simbalance {__version__} "
    f"(engine {engine_digest()[:8]})"
)
_QUESTION = {
    "game": "game",
    "variant": "variants",
    "players": "player counts",
    "lineup": "line-ups",
}


def setup_of(cell: CellRecord, experiment: Experiment | Manifest) -> Setup:
    settings, code = dict(cell.settings), {"game": cell.game.code[:12]}
    for strategy in cell.strategies:
        name = f"strategy.{strategy.label}"
        general = {key: value for key in GENERAL_PARAMETERS if (value := getattr(strategy, key))}
        settings |= {f"{name}.{k}": v for k, v in (strategy.parameters | general).items()}
        code[name] = strategy.code[:12] + (strategy.adviser.code[:12] if strategy.adviser else "")
    return Setup(
        variant=cell.variant,
        players=cell.players,
        lineup=cell.lineup,
        game=cell.game.name,
        rules_version=cell.game.version,
        strategies=[strategy.label for strategy in cell.strategies],
        fixed_seats=cell.fixed_seats,
        max_rounds=cell.max_rounds,
        seconds_per_turn=experiment.seconds_per_turn or cell.game.seconds_per_turn,
        seconds_per_decision=0.0 if experiment.seconds_per_turn else cell.game.seconds_per_decision,
        setup_minutes=cell.game.setup_minutes,
        settings=settings,
        code=code,
        columns=experiment.columns,
        lot_share=cell.lot_share,
    )


def paired(baseline: Baseline, setups: Sequence[Setup], path: str, renew: str) -> list[StoredCell]:
    """The baseline's cell for each of today's, if they ask the same question."""
    stored = {cell.key: cell for cell in baseline.cells}
    if reason := _mismatch(stored, {setup.key: setup for setup in setups}):
        raise BaselineError(
            f"{path} cannot be compared: {reason}. If that is intended, renew it: `{renew}`."
        )
    return [stored[setup.key] for setup in setups]


def counterparts(
    earlier: Sequence[S], setups: Sequence[Setup], *, any_lineup: bool = False
) -> list[S | None]:
    """The earlier cell for each of today's, where there is one.

    With `any_lineup`, a table's only line-up stands for the only one that it has now.
    """
    tables: dict[tuple[str, str, int, bool], list[S]] = {}
    for cell in earlier:
        tables.setdefault(_table(cell), []).append(cell)
    lineups = Counter(map(_table, setups))
    found: list[S | None] = []
    for setup in setups:
        alike = tables.get(_table(setup), [])
        if not (any_lineup and len(alike) == 1 == lineups[_table(setup)]):
            alike = [c for c in alike if (c.key, seating(c)) == (setup.key, seating(setup))]
        found.append(alike[0] if alike else None)
    return found


def _table(setup: Setup) -> tuple[str, str, int, bool]:
    return setup.game, setup.variant, setup.players, bool(setup.lot_share)


def _mismatch(old: Mapping[Any, Setup], new: Mapping[Any, Setup]) -> str:
    for field, what in _QUESTION.items():
        if (was := _values(old, field)) != (now := _values(new, field)):
            return f"it is for the {what} {was}, not {now}"
    for key, setup in new.items():
        before = old.get(key)
        if before is None or before.game != setup.game:
            return f"it has no games of {setup.game} for {setup.variant}, {setup.players} players"
        if (was_text := seating(before)) != (now_text := seating(setup)):
            return f'its line-up "{setup.lineup}" is {was_text}, not {now_text}'
    return ""


def _values(setups: Mapping[Any, Setup], field: str) -> str:
    return ", ".join(map(str, sorted({getattr(setup, field) for setup in setups.values()})))


def seating(setup: Setup) -> str:
    if setup.fixed_seats and len(set(setup.strategies)) > 1:
        return f"{' '.join(setup.strategies)} in fixed seats"
    return " ".join(sorted(setup.strategies))
