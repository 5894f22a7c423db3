"""The record through which Python and the loop speak: what to play, and where the rows go."""

from enum import IntEnum
from typing import Annotated

from simbalance.engine.model.columns import CONVERSION_PERCENTS
from simbalance.engine.model.fields import Long, Size, Span, record_layout
from simbalance.engine.model.records import Array, Record
from simbalance.engine.model.state import MAX_PLAYERS
from simbalance.engine.model.streams import Stream

MISSING = -1  # in a column of whole numbers; NaN in the others


class GameInt(IntEnum):
    """The whole-number columns of a game's row. The game's counters follow."""

    OUTCOME = 0
    ROUNDS = 1
    TURNS = 2
    DECISIONS = 3
    TIEBREAK = 4
    CHOICES = 5
    OPTIONS = 6
    LEAD_CHANGES = 7


class GameFloat(IntEnum):
    """The other columns of a game's row. One for each conversion percent follows."""

    MARGIN = 0
    WINNER_BEHIND = 1
    MAX_DEFICIT = 2
    LOCK_IN = 3
    LAST_WON_50 = 4


class Outcome(IntEnum):
    SOLE = 0
    SHARED = 1
    NONE = 2
    UNFINISHED = 3


GAME_INTS = len(GameInt)
FIRST_CONVERSION = len(GameFloat)
GAME_FLOATS = FIRST_CONVERSION + len(CONVERSION_PERCENTS)


class Job(Record):
    # What to play. Game number g is seating g % block_size of block first_block + g // block_size.
    first_block: Long
    block_size: int
    games: int
    max_rounds: int
    max_steps: Long
    has_score: bool
    has_standings: bool
    keep_checkpoints: bool
    stream_keys: Span[Long]
    stream_repeats: Span[Long]  # how many blocks in a row share each stream's luck
    seat_keys: Span[Long]
    places: Span[int]  # for each game and seat, which of the line-up sits there
    roles: Span[int]
    player_addresses: Span[Long]  # the next three are by place in the line-up
    never: Span[int]
    always: Span[int]

    # Where the rows go: column after column, each `column_length` games long.
    column_length: int
    game_ints: Span[int]
    game_floats: Span[float]
    game_counters: Span[int]  # where each lies among the state's words
    seat_ints: Span[int]  # the rank, then the counters
    seat_floats: Span[float]  # the win share, then the score
    seat_counters: Span[int]
    seat_strides: Span[int]
    standings: Span[float]  # for each round and seat
    standings_used: Long

    # See `offers.py`.
    lot_share: float  # of the choices that offer an option, those made by lot
    lot_key: Long
    lots: Stream
    watch_offers: bool  # whether the players' own choices are noted
    option_takers: Span[int]  # for each option, how many of the moves in hand take it
    offers: Span[float]  # row after row
    offers_used: Long
    offers_kept: Long  # the rows of finished games
    offers_room: Long  # no game begins with more rows than this
    offer_decisions: int

    seated: Annotated[Array[Long], Size(MAX_PLAYERS)]  # the players of the game in hand, by seat
    out_at: Annotated[Array[Long], Size(MAX_PLAYERS)]  # the step at which each was eliminated

    # Read and written from another thread.
    current: int
    stop: bool


JOB = record_layout(Job)


def is_stopped(job: Job) -> bool:
    """A primitive, so that the compiler cannot lift the reading out of a loop."""
    return job.stop


def set_current(job: Job, game: int) -> None:
    """A primitive, so that the compiler cannot put the writing off."""
    job.current = game
