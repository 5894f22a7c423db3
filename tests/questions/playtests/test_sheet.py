"""A sheet of real plays is read as its writer meant it, or the row is named."""

import datetime

import openpyxl
import pytest

from simbalance.errors import InputError
from simbalance.runs.tables.playtests import read_playtests


@pytest.fixture
def read(tmp_path):
    def plays(*lines, encoding="utf-8"):
        (tmp_path / "plays.csv").write_text("\n".join(lines), encoding)
        return read_playtests(tmp_path / "plays.csv", (2, 3, 4))

    return plays


@pytest.mark.parametrize(
    ("heading", "cell", "minutes"),
    [
        ("minutes", "47", 47),
        ("minutes", "47 min", 47),
        ("Duration", "1:05", 65),
        ("Time", "1h05", 65),
        ("Time", "1 hour 5 minutes", 65),
        ("Time", "~50'", 50),
        ("Time", "1.5h", 90),
        ("Time", "0:47:30", 47.5),
        ("Time", "47:30", 47.5),
        ("Time", "19:30-20:15", 45),
        ("Time (hours)", "1.25", 75),
        ("Time (mm:ss)", "5:30", 5.5),
        ("Seconds", "90", 1.5),
    ],
)
def test_durations(read, heading, cell, minutes):
    assert [play.minutes for play in read(f"players,{heading}", f"4,{cell}")] == [minutes]


@pytest.mark.parametrize(
    ("start", "end", "minutes"),
    [
        ("19:05", "20:00", 55),
        ("23:40", "00:22", 42),
        ("12:30", "1:15", 45),
        ("7:30", "8:15 pm", 45),
        ("2026-05-03 23:30", "2026-05-04 00:45", 75),
    ],
)
def test_start_and_end(read, start, end, minutes):
    assert [play.minutes for play in read("Players,Start,End", f"3,{start},{end}")] == [minutes]


@pytest.mark.parametrize(
    ("heading", "row", "cause"),
    [
        ("players,minutes", "7,50", "the game is for 2, 3, 4"),
        ("players,minutes", ",50", "no players"),
        ("players,minutes", "4,0", "no game takes 0"),
        ("players,minutes", "4,-5", "no game takes -5"),
        ("players,minutes", "4,ages", "not a duration"),
        ("players,minutes", "4,19:30", "hours, minutes or a time of day"),
        ("players,minutes", "4,1.30h", "a fraction, or minutes"),
        ("players,minutes", "4,1", "a usual play takes"),
        ("players,minutes", "4,47,5", "more cells"),
        ("players,minutes,start,end", "4,30,19:00,20:00", "60 pass between"),
        ("players,minutes,start,end", "4,,20:00,19:00", "does not follow"),
        ("players,minutes,winner", "3,50,4", "from 1 to 3"),
        ("players,minutes,rounds,turns", "3,50,9,5", "5 turns in 9 rounds"),
        ("players,minutes,score_1,score_2,score_3", "2,50,5,6,7", "a score for seat 3"),
    ],
)
def test_an_ambiguous_or_impossible_row_is_named(read, heading, row, cause):
    with pytest.raises(InputError, match=f"row 4: .*{cause}"):
        read(heading, "4,50", "3,45", row, "2,40")


def test_a_notebook_with_a_title_notes_gaps_and_a_total(read, capsys):
    first, second = read(
        "Spieleabend;;;;;",
        "",
        "Date;No. of players;Play time;Winner;Scores;Notes",
        "3 May;4p;47,5;P2;38/44/35/31;Zoë was late",
        "4 May;3;;1;;forgot the clock",
        "5 May;Ann, Bo & Cy;1h05;Ann;;",
        "Total;;112,5;;;",
        encoding="cp1252",
    )
    assert (first.players, first.minutes, first.winners) == (4, 47.5, [2])
    assert first.scores == [38, 44, 35, 31]
    assert (second.players, second.minutes, second.winners) == (3, 65, None)
    said = capsys.readouterr().err
    assert "for lack of a time: row 5" in said
    assert "no seat's number, and is not used: row 6" in said


def test_a_workbook_keeps_times_in_its_own_way(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Players", "Duration", "Start", "End"])
    book.active.append([4, datetime.time(1, 5)])
    book.active.append([4, datetime.timedelta(minutes=47)])
    book.active.append([2, None, datetime.time(19, 30), datetime.time(20, 10)])
    book.save(tmp_path / "plays.xlsx")
    plays = read_playtests(tmp_path / "plays.xlsx", (2, 3, 4))
    assert [play.minutes for play in plays] == [65, 47, 40]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["players,notes", "4,fun"], 'no column "minutes"'),
        (["players,minutes"], "no play"),
        (["players,minutes,duration", "4,50,50"], "could both give"),
    ],
)
def test_a_sheet_without_what_is_needed_is_refused(read, lines, cause):
    with pytest.raises(InputError, match=cause):
        read(*lines)
