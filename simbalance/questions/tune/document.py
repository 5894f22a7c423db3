"""The report of a tuning: what to change, whether that meets the goals, and what else it does."""

import math
import re
from collections.abc import Iterator

from simbalance.questions.topics.changes import Shift, difference_table, largest, moves
from simbalance.questions.topics.tables import entry
from simbalance.questions.tune.finalists import Finals
from simbalance.questions.tune.goals import Candidate, Goal
from simbalance.reporting import words
from simbalance.reporting.basis import INTERVALS, Provenance, basis
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.labels import label
from simbalance.reporting.words import capital, count, listed
from simbalance.shell import shell_command
from simbalance.stats.records import setting_text

PRESENT = "as it is"
MOST_FIGURES = 6
MOST_TRIED = 40


def tune_document(finals: Finals, source: Provenance, file: str | None) -> Document:
    search = finals.search
    cells = [one.cell for tables in finals.tables.values() for one in tables]
    fresh = "The figures come from fresh games of the finalists, which the search never saw."
    rests_on = [
        f"The search took {count(search.games, 'game')} to try {len(search.tried):,} of "
        f"{count(search.combinations, 'combination')}. {fresh}",
        *basis(cells, source),
    ]
    if not any(goal.metric.startswith("minutes.") for goal in search.goals):
        rests_on = [text for text in rests_on if not text.startswith("Minutes assume")]
    if search.refused:
        refused = f"The game refused {count(len(search.refused), 'combination')}, such as:"
        rests_on.insert(rests_on.index(INTERVALS), f"{refused} {search.refused[0]}")
    keys = dict.fromkeys(re.sub(r"\.\d+$", "", key) for key in finals.best.values)
    return Document(
        title=f"{cells[0].game.title}: tuning {listed(keys, 4)}",
        remarks=[
            _answer(finals),
            _advice(finals),
            _ties(finals),
            _side_effects(finals),
            f"To play these settings: {shell_command(['simbalance', 'run', file])}" if file else "",
        ],
        basis=rests_on,
        method=[
            "Of the candidates that meet the goals, the one that changes the fewest settings is "
            "preferred, then the nearest to a target, then the one with the shortest steps. The "
            "intervals of the goals hold for all the finalists at once."
        ],
        figures=list(_figures(finals))[:MOST_FIGURES],
        tables=[_finalists(finals), *_changes(finals), _tried(finals)],
        command=source.command,
    )


def _name(values: dict[str, object], changed: list[str]) -> str:
    return ", ".join(f"{key}={setting_text(values[key])}" for key in changed) or PRESENT


def _called(candidate: Candidate) -> str:
    return _name(dict(candidate.values), list(candidate.changed))


def _shown(finals: Finals, *others: Candidate) -> list[int]:
    """The goals worth a word: a guard only where it is broken, or holds back a verdict."""
    return [
        index
        for index, goal in enumerate(finals.best.goals)
        if not goal.guard
        or finals.best.estimates[index].value
        or any(goal.verdict(one.estimates[index]) != "met" for one in (finals.best, *others))
    ]


def _measure(finals: Finals, goal: Goal) -> str:
    cells = [one.cell for one in finals.tables[finals.best]]
    where = f" with {words.cell_names(cells)[goal.table]}" if len(cells) > 1 else ""
    return label(goal.metric, cells[0].game) + where


def _wanted(goal: Goal, share: bool) -> str:
    def say(value: float) -> str:
        return f"{words.number(100 * value, 6)}%" if share else words.number(value, 6)

    if goal.sense:
        return f"as {'low' if goal.sense == 'min' else 'high'} as can be"
    if goal.target is not None:
        slack = goal.ends[1] - goal.target
        return say(goal.target) + f", give or take {words.gap(slack, share)}" * (slack > 0)
    if goal.low is None or goal.high is None:
        return f"at most {say(goal.ends[1])}" if goal.low is None else f"at least {say(goal.low)}"
    return f"{say(goal.low)} to {say(goal.high)}"


def _results(finals: Finals) -> str:
    """What the best gives on each goal; those that it fails come first."""
    best, parts = finals.best, []
    order = ("missed", "undecided", "met")
    verdicts = [goal.verdict(one) for goal, one in zip(best.goals, best.estimates, strict=True)]
    for index in sorted(_shown(finals), key=lambda each: order.index(verdicts[each])):
        goal, found = best.goals[index], best.estimates[index]
        now = "" if best is finals.present else f", against {_value(finals.present, index)} now"
        aim = "" if goal.sense else f"; the goal is {_wanted(goal, found.share)}"
        parts.append(f"The {_measure(finals, goal)} is {_value(best, index)}{now}{aim}.")
    more = f" The table has {count(len(parts) - 3, 'more goal')}." if len(parts) > 3 else ""
    return " ".join(parts[:3]) + more


def _value(candidate: Candidate, index: int) -> str:
    found = candidate.estimates[index]
    return entry(found) if found.defined else "undefined"


def _answer(finals: Finals) -> str:
    best, search = finals.best, finals.search
    asked = [goal for goal in search.goals if not goal.guard]
    goals = "goal" if len(asked) == 1 else "goals"
    steps = listed(
        (
            f"{key} from {setting_text(finals.present.values[key])} to {setting_text(value)}"
            for key, value in best.values.items()
            if key in best.changed
        ),
        len(best.values),
    )
    if best.verdict == "missed":
        whole = len(search.tried) + len(search.refused) >= search.combinations
        scope = (
            "within these ranges"
            if whole
            else f"by any of the {len(search.tried):,} candidates tried"
        )
        nearest = f"to change {steps}" if steps else "to change nothing"
        opening = f"The {goals} cannot be met {scope}. The nearest is {nearest}."
    elif all(goal.sense for goal in asked):
        opening = (
            f"The best found: change {steps}."
            if steps
            else "Change nothing: no change is shown to do better."
        )
    elif best.verdict == "met":
        opening = (
            f"To meet the {goals}, change {steps}."
            if steps
            else f"Change nothing: that meets the {goals} already."
        )
    else:
        nearest = f"to change {steps}" if steps else "to change nothing"
        opening = f"No candidate is shown to meet the {goals}. The most promising is {nearest}."
    if finals.present_is_better:
        opening = f"The present rules, which these ranges leave out, do better. {opening}"
    return f"{opening} {_results(finals)}"


def _advice(finals: Finals) -> str:
    best, ranges = finals.best, finals.search.ranges
    extreme = any(goal.sense for goal in best.goals)
    at_end = [key for key in best.changed if best.values[key] in ranges.get(key, ())]
    wider = f"{listed(at_end)} reached the end of the range, so a wider one may do better."
    if best.verdict == "missed":
        return wider if at_end else "Vary other settings too, or relax the goal."
    if best.verdict == "undecided":
        if any(found.capped for found in best.estimates):
            return "Unfinished games hide part of the length. Raise --max-rounds."
        return "A larger --budget narrows the intervals, and may settle it."
    return wider if at_end and extreme else ""


def _ties(finals: Finals) -> str:
    if not finals.ties:
        return ""
    names = "; ".join(map(_called, finals.ties))
    if any(goal.sense for goal in finals.best.goals):
        return f"These games do not show it to be better than: {names}."
    return f"Also within the goal, as far as these games tell: {names}."


def _shifts(finals: Finals) -> list[Shift]:
    return [
        Shift(_called(finals.best), PRESENT, each.variant.cell, each.differences)
        for each in finals.comparisons
    ]


def _side_effects(finals: Finals) -> str:
    aimed = {goal.metric.partition(".")[0] for goal in finals.search.goals if not goal.guard}
    for alike in ({"rounds", "turns", "minutes"}, {"win", "seat_spread"}):
        aimed |= alike if aimed & alike else set()
    found = [
        (shift, change)
        for shift in _shifts(finals)
        for change in largest(shift.plain_measures())
        if change.metric.partition(".")[0] not in aimed
    ]
    if not found:
        return "No side effect is shown." if finals.comparisons else ""
    shift = max(found, key=lambda pair: pair[1].size)[0]
    told = [moves(shift, change) for each, change in found if each is shift][:2]
    where = ""
    if len(finals.comparisons) > 1:
        where = f" with {count(shift.table.players, 'player')}"
    return f"The largest side effects{where}: {'; '.join(told)}."


def _ordered(finals: Finals) -> list[Candidate]:
    return sorted(finals.tables, key=lambda one: (one is not finals.best, one is finals.present))


def _finalists(finals: Finals) -> Table:
    shown = _shown(finals, *finals.tables)
    bounded = any(not g.sense and not g.guard for g in finals.search.goals)
    return Table(
        title="The finalists, on fresh seeds",
        columns=[
            "Settings",
            *(capital(_measure(finals, finals.search.goals[index])) for index in shown),
            *["Goals"] * bounded,
            "Games",
        ],
        rows=[
            [
                _called(one) + " (best)" * (one is finals.best),
                *(_value(one, index) for index in shown),
                *[one.verdict] * bounded,
                f"{one.games:,}",
            ]
            for one in _ordered(finals)
        ],
        headline=True,
    )


def _changes(finals: Finals) -> Iterator[Table]:
    shifts = _shifts(finals)
    names = words.cell_names([shift.table for shift in shifts])
    for shift, name in zip(shifts, names, strict=True):
        if found := largest(shift.plain_measures()):
            yield difference_table(
                f"All that the change is shown to move, with {name}", shift, found
            )


def _tried(finals: Finals) -> Table:
    search, shown = finals.search, _shown(finals)

    def rough(index: int, value: float | None) -> str:
        if value is None:
            return "undefined"
        return f"{100 * value:.1f}%" if finals.best.estimates[index].share else words.number(value)

    left = len(search.tried) - MOST_TRIED
    return Table(
        title="What the search tried, the nearest to the goals first",
        columns=["Settings", *(capital(_measure(finals, search.goals[i])) for i in shown), "Games"],
        rows=[
            [
                _name(one.values, one.changed),
                *(rough(index, one.estimates[index]) for index in shown),
                f"{one.games:,}",
            ]
            for one in search.tried[:MOST_TRIED]
        ],
        note="These are rough, and flatter the best, since they were picked for looking good."
        + (f" --json has {left:,} more." if left > 0 else ""),
    )


def _figures(finals: Finals) -> Iterator[Figure]:
    for index in _shown(finals):
        goal = finals.search.goals[index]
        found = {_called(one): one.estimates[index] for one in _ordered(finals)}
        found = {name: one for name, one in found.items() if one.defined}
        if not found:
            continue
        low, high = goal.ends
        line = goal.target
        if (goal.low is None) != (goal.high is None):
            line = goal.high if goal.low is None else goal.low
        best, measure = finals.best.estimates[index], _measure(finals, goal)
        wanted = _wanted(goal, best.share)
        references = [] if line is None else [Reference(line, "goal")]
        if 0 < high - low < math.inf:
            references.append(Reference(low, "meets the goal", to=high))
        yield dot_chart(
            f"goal-{index + 1}",
            f"The {measure} should be {wanted}: the best gives {_value(finals.best, index)}",
            [Mark(value, row=name) for name, value in found.items()],
            axis=capital(measure),
            references=references,
        )
