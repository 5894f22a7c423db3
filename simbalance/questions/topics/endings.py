"""How do games end: not at all, in a draw, or with a winner?"""

from collections.abc import Sequence
from enum import StrEnum

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places, elsewhere
from simbalance.stats.estimates import Measurement

NOTABLE_DRAWS = 0.05
# Rarer stalls are still told, but they do not lead the answer.
GRAVE_STALLS = 0.001


class Ending(StrEnum):
    UNFINISHED = "unfinished"
    DRAWN = "drawn"
    """Games often end without one clear winner."""
    DECISIVE = "decisive"


_DRAWS = {
    "outcome.none": "{} of games end with no winner",
    "outcome.shared": "{} of games end in a shared win",
    "tiebreak.mean": "a tie-break decides {} of games",
}


def _finding(measured: Measurement, verdict: Ending, metric: str) -> Finding:
    scope = Scope.of(measured.cell)
    return Finding(
        topic=Topic.ENDINGS, verdict=verdict, metric=metric, effect=measured[metric], scope=scope
    )


def unfinished_claims(cells: Sequence[Measurement]) -> list[Claim]:
    """Empty if every game finished."""
    stalled = {
        _finding(measured, Ending.UNFINISHED, "outcome.unfinished"): measured
        for measured in cells
        if measured["outcome.unfinished"].value
    }
    if not stalled:
        return []

    def tell(finding: Finding) -> str:
        assert finding.effect
        cell = stalled[finding].cell
        games = round(finding.effect.value * cell.games)
        return (
            f"{words.share(finding.effect.value)} of games did not finish: {games:,} of "
            f"{cell.games:,} met the cap ({words.count(cell.game.max_rounds, 'round')}, or too "
            "many decisions)"
        )

    worst = max(stalled, key=lambda finding: finding.distance)
    more = ["They count as won by nobody, and true lengths are longer than those given."]
    if len(stalled) > 1:
        more.append(f"Games also stalled in {words.spelled(len(stalled) - 1)} more of the set-ups.")
    more.append("Look for a way to stall in the rules, or raise --max-rounds.")
    places = Places(Scope.of(measured.cell) for measured in cells)
    return places.claims(worst, list(stalled), tell, *more)


def with_unfinished(cells: Sequence[Measurement], claims: Sequence[Claim]) -> list[Claim]:
    """Unfinished games put the other findings in doubt, so they come first unless they are rare."""
    warning = unfinished_claims(cells)
    if warning and warning[0].finding.distance >= GRAVE_STALLS:
        return [*warning, *claims]
    return [*claims[:1], *warning, *claims[1:]]


def ending(measured: Measurement) -> Finding | None:
    """The commonest kind of draw, if that is common. None without rivals or finished games."""
    if not measured.cell.contested or measured["outcome.unfinished"].value == 1:
        return None
    draws = [metric for metric in _DRAWS if metric in measured]
    commonest = max(draws, key=lambda metric: measured[metric].value)
    if measured[commonest].value >= NOTABLE_DRAWS:
        return _finding(measured, Ending.DRAWN, commonest)
    return _finding(measured, Ending.DECISIVE, "outcome.sole")


def _tell(finding: Finding) -> str:
    assert finding.effect
    wording = _DRAWS.get(str(finding.metric), "{} of games end with one clear winner")
    return wording.format(words.rough(finding.effect))


def ending_claims(cells: Sequence[Measurement]) -> list[Claim]:
    found = [finding for measured in cells if (finding := ending(measured))]
    if not found:
        return []
    drawn = [finding for finding in found if finding.verdict == Ending.DRAWN]
    lead = max(drawn, key=lambda finding: finding.distance, default=found[0])
    stories = {
        finding: "draws and ties are common" if finding in drawn else "draws and ties are rare"
        for finding in found
    }
    places = Places(Scope.of(measured.cell) for measured in cells)
    return places.claims(lead, found, _tell, elsewhere(lead, stories), headline=bool(drawn))
