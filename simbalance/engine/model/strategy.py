"""The strategy contract: one function that picks a move, scores each move or scores a position."""

import ctypes
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from simbalance.engine.model.fields import Long, Scope, members_of, record_layout
from simbalance.engine.model.layout import Pointer, Struct, arrange
from simbalance.engine.model.lookahead import (
    imagine,
    is_restricted,
    is_secret,
    list_moves,
    luck_used,
    mid_action,
    play,
)
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Record, address_of, clone, view_at
from simbalance.engine.model.settings import Settings, settings_layout
from simbalance.engine.model.state import GameState
from simbalance.engine.model.streams import Stream
from simbalance.errors import InputError

P = TypeVar("P")
M = TypeVar("M")

KINDS = {
    "choose": ("state", "moves", "me"),
    "score_move": ("state", "move", "me"),
    "score_position": ("state", "me"),
}
# How many worlds `score_position` is averaged over when chance or hidden things matter.
WORLDS = 8
# The most steps that lookahead takes to finish a split decision.
MOST_STEPS_IN_ACTION = 64


class Player(Record, Generic[P]):
    """A strategy's own things: its seat, its parameters and its source of chance."""

    seat: int
    rng: Stream
    _turn: int
    _entry: Long  # the strategy's function; 0 plays at random without calling anything
    _mistakes: float
    _adviser: Long  # the address of the player that `default_move` asks
    _memory_size: int
    _data: Long  # the address of the strategy's `data`
    params: P


class RememberingPlayer(Player[P], Generic[P, M]):
    """A player whose file declares `Memory`: a record of its own, all zeros as each game starts."""

    memory: M


def player_layout(parameters: type[Settings], memory: type[Record] | None) -> Struct:
    members = members_of(Player, Scope(), skip=("params",))
    members["params"] = (Pointer(settings_layout(parameters)), ())
    if memory:
        members["memory"] = (record_layout(memory), ())
    return Struct(Player, *arrange(members))


# What the loop knows of any player. A strategy's memory follows it directly.
ANY_PLAYER = player_layout(Settings, None)


class Data(Protocol):
    """What a strategy reads that is no part of its code, such as learned weights."""

    @property
    def address(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Strategy:
    """A strategy, as loaded from its file. `kind` is one of `KINDS`."""

    name: str
    kind: str
    function: Callable[..., Any]
    parameters: type[Settings] = Settings
    memory: type[Record] | None = None
    summary: str = ""
    consults_default: Callable[[Any], bool | str] | None = None
    data: Data | None = None
    choose: Callable[..., int] = field(init=False)
    layout: Struct = field(init=False)

    def __post_init__(self) -> None:
        try:
            inspect.signature(self.function).bind(*KINDS[self.kind])
        except TypeError:
            arguments = ", ".join(KINDS[self.kind])
            raise InputError(f"`{self.kind}` must be a function of ({arguments}).") from None
        wrap = {"score_move": _by_move_scores, "score_position": _by_position_scores}
        choose = wrap[self.kind](self.function) if self.kind in wrap else self.function
        object.__setattr__(self, "choose", choose)
        object.__setattr__(self, "layout", player_layout(self.parameters, self.memory))


def pick_at_random(state: GameState, moves: Sequence[int], me: Player[Any]) -> int:
    """Any legal move, each as likely."""
    return moves[me.rng._below(len(moves))]


def has_default(me: Player[Any]) -> bool:
    """Whether `default_move` may be called: `consults_default` can leave that to the game."""
    return me._adviser != 0


def default_move(state: GameState, moves: Moves | Sequence[int], me: Player[Any]) -> int:
    """What the game's `default` strategy would play here, for whichever seat is to decide.

    The strategy's file must define `consults_default(params)`, to say when it is used.
    """
    if me._adviser == 0:
        raise ValueError("default_move needs the strategy's consults_default(params) to be true")
    if len(moves) == 1:
        return moves[0]
    adviser = player_at(me._adviser)
    adviser.seat = state.seat
    adviser.rng._key = me.rng._bits()
    adviser.rng._restart(0)
    forget(adviser)
    if adviser._entry == 0:
        return moves[adviser.rng._below(len(moves))]
    world = clone(state)
    imagine(world, state.seat, adviser.rng)
    move = ask(adviser, world, moves)
    if is_restricted(state) and moves.count(move) == 0:
        return moves[adviser.rng._below(len(moves))]
    return move


def _by_move_scores(score_move: Callable[..., float]) -> Callable[..., int]:
    def choose(state: GameState, moves: Sequence[int], me: Player[Any]) -> int:
        best, best_score, ties = moves[0], 0.0, 0
        for move in moves:
            score = _number(score_move(state, move, me))
            if ties == 0 or score > best_score:
                best, best_score, ties = move, score, 1
            elif score == best_score:
                ties += 1
                if me.rng._below(ties) == 0:
                    best = move
        return best

    return choose


def _by_position_scores(score_position: Callable[..., float]) -> Callable[..., int]:
    def score_step(state: GameState, move: int, me: Player[Any]) -> float:
        future = clone(state)
        play(future, move)
        return score_position(future, me)

    best_step = _by_move_scores(score_step)

    def finish_action(state: GameState, me: Player[Any], secret_round: int, rng: Stream) -> None:
        """Play out a split decision, each step as suits whoever takes it.

        After a secret choice, the others' secret choices of that round are made too, or else only
        the last seat would see what its move leads to. They are random, as `imagine` makes those
        that came before.
        """
        own_seat = me.seat
        moves = Moves()
        for _ in range(MOST_STEPS_IN_ACTION):
            if state.over:
                break
            blind = state.round == secret_round and state.seat != own_seat and is_secret(state)
            if not blind and not mid_action(state):
                break
            list_moves(state, moves)
            me.seat = state.seat
            if len(moves) == 1:
                play(state, moves[0])
            else:
                play(state, moves[rng._below(len(moves))] if blind else best_step(state, moves, me))
        me.seat = own_seat

    def score_move(state: GameState, move: int, me: Player[Any]) -> float:
        # Every move meets the same worlds, so that luck does not pick between them.
        rng = clone(me.rng)
        rng._counter = -1 - (state.turn << 32)
        total, secret_round = 0.0, state.round if is_secret(state) else 0
        for world in range(WORLDS):
            future = clone(state)
            before = rng._draws + len(state._streams)
            imagine(future, me.seat, rng)
            play(future, move)
            finish_action(future, me, secret_round, rng)
            total += _number(score_position(future, me))
            if world == 0 and rng._draws == before and luck_used(future) == luck_used(state):
                return total
        return total / WORLDS

    return _by_move_scores(score_move)


def _number(score: float) -> float:
    if score is None or score != score:
        raise ValueError(f"the strategy gave a score of {score}, which is not a number")
    return float(score)


# Primitives. Each has a twin in `native.library.primitives`.

# The interpreted form of the strategy behind each `Player._entry`.
ENTRIES: dict[int, Callable[[GameState, tuple[int, ...], int], int]] = {}


def ask(player: Player[Any], state: GameState, moves: Moves | Sequence[int]) -> int:
    return ENTRIES[player._entry](state, tuple(moves), address_of(player))


@cache
def player_at(address: int) -> Player[Any]:
    player: Player[Any] = view_at(ANY_PLAYER, address)
    return player


def forget(player: Player[Any]) -> None:
    """Set the player's memory to zeros."""
    ctypes.memset(address_of(player) + ANY_PLAYER.size, 0, player._memory_size)
