"""What has been changed since a baseline, in phrases such as "target from 100 to 90"."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simbalance.engine.model.columns import row_name
from simbalance.engine.model.table_file import TableFile
from simbalance.questions.gate.baseline_file import Baseline, Setup
from simbalance.questions.gate.setups import CODE_DIGESTS_BY
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.experiment_file import normal_key
from simbalance.runs.spec.parsing import typed

_LONGEST_VALUE = 40
_ABSENT: Any = object()
_FACTS = {"rules_version", "fixed_seats", "max_rounds", "seconds_per_turn"}


def changes(
    baseline: Baseline,
    setups: Sequence[Setup],
    files: Sequence[Mapping[str, str]],
    gate: Mapping[str, Any],
) -> list[str]:
    """`files` has each set-up's `data_files`. A change to only some variants names them."""
    stored = {cell.key: cell for cell in baseline.cells}
    variants: dict[str, dict[str, None]] = {}
    for new, sources in zip(setups, files, strict=True):
        old = stored[new.key]
        code = _code_changes(old, new) if baseline.code_digests_by == CODE_DIGESTS_BY else ()
        facts = _differences(old.model_dump(include=_FACTS), new.model_dump(include=_FACTS))
        for phrase in (*code, *facts, *_setting_changes(old, new, sources)):
            variants.setdefault(phrase, {})[new.variant] = None
    every = len({setup.variant for setup in setups})
    phrases = [
        phrase if len(names) == every else f"{phrase} (in {', '.join(names)})"
        for phrase, names in variants.items()
    ]
    return phrases + [f"the tolerance of {phrase}" for phrase in _differences(baseline.gate, gate)]


def data_files(experiment: Experiment, cell: Cell) -> dict[str, str]:
    """The name of the file for each setting that comes from one, and from nowhere else."""
    fields = cell.game.game.settings.model_fields
    files = {
        normal_key(name): field.default_factory.path.name
        for name, field in fields.items()
        if isinstance(field.default_factory, TableFile)
    }
    own = experiment.variants.get(cell.variant, {})
    for key, value in (*experiment.settings.items(), *own.items()):
        files.pop(normal_key(key).partition(".")[0], None)
        if isinstance(value, Path) or (isinstance(value, str) and value.startswith("@")):
            files[normal_key(key)] = Path(str(value).removeprefix("@")).name
    return files


def _code_changes(old: Setup, new: Setup) -> Iterator[str]:
    for name, code in new.code.items():
        if old.code.get(name) != code:
            label = name.removeprefix("strategy.")
            yield "the game's code" if name == "game" else f"the code of strategy {label}"


def _setting_changes(old: Setup, new: Setup, files: Mapping[str, str]) -> Iterator[str]:
    for key in old.settings | new.settings:
        file = files.get(normal_key(key))
        before, now = old.settings.get(key, _ABSENT), new.settings.get(key, _ABSENT)
        for phrase in _differences(before, now, key):
            yield f"{phrase} in {file}" if file else phrase


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Within a table or a long list, each item is named as `--set` names it."""
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list) and not _short(old):
        old, new = _by_name(old, new)
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            inner = f"{name}.{key}" if name else key
            yield from _differences(old.get(key, _ABSENT), new.get(key, _ABSENT), inner)
    elif old is _ABSENT:
        yield f"{name} (new: {typed(new)})" if _short(new) else f"{name} (new)"
    elif new is _ABSENT:
        yield f"{name} (removed: was {typed(old)})" if _short(old) else f"{name} (removed)"
    else:
        yield f"{name} from {typed(old)} to {typed(new)}" if _short(old) and _short(new) else name


def _by_name(old: list[Any], new: list[Any]) -> tuple[Any, Any]:
    """Rows by their names where those tell them apart, else by number, else as they are."""
    before, now = (
        {row_name(row): row for row in rows if isinstance(row, Mapping)} for rows in (old, new)
    )
    if (len(before), len(now)) == (len(old), len(new)) and "" not in before | now:
        return (old, new) if before == now else (before, now)
    if len(old) == len(new):
        return dict(enumerate(old, 1)), dict(enumerate(new, 1))
    return old, new


def _short(value: Any) -> bool:
    text = typed(value)
    return len(text) <= _LONGEST_VALUE and "{" not in text
