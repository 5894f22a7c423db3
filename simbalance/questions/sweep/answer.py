"""The answer of a sweep: what each setting does, and which combinations stand out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from simbalance.questions.common.result import Answer
from simbalance.questions.sweep.figures import sweep_figures
from simbalance.questions.sweep.grid import (
    Effect,
    Standout,
    effect_records,
    effects,
    standout_records,
    standouts,
)
from simbalance.questions.topics.asked import asked_metrics
from simbalance.questions.topics.asking import Asked, answer_from, measure_each
from simbalance.questions.topics.measure import value_text
from simbalance.questions.topics.shift_claims import change_claims
from simbalance.questions.topics.shift_words import size
from simbalance.questions.topics.shifts import Shift, change_findings, is_unsettled, largest
from simbalance.questions.topics.tables import change_table, change_tables, entry, method, overview
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.document import Document, Table
from simbalance.reporting.finding import Claim, Finding, Holds, Scope, Topic
from simbalance.reporting.labels import has_meaning, label, topic_of
from simbalance.reporting.places import Places, elsewhere
from simbalance.stats.comparisons import against_first, compare, tables
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import difference_records, setting_text
from simbalance.stats.rows import CellRows

MOST_CHANGES_FIRST = 3
_FRESH_GAMES = (
    "The best of many looks better than it is, so each one named was picked on the first half of "
    "the games, and its figure comes from the second half."
)


def sweep_answer(rows: Sequence[CellRows], asked: Asked, source: Provenance) -> Answer:
    cells, keys = measure_each(rows, asked), list(rows[0].settings)
    found = effects(cells, keys, asked.gate)
    main = [_shift(effect) for effect in found if len(effect.changes) == 1]
    crossed = [_shift(effect) for effect in found if len(effect.changes) == 2]
    best = [standout for table in tables(cells) for standout in standouts(table)]
    told = [standout for standout in best if has_meaning(standout.fresh.metric, standout.pick.cell)]
    places = Places(map(Scope.of, rows))

    changes = change_claims(main, places, "change") if main else []
    changes.sort(key=lambda claim: not claim.headline)
    first = changes[:MOST_CHANGES_FIRST]
    extremes = _standout_claims(told, places)
    claims = [*first, *extremes[:1], *_interaction(crossed, places), *extremes[1:]]
    averaged = ["What a setting does is averaged over the others."] if len(keys) > 1 else []
    document = Document(
        title=f"{rows[0].game.title}: varying {words.listed(keys)}",
        claims=[*claims, *changes[MOST_CHANGES_FIRST:]],
        basis=basis(rows, replace(source, notes=[*source.notes, *averaged])),
        method=[method([*main, *crossed]), _FRESH_GAMES],
        figures=sweep_figures(cells, keys, main),
        tables=[
            *change_tables(main),
            *_standout_table(told, places),
            *_interaction_table(crossed),
            *overview(cells),
        ],
        replays=extreme_games(cells),
        command=source.command,
    )
    comparisons = cache(partial(compare, against_first(cells), asked.gate))
    if not rows[0].is_small:
        comparisons()  # they need the rows, whose folder may be gone by the time they are wanted
    patterns, shifts = [*asked.patterns, *asked.limits], main
    # Effects are of means only, so any other metric is judged against the first combination.
    wanted = {metric for metrics in asked_metrics(cells, patterns) for metric in metrics}
    if not wanted <= {metric for shift in main for metric in shift.differences}:
        shifts = [Shift.of(comparison) for comparison in comparisons()]
    more: dict[str, Any] = {
        "differences": cache(lambda: difference_records(comparisons())),
        "effects": effect_records(found),
        "standouts": standout_records(best),
    }
    return answer_from(document, cells, patterns, shifts=shifts, **more)


def setting_shifts(cells: Sequence[Measurement], asked: Asked) -> list[Shift]:
    """What each varied setting does, averaged over the others."""
    keys = list(cells[0].cell.settings)
    found = effects(cells, keys, asked.gate) if keys else []
    return [_shift(effect) for effect in found if len(effect.changes) == 1]


def _shift(effect: Effect) -> Shift:
    name = " and ".join(f"{change.key}={setting_text(change.value)}" for change in effect.changes)
    before = " and ".join(f"{change.key}={setting_text(change.first)}" for change in effect.changes)
    scope = replace(Scope.of(effect.table), variant=name)
    change, step = effect.changes[0], None
    if isinstance(change.first, int | float) and isinstance(change.value, int | float):
        step = change.key, float(change.first), float(change.value)
    return Shift(name, before, effect.table, effect.differences, scope, step)


def _standout_claims(found: Sequence[Standout], places: Places) -> list[Claim]:
    """Those that are told from most of the others come first; of those, the fairest."""
    claims = []
    for standout in found:
        cell, fresh, ties = standout.pick.cell, standout.fresh, len(standout.ties)
        level = ties == standout.among - 1
        finding = Finding(
            topic=topic_of(fresh.metric, cell.game),
            verdict="undecided" if level else standout.superlative,
            subject=standout.superlative,
            metric=fresh.metric,
            effect=fresh,
            scope=Scope.of(cell),
        )
        combination = words.listed(f"{key}={setting_text(v)}" for key, v in cell.settings.items())
        clause = f"the {standout.superlative} has {combination}"
        more = f"There the {label(fresh.metric, cell.game)} is {value_text(fresh)}."
        if level:
            clause, more = f"these games cannot tell which is {standout.superlative}", ""
        elif ties:
            others = "one other" if ties == 1 else f"{words.spelled(ties)} others"
            more += f" These games cannot tell it from {others}."
        opinion = ""
        if not level:
            holds, opinion = _among_other_players(standout, found)
            finding = replace(finding, holds=holds)
        first = found[0].pick.cell
        first_table = cell.players == first.players and cell.lineup == first.lineup
        # With one setting, the other extremes only repeat what its effects say.
        notable = first_table and not level and (len(cell.settings) > 1 or fresh.key.is_spread)
        # The sentence names the variant itself, so its place must not.
        unplaced = replace(finding, scope=replace(finding.scope, variant=None))
        claim = places.claim(unplaced, clause, more, opinion, headline=notable)
        claims.append(replace(claim, finding=finding))
    return sorted(claims, key=lambda claim: not claim.headline)


def _among_other_players(own: Standout, found: Sequence[Standout]) -> tuple[Holds, str]:
    """Whether the other line-ups of as many players make the same pick."""
    cell, word = own.pick.cell, own.superlative
    others = [
        other
        for other in found
        if other is not own and (other.superlative, other.pick.cell.players) == (word, cell.players)
    ]
    if not others:
        return Holds.UNCHECKED, ""
    if all(other.pick.cell.variant == cell.variant for other in others):
        return Holds.EVERYONE, f"It comes out {word} whichever line-up plays."
    against = [
        other.pick.cell.lineup
        for other in others
        if cell.variant not in [measured.cell.variant for measured in (other.pick, *other.ties)]
    ]
    if against:
        who = words.listed(f"by {lineup}" for lineup in against)
        return (
            Holds.DEPENDS,
            f"But that depends on who plays: when played {who}, another is {word}.",
        )
    return Holds.UNCHECKED, "No other line-up is shown to disagree."


def _interaction(crossed: Sequence[Shift], places: Places) -> list[Claim]:
    if not crossed:
        return []
    strongest = {shift: moved[0] for shift in crossed if (moved := largest(shift.key_measures()))}
    if strongest:
        shift = max(strongest, key=lambda shift: strongest[shift].size)
        change = strongest[shift]
        findings = change_findings([s for s in crossed if s.name == shift.name], change.metric)
        finding = findings[shift]
        stories = {
            other: "they interact" if other.position == finding.position else "that is not shown"
            for other in findings.values()
        }
        clause = (
            f"the two changes interact: the {shift.label(change.metric)} is {size(change)} "
            f"{'higher' if change.value > 0 else 'lower'} than their separate effects would make it"
        )
        return [places.claim(finding, clause, elsewhere(finding, stories))]
    verdict, clause = "same", "the settings act separately: their effects simply add up"
    if any(is_unsettled(change) for shift in crossed for change in shift.key_measures()):
        verdict, clause = "undecided", "no two settings are shown to interact"
    scope = Scope.common(shift.scope for shift in crossed)
    finding = Finding(topic=Topic.CHANGE, verdict=verdict, subject="interactions", scope=scope)
    return [places.claim(finding, clause, headline=False)]


def _standout_table(found: Sequence[Standout], places: Places) -> list[Table]:
    rows = []
    for standout in found:
        cell, fresh = standout.pick.cell, standout.fresh
        rows.append(
            [
                words.capital(standout.superlative),
                places.name(Scope(players=cell.players, lineup=cell.lineup), counted=True),
                cell.variant,
                f"{label(fresh.metric, cell.game)} {entry(fresh)}",
                "; ".join(tie.cell.variant for tie in standout.ties) or "nothing",
            ]
        )
    columns = ["Which is", "Where", "Settings", "On fresh games", "Ties with"]
    title = "The combinations that stand out"
    return [Table(title=title, columns=columns, rows=rows)] if rows else []


def _interaction_table(crossed: Sequence[Shift]) -> list[Table]:
    found = [(shift, change) for shift in crossed for change in largest(shift.plain_measures())]
    found.sort(key=lambda pair: -pair[1].size)
    note = "Each change is what two settings do together, beyond the sum of what each does alone."
    return change_table("Interactions that matter", found, note=note)
