"""The columns of a sheet of real plays, by the headings that people give them."""

import re
from dataclasses import dataclass, field

from simbalance.engine.model.settings import Settings
from simbalance.errors import InputError
from simbalance.runs.tables.header import Header, Vocabulary, key_of
from simbalance.runs.tables.sheet import quoted, text_of

_COUNT = r"((no|nr|num|number|n|total)_?(of_)?)?"
_UNIT = r"(_?(in_)?(m|mins?|minutes|h|hrs?|hours|s|secs?|seconds|h+_mm(_ss)?|mm?_ss))?"
_HEADINGS = {
    "players": rf"{_COUNT}players|player_?count|spieler(zahl|anzahl)?|joueurs|jugadores",
    "minutes": rf"((play(ing)?|game|total|elapsed)_?)?(duration|length){_UNIT}|how_long|dauer|durée"
    rf"|(play(ing)?|game|total|elapsed)_?time{_UNIT}|time_(taken|played){_UNIT}"
    r"|(total_)?(minutes|mins?|minuten|hours|seconds)(_played|_taken)?",
    "time": rf"time{_UNIT}",  # a duration, unless another column gives that
    "start": r"(start(ed)?|began|begin)(_?(time|at))?|time_start(ed)?|from",
    "end": r"(end(ed)?|finish(ed)?|stop(ped)?)(_?(time|at))?|time_(end(ed)?|finished)|to|until",
    "rounds": rf"{_COUNT}rounds(_played)?|round_count",
    "turns": rf"{_COUNT}turns(_played|_taken)?|turn_count",
    "winner": r"winners?(_s)?(_seat)?|winning_seat|won_by",
    "result": r"result|outcome|won",
    "scores": r"(final_)?(scores?|points)",
    "variant": r"variant",
}
_SCORE = r"(?:score|points|pts|vps?)"
_SEAT = r"(?:p|player|seat)_?"
_SEAT_SCORE = re.compile(rf"{_SCORE}_?(?:{_SEAT})?(\d\d?)|{_SEAT}(\d\d?)_?{_SCORE}")


class _Needed(Settings):
    players: int
    minutes: float


class PlayVocabulary(Vocabulary):
    def __init__(self) -> None:
        super().__init__(_Needed)

    def is_compound(self, name: str) -> bool:
        return False

    def field_for(self, heading: object, *, or_alike: bool = False) -> str | None:
        text = text_of(heading)[:200]
        for key in (key_of(text), key_of(re.sub(r"[(\[].*[)\]]$", "", text))):
            if found := _SEAT_SCORE.fullmatch(key):
                return f"score_{int(found[1] or found[2])}"
            for name, pattern in _HEADINGS.items():
                if re.fullmatch(pattern, key):
                    return name
        return None

    def is_complete(self, named: int) -> bool:
        return False  # a title such as "Players, minutes" must not end the search


@dataclass
class PlayColumns:
    headings: list[str]
    places: dict[str, int] = field(default_factory=dict)

    @property
    def scored_seats(self) -> list[int]:
        return sorted(int(name[6:]) for name in self.places if name.startswith("score_"))

    @property
    def unread(self) -> list[str]:
        read = self.places.values()
        return [text for at, text in enumerate(self.headings) if text and at not in read]


def play_columns(header: Header, wanted: PlayVocabulary) -> PlayColumns:
    columns = PlayColumns(list(map(text_of, header.row.cells)))
    places, where = columns.places, f"{header.sheet.place}, row {header.row.number}"
    for index, heading in enumerate(columns.headings):
        name = wanted.field_for(heading)
        if name and places.setdefault(name, index) != index:
            raise InputError(
                f"{where}: {quoted(columns.headings[places[name]])} and {quoted(heading)} could "
                f"both give the {name}. Rename one."
            )
    for spare, name in (("time", "minutes"), ("result", "winner")):
        if spare in places:
            places.setdefault(name, places.pop(spare))
    if "start" not in places or "end" not in places:
        places.pop("start", None)
        places.pop("end", None)
    found = f"It has {', '.join(quoted(text) for text in columns.headings[:12] if text)}."
    if "players" not in places:
        raise InputError(f'{where}: there is no column "players". {found} Add it, or rename one.')
    if "minutes" not in places and "start" not in places:
        raise InputError(
            f'{where}: there is no column "minutes" or "time", nor "start" and "end". {found} '
            "Add the time, or rename its column."
        )
    if 0 in columns.scored_seats:
        raise InputError(f"{where}: seats count from 1, so the first score's column is score_1.")
    return columns
