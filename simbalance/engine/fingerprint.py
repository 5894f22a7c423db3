"""A digest of all the code and data that some functions can reach.

It keys the compile cache and names results folders, so it errs on the side of changing.
Comments, docstrings, line numbers and file names are left out.
"""

import dis
import enum
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from hashlib import blake2b
from importlib import import_module
from importlib.util import find_spec
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from pydantic import BaseModel

from simbalance.engine.libraries import (
    PACKAGE,
    is_library,
    is_library_file,
    library_digest,
)
from simbalance.engine.model.layout import Pointer, Scalar, Sequence, Struct

# These hold what the engine has seen so far, not what a game or strategy is.
_REGISTRIES = {"ENTRIES", "SETTINGS_AT", "_PACKED", "_RECORDS", "_TEXTS", "_STEP"}
_REGISTRIES |= {"LISTENER", "NARRATOR"}
# From Python 3.14 a class keeps its annotations as a function, whose closure holds the whole class
# with its caches and its module's name. What the annotations say is digested as a layout.
_LAZY_ANNOTATIONS = {"__annotate__", "__annotate_func__"}
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_PLAIN = {type(None), bool, int, float, complex, str, bytes, range}
_WITH_CONSTANT, _IMPORT = frozenset(dis.hasconst), dis.opmap["IMPORT_NAME"]


def names_in(code: CodeType) -> Iterator[str]:
    """Every global or attribute name in `code` and in the functions nested in it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def is_global_chance(thing: object) -> bool:
    """Whether `thing` is, or draws on, a generator that the seed does not control."""
    if isinstance(thing, ModuleType):
        name = thing.__name__
    else:
        owner = getattr(thing, "__self__", thing)
        name = str(getattr(owner, "__module__", None) or type(owner).__module__)
    return name in ("random", "secrets") or name.startswith("numpy.random")


def _imported(code: CodeType) -> Iterator[str]:
    """The modules that `code` imports as it runs, and the names that it takes from them."""
    if _IMPORT in code.co_code[::2]:
        yield from (each.argval for each in dis.get_instructions(code) if "IMPORT" in each.opname)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imported(constant)


def _users_module(name: object) -> ModuleType | None:
    with suppress(Exception):  # if it cannot be imported, that shows when the code runs
        spec = find_spec(str(name).partition(".")[0])
        if spec and spec.has_location and not is_library_file(str(spec.origin)):
            return import_module(str(name))
    return None


def _code_digest(code: CodeType) -> str:
    """With its constants in the order of their use, so that a docstring cannot shift them."""
    units, constants, high = bytearray(code.co_code), [], 0
    for place, operation in enumerate(units[::2]):
        if operation in _WITH_CONSTANT:
            constants.append(code.co_consts[high | units[2 * place + 1]])
            units[2 * place + 1] = 0
        high = (high | units[2 * place + 1]) << 8 if operation == dis.EXTENDED_ARG else 0
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    names = (code.co_names, code.co_freevars, arguments, code.co_argcount)
    return Fingerprint(names, code.co_exceptiontable, bytes(units), tuple(constants)).digest


@lru_cache(8192)
def _survey(code: CodeType) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """Its digest, the names in it and what it imports."""
    return _code_digest(code), tuple(dict.fromkeys(names_in(code))), tuple(_imported(code))


class Fingerprint:
    """`digest` of everything reachable from the things given.

    `global_chance` is the first function met that uses `random` or `numpy.random`, and
    `generators` lists the generators of theirs that were met. `functions` are all that were met.
    """

    def __init__(self, *things: object) -> None:
        self._hash = blake2b(digest_size=16)
        self._seen: dict[int, tuple[int, object]] = {}
        self.global_chance: FunctionType | None = None
        self.generators: list[Any] = []
        self.functions: list[FunctionType] = []
        self._names: dict[str, None] = {}
        self._modules: dict[ModuleType, set[str]] = {}  # with the members that were digested
        self._add(things)
        self._add_members()
        self.digest = self._hash.hexdigest()

    def _text(self, *parts: object) -> None:
        self._hash.update(repr(parts).encode(errors="backslashreplace"))

    def _apart(self, thing: object) -> "Fingerprint":
        return Fingerprint(thing)

    def _add_members(self) -> None:
        """A user's module may be handed around, so any name in any function may read from it."""
        while pending := [
            (module, name)
            for module, done in self._modules.items()
            for name in self._names
            if name in vars(module) and name not in done and not name.startswith("__")
        ]:
            for module, name in pending:
                self._modules[module].add(name)
                if not is_global_chance(member := vars(module)[name]):
                    self._add((name, member))

    def _add(self, thing: Any) -> None:
        if type(thing) in _PLAIN or (type(thing) is tuple and _PLAIN.issuperset(map(type, thing))):
            self._text(thing)
        elif isinstance(thing, enum.Enum):
            self._text(thing.name)
            self._add((thing.value, type(thing)))
        elif isinstance(thing, int | float | complex | str | bytes):
            self._text(thing)
            self._add(type(thing))
        elif isinstance(thing, slice):
            self._add(("slice", thing.start, thing.stop, thing.step))
        elif isinstance(thing, tuple):
            self._text("tuple", len(thing), getattr(thing, "_fields", ()))
            if type(thing) is not tuple:  # for its methods
                self._add(type(thing))
            for item in thing:
                self._add(item)
        elif isinstance(thing, set | frozenset):
            self._text(sorted(self._apart(item).digest for item in thing))
        elif isinstance(thing, np.ndarray | np.generic) and thing.dtype != object:
            self._text(thing.dtype, thing.shape)
            self._hash.update(thing.tobytes())
        elif isinstance(thing, CodeType):
            self._text(_survey(thing)[0])
        elif isinstance(thing, Scalar):
            self._text(thing)
            self._add(thing.enum)
        elif id(thing) in self._seen:
            self._text("again", self._seen[id(thing)][0])
        else:
            self._seen[id(thing)] = (len(self._seen), thing)
            self._object(thing)

    def _object(self, thing: Any) -> None:
        if isinstance(thing, list | np.ndarray):
            self._add(("list", *thing))
        elif isinstance(thing, dict):
            self._add(("dict", *thing.items()))
        elif isinstance(thing, Struct):
            fields = [(name, each.offset, each.layout) for name, each in thing.fields.items()]
            self._add((thing.cls, fields, dict(thing.hooks)))
        elif isinstance(thing, Sequence):
            self._add((thing.cls, thing.item, thing.length, thing.capacity, thing.labels))
        elif isinstance(thing, Pointer):
            self._add(thing.target)
        elif isinstance(thing, MethodType):
            self._add((thing.__func__, thing.__self__))
        elif isinstance(thing, partial):
            self._add((thing.func, thing.args, thing.keywords))
        elif isinstance(thing, property | cached_property):
            self._add(thing.fget if isinstance(thing, property) else thing.func)
        elif isinstance(thing, FunctionType) and not is_library(thing):
            self._function(thing)
        elif "__wrapped__" in dir(thing) and not isinstance(thing, type | ModuleType):
            self._add(thing.__wrapped__)
        elif isinstance(thing, type) and not is_library(thing):
            self._class(thing)
        elif callable(thing) and hasattr(thing, "__qualname__"):
            self._text(getattr(thing, "__module__", ""), thing.__qualname__, library_digest(thing))
            self._add(getattr(thing, "__self__", None))  # as in `cost = TABLE.get`
        elif isinstance(thing, ModuleType):
            self._module(thing)
        elif not is_library(type(thing)):
            slots = [getattr(thing, name, None) for name in getattr(thing, "__slots__", ())]
            self._add((type(thing), getattr(thing, "__dict__", None), slots))
        else:
            self._foreign(thing)

    def _module(self, module: ModuleType) -> None:
        if is_library(module):
            self._text(module.__name__, library_digest(module))
        elif not module.__name__.startswith("simbalance."):
            self._modules.setdefault(module, set())

    def _foreign(self, thing: Any) -> None:
        """An object of a library's class, such as a data frame or a namespace of numbers."""
        self._text(type(thing).__qualname__, library_digest(type(thing)))
        try:
            reduced = thing.__reduce_ex__(2)
        except Exception:  # a lock, an open file or the like holds no data of the game's
            return
        if isinstance(reduced, tuple):
            self._add([list(part) if isinstance(part, Iterator) else part for part in reduced[1:]])

    def _class(self, cls: type) -> None:
        self._add([base for base in cls.__bases__ if not is_library(base)])
        for name, member in vars(cls).items():
            if name in _LAZY_ANNOTATIONS:
                continue
            is_code = isinstance(member, FunctionType | property | cached_property)
            is_data = not (name.startswith("_") and name.endswith("_"))
            if issubclass(cls, BaseModel):
                is_data &= name in cls.__class_vars__
            if is_code or is_data or isinstance(member, staticmethod | classmethod):
                self._text(name)
                self._add(member)
        if issubclass(cls, enum.Enum):
            for name, member in cls.__members__.items():
                own = [pair for pair in vars(member).items() if not pair[0].endswith("_")]
                self._add((name, member.value, *own))

    def _function(self, function: FunctionType) -> None:
        self.functions.append(function)
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        digest, names, imported = _survey(function.__code__)
        self._add((digest, function.__defaults__, function.__kwdefaults__, *vars(function).items()))
        self._names |= dict.fromkeys(names)
        own = function.__code__.co_filename.startswith(PACKAGE)
        found = [
            function.__globals__[name]
            for name in names
            if name in function.__globals__ and not (own and name in _REGISTRIES)
        ]
        pending, modules = [*cells, *found, *filter(None, map(_users_module, imported))], set()
        while pending:
            value = pending.pop(0)
            if is_global_chance(value):
                self.global_chance = self.global_chance or function
                if isinstance(owner := getattr(value, "__self__", value), _GENERATORS):
                    self.generators.append(owner)
                continue
            if isinstance(value, ModuleType) and value not in modules:
                modules.add(value)
                members = [vars(value)[name] for name in names if name in vars(value)]
                if value is np and "random" in names:
                    members.append(np.random)
                if is_library(value):
                    members = [each for each in members if is_global_chance(each)]
                pending += members
            self._add(value)
        if {"random", "secrets"} & set(imported):
            self.global_chance = self.global_chance or function
