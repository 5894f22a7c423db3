"""The strategy that plays by a network. It is compiled once for a game, whatever the weights.

Like any strategy, it is handed a copy of the state in which all that it may not see is redrawn.
"""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

from simbalance.engine.model.bits import fraction, mix
from simbalance.engine.model.fields import Ints, Size
from simbalance.engine.model.records import Record, scratch_floats
from simbalance.engine.model.settings import Settings, setting
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import RememberingPlayer, Strategy, default_move, has_default
from simbalance.engine.model.vectors import record_at
from simbalance.learning.appraisal import appraise, best_of
from simbalance.learning.network import NETWORK, LoadedNetwork, Network
from simbalance.learning.search import search

TRAINED = "trained"
_LEAST_MEMORY = 1 << 12
_FEW_MOVES = 4  # among more, as in placing a piece, most are plainly bad


class Parameters(Settings):
    search: int = setting(0, "Lines of play that it looks into at each move", low=0, high=100_000)
    seed: int = setting(0, "Any other gives another, independent training", low=0)
    budget: int = setting(0, "Games of training; 0 suits the game's size", low=0)


Me = RememberingPlayer[Parameters, Any]


def learned_strategy(name: str, network: LoadedNetwork | None, asks_default: bool) -> Strategy:
    """Without a network it can be described, but not played."""
    words = 1 << network.memory_needed.bit_length() if network else 0
    return Strategy(
        name,
        "choose",
        choose,
        Parameters,
        _memory_of(max(words, _LEAST_MEMORY)),
        "Learned by self-play for these rules: shipped, or else trained on first use and kept.",
        lambda parameters: asks_default and "if_own",
        network,
    )


@cache
def _memory_of(words: int) -> type[Record]:
    return type("Memory", (Record,), {"__annotations__": {"words": Annotated[Ints, Size(words)]}})


def choose(state: GameState, moves: Sequence[int], me: Me) -> int:
    network: Network = record_at(NETWORK, me._data)
    values = scratch_floats(len(moves))
    appraise(network, state, moves, me.seat, me.memory.words, me.rng, values)
    if has_default(me) and network.trust > 0:
        advised = moves.index(default_move(state, moves, me))
        may_dare = state.turn <= network.opening and len(moves) <= _FEW_MOVES
        dares = may_dare and fraction(me.rng._bits()) < network.daring
        values[advised] += -network.trust if dares else network.trust
    if me.params.search:
        search(network, state, moves, me.params.search, me.memory.words, me.rng, values)
    likings = mix(me.rng._key, -1)
    taste = network.taste * fraction(likings)
    for index in range(len(moves)):
        values[index] += network.variety * fraction(me.rng._bits())
        values[index] += taste * fraction(mix(likings, moves[index]))
    return moves[best_of(values, len(moves))]
