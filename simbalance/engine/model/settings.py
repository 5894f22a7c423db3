"""A game's settings and a strategy's parameters, and their read-only form in memory."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from types import EllipsisType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Self,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from simbalance.engine.fingerprint import Fingerprint
from simbalance.engine.model.fields import scalar_of
from simbalance.engine.model.layout import TEXT, Layout, Scalar, Sequence, Struct, aligned, arrange
from simbalance.engine.model.records import SETTINGS_AT, Array, Memory
from simbalance.engine.model.table_file import TableFile
from simbalance.engine.model.texts import text_number
from simbalance.errors import InputError

T = TypeVar("T")

LARGEST = 1_000_000_000  # so that a sum of two still fits a state's 32-bit fields
LONGEST = 1_000


@dataclass(frozen=True)
class Bounds:
    """The least and the most that a number, or each number of a list, may be."""

    low: float = -LARGEST
    high: float = LARGEST


def setting(
    default: T | EllipsisType | TableFile,
    description: str,
    *,
    low: float = -LARGEST,
    high: float = LARGEST,
    min_length: int | None = None,
    max_length: int | None = None,
) -> T:
    """Declare a setting. `low` and `high` bound a number, or each number of a list.

    A default of `...` marks a column of a table that must be given. A table's own default
    may be a `TableFile`.
    """
    given: Any = {"default_factory" if isinstance(default, TableFile) else "default": default}
    field: Any = Field(
        **given, description=description, min_length=min_length, max_length=max_length
    )
    field.metadata.append(Bounds(low, high))
    declared: T = field
    return declared


class Settings(BaseModel):
    """Named, bounded values: a game's rules, a strategy's parameters, or a row of a table.

    Compiled code can read the numbers, true/false values, texts, `Literal` choices, lists and
    inner `Settings`. A `functools.cached_property` with a return annotation is worked out
    once, in ordinary Python, and is read in the same way.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False
    )

    def check(self, players: int) -> None:
        """Raise `ValueError`, with the cause and the cure, if these settings cannot be played."""

    def spelt_out(self) -> Self:
        """Where the same rules can be set in several ways, the one way that stands for them all.

        A player that has learned the rules in one spelling then knows them in the others.
        """
        return self

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        for name, field in cls.model_fields.items():
            if isinstance(field.default_factory, TableFile):
                field.default_factory.belongs_to(cls, name)

    @classmethod
    def bounds(cls, name: str) -> Bounds:
        notes = cls.model_fields[name].metadata
        return next((note for note in notes if isinstance(note, Bounds)), Bounds())

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        field = cls.model_fields[str(info.field_name)]
        parsed = any(isinstance(note, BeforeValidator) for note in field.metadata)
        if parsed and isinstance(value, str) and field.annotation in (list[int], list[float]):
            return value  # such as "2W 1B", for the field's own validator, which comes next
        return _tidy(value, field.annotation)

    @field_validator("*")
    @classmethod
    def _within_bounds(cls, value: Any, info: ValidationInfo) -> Any:
        bounds = cls.bounds(str(info.field_name))
        if isinstance(value, list) and len(value) > LONGEST:
            raise ValueError(f"it has {len(value):,} items; the limit is {LONGEST:,}")
        for number in _numbers(value):
            if not bounds.low <= number <= bounds.high:
                nearest = min(max(number, bounds.low), bounds.high)
                raise ValueError(
                    f"{number} is outside {bounds.low:,} to {bounds.high:,}; "
                    f"the nearest valid value is {nearest}"
                )
        return value


def bare(hint: Any) -> Any:
    """`hint` without `Annotated` or `| None`."""
    if get_origin(hint) is Annotated:
        return bare(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        others = [option for option in get_args(hint) if option is not type(None)]
        return bare(others[0]) if len(others) == 1 else hint
    return hint


def _tidy(value: Any, hint: Any) -> Any:
    """Accept a choice in any letter case, and one item where a list is expected."""
    hint = bare(hint)
    if value is None:
        return None
    if get_origin(hint) is list:
        items = value if isinstance(value, list | tuple) else [value]
        return [_tidy(item, get_args(hint)[0]) for item in items]
    if get_origin(hint) is Literal:
        choices = {str(each).casefold(): each for each in reversed(get_args(hint))}
        typed = str(value).strip().casefold()
        return choices.get(typed, choices.get(typed.replace(" ", "_"), value))
    if hint in (int, float) and isinstance(value, bool):
        raise ValueError("it takes a number, not true or false")
    return value


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, dict):
        yield from _numbers(list(value.items()))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield value


@cache
def _hints(model: type[Settings]) -> dict[str, Any]:
    hints = {name: field.annotation for name, field in model.model_fields.items()}
    for cls in reversed(model.__mro__):
        for name, member in vars(cls).items():
            if isinstance(member, cached_property):
                hints[name] = get_type_hints(member.func, include_extras=True).get("return")
    return hints


@cache
def settings_layout(model: type[Settings]) -> Struct:
    """The part of `model` that compiled code can read."""
    layouts = {name: _layout_of(hint) for name, hint in _hints(model).items()}
    return Struct(model, *arrange({name: (each, ()) for name, each in layouts.items() if each}))


def _layout_of(hint: Any) -> Layout | None:
    if get_origin(hint) is Annotated:
        return _layout_of(get_args(hint)[0])
    if scalar := scalar_of(hint):
        return Scalar("long") if scalar == Scalar("int") else scalar
    if isinstance(hint, type) and issubclass(hint, Settings):
        return settings_layout(hint)
    if get_origin(hint) is list and (item := _layout_of(get_args(hint)[0])):
        return Sequence(Array, item, "span")
    return None


def serialise(layout: Layout, value: Any) -> bytes:
    """`value` as compiled code reads it. The items of lists follow the fixed part."""
    blob = bytearray(aligned(layout.size))

    def put(layout: Layout, offset: int, value: Any) -> None:
        if isinstance(layout, Struct):
            for name, field in layout.fields.items():
                put(field.layout, offset + field.offset, getattr(value, name))
        elif isinstance(layout, Sequence):
            start = len(blob)
            struct.pack_into("qq", blob, offset, start - offset, len(value))
            blob.extend(bytes(aligned(len(value) * layout.item.size)))
            for index, item in enumerate(value):
                put(layout.item, start + index * layout.item.size, item)
        elif layout == TEXT:
            if not isinstance(value, str):
                raise struct.error(f"{value!r} is not a text")
            struct.pack_into("q", blob, offset, text_number(value))
        elif isinstance(layout, Scalar):
            code = {"long": "q", "float": "d"}.get(layout.kind, "i")
            struct.pack_into(
                code, blob, offset, layout.choices.index(value) if layout.choices else value
            )

    put(layout, 0, value)
    return bytes(blob)


def _refuse(*args: object, **kwargs: object) -> Any:
    raise TypeError("settings cannot be changed during a game")


class Frozen:
    """Settings as interpreted rules and strategies see them: nothing can be changed."""

    __slots__ = ("__dict__", "_settings")
    _settings: Settings

    def __init__(self, settings: Settings, made: dict[int, Any] | None = None) -> None:
        made = {} if made is None else made
        object.__setattr__(self, "_settings", settings)
        for name in _hints(type(settings)):
            self.__dict__[name] = _frozen(getattr(settings, name), made)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("settings cannot be changed during a game")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and self._settings == other._settings

    def __hash__(self) -> int:
        return hash(tuple(value for value in vars(self).values() if type(value) in (int, str)))

    def __repr__(self) -> str:
        return repr(self.__dict__)


class _FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:  # a copy may be changed
        return list, (list(self),)


class _FrozenDict(dict[Any, Any]):
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def _frozen(value: Any, made: dict[int, Any]) -> Any:
    """`made` keeps one object as one, such as a row that a cached property picks."""
    if id(value) in made:
        return made[id(value)]
    frozen = value
    if isinstance(value, Settings):
        frozen = Frozen(value, made)
    elif isinstance(value, dict):
        frozen = _FrozenDict({key: _frozen(item, made) for key, item in value.items()})
    elif isinstance(value, list):
        frozen = _FrozenList(_frozen(item, made) for item in value)
    elif isinstance(value, set):
        frozen = frozenset(value)
    elif isinstance(value, np.ndarray):
        frozen = value.view()
        frozen.flags.writeable = False
    made[id(value)] = frozen
    return frozen


def values_digest(*settings: Settings) -> str:
    """Of the settings and all that their cached properties work out, perhaps from other data."""
    return Fingerprint(*(_values(each) for each in settings)).digest


def _values(value: Any) -> Any:
    if isinstance(value, Settings):
        return tuple(_values(getattr(value, name)) for name in _hints(type(value)))
    return tuple(map(_values, value)) if isinstance(value, list) else value


_PACKED: dict[tuple[type, str], Memory] = {}


def pack(settings: Settings) -> int:
    """The address of `settings` in memory, good for as long as the process lives."""
    key = (type(settings), values_digest(settings))
    if key not in _PACKED:
        try:
            blob = serialise(settings_layout(type(settings)), settings)
        except struct.error as error:
            raise InputError(
                f"A value of {type(settings).__name__} does not match its annotation: {error}."
            ) from None
        memory = Memory.allocate(len(blob))
        memory.bytes[:] = blob
        SETTINGS_AT[memory.address] = Frozen(settings)
        _PACKED.setdefault(key, memory)
    return _PACKED[key].address
