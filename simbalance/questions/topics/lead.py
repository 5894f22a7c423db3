"""Do leads last? The half-time leader's wins, against what the points in hand alone would give."""

from collections.abc import Sequence
from enum import StrEnum

from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Position, Scope, Topic
from simbalance.reporting.labels import has_meaning
from simbalance.reporting.places import Places, elsewhere
from simbalance.reporting.reducers import against, with_holds
from simbalance.stats.estimates import Measurement
from simbalance.stats.leader_baseline import leader_baseline

METRIC = "lead_held_50"
# How far the half-time leader's wins must stray from the no-effect figure to be worth a word.
NOTABLE = 0.05


class Lead(StrEnum):
    LASTING = "lasting"
    FRAGILE = "fragile"
    NORMAL = "normal"
    UNDECIDED = "undecided"


_VERDICTS = {
    Position.ABOVE: Lead.LASTING,
    Position.BELOW: Lead.FRAGILE,
    Position.LEVEL: Lead.NORMAL,
    Position.OPEN: Lead.UNDECIDED,
}
GISTS: dict[str, str] = {
    Lead.LASTING: "leaders tend to run away",
    Lead.FRAGILE: "leaders tend to get pulled back",
    Lead.NORMAL: "leaders neither run away nor get pulled back",
    Lead.UNDECIDED: "leaders are not shown to run away or to get pulled back",
}


def lead(measured: Measurement) -> Finding | None:
    """None if no game that somebody won had a sole leader before its last round."""
    if METRIC not in measured or not has_meaning(METRIC, measured.cell):
        return None
    expected = leader_baseline(measured, 50)
    position = against(measured[METRIC], expected, NOTABLE)
    return Finding(
        topic=Topic.LEAD,
        verdict=_VERDICTS[position],
        metric=METRIC,
        effect=measured[METRIC],
        reference=expected,
        position=position,
        scope=Scope.of(measured.cell),
    )


def tell(finding: Finding) -> str:
    """A clause for `Places.claim`."""
    assert finding.effect and finding.reference is not None
    return (
        f"{GISTS[finding.verdict]}: whoever leads at half-time wins "
        f"{words.rough(finding.effect, finding.reference)} of the time, where such a lead "
        f"would win {words.share(finding.reference)} if the rest were pure luck"
    )


def lead_claims(cells: Sequence[Measurement]) -> list[Claim]:
    cell_at = {Scope.of(measured.cell): measured.cell for measured in cells}
    found = with_holds([finding for measured in cells if (finding := lead(measured))])
    if not found:
        return []
    first = max(found, key=lambda finding: (finding.position.is_off, abs(finding.distance)))
    more = [elsewhere(first, {finding: GISTS[finding.verdict] for finding in found})]
    cell = cell_at[first.scope]
    if first.verdict == Lead.LASTING and (len(cell.labels) > 1 or len(cell.role_names) > 1):
        more.append("Unequal players also have that effect.")
    elif first.verdict == Lead.FRAGILE and len(cell.labels) > 1:
        more.append("A stronger player who scores late also has that effect.")
    return Places(cell_at).claims(first, found, tell, *more, headline=first.position.is_off)
