"""What has been changed since a baseline, in phrases such as "target from 100 to 90"."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simbalance.engine.model.columns import row_name
from simbalance.engine.model.table_file import TableFile
from simbalance.questions.gate.baseline_file import Baseline, Setup
from simbalance.questions.gate.setups import CODE_DIGESTS_BY, counterparts, seating
from simbalance.reporting.words import count, players, quoted
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.experiment_file import normal_key
from simbalance.runs.spec.parsing import typed

_LONGEST_VALUE = 40
_ABSENT: Any = object()
_FACTS = {"rules_version", "fixed_seats", "max_rounds", "seconds_per_turn"}
_FACTS |= {"seconds_per_decision", "setup_minutes", "lot_share"}


def changes(
    baseline: Baseline,
    setups: Sequence[Setup],
    files: Sequence[Mapping[str, str]],
    gate: Mapping[str, Any],
    digests_by: str = CODE_DIGESTS_BY,
) -> list[str]:
    """`files` has each set-up's `data_files`."""
    phrases = setup_changes(baseline.cells, setups, files, baseline.code_digests_by == digests_by)
    return phrases + [f"the tolerance of {phrase}" for phrase in _differences(baseline.gate, gate)]


def setup_changes(
    earlier: Sequence[Setup],
    setups: Sequence[Setup],
    files: Sequence[Mapping[str, str]] = (),
    with_code: bool = True,
) -> list[str]:
    """A change to only some variants names them."""
    stored = counterparts(earlier, setups, any_lineup=True)
    variants: dict[str, dict[str, None]] = {}
    for old, new, sources in zip(stored, setups, files or [{}] * len(setups), strict=True):
        if old is None:
            continue
        code = _code_changes(old, new) if with_code else ()
        facts = _differences(old.model_dump(include=_FACTS), new.model_dump(include=_FACTS))
        settings = _settings(old, new, sources)
        columns = (f"the column {phrase}" for phrase in _differences(old.columns, new.columns))
        for phrase in (*_lineup_change(old, new), *code, *facts, *settings, *columns):
            variants.setdefault(phrase, {})[new.variant] = None
    every = len({new.variant for old, new in zip(stored, setups, strict=True) if old})
    phrases = [
        phrase if len(names) == every else f"{phrase} (in {', '.join(names)})"
        for phrase, names in variants.items()
    ]
    added = [new for old, new in zip(stored, setups, strict=True) if old is None]
    phrases += [f"{setup_name(new)} (new)" for new in added]
    kept = {old.key for old in stored if old}
    return phrases + [f"{setup_name(old)} (removed)" for old in earlier if old.key not in kept]


def setup_name(setup: Setup) -> str:
    variant = "" if setup.variant == "base" else f" under {quoted(setup.variant)}"
    cards = "the cards of " if setup.lot_share else ""
    return f"{cards}{setup.game} for {players(setup.players)}{variant} played by {setup.lineup}"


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


def _lineup_change(old: Setup, new: Setup) -> Iterator[str]:
    if set(old.strategies) != set(new.strategies):
        was, now = (" ".join(dict.fromkeys(setup.strategies)) for setup in (old, new))
        yield f"the strategies from {was} to {now}"
    elif seating(old) != seating(new):
        yield f"the line-up from {seating(old)} to {seating(new)}"


def _code_changes(old: Setup, new: Setup) -> Iterator[str]:
    for name, code in new.code.items():
        if old.code.get(name, code) != code:
            label = name.removeprefix("strategy.")
            yield "the game's code" if name == "game" else f"the code of strategy {label}"


def _settings(old: Setup, new: Setup, files: Mapping[str, str]) -> Iterator[str]:
    """A strategy that came or went is named once, without its parameters."""
    swapped = tuple(f"strategy.{label}." for label in {*old.strategies} ^ {*new.strategies})
    for key in old.settings | new.settings:
        if key.startswith(swapped) and not (key in old.settings and key in new.settings):
            continue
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
        yield f"{name} (new: {_shown(new)})"
    elif new is _ABSENT:
        yield f"{name} (removed: was {_shown(old)})"
    elif _shown(old) == _shown(new):
        yield f"the order of {name}" if _reordered(old, new) else name
    else:
        yield f"{name} from {_shown(old)} to {_shown(new)}"


def _reordered(old: Any, new: Any) -> bool:
    return isinstance(old, list) and sorted(map(typed, old)) == sorted(map(typed, new))


def _shown(value: Any) -> str:
    """A row by its fields, a table by its size, and of anything else that is long, the start."""
    if _short(value):
        return typed(value)
    if isinstance(value, list) and all(isinstance(row, Mapping) for row in value):
        return count(len(value), "row")
    text = typed(value)
    if isinstance(value, Mapping):
        text = " ".join(f"{key}={typed(item)}" for key, item in value.items() if key != "name")
    return text if len(text) <= 2 * _LONGEST_VALUE else f"{text[: 2 * _LONGEST_VALUE]}…"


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


def seed_change(old: Baseline, new: Baseline) -> list[str]:
    return [f"seed from {old.seed} to {new.seed}"] if old.seed != new.seed else []
