"""The course of a game in words."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum

from simbalance.questions.common.course.measures import (
    REAL_STAKES,
    TENTHS,
    WRITTEN_OFF,
    Course,
    point,
)
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import Point, rough
from simbalance.stats.grouped import Mean
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.rows import CellRows

MEASURED = "measured"
TOLERANCE = 0.03
MOST_LISTED = 2
_RARE_KIND = 0.01  # of the choices
_Z_FOR_ALL_TENTHS = bonferroni(Z95, TENTHS)


class Fit(StrEnum):
    CALIBRATED = "calibrated"
    MISCALIBRATED = "miscalibrated"
    UNDECIDED = "undecided"


def course_claims(courses: Sequence[Course], places: Places) -> list[Claim]:
    """A warning, if there is one, comes first."""
    real = f"with {words.gap(REAL_STAKES, True)} or more of the chance of winning at stake"
    low = f"a chance of under {words.share(WRITTEN_OFF)}"
    tellings: list[tuple[str, Topic, str, Callable[[Course], str] | None]] = [
        ("decided", Topic.COURSE, "a game is on average decided {} of the way through", _half_time),
        ("luck", Topic.LUCK, "luck decides {} of the outcome", _rest),
        (
            "weighty_choices",
            Topic.CHOICES,
            f"{{}} of decisions are real choices, {real}",
            _weightiest,
        ),
        ("real_comeback", Topic.COURSE, f"the winner comes back from {low} in {{}} of games", None),
    ]
    claims = [claim for course in courses for claim in _fit_claims(course, places)]
    for figure, topic, clause, more in tellings:
        values, extras = {}, {}
        for course in courses:
            if mean := course.whole(figure):
                scope = Scope.of(course.cell)
                values[scope], extras[scope] = point(mean), more(course) if more else ""
        claims += _claims(places, f"course.{figure}", topic, clause, values, extras, bool(more))
    return claims


def plain_luck_claims(cells: Mapping[Scope, tuple[CellRows, bool]], places: Places) -> list[Claim]:
    """Where it takes no trained player to tell. Each cell comes with whether it has any luck."""
    claims: list[Claim] = []
    for scope, (cell, has_luck) in cells.items():
        if has_luck and cell.has_choices:
            continue
        clause = "luck decides nothing: the game has no source of chance"
        if has_luck:
            clause = "luck decides all of the outcome: nobody ever has a choice"
        share = Point(float(has_luck), float(has_luck), float(has_luck), share=True)
        finding = _finding(Topic.LUCK, "course.luck", share, scope)
        claims.append(places.claim(finding, clause, headline=not claims))
    return claims


def _finding(topic: Topic, metric: str, value: Point | None, scope: Scope) -> Finding:
    return Finding(topic=topic, verdict=MEASURED, metric=metric, effect=value, scope=scope)


def _claims(
    places: Places,
    metric: str,
    topic: Topic,
    clause: str,
    values: Mapping[Scope, Point],
    extras: Mapping[Scope, str],
    headline: bool,
) -> list[Claim]:
    """One for each set-up. Of several, only a summary is printed."""
    claims = [
        places.claim(
            _finding(topic, metric, value, scope),
            clause.format(rough(value)),
            extras[scope],
            headline=headline and len(values) == 1,
        )
        for scope, value in values.items()
    ]
    if len(values) < 2:
        return claims
    among, ordered = Places(values), sorted(values, key=lambda scope: values[scope].value)
    first, *others = values if len(values) <= MOST_LISTED else (ordered[0], ordered[-1])
    figures = [f"{rough(values[scope])} {among.name(scope)}" for scope in others]
    joint = "against" if len(values) <= MOST_LISTED else "and up to"
    text = f"{among.name(first)}, {clause.format(rough(values[first]))}"
    summary = _finding(topic, metric, None, Scope.common(values))
    text = f"{text}, {joint} {words.listed(figures)}"
    return [places.claim(summary, text, headline=headline), *claims]


def _half_time(course: Course) -> str:
    favourite, leader = course.whole("favourite_won_50"), course.whole("leader_won_50")
    if not favourite:
        return ""
    text = f"The favourite at half-time wins {rough(point(favourite))} of the time"
    if leader and course.cell.game.score_matters and favourite.change_from(leader)[0] > TOLERANCE:
        text += f", and the leader on {course.cell.game.score_name} only {rough(point(leader))}"
    return f"{text}."


def _rest(course: Course) -> str:
    assert course.luck and course.luck_seen
    if course.luck.value > 0.9:
        return "These players choose so much alike that little else sets them apart."
    if course.luck is not course.luck_seen:
        return (
            f"A trained player sees only {rough(point(course.luck_seen), ranged=False)} as luck. "
            "The difference is luck that steers these players' later choices, so it varies with "
            "who plays."
        )
    return "The rest comes of the players' choices, and of luck that a trained player cannot see."


def kinds_by_stakes(course: Course) -> dict[str, Mean]:
    """The kinds of move that are not rare, from those with the most at stake."""
    kinds = course.parts.get("stakes_by_kind", {})
    least = _RARE_KIND * sum(mean.rows for mean in kinds.values())
    common = [(kind, mean) for kind, mean in kinds.items() if kind and mean.rows >= least]
    return dict(sorted(common, key=lambda pair: -pair[1].value))


def weightiest_tenth(course: Course) -> str:
    """Such as "the last tenth of the game". Empty if none stands out."""
    tenths, usual = course.parts.get("stakes_by_tenth", {}), course.whole("stakes")
    tenth = max(tenths, key=lambda part: tenths[part].value, default="")
    if not usual or point(tenths[tenth]).low < 1.1 * usual.value:
        return ""
    if int(tenth) in (0, TENTHS - 1):
        return f"in the {'last' if int(tenth) else 'first'} tenth of the game"
    return f"about {words.spelled(int(tenth) + 1)} tenths of the way through"


def _weightiest(course: Course) -> str:
    kinds, parts = kinds_by_stakes(course), [weightiest_tenth(course)]
    if len(kinds) > 1:
        parts.append(f'when a player chooses "{next(iter(kinds))}"')
    return f"Most is at stake {', and '.join(filter(None, parts))}." if any(parts) else ""


def errors_by_tenth(course: Course, z: float = _Z_FOR_ALL_TENTHS) -> dict[str, Point]:
    """For each tenth of predicted chance, the true rate less the prediction."""
    errors = {}
    for tenth, actual in course.parts.get("calibration", {}).items():
        rate, predicted = point(actual, z), course.parts["predicted"][tenth].value
        value, low, high = (end - predicted for end in (rate.value, rate.low, rate.high))
        errors[tenth] = Point(value, low, high, share=True)
    return errors


def _fit_claims(course: Course, places: Places) -> list[Claim]:
    errors = errors_by_tenth(course)
    if not errors:
        return []
    tenth = max(errors, key=lambda part: max(errors[part].low, -errors[part].high))
    error, limit = errors[tenth], words.count(100 * TOLERANCE, "percentage point")
    if max(error.low, -error.high) > TOLERANCE:
        said, rate = (
            rough(point(course.parts[name][tenth])) for name in ("predicted", "calibration")
        )
        verdict = Fit.MISCALIBRATED
        clause = f"the chances of winning are off: a seat that is given {said} wins {rate}"
    else:
        error = max(errors.values(), key=lambda error: abs(error.value))
        verdict = Fit.CALIBRATED if abs(error.value) <= TOLERANCE else Fit.UNDECIDED
        clause = f"the chances of winning come true to within {limit}"
        if verdict == Fit.UNDECIDED:
            clause = f"these games are too few to check the chances of winning to within {limit}"
    finding = Finding(
        topic=Topic.COURSE,
        verdict=verdict,
        metric="course.calibration",
        effect=error,
        reference=0.0,
        scope=Scope.of(course.cell),
    )
    return [places.claim(finding, clause, headline=verdict == Fit.MISCALIBRATED)]
