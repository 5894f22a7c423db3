"""The functions of a unit's last build, so that an edit compiles only those that can reach it.

A function's key covers all the code and data that it can reach, and the kinds of its arguments.
Only a function that takes and gives simple things has a key. The others are kept as part of theirs.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from simbalance.engine.fingerprint import Fingerprint
from simbalance.engine.libraries import PACKAGE, is_engine_file
from simbalance.engine.model.hooks import Hook
from simbalance.engine.model.layout import Struct
from simbalance.engine.native.syntax.compiled import Compiled
from simbalance.engine.native.unit import Unit
from simbalance.engine.native.values.kinds import (
    NONE,
    Kind,
    Number,
    RecordOf,
    Table,
    Text,
    TupleOf,
    View,
    number,
    within,
)

_SIMPLE_ARGUMENTS = (Number, RecordOf, View, Table, Text, TupleOf)
_CLASSES = {cls.__name__: cls for cls in (bool, int, float)}
_LOOP = str(Path(PACKAGE, "engine", "play"))


class _Reach(Fingerprint):
    """Of a game's hooks it covers only those that are called, and nothing of what is provided."""

    def __init__(self, unit: Unit, hooks: Mapping[str, object], *things: object) -> None:
        self._unit, self._hooks = unit, hooks
        super().__init__(*things)
        self.has_modules = bool(self._modules)

    def _apart(self, thing: object) -> Fingerprint:
        return _Reach(self._unit, self._hooks, thing)

    def _object(self, thing: Any) -> None:
        if isinstance(thing, type):  # a record's name is in the tags that keep its fields apart
            self._text(thing.__name__)
        if isinstance(thing, Hook):
            self._add(self._hooks.get(thing.name))
        elif isinstance(thing, FunctionType) and thing in self._unit.provided:
            self._text("provided", self._unit.provided[thing].symbol)
        elif isinstance(thing, Struct):
            members = [(name, each.offset, each.layout) for name, each in thing.fields.items()]
            self._add((thing.cls, members, thing.size, bool(thing.hooks)))
        elif isinstance(thing, Kind) and is_dataclass(thing):
            self._add((type(thing).__name__, *(getattr(thing, f.name) for f in fields(thing))))
        else:
            super()._object(thing)


class Earlier:
    """`stored` is what `keepsake` gave for an earlier build, or empty."""

    def __init__(self, unit: Unit, stored: bytes) -> None:
        self._unit = unit
        layouts = [layout for entry in unit.entries for layout in entry.arguments]
        self._hooks = next((x.hooks for x in layouts if isinstance(x, Struct) and x.hooks), {})
        shared, functions = json.loads(stored or "[{}, {}]")
        self.shared: dict[str, str] = shared
        self._functions: dict[str, dict[str, Any]] = functions
        self._symbols = {own["key"]: symbol for symbol, own in functions.items() if own["key"]}
        self._reach_of: Callable[[object], _Reach] = cache(self._reach)
        self._restored: dict[str, Compiled] = {}

    def _reach(self, thing: object) -> _Reach:
        return _Reach(self._unit, self._hooks, thing)

    def key_of(self, function: FunctionType, kinds: tuple[Kind, ...], checked: bool) -> str:
        """Empty if it can have none. The engine's small helpers are quicker to write again."""
        file = function.__code__.co_filename
        if not self._unit.name or (is_engine_file(file) and not file.startswith(_LOOP)):
            return ""
        if not all(isinstance(part, _SIMPLE_ARGUMENTS) for kind in kinds for part in within(kind)):
            return ""
        parts = [self._reach_of(part) for part in (function, *kinds)]
        if any(part.has_modules for part in parts):  # one part may read a module of another's
            parts = [self._reach((function, kinds))]
        digests = tuple(part.digest for part in parts)
        return Fingerprint(digests, checked, tuple(sorted(self._unit.replaced))).digest

    def find(self, key: str) -> Compiled | None:
        return self._restore(self._symbols[key]) if key in self._symbols else None

    def _restore(self, symbol: str) -> Compiled:
        if symbol not in self._restored:
            own = dict(self._functions[symbol])
            classes = [_CLASSES[name] for name in own.pop("result")]
            self._restored[symbol] = Compiled(
                symbol=symbol,
                result=number(*classes) if classes else NONE,
                replaced=frozenset(own.pop("replaced")),
                texts=frozenset(own.pop("texts")),
                callees=[self._restore(callee) for callee in own.pop("callees")],
                **own,
            )
        return self._restored[symbol]


def keepsake(functions: Iterable[Compiled], shared: Mapping[str, str]) -> bytes:
    """`shared` are the module's lines that the functions refer to."""
    records: dict[str, dict[str, Any]] = {}
    for function in functions:
        record = _record(function)
        if record["key"] or function.symbol not in records:
            records[function.symbol] = record
    return json.dumps([shared, records]).encode()


def _record(function: Compiled) -> dict[str, Any]:
    """Its result and its `replaced` matter only if it keeps its key."""
    classes = function.result.classes if isinstance(function.result, Number) else frozenset()
    names = [name for name, cls in _CLASSES.items() if cls in classes]
    homes = [home for home in function.replaced if isinstance(home, str)]
    is_simple = function.result is NONE or 0 < len(names) == len(classes)
    return {
        "key": function.key if is_simple and len(homes) == len(function.replaced) else "",
        "text": function.text,
        "result": names,
        "replaced": homes,
        "texts": list(function.texts),
        "callees": [callee.symbol for callee in function.callees],
        "takes_memory": function.takes_memory,
        "allocates": function.allocates,
        "gives_up": function.gives_up,
    }
