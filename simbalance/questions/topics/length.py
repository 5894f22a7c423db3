"""How long does a game take?"""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places, at_places
from simbalance.reporting.words import count, number
from simbalance.stats.estimates import Estimate, Measurement

METRIC = "minutes.p50"
MOST_LISTED = 4
FEW_PLAYS = 8
# A game whose long plays take more than this many times its short ones is hard to plan for.
VARIABLE_RATIO = 2
_HAIR = 1 + 1e-12  # so that rounding does not decide a ratio of exactly that


class Length(StrEnum):
    FIXED = "fixed"
    STEADY = "steady"
    VARIABLE = "variable"
    CAPPED = "capped"
    """Unfinished games hide the median."""


def length(measured: Measurement) -> Finding:
    verdict = Length.STEADY
    if measured[METRIC].capped:
        verdict = Length.CAPPED
    elif (
        "minutes.min" in measured and measured["minutes.min"].value == measured["minutes.max"].value
    ):
        verdict = Length.FIXED
    elif measured["minutes.p95"].value > VARIABLE_RATIO * measured["minutes.p05"].value * _HAIR:
        verdict = Length.VARIABLE
    scope = Scope.of(measured.cell)
    return Finding(
        topic=Topic.LENGTH, verdict=verdict, metric=METRIC, effect=measured[METRIC], scope=scope
    )


def about(minutes: Estimate) -> str:
    return f"{'at least' if minutes.capped else 'about'} {words.duration(minutes.value)}"


def pace(measured: Measurement) -> str:
    return f"at {words.pace(measured.cell.game)}"


def varies(measured: Measurement) -> bool:
    return measured["minutes.p05"].value < measured["minutes.p95"].value


def usual_range(measured: Measurement) -> str:
    """What nine games in ten take."""
    long = measured["minutes.p95"]
    span = words.durations(measured["minutes.p05"].value, long.value)
    return f"{span} or more" if long.capped else span


def tell(finding: Finding, measured: Measurement) -> str:
    """A clause for `Places.claim`."""
    rounds, turns = measured["rounds.p50"].value, measured["turns.p50"].value
    steps = count(turns, "turn")
    if rounds != turns:
        steps = f"{count(rounds, 'round')}, {steps}"
    which = "every" if finding.verdict == Length.FIXED else "a typical"
    text = f"{which} game takes {about(measured[METRIC])} ({steps}), "
    text += pace(measured) if measured.cell.game.fit else f"a guess {pace(measured)}"
    if finding.verdict == Length.CAPPED or not varies(measured):
        return text
    return f"{text}. Nine games in ten take {usual_range(measured)}"


def length_claims(cells: Sequence[Measurement]) -> list[Claim]:
    places = Places(Scope.of(measured.cell) for measured in cells)
    found = {length(measured): measured for measured in cells}
    claims = [
        replace(_claim(finding, measured, places), headline=len(cells) == 1)
        for finding, measured in found.items()
    ]
    if len(cells) == 1:
        return claims
    verdicts = {finding.verdict for finding in found}
    overall = Finding(
        topic=Topic.LENGTH,
        verdict=next(verdict for verdict in reversed(Length) if verdict in verdicts),
        metric=METRIC,
        scope=Scope.common(finding.scope for finding in found),
        evidence=tuple(found),
    )
    tell_all = _tell_all_timed if all(map(_is_timed, cells)) else _tell_all
    return [places.claim(overall, *tell_all(cells, places)), *claims]


def _is_timed(measured: Measurement) -> bool:
    """Whether real plays give it a range that could go on the box."""
    return measured.cell.game.fit is not None and not measured[METRIC].capped


def _claim(finding: Finding, measured: Measurement, places: Places) -> Claim:
    if not _is_timed(measured):
        return places.claim(finding, tell(finding, measured))
    place = places.name(replace(finding.scope, players=None))
    text = f"most {_games(measured)} take {usual_range(measured)}."
    typical = measured[METRIC]
    return Claim(
        finding,
        f"{words.capital(f'{place}, {text}' if place else text)} {_resting_on(measured)} "
        f"A typical one takes {about(typical)} ({words.durations(typical.low, typical.high)}).",
    )


def _games(measured: Measurement) -> str:
    return f"{words.spelled(measured.cell.players)}-player games"


def _resting_on(measured: Measurement) -> str:
    fit = measured.cell.game.fit
    assert fit
    text = f"That is nine in ten, {pace(measured)}"
    return f"{text}; more plays would narrow it." if fit.plays < FEW_PLAYS else f"{text}."


def _shown(cells: Sequence[Measurement], places: Places) -> list[Measurement]:
    """All the cells or, if they cannot be listed, the shortest and the longest."""
    if len(cells) <= MOST_LISTED and not places.by_variant and not places.by_lineup:
        return list(cells)
    shortest, *_, longest = sorted(cells, key=lambda measured: measured[METRIC].value)
    return [shortest, longest]


def _tell_all_timed(cells: Sequence[Measurement], places: Places) -> tuple[str, str]:
    first, *others = shown = _shown(cells, places)
    if places.by_variant or places.by_lineup or len(shown) < len(cells):
        told = [f"{usual_range(m)} {places.name(Scope.of(m.cell), counted=True)}" for m in shown]
        joint = ", and at the other end " if len(shown) < len(cells) else ", and "
        return f"most games take {joint.join(told)}", _resting_on(first)
    told = [f"{_games(first)} take {usual_range(first)}"]
    told += [f"{_games(measured)} {usual_range(measured)}" for measured in others]
    return f"most {words.listed(told)}", _resting_on(first)


def _tell_all(cells: Sequence[Measurement], places: Places) -> tuple[str, str]:
    shown = _shown(cells, places)
    times = {Scope.of(measured.cell): about(measured[METRIC]) for measured in shown}
    if len(set(times.values())) == 1:
        span = f"{about(shown[0][METRIC])} {places.everywhere}"
    elif len(shown) < len(cells):
        span = "from " + " to ".join(f"{time} {places.name(at)}" for at, time in times.items())
    else:
        bare = {scope: time.removeprefix("about ") for scope, time in times.items()}
        span = at_places(bare, places)
    turns = sorted(measured["turns.p50"].value for measured in cells)
    steps = count(turns[-1], "turn")
    if turns[0] != turns[-1]:
        steps = f"{number(turns[0])} to {steps}"
    if not all(measured.cell.game.fit for measured in cells):
        steps += "; the minutes are a guess"
    if len(set(map(pace, cells))) == 1:
        steps += f", {pace(cells[0])}"
    return f"a typical game takes {span}", f"That is {steps}."
