"""What the user asked for: an experiment file, with flags or Python arguments laid over it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, ValidationError

from simbalance.errors import InputError, suggest
from simbalance.runs.spec.assignments import Change, explain
from simbalance.runs.spec.experiment_file import Places, normal_key, read_experiment_file
from simbalance.runs.spec.lineups import label_of
from simbalance.runs.spec.parsing import (
    parse_assignment,
    parse_assignments,
    parse_count,
    parse_lineup,
    parse_values,
)

MOST_ROUNDS = 1_000_000
MOST_JOBS = 1_024
_EITHER = (("games", "precision"), ("strategies", "lineups"), ("seconds_per_turn", "playtests"))
# A flag's own name, where the key is its plural.
_ALIASES = {"strategy": "strategies", "lineup": "lineups", "set": "settings", "goal": "goals"}
_ALIASES |= {"metric": "metrics", "column": "columns"}


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it takes a number, not true or false")
    return value


def _numbers(value: Any) -> Any:
    if any(isinstance(part, str) and not part.strip() for part in _listed(value)):
        raise ValueError("it is empty. Give a number, or leave it out")
    return [_number(each) for part in _listed(value) for each in parse_values(part)]


def _assignments(example: str, last_equals: bool = False) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): item for key, item in value.items()}
        pairs = [parse_assignment(str(each), example, last_equals) for each in _listed(value)]
        for key in {key for key, text in pairs if dict(pairs)[key] != text}:
            raise ValueError(f"{key} is given twice, with different values. Keep one")
        return dict(pairs)

    return convert


def _strategies(value: Any) -> list[Any]:
    for each in _listed(value):
        if not (isinstance(each, str | Path) or callable(each)):
            raise ValueError(f'{each} is not a strategy. Write each like "hold:at=25" or "my.py"')
        label_of(each)
    return list(_listed(value))


def _lineups(value: Any) -> Any:
    def members(lineup: Any) -> list[Any]:
        return _strategies(parse_lineup(lineup) if isinstance(lineup, str) else lineup)

    if isinstance(value, Mapping):
        return {name: members(lineup) for name, lineup in value.items()}
    lineups: dict[str, list[Any]] = {}
    for strategies in map(members, _listed(value)):
        if lineups.setdefault(name := lineup_name(strategies), strategies) != strategies:
            raise ValueError(f'two different ones are labelled "{name}". Change one label')
    return lineups


def lineup_name(strategies: list[Any]) -> str:
    return " ".join(map(label_of, strategies))


def _variants(value: Any) -> Any:
    if not isinstance(value, Mapping):
        value = {str(each): each for each in _listed(value)}
    return {
        name: ({} if each == "base" else parse_assignments(each)) if isinstance(each, str) else each
        for name, each in value.items()
    }


Count = Annotated[int, BeforeValidator(parse_count)]
Whole = Annotated[int, BeforeValidator(_number)]
Real = Annotated[float, BeforeValidator(_number)]


class Limit(BaseModel):
    """A fixed limit of the drift gate, for the cells that match."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    metric: str
    min: Real | None = None
    max: Real | None = None
    variant: str | None = None
    players: Whole | None = None
    lineup: str | None = None


class Experiment(BaseModel):
    """Each field is a key of the file, an argument in Python and (but for the tables) a flag."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    game: Any
    players: Annotated[list[int], BeforeValidator(_numbers)] = []
    games: Count | None = None
    precision: Annotated[Real, Field(ge=0.0001, lt=0.5)] | None = None
    budget: Count | None = None
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 0
    strategies: Annotated[list[Any], BeforeValidator(_strategies)] = []
    lineups: Annotated[dict[str, list[Any]], BeforeValidator(_lineups)] = {}
    fixed_seats: bool = False
    settings: Annotated[dict[str, Any], BeforeValidator(_assignments("KEY=VALUE"))] = {}
    variants: Annotated[dict[str, dict[str, Any]], BeforeValidator(_variants)] = {}
    vary: Annotated[dict[str, Any], BeforeValidator(_assignments("KEY=A,B or KEY=1..5"))] = {}
    goals: Annotated[
        dict[str, Any], BeforeValidator(_assignments("METRIC=VALUE", last_equals=True))
    ] = {}
    columns: Annotated[dict[str, str], BeforeValidator(_assignments("NAME=EXPRESSION"))] = {}
    price: str | None = None
    gate: dict[str, Real | str] = {}
    limits: list[Limit] = []
    against: str | None = None
    anchor: str | None = None
    max_rounds: Annotated[Whole, Field(ge=1, le=MOST_ROUNDS)] = 1_000
    seconds_per_turn: Annotated[Real, Field(gt=0, le=86_400)] | None = None
    playtests: Path | None = None
    within: Annotated[list[Annotated[float, Field(gt=0)]], BeforeValidator(_numbers)] = []
    metrics: Annotated[list[str], BeforeValidator(_listed)] = []
    question: str = ""
    focus: Annotated[list[str], BeforeValidator(_listed)] = []
    second_opinion: bool | None = None
    checkpoints: bool = False
    moves: Count | None = None
    rows: bool = True
    jobs: Annotated[Whole, Field(ge=1, le=MOST_JOBS)] | None = None
    scheduler: str | None = None
    out: Path | None = None
    overwrite: bool = False
    report: bool = True
    watch: bool = False

    _file: Path | None = PrivateAttr(None)
    _places: Places = PrivateAttr(default_factory=dict)
    _fitted_pace: dict[str, Any] | None = PrivateAttr(None)

    @property
    def fitted_pace(self) -> dict[str, Any] | None:
        """What was made of the `playtests`, once they have been read."""
        return self._fitted_pace

    def at_pace(self, fitted: dict[str, Any]) -> "Experiment":
        experiment = self.replace()
        experiment._fitted_pace = fitted
        return experiment

    @property
    def file(self) -> Path | None:
        """The experiment file, if there is one."""
        return self._file

    def where(self, *key: str) -> str:
        """The file and line of a key such as ("gate", "turns.mean"); empty if it was a flag."""
        line = self._places.get(key)
        if line is None and key[:1] == ("variants",):
            line = self._places.get(key[:2])  # a variant given as one text has no keys of its own
        return f"{self._file}, line {line}" if line else ""

    def home(self, *key: str) -> Path:
        """The folder that the paths in a key's value are relative to."""
        return self._file.parent if self._file and key in self._places else Path()

    def error(self, message: str, *key: str) -> InputError:
        return self.change("", None, *key).error(message)

    def change(self, name: str, value: Any, *key: str) -> Change:
        return Change(name, value, self.where(*key), self.home(*key))

    def overridden_flags(self) -> list[str]:
        """The keys of --set that the variants or the varied keys leave without effect."""
        each = [set(map(normal_key, [*own, *self.vary])) for own in self.variants.values() or [{}]]
        flags = [key for key in self.settings if not self.where("settings", key)]
        return [key for key in flags if all(normal_key(key) in keys for keys in each)]

    def replace(self, **changes: Any) -> "Experiment":
        """The same with other values, as they are given: they are not checked again."""
        return self.model_copy(update=changes)


def is_experiment_file(target: object) -> bool:
    return isinstance(target, str | Path) and str(target).casefold().endswith(".toml")


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """An option that is None was not given. The others, under their keys in a file."""
    return {
        _ALIASES.get(normal_key(key), key): value
        for key, value in options.items()
        if value is not None
    }


def make_experiment(target: object, options: Mapping[str, Any]) -> Experiment:
    """`target` is a game or an experiment file."""
    file = Path(str(target)).expanduser() if is_experiment_file(target) else None
    values, places = read_experiment_file(file, _ALIASES) if file else ({"game": target}, {})
    stated = _validated(values, file, places)
    given = given_options(options)
    flags = _validated({"game": stated.game, **given}, None, {})
    update = {key: getattr(flags, key) for key in given}
    for first, second in _EITHER:
        for source in (flags, stated):
            if getattr(source, first) and getattr(source, second):
                raise source.error(f"Give either {first} or {second}, not both.", second)
        if first in given or second in given:
            update |= {key: getattr(flags, key) for key in (first, second)}
    replaced: set[tuple[str, ...]] = {(key,) for key in update}
    if "settings" in given:
        kept = {key: value for key, value in stated.settings.items() if key not in flags.settings}
        update["settings"] = kept | flags.settings
        replaced = (replaced - {("settings",)}) | {("settings", key) for key in flags.settings}
    if stated.out and file and "out" not in given:
        update["out"] = file.parent / stated.out.expanduser()
    experiment = stated.replace(**update)
    experiment._places = {
        key: line
        for key, line in places.items()
        if key[:1] not in replaced and key[:2] not in replaced
    }
    return experiment


def _validated(values: dict[str, Any], file: Path | None, places: Places) -> Experiment:
    try:
        experiment = Experiment.model_validate(values)
    except ValidationError as error:
        problems = error.errors()
        first = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
        key = tuple(map(str, first["loc"]))
        message = explain(first)
        if first["type"] == "extra_forbidden":
            known = (Limit if key[0] == "limits" else Experiment).model_fields
            message = f'there is no {"key" if file else "option"} "{key[-1]}". '
            message += suggest(key[-1], known)
            if file and len(key) == 1 and "Did you mean" not in message:
                message += " A game's own settings go under [settings]."
        elif first["type"] == "missing" and key == ("game",):
            message = 'it names no game. Add a first line such as game = "pig".'
        line = next((places[key[:n]] for n in range(len(key), 0, -1) if key[:n] in places), None)
        where = f"{file}, line {line}: " if line else f"{file}: " if file else ""
        raise InputError(where + message) from None
    experiment._file, experiment._places = file, places
    return experiment
