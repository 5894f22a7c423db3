"""Noting which options a seat is offered, and deciding some of those choices by lot.

A choice made by lot is a small randomised trial: who takes the option and who does something
else differ in nothing but that. `stats/worth.py` reads the rows.
"""

from enum import IntEnum

from simbalance.engine.model.bits import fraction, mix, scale
from simbalance.engine.model.lookahead import reward, uses_option
from simbalance.engine.model.moves import MAX_MOVES, Moves
from simbalance.engine.model.records import Array, scratch_floats, scratch_ints
from simbalance.engine.model.state import MAX_PLAYERS, GameState
from simbalance.engine.native.unit import inlined
from simbalance.engine.play.job import Job

NO_LOT = -2
# Past this many rows, the rest of a game goes unnoted and is left to the players.
MOST_OFFERS_IN_A_GAME = 1 << 15
# How often the lot falls on a plain move, one that takes no option, where there is one.
PLAIN_SHARE = 1 / 3


class Offer(IntEnum):
    """The columns of a row: one option, at one decision at which it could be taken or left."""

    GAME = 0
    DECISION = 1  # counts the noted decisions of the game, from 1
    SEAT = 2
    OPTION = 3
    TAKEN = 4
    PLAIN = 5  # whether a plain move was legal
    INSTEAD = 6  # whether the move was plain or, where none is, any that leaves the option
    CHANCE = 7  # that the lot gave to taking it
    CHANCE_INSTEAD = 8
    WON = 9  # the seat's `reward` at the end


OFFER_COLUMNS = len(Offer)


def begin_offers(job: Job, game: int) -> None:
    """Each game has lots of its own, even where the games of a block share all other luck."""
    job.lots._key = mix(job.lot_key, job.first_block * job.block_size + game)
    job.lots._restart(1)
    # A game that is begun again, in Python, overwrites what its first try noted.
    job.offers_used = job.offers_kept
    job.offer_decisions = 0


@inlined(always=False)
def keep_offers(job: Job, state: GameState) -> None:
    """Complete the rows of a game that has ended."""
    rewards = scratch_floats(MAX_PLAYERS)
    for seat in range(state.players):
        rewards[seat] = reward(state, seat)
    for row in range(job.offers_kept, job.offers_used):
        seat = int(job.offers[row * OFFER_COLUMNS + Offer.SEAT])
        job.offers[row * OFFER_COLUMNS + Offer.WON] = rewards[seat]
    job.offers_kept = job.offers_used


@inlined(always=False)
def note_choice(job: Job, state: GameState, moves: Moves, move: int) -> None:
    """Note a choice that the seat's strategy has made."""
    is_plain = scratch_ints(MAX_MOVES)
    plain = _survey(job, state, moves, is_plain)
    if _can_note(job, len(moves)):
        _note(job, state, moves, moves.index(move), is_plain, plain)


@inlined(always=False)
def choose_by_lot(job: Job, state: GameState, moves: Moves) -> int:
    """A move drawn at random and noted; or NO_LOT, where no option can be taken or left."""
    is_plain = scratch_ints(MAX_MOVES)
    plain = _survey(job, state, moves, is_plain)
    if not _can_note(job, len(moves)):
        return NO_LOT
    wants_plain = plain > 0 and fraction(job.lots._bits()) < PLAIN_SHARE
    left = scale(job.lots._bits(), plain if wants_plain else len(moves) - plain)
    for index in range(len(moves)):
        if is_plain[index] == wants_plain:
            if left == 0:
                _note(job, state, moves, index, is_plain, plain)
                return moves[index]
            left -= 1
    return NO_LOT


@inlined(always=False)
def _survey(job: Job, state: GameState, moves: Moves, is_plain: Array[int]) -> int:
    """Count the moves that take each option, and mark the plain ones. Returns their number."""
    takers = job.option_takers
    takers.fill(0)
    plain = 0
    for index in range(len(moves)):
        options = 0
        for option in range(len(takers)):
            if uses_option(state, moves[index], option):
                takers[option] += 1
                options += 1
        is_plain[index] = options == 0
        plain += options == 0
    return plain


def _can_note(job: Job, moves: int) -> bool:
    offered = 0
    for takers in job.option_takers:
        offered += 0 < takers < moves
    return 0 < offered <= MOST_OFFERS_IN_A_GAME - (job.offers_used - job.offers_kept)


@inlined(always=False)
def _note(
    job: Job, state: GameState, moves: Moves, chosen: int, is_plain: Array[int], plain: int
) -> None:
    job.offer_decisions += 1
    for option in range(len(job.option_takers)):
        takers = job.option_takers[option]
        if not 0 < takers < len(moves):
            continue
        taken = uses_option(state, moves[chosen], option)
        chance = takers / (len(moves) - plain) * (1 - PLAIN_SHARE if plain else 1.0)
        row, cells = job.offers_used * OFFER_COLUMNS, job.offers
        cells[row + Offer.GAME] = job.current
        cells[row + Offer.DECISION] = job.offer_decisions
        cells[row + Offer.SEAT] = state.seat
        cells[row + Offer.OPTION] = option
        cells[row + Offer.TAKEN] = taken
        cells[row + Offer.PLAIN] = plain > 0
        cells[row + Offer.INSTEAD] = is_plain[chosen] == 1 if plain else not taken
        cells[row + Offer.CHANCE] = chance
        cells[row + Offer.CHANCE_INSTEAD] = PLAIN_SHARE if plain else 1 - chance
        job.offers_used += 1
