"""The end of the game, and the score if it came now."""

from simbalance.games.imhotep import burial, obelisks, story
from simbalance.games.imhotep.components import SITES, Card, Site, Source, decoration_of
from simbalance.games.imhotep.prizes import set_points
from simbalance.games.imhotep.state import State
from simbalance.kit import narrate


def decoration_points(state: State, seat: int) -> int:
    points = 0
    for site in range(Site.PYRAMID, SITES):
        held = state.cards[seat][decoration_of(site)]
        points += held * (state.built[site] // state.rules.stones_per_decoration_point)
    return points


def statue_points(state: State, statues: int) -> int:
    return set_points(statues, state.rules.statue_points, state.rules.statue_extra_points)


def blue_card_points(state: State, seat: int) -> int:
    return sum(state.blue_cards[seat]) * state.rules.blue_card_points


def wrath_points(state: State, seat: int) -> int:
    if state.rules.wrath:
        for site in range(Site.PYRAMID, SITES):
            if state.stones[seat][site] == 0:
                return -state.rules.wrath_penalty
    return 0


def _final_points(state: State, seat: int) -> tuple[int, int, int, int, int, int]:
    """What the end of the game adds to each source, from the Burial Chamber on."""
    return (
        burial.final_points(state, seat),
        obelisks.final_points(state, seat),
        decoration_points(state, seat),
        statue_points(state, state.cards[seat][Card.STATUE]),
        blue_card_points(state, seat),
        wrath_points(state, seat),
    )


def score(state: State, seat: int) -> int:
    """The score if the game ended now. The Temple's pay for a round counts once it is paid."""
    total = sum(state.points[seat])
    if not state.over:
        for points in _final_points(state, seat):
            total += points
    return total


def tiebreak(state: State, seat: int) -> int:
    return state.sled[seat]


def end_game(state: State) -> None:
    for seat in range(state.players):
        final = _final_points(state, seat)
        narrate(story.final_scoring, seat, final)
        for index, points in enumerate(final):
            state.points[seat][Source.BURIAL + index] += points
    state.finish()
