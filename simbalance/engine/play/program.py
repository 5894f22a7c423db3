"""Games and strategies made ready to call: compiled where that is possible."""

import ctypes
import itertools
import operator
import os
import random
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, get_type_hints

import numpy as np

from simbalance.engine.fingerprint import Fingerprint
from simbalance.engine.libraries import PACKAGE, is_library
from simbalance.engine.model import lookahead
from simbalance.engine.model.game import Game
from simbalance.engine.model.layout import BOOL, FLOAT, INT, LONG, Layout, Scalar, Sequence, Struct
from simbalance.engine.model.moves import MOVES, Moves
from simbalance.engine.model.records import Array, clone, view_at
from simbalance.engine.model.sharing import as_a_step
from simbalance.engine.model.state import STREAM, GameState
from simbalance.engine.model.strategy import ENTRIES, Strategy, pick_at_random
from simbalance.engine.model.streams import Stream
from simbalance.engine.native import machine
from simbalance.engine.native.cache import is_cached, object_code
from simbalance.engine.native.unit import Entry, NotCompilable, Unit
from simbalance.engine.play import loop
from simbalance.engine.play.job import JOB, Job
from simbalance.errors import InputError

_FUNCTIONS = (*lookahead.SHARED, *loop.ENTRY_POINTS)
_RESULTS: dict[object, Scalar] = {int: LONG, float: FLOAT, bool: BOOL}
_SHIPPED = (PACKAGE + os.sep, str(Path(PACKAGE).parent / "strategies") + os.sep)
_LOCK = threading.RLock()
_LOADED: dict[str, "Loaded | NotCompilable"] = {}
_INTERPRETED_ENTRIES = itertools.count(1)

Notify = Callable[[str], None]


def quiet(message: str) -> None:
    pass


@cache
def _game_print(game: Game[Any]) -> Fingerprint:
    options = [*game.options] if isinstance(game.options, Iterable) else game.options
    return Fingerprint(game.layout, _FUNCTIONS, game.roles, game.whole_scores, options)


def game_code(game: Game[Any]) -> str:
    """A digest of the rules, their data and the loop, as they were when it was first asked for.

    A script may change a global at any time, so its games are copied afresh for each use.
    """
    found = _game_print(game)
    if culprit := found.global_chance:
        code = culprit.__code__
        raise InputError(
            f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name} uses `random`, which "
            "ignores the seed. Declare `dice: Stream` in the state and call state.dice.roll()."
        )
    return found.digest


@cache
def _strategy_print(strategy: Strategy) -> Fingerprint:
    return Fingerprint(strategy.choose, strategy.layout)


def strategy_code(strategy: Strategy) -> str:
    return _strategy_print(strategy).digest


def is_shipped(function: Callable[..., Any]) -> bool:
    return isinstance(function, FunctionType) and function.__code__.co_filename.startswith(_SHIPPED)


def _is_checked(function: Callable[..., Any]) -> bool:
    """Indexes and overflow are checked in users' code, and in ours when tests ask for that."""
    return not is_shipped(function) or os.environ.get("SIMBALANCE_CHECKED") == "1"


def functions_of(*parts: Game[Any] | Strategy) -> list[FunctionType]:
    """All that these games and strategies may call."""
    prints = [_game_print(p) if isinstance(p, Game) else _strategy_print(p) for p in parts]
    return list(dict.fromkeys(function for found in prints for function in found.functions))


@dataclass(frozen=True)
class Loaded:
    """A unit's code in this process."""

    key: str
    addresses: Mapping[str, int]
    replaced: frozenset[str]
    draft: bool
    size: int  # in bytes


def symbol_of(function: Callable[..., Any]) -> str:
    """The same for every game, so that a strategy's assembly outlasts an edit of the rules."""
    return f"simbalance.{function.__name__}"


def _key_and_draft(key: str, may_draft: bool) -> tuple[str, bool]:
    """Optimised code is always taken where it is at hand."""
    if not may_draft or os.environ.get("SIMBALANCE_OPTIMISE") == "1":
        return key, False
    if key in _LOADED or is_cached(key):
        return key, False
    return f"{key} draft", True


def not_plain(functions: Iterable[Any]) -> NotCompilable | None:
    """The refusal of the first that has no source of the user's, such as a callable object."""
    for given in functions:
        function = given.func if isinstance(given, partial) else getattr(given, "__func__", given)
        if not isinstance(function, FunctionType) or is_library(function):
            inner = getattr(function, "__wrapped__", type(function).__call__)
            code = getattr(inner, "__code__", None)
            file, line = (code.co_filename, code.co_firstlineno) if code else (repr(function), 1)
            return NotCompilable(file, line, "this is not a plain function; call it from one")
    return None


def load_unit(
    unit: Unit, name: str, notify: Notify, rules: Loaded | None = None
) -> Loaded | NotCompilable:
    """`rules` holds the functions that are provided to the unit."""
    with _LOCK:
        if unit.key not in _LOADED:
            has_draft = f"{unit.key} draft" in _LOADED or is_cached(f"{unit.key} draft")
            message = f"{'Optimising' if has_draft else 'Compiling'} {name} (only the first time)"
            try:
                code = object_code(unit, partial(notify, message))
            except NotCompilable as refusal:
                _LOADED[unit.key] = refusal
            else:
                addresses = machine.load(code, unit.entries, rules.addresses if rules else {})
                _LOADED[unit.key] = Loaded(
                    unit.key, addresses, frozenset(code.replaced), unit.draft, len(code.data)
                )
        return _LOADED[unit.key]


@dataclass(eq=False)
class GameProgram:
    """`call(function)` gives the engine's function in the form that runs: compiled or as it is."""

    game: Game[Any]
    code: Loaded | None = None
    refusal: NotCompilable | None = None
    entries: dict[Callable[..., Any], Entry] = field(default_factory=dict)
    _callers: dict[Callable[..., Any], Callable[..., Any]] = field(default_factory=dict)
    may_draft: bool = False  # whether its strategies may be drafts

    @property
    def key(self) -> str:
        return self.code.key if self.code else ""

    @property
    def replaced(self) -> frozenset[str]:
        return self.code.replaced if self.code else frozenset()

    @property
    def compiled(self) -> bool:
        return bool(self._callers)

    def call(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return self._callers.get(function, function)


@cache
def _entries(layout: Struct) -> dict[Callable[..., Any], Entry]:
    """Of the functions that are compiled with the rules of a game that has this state."""
    layouts: dict[object, Layout] = {
        GameState: layout,
        Moves: MOVES,
        Stream: STREAM,
        Job: JOB,
        int: LONG,
    }
    entries: dict[Callable[..., Any], Entry] = {}
    for function in _FUNCTIONS:
        *arguments, result = get_type_hints(function).values()
        entries[function] = Entry(
            symbol_of(function),
            function,
            tuple(layouts[each] for each in arguments),
            _RESULTS.get(result),
        )
    return entries


def game_unit(game: Game[Any], strategies: Iterable[Strategy], may_draft: bool) -> Unit:
    """A user's strategy may try any move on any state, so the rules are checked for it too."""
    functions = [*game.layout.hooks.values(), *(each.function for each in strategies)]
    checked = any(map(_is_checked, functions))
    key, draft = _key_and_draft(Fingerprint(game_code(game), checked).digest, may_draft)
    entries = tuple(_entries(game.layout).values())
    return Unit(key, entries, checked, draft=draft, name=f"{game.name} {checked}")


def game_program(
    game: Game[Any],
    compiled: bool = True,
    notify: Notify = quiet,
    strategies: Iterable[Strategy] = (),
    may_draft: bool = False,
) -> GameProgram:
    unit = game_unit(game, strategies, may_draft)
    if not compiled:
        return GameProgram(game)
    loaded = not_plain(game.layout.hooks.values()) or load_unit(unit, game.title, notify)
    if isinstance(loaded, NotCompilable):
        return GameProgram(game, refusal=loaded)
    entries = _entries(game.layout)
    callers = {
        f: machine.caller(entry, loaded.addresses[entry.symbol]) for f, entry in entries.items()
    }
    return GameProgram(game, loaded, None, entries, callers, may_draft)


@dataclass(frozen=True, eq=False)
class StrategyProgram:
    """`entry` is what the loop calls. It leads back into Python if there is a `refusal`."""

    strategy: Strategy
    entry: int
    refusal: NotCompilable | None = None
    keep_alive: object = None
    code: Loaded | None = None

    @property
    def key(self) -> str:
        return self.code.key if self.code else ""


_STRATEGIES: dict[tuple[Strategy, Game[Any], str], StrategyProgram] = {}
# The error of a Python strategy that the compiled loop called, for each thread.
CALLBACK_ERRORS = threading.local()


def strategy_program(
    strategy: Strategy, program: GameProgram, notify: Notify = quiet
) -> StrategyProgram:
    if strategy.function is pick_at_random:
        return StrategyProgram(strategy, 0)
    unit = strategy_unit(strategy, program.game, program.key, program.replaced, program.may_draft)
    with _LOCK:
        known = (strategy, program.game, unit.key)
        if known not in _STRATEGIES:
            _STRATEGIES[known] = _prepare(strategy, program, unit, notify)
        return _STRATEGIES[known]


def _prepare(
    strategy: Strategy, program: GameProgram, unit: Unit, notify: Notify
) -> StrategyProgram:
    interpreted = _interpreted(strategy)
    if not program.compiled:
        ready = StrategyProgram(strategy, next(_INTERPRETED_ENTRIES))
    elif isinstance(loaded := _compile(strategy, program, unit, notify), Loaded):
        [address] = loaded.addresses.values()
        ready = StrategyProgram(strategy, address, code=loaded)
    else:
        return called_back(strategy, program, loaded)
    ENTRIES[ready.entry] = interpreted
    return ready


@cache
def _python_callback(strategy: Strategy, game: Game[Any]) -> tuple[int, object]:
    interpreted = _interpreted(strategy)
    callback = _callback(interpreted, game)
    address = ctypes.cast(callback, ctypes.c_void_p).value or 0
    ENTRIES[address] = interpreted
    return address, callback


def called_back(strategy: Strategy, program: GameProgram, why: NotCompilable) -> StrategyProgram:
    """The strategy in Python, for the compiled loop to call."""
    address, callback = _python_callback(strategy, program.game)
    return StrategyProgram(strategy, address, why, callback)


def strategy_unit(
    strategy: Strategy, game: Game[Any], rules: str, replaced: frozenset[str], may_draft: bool
) -> Unit:
    """`rules` and `replaced` are the key and the `replaced` of the game's unit."""
    choose, checked = strategy.choose, _is_checked(strategy.function)

    def entry_point(state: GameState, moves: Array[int], me: object) -> int:
        return operator.index(choose(state, moves, me))

    code = Fingerprint(strategy_code(strategy), rules, checked).digest
    key, draft = _key_and_draft(code, may_draft)
    arguments = (game.layout, Sequence(Array, INT, "span"), strategy.layout)
    entry = Entry(symbol_of(entry_point), entry_point, arguments, LONG)
    shared = {f: entry for f, entry in _entries(game.layout).items() if f in lookahead.SHARED}
    name = f"{game.name} {strategy.name}"
    return Unit(key, (entry,), checked, shared, replaced, draft, name)


def _compile(
    strategy: Strategy, program: GameProgram, unit: Unit, notify: Notify
) -> Loaded | NotCompilable:
    name = f"strategy {strategy.name}"
    return not_plain([strategy.function]) or load_unit(unit, name, notify, program.code)


def _interpreted(strategy: Strategy) -> Callable[[GameState, tuple[int, ...], int], int]:
    player_at = lru_cache(64)(lambda address: view_at(strategy.layout, address))
    reached = _strategy_print(strategy)

    def choose(state: GameState, moves: tuple[int, ...], address: int) -> int:
        me = player_at(address)
        if reached.global_chance:
            _seed_all([random, np.random, *reached.generators], me.rng._below(2**32))
        restricted = lookahead.is_restricted(state)
        try:
            move = as_a_step(strategy.choose, state, moves, me)
            if not isinstance(move, int | np.integer) or not (restricted or move in moves):
                raise IllegalMove(f"it chose {move!r}, but the legal moves are {list(moves)}")
        except Exception as error:
            # A bad answer is noticed after the strategy has returned, so no traceback shows it.
            vars(error).setdefault("strategy", strategy.function)
            raise
        return int(move)

    return choose


def _seed_all(generators: list[Any], seed: int) -> None:
    for generator in generators:
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(seed).state
        else:
            generator.seed(seed)


class IllegalMove(Exception):
    """A strategy chose something that is not among the legal moves."""


def _callback(choose: Callable[[GameState, tuple[int, ...], int], int], game: Game[Any]) -> Any:
    def call(result: int, context: int, state: int, items: int, length: int, player: int) -> int:
        try:
            moves = tuple((ctypes.c_int32 * length).from_address(items))
            # A copy, since Python code may keep the state after the loop has reused its memory.
            world = clone(view_at(game.layout, state))
            ctypes.c_int64.from_address(result).value = choose(world, moves, player)
        except BaseException as raised:
            CALLBACK_ERRORS.last = raised
            return machine.FAILED
        return 0

    return machine.prototype(4)(call)
