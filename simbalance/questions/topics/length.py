"""How long does a game take?"""

from collections.abc import Sequence
from enum import StrEnum

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places, at_places
from simbalance.reporting.words import count, number
from simbalance.stats.estimates import Estimate, Measurement

METRIC = "minutes.p50"
MOST_LISTED = 4
# A game whose long plays take more than this many times its short ones is hard to plan for.
VARIABLE_RATIO = 2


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
    elif measured["turns.min"].value == measured["turns.max"].value:
        verdict = Length.FIXED
    elif measured["turns.p95"].value > VARIABLE_RATIO * measured["turns.p05"].value:
        verdict = Length.VARIABLE
    scope = Scope.of(measured.cell)
    return Finding(
        topic=Topic.LENGTH, verdict=verdict, metric=METRIC, effect=measured[METRIC], scope=scope
    )


def length_unit(cells: Sequence[Measurement]) -> str:
    """Rounds, unless their number is fixed and only the turns vary."""
    fixed = all(measured["rounds.min"].value == measured["rounds.max"].value for measured in cells)
    return "turn" if fixed else "round"


def about(minutes: Estimate) -> str:
    return f"{'at least' if minutes.capped else 'about'} {words.duration(minutes.value)}"


def pace(measured: Measurement) -> str:
    return f"at {count(measured.cell.game.seconds_per_turn, 'second')} a turn"


def varies(measured: Measurement) -> bool:
    return measured["turns.p05"].value < measured["turns.p95"].value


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
    text = f"{which} game takes {about(measured[METRIC])} ({steps}), {pace(measured)}"
    if finding.verdict == Length.CAPPED or not varies(measured):
        return text
    return f"{text}. Nine games in ten take {usual_range(measured)}"


def length_claims(cells: Sequence[Measurement]) -> list[Claim]:
    places = Places(Scope.of(measured.cell) for measured in cells)
    found = {length(measured): measured for measured in cells}
    claims = [
        places.claim(finding, tell(finding, measured), headline=len(cells) == 1)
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
    return [places.claim(overall, *_tell_all(cells, places)), *claims]


def _tell_all(cells: Sequence[Measurement], places: Places) -> tuple[str, str]:
    shown = list(cells)
    if len(cells) > MOST_LISTED or places.by_variant or places.by_lineup:
        shortest, *_, longest = sorted(cells, key=lambda measured: measured[METRIC].value)
        shown = [shortest, longest]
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
    if len({measured.cell.game.seconds_per_turn for measured in cells}) == 1:
        steps += f", {pace(cells[0])}"
    return f"a typical game takes {span}", f"That is {steps}."
