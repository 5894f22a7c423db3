"""From the changes of a comparison or a sweep to its claims, the weightiest first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.topics import shift_words
from simbalance.questions.topics.portrait import MOST_SETUPS_CLAIMED
from simbalance.questions.topics.shifts import (
    MAJOR,
    Shift,
    change_findings,
    interest,
    is_unsettled,
    largest,
    matters,
    position,
    speaker,
)
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Holds, Position, Scope, Topic
from simbalance.reporting.labels import member_name
from simbalance.reporting.places import MOST_NAMED, Places, elsewhere
from simbalance.reporting.reducers import Trend, holds_for_all, trend
from simbalance.stats.differences import Difference

# A designer wants to hear about these even when nothing happens to them.
ALWAYS_TOLD = (Topic.WINNING, Topic.FAIRNESS, Topic.LENGTH)
# A change whose interval comes nearer to 0 than this part of its margin may well be a trifle.
CLEAR_SIZE = 0.25
Candidates = dict[Shift, list[Difference]]


def change_claims(shifts: Sequence[Shift], places: Places, noun: str = "variant") -> list[Claim]:
    """`places` are those of the cells. `noun` is what a shift is called."""
    subjects: dict[tuple[Topic, str], Candidates] = {}
    for shift in shifts:
        for subject, changes in shift.subjects.items():
            subjects.setdefault(subject, {})[shift] = changes

    weights = {subject: _weight(candidates) for subject, candidates in subjects.items()}
    felt = [subject for subject in subjects if weights[subject]]
    felt.sort(key=lambda subject: (subject[0] not in MAJOR, -weights[subject]))
    felt.sort(key=lambda subject: subject[0] != Topic.WINNING)
    others = [subject for subject in subjects if subject not in felt]
    others.sort(key=lambda subject: subject[0] not in ALWAYS_TOLD)

    claims = _overview(shifts, places, noun)
    for topic, group in [*felt, *others]:
        candidates = _without_yardsticks(subjects[topic, group])
        first, *rest = subject_claims(shifts, candidates, places)
        if (topic, group) in felt:
            told = (topic, group) == felt[0] or weights[topic, group] >= CLEAR_SIZE
        elif first.finding.verdict == "differs":
            # A detail is worth a line where nothing else moved; a trifle never is.
            told = not felt and first.finding.position != Position.LEVEL
        else:
            told = topic in ALWAYS_TOLD and not group
        claims += [replace(first, headline=told), *rest]
    return claims


def _weight(candidates: Candidates) -> float:
    """The size of the largest change that players would notice; 0 if there is none."""
    sizes = [
        change.size
        for shift, changes in candidates.items()
        for change in largest(shift.key_measures())
        if change in changes
    ]
    return max(sizes, default=0.0)


def _without_yardsticks(candidates: Candidates) -> Candidates:
    """A strategy that sits in every line-up only mirrors the ones that are tried against it."""
    seated = Counter(label for shift in candidates for label in shift.table.labels)
    everywhere = {label for label in seated if seated[label] == len(candidates)}
    kept = {
        shift: [
            change
            for change in changes
            if change.key.group != "strategy" or change.key.member not in everywhere
        ]
        for shift, changes in candidates.items()
    }
    return kept if all(kept.values()) else candidates


def subject_claims(shifts: Sequence[Shift], candidates: Candidates, places: Places) -> list[Claim]:
    """The claim that speaks for some related changes, and a quiet one for each other shift."""
    chosen = {shift: speaker(changes) for shift, changes in candidates.items()}

    def standing(shift: Shift) -> tuple[object, ...]:
        """The first line-up speaks if it can, since the largest of several is partly luck."""
        is_first = places.by_lineup and shift.scope.lineup == shifts[0].scope.lineup
        speaks = is_first and matters(chosen[shift]) and chosen[shift].key.group != "strategy"
        return speaks, interest(chosen[shift])

    lead = max(chosen, key=standing)
    change = chosen[lead]
    metrics = {change.metric for change in chosen.values()}
    findings = {metric: change_findings(shifts, metric) for metric in metrics}
    same_metric = findings[change.metric]
    tables = {shift: found for shift, found in same_metric.items() if shift.name == lead.name}
    rivals = _other_shifts(lead, change.metric, list(same_metric))

    def claim(shift: Shift, *more: str, headline: bool = False) -> Claim:
        own = chosen[shift]
        clause, minutes = shift_words.moves(shift, own), shift_words.in_minutes(shift, own)
        return places.claim(findings[own.metric][shift], clause, minutes, *more, headline=headline)

    shown = list(chosen) if len(chosen) <= MOST_SETUPS_CLAIMED else []
    if {Position.ABOVE, Position.BELOW} <= {finding.position for finding in tables.values()}:
        return [_opposed(tables, change.metric, places), *map(claim, shown)]
    stories = {
        finding: shift_words.gist(shift, shift.differences[change.metric])
        for shift, finding in tables.items()
    }
    beyond = elsewhere(tables[lead], stories)
    if beyond and all(finding.position == Position.OPEN for finding in stories):
        beyond = "No other set-up shows a change either."
    elif beyond and len(set(stories.values())) == 1 and matters(change):
        changes = [shift.differences[change.metric] for shift in tables]
        beyond = f"{beyond.removesuffix('.')}, by {shift_words.sizes(changes)}."
    # Who else gains is of the lead's table alone, so it comes before any word of the others.
    more = [_other_members(lead, change, candidates, len(tables) > 1), beyond, rivals]
    others = [claim(shift) for shift in shown if shift is not lead]
    return [claim(lead, *more, headline=True), *others]


def _opposed(tables: dict[Shift, Finding], metric: str, places: Places) -> Claim:
    """One change that raises a metric at some tables and lowers it at others."""
    own = Places(finding.scope for finding in tables.values())
    sentences = []
    by_size = sorted(tables, key=lambda shift: -shift.differences[metric].size)
    for direction in dict.fromkeys(tables[shift].position for shift in by_size):
        if direction.is_off:
            alike = [shift for shift in tables if tables[shift].position == direction]
            most = next(shift for shift in by_size if shift in alike)
            change = most.differences[metric]
            where = own.names([shift.scope for shift in alike])
            example = f" {own.name(most.scope)}" if len(alike) > 1 else ""
            span = shift_words.span(change) + (words.POINTS if change.key.is_spread else "")
            story = f"{shift_words.gist(most, change)} ({span}{example})"
            sentences.append(f"{words.capital(where)}, {story}.")
    for direction in (Position.LEVEL, Position.OPEN):
        if alike := [shift for shift in tables if tables[shift].position == direction]:
            where = own.names([shift.scope for shift in alike], others=True)
            story = "no change is shown" if direction == Position.OPEN else "it stays much the same"
            sentences.append(f"{words.capital(where)}, {story}.")
    findings = tuple(tables.values())
    holds = holds_for_all(finding.holds for finding in findings)
    overall = replace(
        findings[0],
        verdict="differs",
        effect=None,
        position=Position.OPEN,
        scope=Scope.common(finding.scope for finding in findings),
        holds=Holds.DEPENDS if holds == Holds.DEPENDS else Holds.UNCHECKED,
        evidence=findings,
    )
    clause = f"what happens to the {by_size[0].label(metric)} depends on {own.cause}"
    return places.claim(overall, clause, *sentences)


def _other_shifts(lead: Shift, metric: str, shifts: Sequence[Shift]) -> str:
    """What the other changes do to the metric at the same table."""
    by_variant = lead.name == lead.scope.variant
    others = [
        shift
        for shift in shifts
        if shift is not lead
        and shift.scope.players == lead.scope.players
        and (shift.scope.lineup == lead.scope.lineup or not by_variant)
    ]
    if not others or not matters(lead.differences[metric]):
        return ""
    sentences = []
    if lead.step:
        steps = [shift for shift in others if shift.step and shift.step[0] == lead.step[0]]
        if steady := _steadily([lead, *steps], metric):
            sentences.append(steady)
            others = [shift for shift in others if shift not in steps]
    moved = [shift for shift in others if matters(shift.differences[metric])]
    moved.sort(key=lambda shift: -abs(shift.differences[metric].value))
    alone = " on its own" if len(moved) == 1 else ", each on its own"
    named = [
        f"{words.quoted(shift.name)} ({shift_words.signed(shift.differences[metric])})"
        for shift in moved
    ]
    if named:
        sentences.append(f"It also changes with {words.listed(named, MOST_NAMED + 1)}{alone}.")
    elif others:
        sentences.append("No other change is shown to move it much.")
    return " ".join(sentences)


def _steadily(steps: Sequence[Shift], metric: str) -> str:
    """For three or more values of one setting, if the metric follows them."""
    assert steps[0].step
    setting, first, _ = steps[0].step
    points: dict[float, words.Ranged] = {first: words.Point(0, 0, 0)}
    points |= {shift.step[2]: shift.differences[metric] for shift in steps if shift.step}
    found = trend([points[value] for value in sorted(points)], steps[0].differences[metric].margin)
    if len(points) < 3 or found not in (Trend.RISES, Trend.FALLS):
        return ""
    ends = f"from {min(points):g} to {max(points):g}"
    return f"The trend is steady for {setting} {ends}."


def _other_members(
    lead: Shift, change: Difference, candidates: Candidates, one_of_many: bool
) -> str:
    """Who else wins more or less. Each strategy may have a table of its own."""
    peers = [other for other in candidates[lead] if other.key.is_wins]
    if not change.key.is_wins and not change.key.is_spread:
        return ""
    if not matters(change):
        level = (
            change in peers
            and len(peers) > 1
            and all(position(other) == Position.LEVEL for other in peers)
        )
        return "Nobody else's chances change either." if level else ""
    shifts = [lead]
    if change.key.group == "strategy":
        here = lead.name, lead.scope.players
        shifts = [shift for shift in candidates if (shift.name, shift.scope.players) == here]
    members = {
        member_name(other.key, shift.table.sides): other
        for shift in shifts
        for other in candidates[shift]
        if other.key.is_wins and other.metric != change.metric
    }
    if len(members) == 1 and change.key.group != "strategy":
        return ""  # it only mirrors the first
    sentences = []
    for direction, heading in ((Position.ABOVE, "Winning more"), (Position.BELOW, "Winning less")):
        moved = [name for name in members if position(members[name]) == direction]
        moved.sort(key=lambda name: -abs(members[name].value))
        figures = shift_words.span if len(moved) < MOST_NAMED else shift_words.result
        named = [f"{name} ({figures(members[name])})" for name in moved]
        if named:
            also = " too" if change in peers and direction == position(change) else ""
            there = " there" if one_of_many else ""
            sentences.append(f"{heading}{there}{also}: {words.listed(named, most=MOST_NAMED + 1)}.")
    return " ".join(sentences)


def _overview(shifts: Sequence[Shift], places: Places, noun: str) -> list[Claim]:
    """Which of many shifts matter; or, however few there are, that none does."""
    sizes: dict[str, float] = {}
    unsettled = set()
    for shift in shifts:
        if moved := largest(shift.key_measures()):
            sizes[shift.name] = max(moved[0].size, sizes.get(shift.name, 0.0))
        if any(is_unsettled(change) for change in shift.key_measures()):
            unsettled.add(shift.name)
    names = list(dict.fromkeys(shift.name for shift in shifts))
    if sizes and len(names) < MOST_NAMED:
        return []
    scope = Scope.common(shift.scope for shift in shifts)
    if not sizes:
        verdict = "undecided" if unsettled else "same"
        clause = "nothing that players would notice changes"
        if unsettled:
            clause = "no change that players would notice is shown, but more games might show one"
        return [places.claim(Finding(topic=Topic.CHANGE, verdict=verdict, scope=scope), clause)]
    ranked = sorted(sizes, key=lambda name: -sizes[name])
    how_many = "all" if len(ranked) == len(names) else f"{words.spelled(len(ranked))} of the"
    clause = (
        f"{how_many} {words.spelled(len(names))} {noun}s {'makes' if len(ranked) == 1 else 'make'} "
        f"a difference that matters{', most of all' if len(ranked) > MOST_NAMED else ':'} "
        f"{words.listed(map(words.quoted, ranked[:MOST_NAMED]))}"
    )
    idle = [name for name in names if name not in sizes]
    more = ""
    if idle:
        who = words.listed(map(words.quoted, idle)) if len(idle) <= MOST_NAMED else "the others"
        more = f"With {who}, nothing that matters changes."
        if unsettled.intersection(idle):
            more = f"With {who}, these games show no such difference."
    finding = Finding(topic=Topic.CHANGE, verdict="differs", scope=scope)
    return [places.claim(finding, clause, more)]
