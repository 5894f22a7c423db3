"""A tuning's findings in words."""

from dataclasses import replace

from simbalance.questions.topics.tables import entry
from simbalance.questions.tune.candidates import Candidate
from simbalance.questions.tune.finalists import Finals
from simbalance.questions.tune.findings import GoalFinding, Reach, present_is_better, reach, ties
from simbalance.questions.tune.goals import Goal, Standing
from simbalance.questions.tune.search import TRIALS_FOR_EACH_KEY
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Position, Scope, Topic
from simbalance.reporting.labels import label
from simbalance.reporting.lists import carried_on
from simbalance.reporting.places import Places, player_counts
from simbalance.stats.estimates import Estimate
from simbalance.stats.keys import key_of
from simbalance.stats.records import setting_text

PRESENT = "as it is"
_MOST_GOALS_TOLD = 3
_OPENINGS = {
    Reach.MET: "To meet the {goals} {where},",
    Reach.IMPROVED: "The best found {where} is to",
    Reach.UNDECIDED: "Nothing is shown to {succeed} {where}. The most promising is to",
    Reach.NOT_FOUND: "This search found no way to meet the {goals} {where}, but there may be one. "
    "The nearest is to",
    Reach.UNREACHABLE: "The {goals} cannot be met {where} by any of the values given. "
    "The nearest is to",
    Reach.KEEP: "Keep the present rules: {where}, nothing found in these ranges does better. "
    "The best within them is to",
}
_OPENINGS_WITHOUT_A_CHANGE = {
    Reach.MET: "Change nothing: {where}, the present rules meet the {goals} already.",
    Reach.KEEP: "Change nothing: {where}, no change was found to do better.",
}


def goal_claims(finals: Finals, goals: list[GoalFinding]) -> list[Claim]:
    """The answer, which tells of the foremost goal too; then each goal; then the runners-up."""
    verdict, foremost = reach(finals, goals), goals[0]
    scope = Scope.common(map(Scope.of, finals.cells))
    overall = replace(foremost, verdict=verdict, scope=scope, evidence=tuple(goals))
    if verdict not in (Reach.MET, Reach.IMPROVED):
        # What others make of the best that was found says nothing of such a verdict.
        overall = replace(overall, bounds=None, position=Position.OPEN, evidence=())
    told = [_answer(finals, verdict), _result(finals, foremost), _cure(finals, verdict)]
    claims = [Claim(overall, " ".join(filter(None, told)))]
    for rank, goal in enumerate(goals):
        ordinary = goal.goal.guard and goal.verdict is Standing.MET
        headline = 0 < rank < _MOST_GOALS_TOLD and not ordinary
        claims.append(Claim(goal, _result(finals, goal), headline))
    for rank, other in enumerate(ties(finals)):
        tie = Finding(topic=Topic.GOAL, verdict=Standing.UNDECIDED, subject=called(other))
        text = _steps(finals, other, "As far as these games tell, you could instead")
        claims.append(Claim(tie, text, headline=rank == 0))
    return claims


def called(candidate: Candidate) -> str:
    settings = [f"{key}={setting_text(candidate.values[key])}" for key in candidate.changed]
    return ", ".join(settings) or PRESENT


def measure(finals: Finals, goal: Goal) -> str:
    cell = finals.cells[goal.table]
    where = Places(map(Scope.of, finals.cells)).name(Scope.of(cell))
    return f"{label(goal.metric, cell.game, cell.sides)} {where}".strip()


def value_text(found: Estimate) -> str:
    return entry(found) if found.defined else "undefined"


def wanted(goal: Goal, share: bool) -> str:
    low, high = goal.ends
    if goal.sense:
        return f"as {'low' if goal.sense == 'min' else 'high'} as can be"
    if goal.target is None or low == high:
        return words.bounds(low, high, share)
    slack = words.gap(high - goal.target, share)
    return f"{words.bounds(goal.target, goal.target, share)}, give or take {slack}"


def _answer(finals: Finals, verdict: Reach) -> str:
    asked = [goal for goal in finals.search.goals if not goal.guard]
    goals = "goal" if len({goal.metric for goal in asked}) == 1 else "goals"
    blanks = {
        "goals": goals,
        "where": player_counts(cell.players for cell in finals.cells),
        "succeed": "do better" if all(goal.sense for goal in asked) else f"meet the {goals}",
    }
    if not finals.best.changed and verdict in _OPENINGS_WITHOUT_A_CHANGE:
        return _OPENINGS_WITHOUT_A_CHANGE[verdict].format(**blanks)
    return _steps(finals, finals.best, _OPENINGS[verdict].format(**blanks))


def _steps(finals: Finals, candidate: Candidate, opening: str) -> str:
    old, new = finals.present.values, candidate.values
    steps = [
        f"{key} from {setting_text(old[key])} to {setting_text(new[key])}"
        for key in candidate.changed
    ]
    return carried_on(f"{opening} change", steps or ["nothing"], "Also change")


def _result(finals: Finals, finding: GoalFinding) -> str:
    goal, found = finding.goal, finding.effect
    text = f"The {measure(finals, goal)} is {value_text(found)}"
    if finals.best is not finals.present and finding.present.defined:
        text = f"The {measure(finals, goal)} is then {value_text(found)}"
        text += f", against {words.plain(finding.present)} now"
    if goal.guard:
        return f"{text}. It must be shown to be {wanted(goal, found.share)}."
    return f"{text}." if goal.sense else f"{text}. The goal is {wanted(goal, found.share)}."


def _cure(finals: Finals, verdict: Reach) -> str:
    search, best = finals.search, finals.best
    if verdict is Reach.UNDECIDED:
        if any(found.capped for found in best.estimates):
            return "Unfinished games hide part of the length. Raise --max-rounds."
        open_goals = [goal for goal, found in best.readings if goal.standing(found) != Standing.MET]
        if finals.cells[0].game.fit and any(
            key_of(g.metric).quantity == "minutes" for g in open_goals
        ):
            return "The pace is not known well enough: time more plays, or give a wider range."
        return "A larger --budget narrows the intervals, and may settle it."
    cures = []
    if verdict is Reach.NOT_FOUND:
        tried = len(search.tried) + len(search.refused)
        cures.append(f"It tried {tried:,} of {words.count(search.combinations, 'combination')}.")
        # The search tries only so many for each key, whatever the budget.
        if TRIALS_FOR_EACH_KEY * len(best.values) <= tried < search.combinations:
            cures.append("Give fewer values to try: narrower ranges, or a step as in 0..100:5.")
        else:
            cures.append("Raise --budget, or narrow the ranges.")
    at_end = [key for key in best.changed if best.values[key] in search.ranges.get(key, ())]
    missed = verdict in (Reach.NOT_FOUND, Reach.UNREACHABLE)
    if missed and present_is_better(finals):
        cures.append("The present rules, which these ranges leave out, come nearer.")
    elif at_end and (missed or verdict is Reach.IMPROVED):
        cures.append(
            f"The range of {words.listed(at_end)} ends there, so a wider one may do better."
        )
    return " ".join(cures) or ("Vary other settings too, or relax the goal." if missed else "")
