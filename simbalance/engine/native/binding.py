"""Giving a plain function globals that numba understands, so that helpers need no decorator."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from types import CellType, FunctionType, ModuleType
from typing import Any

from simbalance.engine.fingerprint import is_global_chance, names_in
from simbalance.engine.libraries import is_library
from simbalance.engine.model.hooks import Hook
from simbalance.engine.native.constants import table_of
from simbalance.engine.native.generators import without_generators
from simbalance.engine.native.intrinsics import TWINS
from simbalance.engine.native.lookups import EnumType, dict_type, namespace

# A tuple this short may be a shape or a pair to unpack, so it stays a tuple.
_SHORT = 4
_LONGEST_RANGE = 100_000  # a global range or set becomes a table


class Typed:
    """A global whose numba type is given outright."""

    def __init__(self, numba_type: Any) -> None:
        self._numba_type_ = numba_type


class GlobalChance:
    """Stands in for `random`, which would compile and then ignore the seed."""


class Binder:
    """`callable_type` gives the numba type of a plain function or a hook."""

    def __init__(self, callable_type: Callable[[FunctionType | Hook], Any]) -> None:
        self._callable_type = callable_type
        self._tables: dict[int, object] = {}
        self._enum_type = cache(EnumType)

    def bind(self, function: FunctionType) -> FunctionType:
        names = set(names_in(function.__code__))
        scope = function.__globals__
        replaced = {name: self._value(scope[name], names) for name in names & scope.keys()}
        cells = [self._value(cell.cell_contents, names) for cell in function.__closure__ or ()]
        bound = FunctionType(
            without_generators(function),
            # numba looks a function's module up by name, and a user's file may not be there.
            {"__builtins__": __builtins__, "__name__": __name__, **replaced},
            function.__name__,
            function.__defaults__,
            tuple(map(CellType, cells)),
        )
        bound.__kwdefaults__ = function.__kwdefaults__
        return bound

    def _value(self, value: Any, names: set[str], within: tuple[ModuleType, ...] = ()) -> object:
        if id(value) in TWINS:
            return TWINS[id(value)]
        if is_global_chance(value):
            return GlobalChance()
        if isinstance(value, Hook) or (isinstance(value, FunctionType) and not is_library(value)):
            return Typed(self._callable_type(value))
        if isinstance(value, IntEnum):
            return int(value)
        if isinstance(value, type) and issubclass(value, IntEnum):
            return Typed(self._enum_type(value))
        if isinstance(value, ModuleType) and value not in within:
            if is_library(value) and "random" not in names:
                return value
            members = {name: getattr(value, name) for name in names if name in dir(value)}
            inner = (*within, value)
            return namespace({n: self._value(each, names, inner) for n, each in members.items()})
        if type(value) in (list, tuple) or (
            type(value) in (range, set, frozenset) and len(value) <= _LONGEST_RANGE
        ):
            return self._sequence(value)
        if type(value) is dict:
            if id(value) not in self._tables:
                self._tables[id(value)] = Typed(kind) if (kind := dict_type(value)) else value
            return self._tables[id(value)]
        return value

    def _sequence(self, values: Any) -> object:
        if type(values) is tuple and len(values) <= _SHORT and all(map(_is_number, values)):
            return tuple(int(each) if isinstance(each, IntEnum) else each for each in values)
        if id(values) not in self._tables:
            self._tables[id(values)] = table_of(values) or tuple(values)
        return self._tables[id(values)]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)
