"""What every game's state has: seats, turns, rounds and the result."""

from collections.abc import Callable, Mapping
from inspect import get_annotations
from typing import Any

from simbalance.engine.model import hooks
from simbalance.engine.model.fields import Member, PerSeat, Scope, members_of, record_layout
from simbalance.engine.model.layout import ANY_WORD, Field, Pointer, Sequence, Struct, arrange
from simbalance.engine.model.records import Array, Record
from simbalance.engine.model.settings import Settings, settings_layout
from simbalance.engine.model.streams import Restarts, Stream
from simbalance.errors import InputError, suggest

MAX_PLAYERS = 16
MAX_STATE_BYTES = 64 * 1024  # lookahead keeps copies on the stack
DEFAULT_TABLE_ROWS = 200
STREAM = record_layout(Stream)
ALIASES = ("_streams", "_turn_streams", "_round_streams", "_words")


class GameState(Record):
    """The base of a game's state. Seats count from 0 here, and from 1 in all output.

    Every field starts at 0, but `round` and `turn` start at 1.
    """

    players: int
    seat: int  # who decides next; set it for a decision out of turn
    active: int  # whose turn it is
    round: int
    turn: int
    over: bool
    role: PerSeat[int]  # an index into the game's `Roles.names`
    _opener: int
    _winners: int  # a bit for each seat
    _eliminated: int
    _tie_broken: bool
    _all_lost: bool
    _by_standing: bool  # whether `finish` picked the winners
    _restricted: bool
    _never: PerSeat[int]  # 1 + the option that a seat is denied, or 0
    _always: PerSeat[int]
    # Other names for memory that the fields above and the game's own already cover.
    _streams: Array[Stream]
    _turn_streams: Array[Stream]
    _round_streams: Array[Stream]
    _words: Array[int]

    def _require_seat(self, seat: int) -> None:
        if not 0 <= seat < self.players:
            raise IndexError(f"there is no seat {seat}: they count from 0 to {self.players - 1}")

    def next_seat(self, seat: int) -> int:
        """The seat after `seat`, clockwise, that is still in the game."""
        for _ in range(self.players):
            seat = seat + 1 if seat + 1 < self.players else 0
            if not self._eliminated >> seat & 1:
                break
        return seat

    def next_turn(self) -> None:
        """Pass the turn on. A new round begins when it comes back to whoever opened this one."""
        seat = self.active
        new_round = False
        for _ in range(self.players):
            seat = seat + 1 if seat + 1 < self.players else 0
            new_round |= seat == self._opener
            if not self._eliminated >> seat & 1:
                break
        if new_round:
            self.start_round(seat)
        else:
            self.start_turn(seat)

    def start_turn(self, seat: int) -> None:
        """Begin a new turn, for `seat`, within the same round."""
        self.turn += 1
        self.seat = self.active = seat
        for stream in self._turn_streams:
            stream._restart(self.turn)

    def start_round(self, seat: int) -> None:
        """Begin a new round, and a turn for `seat`."""
        self.round += 1
        self._opener = seat
        for stream in self._round_streams:
            stream._restart(self.round)
        self.start_turn(seat)

    def open_with(self, seat: int) -> None:
        """In `setup`: give the first turn to `seat`."""
        self.seat = self.active = self._opener = seat

    def eliminate(self, seat: int) -> None:
        """`seat` takes no more turns, and ranks behind those that last longer."""
        self._require_seat(seat)
        self._eliminated |= 1 << seat

    def is_eliminated(self, seat: int) -> bool:
        return self._eliminated >> seat & 1 != 0

    def win(self, seat: int) -> None:
        """End the game: `seat` and its team win. Call it for several seats to share the win."""
        self._require_seat(seat)
        self.over = True
        team = hooks.team(self, seat)
        for other in range(self.players):
            if hooks.team(self, other) == team:
                self._winners |= 1 << other

    def has_won(self, seat: int) -> bool:
        return self._winners >> seat & 1 != 0

    def everybody_wins(self) -> None:
        """End the game in a draw or, if it is cooperative, in victory."""
        for seat in range(self.players):
            if not self.is_eliminated(seat):
                self.win(seat)
        self.over = True

    def nobody_wins(self) -> None:
        """End the game in a draw or, if it is cooperative, in defeat."""
        self.over = True

    def everybody_loses(self) -> None:
        """End the game without a winner, in a way that no player prefers to losing."""
        self.over = self._all_lost = True

    def finish(self) -> None:
        """End the game: the best standing wins, then the best tie-break, and a tie is shared."""
        self.over = self._by_standing = True
        best, best_tiebreak = 0.0, 0.0
        leaders = winners = 0
        for seat in range(self.players):
            if self.is_eliminated(seat):
                continue
            standing = float(hooks.standing(self, seat))
            tiebreak = float(hooks.tiebreak(self, seat))
            if not leaders or standing > best:
                best, best_tiebreak = standing, tiebreak
                leaders = winners = 1 << seat
            elif standing == best:
                leaders |= 1 << seat
                if tiebreak > best_tiebreak:
                    best_tiebreak, winners = tiebreak, 1 << seat
                elif tiebreak == best_tiebreak:
                    winners |= 1 << seat
        for seat in range(self.players):
            if winners >> seat & 1:
                self.win(seat)
        self._tie_broken = leaders & ~self._winners != 0


def state_layout(
    cls: type[GameState],
    settings: type[Settings],
    seats: int,
    functions: Mapping[str, Callable[..., Any]],
) -> Struct:
    """The layout of a game's state, with its streams side by side."""
    for base in cls.__mro__[: cls.__mro__.index(GameState)]:
        for name in get_annotations(base).keys() & get_annotations(GameState).keys():
            raise InputError(f'Every state has a field "{name}" already. Remove or rename yours.')

    def table_limit(name: str) -> int:
        if name not in settings.model_fields:
            known = suggest(name, settings.model_fields)
            raise InputError(f'Rows("{name}") names no setting. {known}')
        limits = (getattr(note, "max_length", 0) for note in settings.model_fields[name].metadata)
        return max(limits, default=0) or DEFAULT_TABLE_ROWS

    members = members_of(cls, Scope(seats, table_limit), skip=("rules", *ALIASES))
    streams: dict[str, dict[str, Member]] = {"turn": {}, "round": {}, "game": {}}
    for name, (layout, notes) in list(members.items()):
        if layout is STREAM:
            each = next((note.each for note in notes if isinstance(note, Restarts)), "turn")
            streams[each][name] = members.pop(name)
        elif _holds_stream(layout):
            raise InputError(
                f"{cls.__name__}.{name}: a Stream must be a field of the state itself."
            )
    rules: Member = (Pointer(settings_layout(settings)), ())
    fields, size = arrange(
        {**streams["turn"], **streams["round"], **streams["game"], "rules": rules, **members}
    )
    if size > MAX_STATE_BYTES:
        raise InputError(
            f"{cls.__name__} takes {size:,} bytes; the limit is {MAX_STATE_BYTES:,}. "
            "Move what never changes into the settings."
        )
    turn, round_, game = map(len, streams.values())
    fields["_streams"] = Field(0, Sequence(Array, STREAM, "fixed", turn + round_ + game))
    fields["_turn_streams"] = Field(0, Sequence(Array, STREAM, "fixed", turn))
    fields["_round_streams"] = Field(turn * STREAM.size, Sequence(Array, STREAM, "fixed", round_))
    fields["_words"] = Field(0, Sequence(Array, ANY_WORD, "fixed", size // ANY_WORD.size))
    return Struct(cls, fields, size, functions)


def _holds_stream(layout: object) -> bool:
    if isinstance(layout, Sequence):
        return _holds_stream(layout.item)
    return isinstance(layout, Struct) and (
        layout is STREAM or any(_holds_stream(field.layout) for field in layout.fields.values())
    )
