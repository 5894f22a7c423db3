"""What was played for the baseline, beside what is played today."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simbalance.errors import BaselineError
from simbalance.questions.gate.baseline_file import Baseline, Setup, StoredCell
from simbalance.runs.loading.catalog import GENERAL_PARAMETERS
from simbalance.runs.spec.parsing import typed
from simbalance.runs.store.manifest import CellRecord
from simbalance.version import __version__

CODE_DIGESTS_BY = f"Python {sys.version_info[0]}.{sys.version_info[1]}, simbalance {__version__}"
_QUESTION = {
    "game": "game",
    "variant": "variants",
    "players": "player counts",
    "lineup": "line-ups",
}
_LONGEST_VALUE = 40
_ABSENT: Any = object()


def setup_of(cell: CellRecord, seconds_per_turn: float | None) -> Setup:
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
        seconds_per_turn=seconds_per_turn or cell.game.seconds_per_turn,
        settings=settings,
        code=code,
    )


def paired(baseline: Baseline, setups: Sequence[Setup], path: str, renew: str) -> list[StoredCell]:
    """The baseline's cell for each of today's, if they ask the same question."""
    stored = {cell.key: cell for cell in baseline.cells}
    if reason := _mismatch(stored, {setup.key: setup for setup in setups}):
        raise BaselineError(
            f"{path} cannot be compared: {reason}. If that is intended, renew it: `{renew}`."
        )
    return [stored[setup.key] for setup in setups]


def _mismatch(old: Mapping[Any, Setup], new: Mapping[Any, Setup]) -> str:
    for field, what in _QUESTION.items():
        if (was := _values(old, field)) != (now := _values(new, field)):
            return f"it is for the {what} {was}, not {now}"
    for key, setup in new.items():
        before = old.get(key)
        if before is None or before.game != setup.game:
            return f"it has no games of {setup.game} for {setup.variant}, {setup.players} players"
        if (was_text := _seating(before)) != (now_text := _seating(setup)):
            return f'its line-up "{setup.lineup}" is {was_text}, not {now_text}'
    return ""


def _values(setups: Mapping[Any, Setup], field: str) -> str:
    return ", ".join(map(str, sorted({getattr(setup, field) for setup in setups.values()})))


def _seating(setup: Setup) -> str:
    if setup.fixed_seats and len(set(setup.strategies)) > 1:
        return f"{' '.join(setup.strategies)} in fixed seats"
    return " ".join(sorted(setup.strategies))


def changes(
    baseline: Baseline, stored: Sequence[Setup], setups: Sequence[Setup], gate: Mapping[str, Any]
) -> list[str]:
    """Phrases such as "target from 100 to 90". One that holds for only some variants names them."""
    variants: dict[str, dict[str, None]] = {}
    for old, new in zip(stored, setups, strict=True):
        for phrase in _cell_changes(old, new, baseline.code_digests_by == CODE_DIGESTS_BY):
            variants.setdefault(phrase, {})[new.variant] = None
    every = len({setup.variant for setup in setups})
    phrases = [
        phrase if len(names) == every else f"{phrase} (in {', '.join(names)})"
        for phrase, names in variants.items()
    ]
    tolerances = _differences(baseline.gate, gate)
    return phrases + [f"the tolerance of {phrase}" for phrase in tolerances]


def _cell_changes(old: Setup, new: Setup, same_digests: bool) -> Iterator[str]:
    for name, code in new.code.items():
        if same_digests and old.code.get(name) != code:
            label = name.removeprefix("strategy.")
            yield "the game's code" if name == "game" else f"the code of strategy {label}"
    fields = {"rules_version", "fixed_seats", "max_rounds", "seconds_per_turn"}
    yield from _differences(old.model_dump(include=fields), new.model_dump(include=fields))
    yield from _differences(old.settings, new.settings)


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Within a table or a long list, each item is named as `--set` names it."""
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and not _short(old):
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            inner = f"{name}.{key}" if name else key
            yield from _differences(old.get(key, _ABSENT), new.get(key, _ABSENT), inner)
    elif old is _ABSENT or new is _ABSENT:
        yield f"{name} ({'new' if old is _ABSENT else 'removed'})"
    else:
        yield f"{name} from {typed(old)} to {typed(new)}" if _short(old) and _short(new) else name


def _short(value: Any) -> bool:
    text = typed(value)
    return len(text) <= _LONGEST_VALUE and "{" not in text
