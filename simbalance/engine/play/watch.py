"""Noticing that interpreted code has changed a global, which would carry over to other games.

The compiler refuses the changes that it can see. This finds those that it cannot, such as one
made within a `try` or by a method of the user's own class.
"""

import dis
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from operator import length_hint
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from simbalance.engine.fingerprint import is_global_chance, names_in
from simbalance.engine.libraries import is_library, is_shipped_file
from simbalance.engine.sources import codes_within

_STORES = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "STORE_SUBSCR", "DELETE_SUBSCR")
_CHANGING = "add append appendleft clear discard extend insert pop remove reverse setdefault sort"
_CHANGING += " shuffle update next"
_EMPTY_DEFAULTS = (int, float, bool, list, set, dict)


@dataclass(frozen=True)
class Change:
    name: str
    file: str
    line: int
    function: str


class Watch:
    """The globals, outer variables and default arguments of the users' functions, as they are."""

    def __init__(self, functions: Iterable[FunctionType]) -> None:
        self._functions = [f for f in functions if not is_shipped_file(f.__code__.co_filename)]
        self._names = {name for f in self._functions for name in names_in(f.__code__)}
        self._before = self._contents()

    def first_change(self) -> Change | None:
        after = self._contents()
        changed = (key for key in self._before | after if self._before.get(key) != after.get(key))
        return next((self._located(name) for _, name in changed), None)

    def _contents(self) -> dict[tuple[int, str], object]:
        contents = {}
        for function in self._functions:
            for owner, name, thing in _variables(function):
                if (owner, name) not in contents:
                    contents[owner, name] = self._snapshot(thing, {})
        return contents

    def _snapshot(self, thing: Any, seen: dict[int, object]) -> object:
        """Something that equals an earlier snapshot unless the thing has changed."""
        if thing is None or isinstance(thing, int | float | str | bytes | Enum | np.generic):
            return repr(thing)
        if id(thing) in seen or is_global_chance(thing):
            return None
        seen[id(thing)] = thing
        inner: Callable[[Any], object] = partial(self._snapshot, seen=seen)
        if isinstance(thing, np.ndarray | bytearray):
            return np.asarray(thing).tobytes()
        if isinstance(thing, list | tuple | set | frozenset | deque):
            return list(map(inner, thing))
        if isinstance(thing, dict):
            return [(inner(key), inner(value)) for key, value in _entries(thing)]
        if isinstance(thing, Iterator):
            return repr(thing), length_hint(thing)
        return [(name, inner(value)) for name, value in self._attributes(thing)]

    def _attributes(self, thing: Any) -> Iterator[tuple[str, object]]:
        """A library's objects may keep caches, so only the user's own are looked into."""
        has_home = isinstance(thing, type | ModuleType | FunctionType)
        if is_library(thing if has_home else type(thing)) and type(thing) is not SimpleNamespace:
            return
        slots = {name: getattr(thing, name, None) for name in getattr(thing, "__slots__", ())}
        for name, value in {**slots, **getattr(thing, "__dict__", {})}.items():
            is_cache = isinstance(getattr(type(thing), name, None), cached_property)
            if name in self._names and not name.startswith("__") and not is_cache:
                yield name, value

    def _located(self, name: str) -> Change:
        """The line that names it and looks most like a change."""
        candidates = []
        for function in self._functions:
            for code in codes_within(function.__code__):
                lines = defaultdict(list)
                for step in dis.get_instructions(code):
                    lines[step.positions and step.positions.lineno].append(step)
                for line, steps in lines.items():
                    if line and any(_mentions(step, name) for step in steps):
                        change = Change(name, code.co_filename, line, function.__name__)
                        candidates.append((not any(map(_may_change, steps)), change))
        first = self._functions[0].__code__
        fallback = Change(name, first.co_filename, first.co_firstlineno, first.co_name)
        return min(candidates, key=lambda pair: pair[0], default=(True, fallback))[1]


def _mentions(step: dis.Instruction, name: str) -> bool:
    named = step.argval if isinstance(step.argval, tuple) else (step.argval,)
    return step.opname != "LOAD_CONST" and name in named


def _may_change(step: dis.Instruction) -> bool:
    return step.opname in _STORES or step.argval in _CHANGING.split()


def _variables(function: FunctionType) -> Iterator[tuple[int, str, object]]:
    """Each with the identity of what holds it, and its name."""
    code, scope = function.__code__, function.__globals__
    for name in dict.fromkeys(names_in(code)):
        if name in scope:
            yield id(scope), name, scope[name]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the variable has no value yet
            yield id(cell), name, cell.cell_contents
    parameters = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False))
    for name, default in (defaults | (function.__kwdefaults__ or {})).items():
        yield id(function), name, default


def _entries(mapping: dict[Any, Any]) -> list[tuple[Any, Any]]:
    """Reading a `defaultdict` adds a key, but changes no answer."""
    factory = getattr(mapping, "default_factory", None)
    if factory not in _EMPTY_DEFAULTS:
        return list(mapping.items())
    return [(key, value) for key, value in mapping.items() if type(value) is not factory or value]
