"""Adding the course of the game to any answer whose run has the table `moves`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from simbalance.questions.common.course.claims import course_claims, plain_luck_claims
from simbalance.questions.common.course.figures import course_figures
from simbalance.questions.common.course.measures import SETTLED, Course, course_of, point
from simbalance.questions.common.result import Answer
from simbalance.questions.common.rows import cell_rows
from simbalance.reporting import words
from simbalance.reporting.document import Replay, Table
from simbalance.reporting.finding import Scope, Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import Point
from simbalance.runs.store.chunks import Run
from simbalance.shell import shell_command
from simbalance.stats.records import cell_record, finite
from simbalance.stats.rows import CellRows

FIGURES = {
    "decided": "Decided after",
    "favourite_won_50": "Half-time favourite wins",
    "real_comeback": "Comebacks",
    "luck": "Luck",
    "luck_seen": "Luck that a trained player sees",
    "any_choice": "Decisions with several moves",
    "weighty_choices": "Real choices",
    "stakes": "At stake in a choice",
    "regret": "Given away in a choice",
}
_OWN_CLAIMS_FIRST = 2
_METHOD = (
    f"A game is decided once each seat's chance stays within {words.gap(SETTLED, True)} of its "
    "result. Luck's share is the part of the variance of who wins that throws and draws explain. "
    "The intervals allow for the games played, and not for the trained player's own blind spots."
)


def with_course(answer: Answer, run: Run) -> Answer:
    if "moves" not in run.readable:
        return answer
    cells, records = cell_rows(run), run.manifest.traces["moves"]
    found = [course_of(run, index, cell) for index, cell in enumerate(cells)]
    courses = [course for course in found if course]
    unjudged = {
        Scope.of(cell): (cell, record.has_luck)
        for cell, record, course in zip(cells, records, found, strict=True)
        if not course
    }
    places = Places(map(Scope.of, cells))
    claims = [*course_claims(courses, places), *plain_luck_claims(unjudged, places)]
    document = answer.document
    own, basis = document.claims, document.basis
    document = replace(
        document,
        claims=[*own[:_OWN_CLAIMS_FIRST], *claims, *own[_OWN_CLAIMS_FIRST:]],
        basis=[*basis[:-1], *_basis(courses, [cell for cell, _ in unjudged.values()]), *basis[-1:]],
        method=[*document.method, *([_METHOD] if courses else [])],
        figures=[*document.figures, *course_figures(courses)],
        tables=[*document.tables, *_tables(courses)],
        replays=[*document.replays, *_replays(courses)],
    )
    return replace(answer, document=document, data={**answer.data, **_data(courses)})


def _basis(courses: Sequence[Course], unjudged: Sequence[CellRows]) -> Iterator[str]:
    if courses:
        games = words.count(sum(course.games for course in courses), "game")
        judges = words.listed(dict.fromkeys(f'"{course.judge.name}"' for course in courses))
        fitted = words.count(sum(course.judge.fit.games for course in courses), "other game")
        yield (
            f"The chances of winning in {games} are those that the player {judges} sees, "
            f"fitted to those at the table on {fitted}."
        )
    if lacking := [cell for cell in unjudged if cell.has_choices]:
        where = f" in {words.count(len(lacking), 'set-up')}" if courses else ""
        yield (
            f"The table moves has no chances of winning{where}, for want of a trained player. "
            "Run these rules once with -s trained to make one."
        )


def _changes(courses: Sequence[Course]) -> Iterator[tuple[Course, str, dict[str, Point]]]:
    """Each variant less the first with the same players, paired on their shared luck."""
    firsts: dict[tuple[int, str], Course] = {}
    for course in courses:
        first = firsts.setdefault((course.cell.players, course.cell.lineup), course)
        if first is not course:
            changes = {
                figure: Point(new.value - old.value, *new.change_from(old), share=True)
                for figure in FIGURES
                if (new := course.whole(figure)) and (old := first.whole(figure))
            }
            yield course, first.cell.variant, changes


def _tables(courses: Sequence[Course]) -> Iterator[Table]:
    if not courses:
        return
    names = words.cell_names([course.cell for course in courses])
    rows = [
        [name, *(words.amount(point(m)) if (m := course.whole(f)) else "–" for f in FIGURES)]
        for name, course in zip(names, courses, strict=True)
    ]
    for course, against, changes in _changes(courses):
        name = next(name for name, other in zip(names, courses, strict=True) if other is course)
        told = [words.change(changes[f]) if f in changes else "–" for f in FIGURES]
        rows.append([f"{name}, less {against}", *told])
    columns = ["Set-up", *FIGURES.values()]
    yield Table(title="The course of a game", columns=columns, rows=rows, topic=Topic.COURSE)


def _replays(courses: Sequence[Course]) -> Iterator[Replay]:
    comebacks = [(c.comeback[1], c.comeback[0], c.cell.folder) for c in courses if c.comeback]
    if comebacks and comebacks[0][2]:
        chance, game_id, folder = min(comebacks)
        command = shell_command(["simbalance", "replay", folder, str(game_id)])
        yield Replay(f"The least likely win: from a chance of {words.percent(chance)}.", command)


def _numbers(value: Point) -> dict[str, float | None]:
    return {"estimate": finite(value.value), "low": finite(value.low), "high": finite(value.high)}


def _data(courses: Sequence[Course]) -> dict[str, list[dict[str, Any]]]:
    data: dict[str, list[dict[str, Any]]] = {"course": [], "calibration": [], "stakes": []}
    for course in courses:
        cell, parts = cell_record(course.cell), course.parts
        for figure in FIGURES:
            if mean := course.whole(figure):
                data["course"].append(
                    cell | {"metric": figure, "against": None} | _numbers(point(mean))
                )
        for tenth, mean in parts.get("calibration", {}).items():
            given = {"predicted": parts["predicted"][tenth].value, "rows": mean.rows}
            data["calibration"].append(cell | given | _numbers(point(mean)))
        for by in ("tenth", "kind"):
            for part, mean in parts.get(f"stakes_by_{by}", {}).items():
                which = {"by": by, "part": str(int(part) + 1) if by == "tenth" else part}
                data["stakes"].append(cell | which | {"rows": mean.rows} | _numbers(point(mean)))
    for course, against, changes in _changes(courses):
        for figure, change in changes.items():
            which = {"metric": figure, "against": against}
            data["course"].append(cell_record(course.cell) | which | _numbers(change))
    return data
