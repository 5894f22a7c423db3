"""The second line of defence against a wrong compile: a few games, played both ways.

A user's rules or strategy are tried once, and the verdict is kept beside their compiled code.
Whatever differs from Python runs interpreted from then on.
"""

import json
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from types import FrameType
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import allocate, clone
from simbalance.engine.model.state import STREAM, GameState
from simbalance.engine.native.cache import VERDICT, cache_path
from simbalance.engine.native.unit import NotCompilable
from simbalance.engine.play import agreement, loop
from simbalance.engine.play.agreement import Disagreement
from simbalance.engine.play.blame import is_users
from simbalance.engine.play.program import (
    GameProgram,
    StrategyProgram,
    called_back,
    is_shipped,
    strategy_program,
)
from simbalance.engine.play.table import Entrant, Sitting, Table

# Work is counted in Python's calls and the user's lines, so that every machine does the same.
WORK = 150_000
_MORE_FOR_FIRST_GAME = 4  # so that a long game's scoring is reached
_MOST_GAMES = 20
_STEPS_BETWEEN_QUESTIONS = 4
_WORK_FOR_EACH_STEP = 2_000  # a strategy that takes more has some of its moves made at random

_LOCK = threading.RLock()
_VERDICTS: dict[str, Disagreement | None] = {}
_is_users = cache(is_users)


def cross_checked(table: Table) -> Table:
    """The table, with Python in place of any compiled code of the user's that differs from it."""
    program = table.program
    if not program.compiled:
        return table
    check = partial(rules_disagreement, table)
    if _has_users_rules(program) and (found := _verdict(program.key, check)):
        refusal = _refusal(program.game.layout.hooks[found.function], found)
        python = GameProgram(program.game, refusal=refusal)
        lineup = _changed(table, lambda old: strategy_program(old.program.strategy, python))
        return replace(table, program=python, lineup=lineup)
    return replace(table, lineup=_changed(table, partial(_trusted, table)))


def _changed(
    table: Table, program_for: Callable[[Entrant], StrategyProgram]
) -> tuple[Entrant, ...]:
    def change(entrant: Entrant) -> Entrant:
        adviser = change(entrant.adviser) if entrant.adviser else None
        return replace(entrant, program=program_for(entrant), adviser=adviser)

    return tuple(map(change, table.lineup))


def _trusted(table: Table, entrant: Entrant) -> StrategyProgram:
    strategy = entrant.program.strategy
    if entrant.program.refusal or is_shipped(strategy.function):
        return entrant.program
    found = _verdict(entrant.program.key, partial(strategy_disagreement, table, entrant))
    if found is None:
        return entrant.program
    return called_back(strategy, table.program, _refusal(strategy.function, found))


def _has_users_rules(program: GameProgram) -> bool:
    return not all(map(is_shipped, program.game.layout.hooks.values()))


def _refusal(function: Callable[..., Any], found: Disagreement) -> NotCompilable:
    code = getattr(function, "__code__", None)
    cause = f"{found}. The compiled code cannot be trusted"
    return _one_refusal(*(code.co_filename, code.co_firstlineno) if code else ("", 0), cause)


# The same object for the same fault, which a run with many cells then tells once.
_one_refusal = cache(NotCompilable)


# Verdicts.


def _verdict(key: str, check: Callable[[], Disagreement | None]) -> Disagreement | None:
    with _LOCK:
        if key not in _VERDICTS:
            try:
                stored = json.loads(cache_path(key, VERDICT).read_bytes())
                _VERDICTS[key] = None if stored == "agrees" else Disagreement(**stored)
            except (OSError, ValueError, TypeError):
                remember(key, check())
        return _VERDICTS[key]


def remember(key: str, verdict: Disagreement | None) -> None:
    """Keep the verdict on the compiled code of that key. Without a cache, each run tries again."""
    stored = {"function": verdict.function, "detail": verdict.detail} if verdict else "agrees"
    _VERDICTS[key] = Disagreement(verdict.function, verdict.detail) if verdict else None
    with suppress(OSError):
        cache_path(key, VERDICT).write_text(json.dumps(stored))


# Playing both ways.


class _OutOfWork(BaseException):
    pass


class _Meter:
    """Counts work, and stops the user's code at `limit`, even in a loop that never ends."""

    def __init__(self, limit: int) -> None:
        self.done, self.limit = 0, limit

    @contextmanager
    def running(self) -> Iterator[None]:
        earlier = sys.gettrace()
        sys.settrace(self._called)
        try:
            yield
        finally:
            sys.settrace(earlier)

    def require_more(self) -> None:
        if self.done > self.limit:
            raise _OutOfWork

    def _called(self, frame: FrameType, event: str, argument: object) -> Any:
        self.done += 1
        return self._stepped if _is_users(frame.f_code.co_filename) else None

    def _stepped(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self.done += 1
            self.require_more()
        return self._stepped


def rules_disagreement(table: Table, work: int = WORK) -> Disagreement | None:
    """The first difference between the compiled rules and Python, in random games."""
    program, rng = table.program, allocate(STREAM)

    def play(sitting: Sitting, game: int, meter: _Meter) -> None:
        state, steps = agreement.start_both_ways(sitting, game), 0
        while _goes_on(table, state):
            meter.require_more()
            moves = agreement.moves_both_ways(program, state)
            move = moves[rng._below(len(moves))]
            if steps < _STEPS_BETWEEN_QUESTIONS or rng._below(_STEPS_BETWEEN_QUESTIONS) == 0:
                agreement.ask_both_ways(table, state, move, rng)
            agreement.play_both_ways(program, state, move)
            steps += 1
        agreement.ask_both_ways(table, state, None, rng)

    return _first_disagreement(table, play, work)


def strategy_disagreement(table: Table, entrant: Entrant, work: int = WORK) -> Disagreement | None:
    """The first difference between a compiled strategy and Python, in games against itself."""
    rng, moves = allocate(STREAM), Moves()
    # The user's own rules may hold an endless loop, and only Python can be stopped in it.
    rules = GameProgram(table.program.game) if _has_users_rules(table.program) else table.program

    def play(sitting: Sitting, game: int, meter: _Meter) -> None:
        state, rest = clone(sitting.blank), 0
        rules.call(loop.start_game)(sitting.job, state, game)
        while _goes_on(table, state):
            meter.require_more()
            rules.call(lookahead.list_moves)(state, moves)
            if rest or len(moves) == 1:
                move, rest = moves[rng._below(len(moves))], max(rest - 1, 0)
            else:
                before = meter.done
                move = agreement.decide_both_ways(sitting, state, moves)
                rest = (meter.done - before) // _WORK_FOR_EACH_STEP
            rules.call(lookahead.play)(state, move)

    alone = (replace(entrant, mistakes=0.0),) * table.players
    return _first_disagreement(replace(table, lineup=alone), play, work)


def _goes_on(table: Table, state: GameState) -> bool:
    return not state.over and state.round <= table.max_rounds


def _first_disagreement(
    table: Table, play: Callable[[Sitting, int, _Meter], None], work: int
) -> Disagreement | None:
    games = _MOST_GAMES * max(work // WORK, 1)
    sitting = Sitting(replace(table, seed=0, checkpoints=False, repeats={}), 0, games)
    size, meter = sitting.block_size, _Meter(work * _MORE_FOR_FIRST_GAME)
    for block in range(games):
        try:
            with meter.running():
                meter.require_more()
                play(sitting, block * size + block % size, meter)
        except Disagreement as found:
            return found
        except _OutOfWork:
            break
        except (Exception, SystemExit):
            pass  # Both ways fail alike. The run itself tells of that, if it gets there.
        meter.limit = work
    return None
