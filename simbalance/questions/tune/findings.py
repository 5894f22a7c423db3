"""What a tuning has shown: of each goal, of the goals together, and of all else that moves."""

from dataclasses import dataclass
from enum import StrEnum

from simbalance.questions.tune.candidates import Candidate, preferred
from simbalance.questions.tune.finalists import Finals
from simbalance.questions.tune.goals import Goal, Standing
from simbalance.reporting.finding import Finding, Position, Scope, Topic
from simbalance.reporting.labels import topic_of
from simbalance.stats.estimates import Estimate


class Reach(StrEnum):
    """The verdict on a whole tuning."""

    MET = "met"
    UNDECIDED = "undecided"
    NOT_FOUND = "not_found"  # the finalists miss, but a combination that was not ruled out may not
    UNREACHABLE = "unreachable"  # every combination is shown to miss
    IMPROVED = "improved"  # every goal is `min` or `max`, and the best beats the present rules
    WORSE = "worse"  # only of one `min` or `max` goal, which was traded for another
    KEEP = "keep"  # nothing that was found serves the goals better than the present rules


_ORDER: list[str] = [
    Standing.MISSED,
    Reach.IMPROVED,
    Reach.WORSE,
    Reach.UNDECIDED,
    Reach.MET,
    Reach.KEEP,
]


@dataclass(frozen=True, kw_only=True, eq=False)
class GoalFinding(Finding):
    """How the best does on one goal. The verdict is a `Standing`, or for an extreme a `Reach`."""

    goal: Goal
    effect: Estimate
    present: Estimate
    index: int


def goal_findings(finals: Finals) -> list[GoalFinding]:
    """The worst first. A guard is left out unless games stall, or it alone holds a verdict back."""
    findings = []
    for index, (goal, found) in enumerate(finals.best.readings):
        if goal.guard and not any(_held_back(finalist, index) for finalist in finals.finalists):
            continue
        cell, present = finals.cells[goal.table], finals.present.estimates[index]
        verdict = _gain(finals, index) if goal.sense and found.defined else goal.standing(found)
        position = Position.OPEN
        if verdict in (Reach.IMPROVED, Reach.WORSE):
            position = Position.ABOVE if found.value > present.value else Position.BELOW
        finding = GoalFinding(
            topic=Topic.GOAL,
            about=topic_of(goal.metric, cell.game),
            verdict=verdict,
            subject=cell.variant,
            metric=goal.metric,
            effect=found,
            reference=present.value if goal.sense else goal.mark,
            bounds=None if goal.sense else goal.ends,
            position=position,
            scope=Scope.of(cell),
            goal=goal,
            present=present,
            index=index,
        )
        findings.append(finding)
    return sorted(findings, key=_rank)


def _rank(finding: GoalFinding) -> tuple[bool, int]:
    """The goals with bounds come first, since they decide the verdict."""
    goal = finding.goal
    secondary = goal.sense is not None or (goal.guard and finding.verdict is Standing.MET)
    return secondary, _ORDER.index(finding.verdict)


def _held_back(candidate: Candidate, index: int) -> bool:
    unmet = [goal for goal, found in candidate.readings if goal.standing(found) != Standing.MET]
    bounded = not all(goal.sense or goal.guard for goal in candidate.goals)
    alone = bounded and candidate.goals[index] in unmet and all(goal.guard for goal in unmet)
    return alone or candidate.estimates[index].value > 0


def _gain(finals: Finals, index: int) -> Reach:
    """Better is shown by intervals that lie apart, or by the difference on shared luck."""
    if finals.best is finals.present:
        return Reach.KEEP
    (goal, found), present = finals.best.readings[index], finals.present.estimates[index]
    low, high = found.low - present.high, found.high - present.low
    if change := finals.comparisons[goal.table].differences.get(goal.metric):
        low, high = max(low, change.low), min(high, change.high)
    # Unfinished games would have gone on, so a capped length is never shown to be the shorter.
    rises, falls = low > 0 and not present.capped, high < 0 and not found.capped
    if not rises and not falls:
        return Reach.UNDECIDED
    return Reach.IMPROVED if rises == (goal.sense == "max") else Reach.WORSE


def present_is_better(finals: Finals) -> bool:
    """Whether the present rules lie outside the ranges, and are preferred to the best within."""
    chosen = preferred([finals.present, finals.best])
    return chosen is finals.present and not finals.search.present_competes


def reach(finals: Finals, goals: list[GoalFinding]) -> Reach:
    search, standing = finals.search, finals.best.standing
    if present_is_better(finals) and not finals.present.miss:
        return Reach.KEEP
    if standing is Standing.MISSED:
        finalists = sum(finalist.ruled_out for finalist in finals.finalists)
        shown = finalists + search.ruled_out + len(search.refused)
        return Reach.UNREACHABLE if shown == search.combinations else Reach.NOT_FOUND
    if all(goal.sense or goal.guard for goal in search.goals):
        if any(finding.verdict is Reach.IMPROVED for finding in goals):
            return Reach.IMPROVED
        return Reach.KEEP if finals.best is finals.present else Reach.UNDECIDED
    return Reach.MET if standing is Standing.MET else Reach.UNDECIDED


def ties(finals: Finals) -> list[Candidate]:
    """The other finalists that the games do not show to serve the goals less well."""

    def level(other: Candidate) -> bool:
        return not other.miss and all(
            own.low <= best.high and best.low <= own.high
            for (goal, own), best in zip(other.readings, finals.best.estimates, strict=True)
            if goal.sense
        )

    others = [other for other in finals.finalists if other is not finals.best]
    return [other for other in others if other.changed and level(other)]
