"""Global enums and dicts, as constants that compiled code can read and loop over."""

# numba needs each overload's arguments to match those of what it returns, annotations included.
# mypy: disable-error-code="no-untyped-def"

import operator
from enum import IntEnum
from types import ModuleType
from typing import Any

from numba import typeof
from numba.core import types
from numba.extending import lower_builtin, models, overload, overload_method, register_model

from simbalance.engine.native.constants import Table, table_of


def namespace(members: dict[str, Any]) -> ModuleType:
    """numba takes the attributes of a module as constants."""
    module = ModuleType("constants")
    vars(module).update(members)
    return module


class _Keyed(types.IterableType):
    """Loops, `len` and `in` go over its `keys`."""

    keys: Table | tuple[str, ...] | None

    @property
    def iterator_type(self) -> Any:
        return typeof(self.keys).iterator_type


class EnumType(types.Module, _Keyed):
    def __init__(self, cls: type[IntEnum]) -> None:
        super().__init__(namespace({name: int(each) for name, each in cls.__members__.items()}))
        self.name, self.keys = cls.__name__, table_of(list(cls))


class DictType(types.Dummy, _Keyed):
    """A key is looked up by a search, which is quick for the few that a game's table has."""

    def __init__(self, keys: Table | tuple[str, ...], values: Table) -> None:
        super().__init__("dict")
        self.keys, self.values = keys, values

    @property
    def key(self) -> object:
        return self.keys, self.values


register_model(EnumType)(models.OpaqueModel)
register_model(DictType)(models.OpaqueModel)


def dict_type(mapping: dict[Any, Any]) -> DictType | None:
    """None unless the keys are all texts or all whole numbers, and the values make a table."""
    keys: Table | tuple[str, ...] | None = None
    if all(type(key) is str for key in mapping):
        keys = tuple(mapping)
    elif all(isinstance(key, int) for key in mapping):
        keys = table_of(list(mapping))
    values = table_of(list(mapping.values()))
    return DictType(keys, values) if keys and values else None


@lower_builtin("getiter", _Keyed)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    keys = sig.args[0].keys
    iterate = context.get_function("getiter", sig.return_type(typeof(keys)))
    return iterate(builder, [context.get_constant_generic(builder, typeof(keys), keys)])


@overload(len)
def _length(keyed):
    if not isinstance(keyed, _Keyed):
        return None
    keys = keyed.keys
    return lambda keyed: len(keys)


@overload(operator.contains)
def _contains(mapping, key):
    if not isinstance(mapping, DictType):
        return None
    keys = mapping.keys
    return lambda mapping, key: key in keys


@overload(operator.getitem)
def _get_item(mapping, key):
    if not isinstance(mapping, DictType):
        return None
    keys, values = mapping.keys, mapping.values

    def find(mapping, key):
        for index in range(len(keys)):
            if keys[index] == key:
                return values[index]
        raise KeyError

    return find


@overload_method(DictType, "get")
def _get(mapping, key, default):
    return lambda mapping, key, default: mapping[key] if key in mapping else default  # noqa: SIM401


@overload_method(DictType, "keys")
def _keys(mapping):
    keys = mapping.keys
    return lambda mapping: keys


@overload_method(DictType, "values")
def _values(mapping):
    values = mapping.values
    return lambda mapping: values


@overload_method(DictType, "items")
def _items(mapping):
    keys, values = mapping.keys, mapping.values
    return lambda mapping: [(keys[index], values[index]) for index in range(len(keys))]
