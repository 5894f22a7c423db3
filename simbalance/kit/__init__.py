"""All that a game or a strategy imports. See `docs/game-contract.md` and `docs/strategies.md`."""

from simbalance.engine.model.bits import count_bits, each_bit, lowest_bit
from simbalance.engine.model.fields import SEATS, Counter, Ints, Long, PerSeat, Rows, Size
from simbalance.engine.model.game import Game, Roles
from simbalance.engine.model.lookahead import (
    evaluate,
    imagine,
    is_secret,
    lead,
    list_moves,
    luck_used,
    mid_action,
    payoff,
    play,
    play_at_random,
    reward,
    score,
    standing,
    team,
    uses_option,
    won_outright,
)
from simbalance.engine.model.moves import AUTO, MAX_MOVES, Moves
from simbalance.engine.model.narration import narrate
from simbalance.engine.model.piles import SeenBy
from simbalance.engine.model.records import Array, Pile, Record, clone, scratch_floats, scratch_ints
from simbalance.engine.model.settings import Settings, setting
from simbalance.engine.model.state import MAX_PLAYERS, GameState
from simbalance.engine.model.strategy import (
    Player,
    RememberingPlayer,
    default_move,
    has_default,
    pick_at_random,
)
from simbalance.engine.model.streams import Restarts, Stream
from simbalance.engine.model.table_file import TableFile
from simbalance.engine.play.playthrough import Playthrough
from simbalance.kit.deck import Cards, Deck
from simbalance.kit.effects import Effects
from simbalance.kit.ranking import NOBODY, place_of, shared_prize, sole_leader
from simbalance.kit.steps import Pending, Steps

__all__ = [
    "AUTO",
    "MAX_MOVES",
    "MAX_PLAYERS",
    "NOBODY",
    "SEATS",
    "Array",
    "Cards",
    "Counter",
    "Deck",
    "Effects",
    "Game",
    "GameState",
    "Ints",
    "Long",
    "Moves",
    "Pending",
    "PerSeat",
    "Pile",
    "Player",
    "Playthrough",
    "Record",
    "RememberingPlayer",
    "Restarts",
    "Roles",
    "Rows",
    "SeenBy",
    "Settings",
    "Size",
    "Steps",
    "Stream",
    "TableFile",
    "clone",
    "count_bits",
    "default_move",
    "each_bit",
    "evaluate",
    "has_default",
    "imagine",
    "is_secret",
    "lead",
    "list_moves",
    "lowest_bit",
    "luck_used",
    "mid_action",
    "narrate",
    "payoff",
    "pick_at_random",
    "place_of",
    "play",
    "play_at_random",
    "reward",
    "score",
    "scratch_floats",
    "scratch_ints",
    "setting",
    "shared_prize",
    "sole_leader",
    "standing",
    "team",
    "uses_option",
    "won_outright",
]
