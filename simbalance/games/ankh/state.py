"""The state of a game of Ankh.

A *side* is a god with all that it owns, numbered by its seat. A merged pair is one side, with the
number of the god that had more devotion. Sets of figures, monuments, cards and sides are bits.
"""

from typing import Annotated

from simbalance.games.ankh.board import HEXES
from simbalance.games.ankh.components import (
    FIGURES,
    MONUMENTS,
    MOST_REGIONS,
    MOST_UNDERWORLD_TOKENS,
    Action,
    Card,
    Guardian,
    Power,
    Room,
    has,
)
from simbalance.games.ankh.counters import Effect, Ending, Source
from simbalance.games.ankh.settings import MOST_FACE_UP, Rules
from simbalance.kit import (
    SEATS,
    Array,
    Counter,
    Deck,
    GameState,
    Ints,
    Long,
    PerSeat,
    Pile,
    Restarts,
    Rows,
    Size,
    Steps,
    Stream,
)

Sets = Array[Long]
Flags = Array[bool]


class State(GameState):
    rules: Rules
    guardian_draw: Annotated[Stream, Restarts("game")]
    political_draw: Annotated[Stream, Restarts("game")]

    # The step at hand, the side that it concerns and what it is about. See `agenda.py`.
    step: int
    side: int
    subject: int
    agenda: Annotated[Steps, Size(64)]
    ranking: Annotated[Pile[int], Size(SEATS)]  # where `ascending` sorts

    # The board. A region's number is that of its conflict order token, less 1.
    region: Annotated[Ints, Size(HEXES)]  # NONE for water
    regions: int
    camels: int
    figure_at: Annotated[Ints, Size(HEXES)]
    monument_at: Annotated[Ints, Size(HEXES)]
    occupied: Annotated[Flags, Size(HEXES)]  # by a figure, a monument or the pharaoh
    figures_in: Annotated[Sets, Size(MOST_REGIONS)]
    monuments_in: Annotated[Sets, Size(MOST_REGIONS)]

    # Figures.
    hex_of: Annotated[Ints, Size(FIGURES)]  # NONE off the board
    owner: Annotated[Ints, Size(FIGURES)]
    owned: PerSeat[Long]  # wherever they are
    army: PerSeat[Long]  # those on the board
    copies: Annotated[Sets, Size(Guardian)]  # the figures of each type of guardian
    small: Long  # guardians on small bases
    unclaimed: Long  # guardians that nobody has earned yet
    aim: Annotated[Ints, Size(FIGURES)]  # a Scorpion points in this direction and the next
    trapped: Long
    radiant: Long
    underworld: Annotated[Pile[int], Size(MOST_UNDERWORLD_TOKENS)]  # the hexes of Osiris's tokens

    # Monuments.
    site: Annotated[Ints, Size(MONUMENTS)]
    standing: Long  # those on the board
    neutral: Long
    held: PerSeat[Long]

    # The gods.
    side_of: PerSeat[int]
    sides: int  # those still in the game
    abilities: PerSeat[int]  # a set of gods
    devotion: PerSeat[int]
    arrival: PerSeat[int]  # on a shared space, the later arrival lies on top
    arrivals: int
    unlocks: PerSeat[int]
    hand: PerSeat[int]

    # The turn.
    marker: Annotated[Ints, Size(Action)]  # uses since the track's last event
    action: int  # the latest of this turn, or NONE
    moved: Long
    moves_left: int
    stride: int
    pushed: int  # the figure that Satet is pushing
    summons_left: int  # ordinary ones
    summonable: Long
    pyramids_left: Long
    underworld_left: bool
    summon_source: int  # the hex of the pyramid or token that is being used, or NONE

    # The Conflict and its present battle.
    in_conflict: bool
    tiebreaker: int  # its holder, or NONE
    amun_spent: bool
    battlefield: int  # a region, or NONE
    fighters: int
    attuning: int
    doubling: int  # the side that plays two cards, or NONE
    cards: PerSeat[int]  # secret until `revealed`
    revealed: bool
    bid: PerSeat[int]  # secret; NONE until it is made
    flooded: Long
    killed: PerSeat[int]
    strength: PerSeat[int]
    stood: PerSeat[int]  # figures present when strength was counted
    winner: int
    doomed: Long
    dead_cats: Long

    # The Pharaoh expansion.
    pharaoh: int  # his hex, or NONE
    priests: Annotated[PerSeat[Ints], Size(Room)]
    priests_moved: Annotated[Ints, Size(Room)]
    political_deck: Annotated[Deck, Size(Rows("political_cards"))]
    face_up: Annotated[Pile[int], Size(MOST_FACE_UP)]  # the rightmost first
    political_hand: Annotated[PerSeat[Ints], Size(Rows("political_cards"))]
    political_played: Annotated[PerSeat[Ints], Size(Rows("political_cards"))]

    points: Annotated[PerSeat[Ints], Size(Source), Counter("Devotion")]
    followers: Annotated[PerSeat[int], Counter("Followers left at the end")]
    power: Annotated[PerSeat[Flags], Size(Power), Counter("Unlocked the power")]
    guardians: Annotated[PerSeat[int], Counter("Guardians earned")]
    battles: Annotated[PerSeat[int], Counter("Battles fought")]
    battles_won: Annotated[PerSeat[int], Counter("Battles won")]
    figures_lost: Annotated[PerSeat[int], Counter("Own figures killed")]
    played: Annotated[PerSeat[Ints], Size(Card), Counter("Times the card was played")]
    monuments: Annotated[PerSeat[int], Counter("Monuments controlled at the end")]
    monuments_claimed: Annotated[PerSeat[int], Counter("Monuments taken in Control events")]
    monuments_built: Annotated[PerSeat[int], Counter("Monuments built")]
    trailing: Annotated[PerSeat[bool], Counter("One of the two who trail at merging time")]
    merged: Annotated[PerSeat[bool], Counter("Became part of the merged god")]
    forgotten: Annotated[PerSeat[bool], Counter("Was forgotten")]

    ending: Annotated[Flags, Size(Ending), Counter("Ending")]
    events: Annotated[int, Counter("Events begun")]
    conflicts: Annotated[int, Counter("Conflicts begun")]
    caravans: Annotated[int, Counter("Camel lines placed")]
    merge_due: Annotated[bool, Counter("The game got as far as the merge")]
    trailing_won: Annotated[bool, Counter("Won by one of the two who trailed")]
    in_play: Annotated[Flags, Size(Guardian), Counter("The guardian was drawn")]
    used: Annotated[Ints, Size(Effect), Counter("Times the rule took effect")]

    def is_god(self, side: int, god: int) -> bool:
        """Whether the side has that god's ability."""
        return has(self.abilities[side], god)

    def is_guardian(self, figure: int, guardian: int) -> bool:
        return has(self.copies[guardian], figure)

    def force(self, side: int, region: int) -> int:
        """The side's figures in a region."""
        return self.army[side] & self.figures_in[region]

    def plays(self, side: int, card: int) -> bool:
        """Whether the side has chosen that card in this battle."""
        return has(self.cards[side], card)
