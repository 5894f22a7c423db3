"""The sides of a team game, as the ends of some random games show them."""

from dataclasses import dataclass, replace

from simbalance.engine.model import lookahead
from simbalance.engine.model.records import allocate, clone
from simbalance.engine.model.state import STREAM
from simbalance.engine.play import loop
from simbalance.engine.play.table import Sitting, Table

_GAMES_COMPILED, _GAMES_INTERPRETED = 200, 24
_MOST_MOVES = 2_000


@dataclass(frozen=True)
class Sides:
    """The team of each seat, and of each role. Either is None if it varies from game to game."""

    teams: list[int] | None = None
    role_teams: dict[str, int] | None = None


def sides_of(table: Table) -> Sides:
    """A game whose rules fail has no known sides. Playing it reports the fault."""
    try:
        return _sampled(replace(table, seed=0, checkpoints=False, repeats={}))
    except (Exception, SystemExit):
        return Sides()


def _sampled(table: Table) -> Sides:
    program, roles = table.program, table.program.game.roles
    games = _GAMES_COMPILED if program.compiled else _GAMES_INTERPRETED
    # Games of one block share their luck, so each is taken from a block of its own.
    sitting, rng = Sitting(table, 0, games), allocate(STREAM)
    size = sitting.block_size
    seatings: set[tuple[int, ...]] = set()
    memberships: set[tuple[str, int]] = set()
    by_seat, by_role = True, roles is not None
    for block in range(games):
        state = clone(sitting.blank)
        program.call(loop.start_game)(sitting.job, state, block * size + block % size)
        program.call(lookahead.play_at_random)(state, rng, _MOST_MOVES)
        teams = tuple(program.call(lookahead.team)(state, seat) for seat in range(table.players))
        seatings.add(teams)
        by_seat = len(seatings) == 1
        if roles:
            memberships.update(zip((roles.names[role] for role in state.role), teams, strict=True))
            by_role = len(dict(memberships)) == len(memberships)
        if not (by_seat or by_role):
            break
    return Sides(list(teams) if by_seat else None, dict(sorted(memberships)) if by_role else None)
