"""Gods gather points for a few rounds. Its settings bring in teams, elimination and doom."""

from enum import IntEnum
from typing import Annotated

from simbalance.kit import (
    AUTO,
    Counter,
    Game,
    GameState,
    Ints,
    PerSeat,
    Roles,
    Rows,
    Settings,
    Size,
    Stream,
    setting,
)

SAFE, BOLD = 0, 1
GODS = ("sun", "moon", "star", "cloud")


class Source(IntEnum):
    DICE = 0
    FAVOUR = 1


class Omen(Settings):
    name: str = setting(..., "What it is called")
    weight: float = setting(1.0, "How often it shows", low=0)


class Rules(Settings):
    rounds: int = setting(5, "Rounds in a game")
    opener: int = setting(1, "The seat that starts")
    pairs: bool = setting(False, "Whether seats 1 and 3 play against 2 and 4")
    exile: bool = setting(False, "Whether seat 1 is eliminated after round 2")
    doom: float = setting(0.0, "The chance that nobody wins")
    favour: int = setting(0, "The sun's head start; without one, all play the moon")
    omens: list[Omen] = setting(
        [Omen(name="Red moon", weight=3), Omen(name="Comet")], "One shows each turn", max_length=4
    )


class State(GameState):
    rules: Rules
    dice: Stream
    sky: Stream
    rolled: bool
    points: Annotated[PerSeat[Ints], Size(Source), Counter("Points")]
    bold: Annotated[PerSeat[int], Counter("Bold moves")]
    seen: Annotated[Ints, Size(Rows("omens")), Counter("Omens seen")]
    doomed: Annotated[bool, Counter("Whether doom struck")]


def setup(state):
    state.open_with(state.rules.opener - 1)
    for seat in range(state.players):
        state.points[seat][Source.FAVOUR] = state.rules.favour * (state.role[seat] == 0)


def legal_moves(state, moves):
    if state.rolled:
        moves.add(AUTO)
    else:
        moves.add(SAFE)
        moves.add(BOLD)


def apply(state, move):
    state.rolled = move != AUTO
    if state.rolled:
        state.bold[state.seat] += move == BOLD
        state.points[state.seat][Source.DICE] += state.dice.roll(4) if move == BOLD else 1
        return
    state.seen[state.sky.weighted([omen.weight for omen in state.rules.omens])] += 1
    state.next_turn()
    if state.rules.exile and state.round == 3 and not state.is_eliminated(0):
        state.eliminate(0)
        state.seat = state.active = 1
    if state.round > state.rules.rounds:
        state.doomed = state.sky.chance(state.rules.doom)
        if state.doomed:
            state.nobody_wins()
        else:
            state.finish()


GAME = Game(
    name="arena",
    state=State,
    players=(2, 3, 4),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    tiebreak=lambda state, seat: -state.bold[seat],
    team=lambda state, seat: seat % 2 if state.rules.pairs else seat,
    roles=Roles(
        names=GODS,
        in_play=lambda rules, players: GODS[:players] if rules.favour else ["moon"] * players,
    ),
    options=("bold",),
    uses_option=lambda state, move, option: move == BOLD,
    caveat=lambda rules: "The omens are made up." if rules.pairs else "",
)
