"""The course of a game in pictures."""

from collections.abc import Sequence

from simbalance.questions.common.course.claims import kinds_by_stakes, weightiest_tenth
from simbalance.questions.common.course.measures import SETTLED, TENTHS, Course, point
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, dot_chart, line_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.stats.grouped import Mean

MOST_KINDS = 12
_PLAYED = "Share of the game's turns played (%)"
_STAKES = "Chance of winning at stake in a choice"
_WHAT_IS_AT_STAKE = (
    "What the best move adds to the chance of winning, over a move picked at random."
)


def course_figures(courses: Sequence[Course]) -> list[Figure]:
    """Of the first few set-ups. The table has them all."""
    courses = [course for course in courses if course.whole("decided")][:MOST_SERIES]
    if not courses:
        return []
    names = words.cell_names([course.cell for course in courses]) if courses[1:] else [""]
    named = list(zip(names, courses, strict=True))
    return [_decided(named), *_stakes(named), _calibration(named)]


Named = Sequence[tuple[str, Course]]


def _in_order(course: Course, figure: str) -> list[tuple[int, Mean]]:
    return sorted((int(part), mean) for part, mean in course.parts.get(figure, {}).items())


def _decided(named: Named) -> Figure:
    quarters = [course.parts["decided_by"][str(TENTHS - 2)].value for _, course in named]
    least, most = (words.share(1 - share) for share in (max(quarters), min(quarters)))
    span = least if least == most else f"{least} to {most}"
    return line_chart(
        "decided",
        f"With a fifth of the turns to go, {span} of games are still open",
        [
            Mark(point(mean), x=100 * tenth / TENTHS, series=name)
            for name, course in named
            for tenth, mean in _in_order(course, "decided_by")
        ],
        x_axis=_PLAYED,
        y_axis="Games that are decided",
        note=f"A game is decided once its winner's chance stays above {words.share(1 - SETTLED)}.",
        topic=Topic.COURSE,
        metrics=["course.decided"],
    )


def _stakes(named: Named) -> list[Figure]:
    marks = [
        Mark(point(mean), x=100 * (tenth + 0.5) / TENTHS, series=name)
        for name, course in named
        for tenth, mean in _in_order(course, "stakes_by_tenth")
    ]
    if not marks:
        return []
    whens = {weightiest_tenth(course) for _, course in named}
    title = "No part of the game stands out for its choices"
    if any(whens):
        title = "Choices matter more at some times than at others"
        title = f"Choices matter most {whens.pop()}" if len(whens) == 1 else title
    figures = [
        line_chart(
            "stakes",
            title,
            marks,
            x_axis=_PLAYED,
            y_axis=_STAKES,
            note=_WHAT_IS_AT_STAKE,
            topic=Topic.CHOICES,
            metrics=["course.weighty_choices"],
        )
    ]
    ranked = [(name, kinds_by_stakes(course)) for name, course in named]
    kinds = list(dict.fromkeys(kind for _, own in ranked for kind in own))[:MOST_KINDS]
    if len(kinds) > 1:
        where = f"{named[0][0]}: most" if named[1:] else "Most"
        figures.append(
            dot_chart(
                "stakes-by-move",
                f'{where} is at stake when a player chooses "{kinds[0]}"',
                [
                    Mark(point(own[kind]), row=kind, series=name)
                    for kind in kinds
                    for name, own in ranked
                    if kind in own
                ],
                axis=_STAKES,
                note=f"{_WHAT_IS_AT_STAKE} Choices are grouped by the move that was made.",
                topic=Topic.CHOICES,
            )
        )
    return figures


def _calibration(named: Named) -> Figure:
    marks = [
        Mark(point(mean), x=100 * course.parts["predicted"][str(tenth)].value, series=name)
        for name, course in named
        for tenth, mean in _in_order(course, "calibration")
    ]
    worst = max(abs(mark.value.value - mark.x / 100) for mark in marks)
    return line_chart(
        "calibration",
        f"In these games, the chances of winning were off by at most {words.gap(worst, True)}",
        marks,
        x_axis="Chance of winning that a seat was given (%)",
        y_axis="Games that it won",
        guides=[
            Mark(words.Point(end, end, end, share=True), x=100 * end, series="Perfect")
            for end in (0.0, 1.0)
        ],
        note="None of these games was used to train the player or to fit its chances.",
        topic=Topic.COURSE,
        metrics=["course.calibration"],
    )
