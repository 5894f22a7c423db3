"""Reading a sheet of real plays. See `docs/playtests.md`.

A row that is ambiguous or impossible is refused. A notice names each row that is passed over.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

from pydantic import BaseModel

from simbalance.engine.model.settings import LONGEST
from simbalance.errors import InputError
from simbalance.runs.notices import notice
from simbalance.runs.tables.cells import CellReader, fault_in, is_placeholder, number_in
from simbalance.runs.tables.playtest_columns import PlayColumns, PlayVocabulary, play_columns
from simbalance.runs.tables.reading import counted, find_table, some
from simbalance.runs.tables.sheet import Row, Sheet, is_blank, quoted, text_of
from simbalance.runs.tables.sorting import is_comment, lead_of, total_words
from simbalance.runs.tables.times import DAY, minutes_between, minutes_in, tidy, unit_named

T = TypeVar("T")
# A time this many times the usual one, or this many times less, is remarked on; and is refused.
ODD, SUSPECT = 3, 8
_MOST_FAULTS = 8
_MOST_COUNTED = 1_000_000
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_BETWEEN = r"\s*(?:[,;/&+]|\band\b)\s*"
_NOBODY = re.compile(r"nobody|no one|none|loss|lost|lose|defeat|(the )?game")
_EVERYBODY = re.compile(r"everybody|everyone|all|win|won|victory|(the )?players")
_CUT_SHORT = re.compile(
    r"\b(abandoned|aborted|unfinished|dnf|(not|n't) finish(ed)?|gave up)\b", re.I
)


class Play(BaseModel):
    """One real game. Seats count from 1."""

    row: int
    players: int
    minutes: float
    rounds: int | None = None
    turns: int | None = None
    winners: list[int] | None = None
    scores: list[float] | None = None
    variant: str = ""


class _Fault(Exception):
    pass


def read_playtests(path: Path, counts: Sequence[int]) -> list[Play]:
    """The plays of a game for those player `counts`. `path` may end in `#Sheet`."""
    wanted = PlayVocabulary()
    header, remarks = find_table(path, wanted, "playtests")
    if header is None:
        raise InputError(f"{path} has no plays. Give each a row, with its players and minutes.")
    sheet, columns = header.sheet, play_columns(header, wanted)
    rows = []
    for row in sheet.rows():
        if row.number > header.row.number and row.cells != header.row.cells:
            rows.append(row)
        if len(rows) > 3 * LONGEST:
            raise InputError(f"{sheet.place} has over {3 * LONGEST:,} rows. Keep the latest.")
    reader = _Reader(sheet, columns, rows, counts)
    plays = reader.plays()
    if reader.faults:
        faults = [
            f"{sheet.place}, row {row}: {text}." for row, text in sorted(reader.faults.items())
        ]
        if len(faults) > _MOST_FAULTS:
            faults[_MOST_FAULTS:] = [f"So for {len(faults) - _MOST_FAULTS:,} more rows."]
        raise InputError("\n".join(faults))
    if not plays:
        raise InputError(
            f"{sheet.place} has no play with both its players and its time. Give each a row."
        )
    least, most = (pick(play.minutes for play in plays) for pick in (min, max))
    span = f"{least:.4g} to {most:.4g}" if least < most else f"{most:.4g}"
    lines = [f"{sheet.place}: read {counted(len(plays), 'play')} of {span} minutes."]
    lines += [f"{what}: {some(which)}." for what, which in reader.remarks.items()]
    if columns.unread:
        lines.append(f"Columns not read: {some(list(map(quoted, columns.unread)))}.")
    notice("\n  ".join([*lines, *remarks]))
    return plays


def _is_empty(cell: Any) -> bool:
    return is_blank(cell) or is_placeholder(cell, int) or text_of(cell) in ("?", "??", "???")


class _Reader:
    def __init__(
        self, sheet: Sheet, columns: PlayColumns, rows: list[Row], counts: Sequence[int]
    ) -> None:
        self._sheet, self._columns, self._rows, self._counts = sheet, columns, rows, counts
        numeric = ["minutes", *(f"score_{seat}" for seat in columns.scored_seats)]
        cells = (self._cell(row, name) for row in rows for name in numeric)
        self._numbers = CellReader.for_file(cells, sheet.delimiter)
        self._without_unit: set[int] = set()
        self.faults: dict[int, str] = {}
        self.remarks: dict[str, list[str]] = {}

    def plays(self) -> list[Play]:
        plays = []
        for row in self._rows:
            if reason := self._passed_over(row):
                self._remark(f"Passed over {reason}", row.number, quoted(lead_of(row)))
                continue
            try:
                plays.append(self._play(row))
            except _Fault as fault:
                self.faults[row.number] = str(fault).rstrip(".")
        self._check_times(plays)
        return plays

    def _remark(self, what: str, row: int, detail: str = "") -> None:
        self.remarks.setdefault(what, []).append(f"row {row} {detail}".rstrip())

    def _cell(self, row: Row, name: str) -> Any:
        """None if it is empty."""
        at = self._columns.places.get(name, len(row.cells))
        return None if at >= len(row.cells) or _is_empty(row.cells[at]) else row.cells[at]

    def _read(self, row: Row, name: str, read: Callable[[Any], T]) -> T | None:
        cell = self._cell(row, name)
        try:
            if fault := fault_in(cell):
                raise ValueError(fault)
            return None if cell is None else read(cell)
        except ValueError as error:
            heading = self._columns.headings[self._columns.places[name]]
            raise _Fault(f"{quoted(heading)} holds {quoted(cell)}, but {error}") from None

    def _passed_over(self, row: Row) -> str:
        players = self._cell(row, "players")
        label = Row(row.number, row.cells[: self._columns.places["players"] + 1])
        if total_words(row if players is None else label)[1]:
            return "as totals"
        times = [self._cell(row, name) for name in ("minutes", "start", "end")]
        has_time = times[0] is not None or None not in times[1:]
        if has_time and not (is_comment(row) and not self._sheet.records):
            is_prose = not any(re.search(r"\d", text_of(cell)) for cell in (players, *times))
            return "as headings or notes" if is_prose and players is None else ""
        is_play = not is_comment(row) and number_in(players) is not None
        return "for lack of a time" if is_play else "as headings or notes"

    def _play(self, row: Row) -> Play:
        beyond = [cell for cell in row.cells[len(self._columns.headings) :] if not is_blank(cell)]
        last_is_read = len(self._columns.headings) - 1 in self._columns.places.values()
        if beyond and last_is_read and number_in(beyond[0]) is not None:
            raise _Fault(
                "it has more cells than there are columns. Name the last ones, or put quotation "
                "marks round a number with a comma"
            )
        players = self._read(row, "players", self._players)
        if players is None:
            raise _Fault("it has a time but no players. Fill them in, or begin the row with '# '")
        rounds, turns = (self._read(row, name, self._count) for name in ("rounds", "turns"))
        if rounds and turns and turns < rounds:
            raise _Fault(f"it has {turns} turns in {rounds} rounds. Count every player's turns")
        if any(_CUT_SHORT.search(cell) for cell in row.cells if isinstance(cell, str)):
            self._remark("Read as whole games, though perhaps cut short", row.number)
        return Play(
            row=row.number,
            players=players,
            minutes=self._minutes(row),
            rounds=rounds,
            turns=turns,
            winners=self._read(row, "winner", lambda cell: self._winners(row, cell, players)),
            scores=self._scores(row, players),
            variant=text_of(self._cell(row, "variant")),
        )

    def _players(self, cell: Any) -> int:
        text = re.sub(r"(?<=[\d ])-?(p|pl\.?|players?|people)$", "", tidy(text_of(cell))).strip()
        names = re.split(_BETWEEN, text)
        if text in (*_NUMERALS, "solo"):
            count = _NUMERALS.index(text) + 1 if text in _NUMERALS else 1
        elif len(names) > 1 and all(name[:1].isalpha() for name in names):
            count = len(names)
        else:
            count = self._count(text)
        if count not in self._counts:
            counts = ", ".join(map(str, self._counts))
            raise ValueError(f"the game is for {counts}. Correct it, or begin the row with '# '")
        return count

    def _number(self, cell: Any, kind: type = float) -> Any:
        text = tidy(text_of(cell))
        if number_in(text) is None or text.endswith("%"):
            raise ValueError("it is not a number. Write digits alone, or leave it empty")
        return self._numbers.read(cell if type(cell) in (int, float) else text, kind)

    def _count(self, cell: Any) -> int:
        count = int(self._number(cell, int))
        if not 1 <= count <= _MOST_COUNTED:
            raise ValueError(f"it must be from 1 to {_MOST_COUNTED:,}. If unknown, leave it empty")
        return count

    def _minutes(self, row: Row) -> float:
        stated = self._read(row, "minutes", lambda cell: self._duration(row, cell))
        start, end = (self._read(row, name, _time_of_day) for name in ("start", "end"))
        clocked = None
        try:
            clocked = minutes_between(start, end) if start and end else None
        except ValueError as error:
            raise _Fault(error) from None
        if stated and clocked and abs(stated - clocked) > max(2, stated / 10):
            raise _Fault(
                f"it gives {stated:.4g} minutes, but {clocked:.4g} pass between the start and the "
                "end. Correct one, or empty it"
            )
        minutes = clocked if stated is None else stated
        assert minutes is not None
        if not 0 < minutes <= DAY:
            raise _Fault(f"no game takes {minutes:g} minutes. Correct it, or leave it empty")
        return round(minutes, 4)

    def _duration(self, row: Row, cell: Any) -> float:
        heading, text = self._columns.headings[self._columns.places["minutes"]], text_of(cell)
        if number_in(tidy(text)) is None:
            return minutes_in(text, heading)
        self._without_unit.add(row.number)
        number, unit = float(self._number(cell)), unit_named(heading) or 1
        return minutes_in(f"{text} h") if unit > 1 and number > 0 else number * unit

    def _check_times(self, plays: list[Play]) -> None:
        """A bare 2 among 45s and 60s is likelier hours than minutes."""
        for play in plays:
            peers = [other.minutes for other in plays if other.variant == play.variant]
            usual = median(peers)
            ratio = max(play.minutes / usual, usual / play.minutes) if len(peers) > 2 else 1
            if ratio > SUSPECT and play.row in self._without_unit:
                self.faults[play.row] = (
                    f"it reads as {play.minutes:.4g} minutes, where a usual play takes "
                    f'{usual:.4g}. Correct it or add its unit, as in "{play.minutes:.4g} min"'
                )
            elif ratio > ODD:
                what = f"Read, though far from the usual {usual:.4g} minutes"
                self._remark(what, play.row, f"({play.minutes:.4g})")

    def _winners(self, row: Row, cell: Any, players: int) -> list[int] | None:
        text = tidy(text_of(cell))
        if _NOBODY.fullmatch(text):
            return []
        if _EVERYBODY.fullmatch(text):
            return list(range(1, players + 1))
        parts = re.split(_BETWEEN, text)
        seats = [
            re.fullmatch(r"(?:(?:seat|player|p|s) ?)?(-?\d{1,9})(?:\.0+)?", part) for part in parts
        ]
        if not all(seats):
            self._remark(
                "The winner is no seat's number, and is not used", row.number, quoted(cell)
            )
            return None
        winners = sorted({int(seat[1]) for seat in seats if seat})
        if not 1 <= winners[0] <= winners[-1] <= players:
            raise ValueError(f'the seats count from 1 to {players}. Give one of those, or "nobody"')
        return winners

    def _scores(self, row: Row, players: int) -> list[float] | None:
        by_seat = {
            seat: score
            for seat in self._columns.scored_seats
            if (score := self._read(row, f"score_{seat}", self._number)) is not None
        }
        # A spreadsheet may fill the empty seats with 0.
        if absent := [seat for seat, score in by_seat.items() if seat > players and score]:
            raise _Fault(f"it has {counted(players, 'player')}, but a score for seat {absent[0]}")
        scores = [score for seat, score in by_seat.items() if seat <= players]
        scores = scores or self._read(row, "scores", self._listed_scores) or []
        if len(scores) > players:
            raise _Fault(f"it has {counted(players, 'player')}, but {len(scores)} scores")
        if 0 < len(scores) < players:
            self._remark("Some scores are missing, so none is used", row.number)
        return scores if len(scores) == players else None

    def _listed_scores(self, cell: Any) -> list[float]:
        text = ";".join(map(str, cell)) if isinstance(cell, list) else text_of(cell)
        parts = re.split(r"\s*[,;/:|]\s*|(?<=\d)[-–](?=\d)|\s+[-–]\s+|\s+", text)
        return [float(self._number(part)) for part in parts]


def _time_of_day(cell: Any) -> str:
    """A spreadsheet keeps a typed 19.30 as 19.3, and an unformatted time as a part of the day."""
    if isinstance(cell, float):
        raise ValueError("it is not a time of day. Write it as 19:30 or 7:30 pm")
    return text_of(cell)
