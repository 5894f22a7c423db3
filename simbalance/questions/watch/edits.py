"""What an edit changed: in the set-ups, and in the games since the last answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from simbalance.questions.common.result import Result
from simbalance.questions.gate.baseline_file import Setup
from simbalance.questions.gate.changes import setup_changes
from simbalance.questions.gate.digests import digest, digest_columns
from simbalance.questions.gate.sentences import named
from simbalance.questions.gate.setups import counterparts, setup_of
from simbalance.questions.topics.asked import asked_metrics
from simbalance.questions.topics.asking import Asked
from simbalance.questions.topics.shift_claims import change_claims, subject_claims
from simbalance.questions.topics.shifts import Shift, largest
from simbalance.reporting import words
from simbalance.reporting.document import Document
from simbalance.reporting.finding import Claim, Scope
from simbalance.reporting.places import Places
from simbalance.runs.store.chunks import Run
from simbalance.stats.comparisons import compare
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import Record, difference_records

if TYPE_CHECKING:
    from rich.console import RenderableType

MOST_TOLD = 3


class Edited(Result):
    """An answer, after what the edit did."""

    def __init__(self, result: Result, edit: Document, data: Record) -> None:
        super().__init__(result._run, result._answer)
        self.report, self._edit, self._data = result.report, edit, data

    def to_json(self) -> dict[str, Any]:
        claims = [claim.record() for claim in self._edit.claims]
        edit = {"findings": self._edit.findings, "claims": claims, **self._data}
        return {"edit": edit, **super().to_json()}

    def __repr__(self) -> str:
        lines = [self._edit.title, *(f"- {finding}" for finding in self._edit.findings)]
        return "\n".join([*lines, super().__repr__()])

    def __rich__(self) -> "RenderableType":
        from rich.console import Group

        from simbalance.reporting.terminal import opening

        return Group(opening(self._edit), super().__rich__())


def led_by_edit(result: Result, last: Result, files: Sequence[str]) -> Edited:
    """`files` have been saved since `last` was answered."""
    changes = _changes(last._run, result._run) if result._run and last._run else []
    pairs = _pairs(result, last)
    differences: list[Record] = []
    claims: list[Claim] = []
    if not pairs:
        remarks = list(_other_verdicts(result, last))[:MOST_TOLD] or ["No verdict has changed."]
        if result._answer.measured:
            remarks = ["No set-up is as it was, so there is nothing to compare."]
    elif all(_are_alike(now, before) for now, before in pairs):
        games = words.count(sum(now.cell.games for now, _ in pairs), "game")
        remarks = [f"The {games} went exactly as before."]
    else:
        assert result._run
        asked = Asked.model_validate(result._run.manifest.details)
        comparisons = compare(pairs, asked.gate)
        differences = difference_records(comparisons)
        shifts = [
            replace(Shift.of(comparison), name=comparison.variant.cell.variant, against="before")
            for comparison in comparisons
        ]
        claims, remarks = _effects(shifts, [now for now, _ in pairs], asked.patterns)
    edit = Document(
        title=f"Saved {words.listed(files, most=4)}. {named('Changed:', changes, most=6)}".strip(),
        claims=claims,
        remarks=remarks,
        basis=[],
    )
    data = {"files": list(files), "changes": changes, "differences": differences}
    return Edited(result, edit, data)


def _setups(run: Run) -> list[Setup]:
    return [setup_of(cell, run.manifest) for cell in run.cells]


def _changes(before: Run, now: Run) -> list[str]:
    phrases = setup_changes(_setups(before), _setups(now))
    if before.manifest.seed != now.manifest.seed:
        phrases.append(f"seed from {before.manifest.seed} to {now.manifest.seed}")
    return phrases


def _pairs(result: Result, last: Result) -> list[tuple[Measurement, Measurement]]:
    """Each cell, and the same one before the edit. They share their luck."""
    if not (result._run and last._run and result._answer.measured):
        return []
    old = _setups(last._run)
    before = {
        setup.key: measured for setup, measured in zip(old, last._answer.measured, strict=True)
    }
    found = counterparts(old, _setups(result._run), any_lineup=True)
    now = zip(result._answer.measured, found, strict=True)
    return [(measured, before[setup.key]) for measured, setup in now if setup]


def _are_alike(now: Measurement, before: Measurement) -> bool:
    """The same games give other figures at another pace, so the estimates are compared too."""
    shared = now.estimates.keys() & before.estimates.keys()
    if any(now[name].value != before[name].value for name in shared):
        return False
    story = digest_columns([])
    return digest(now.cell, story) == digest(before.cell, story)


def _effects(
    shifts: Sequence[Shift], cells: Sequence[Measurement], patterns: Sequence[str]
) -> tuple[list[Claim], list[str]]:
    """Under the variant that the edit changes most, and a word on the others."""
    places = Places(shift.scope for shift in shifts)
    sizes = dict.fromkeys((shift.name for shift in shifts), 0.0)
    for shift in shifts:
        for change in largest(shift.key_measures())[:1]:
            sizes[shift.name] = max(sizes[shift.name], change.size)
    most, *others = sorted(sizes, key=lambda name: -sizes[name])
    own = [shift for shift in shifts if shift.name == most]
    claims = []
    for metrics in asked_metrics(cells, patterns):
        found = {s: [s.differences[m] for m in metrics if m in s.differences] for s in own}
        if found := {shift: changes for shift, changes in found.items() if changes}:
            claims += subject_claims(own, found, places)
    answered = {claim.finding.metric for claim in claims}
    claims += [c for c in change_claims(own, places) if c.finding.metric not in answered]
    told = [claim for claim in claims if claim.headline][:MOST_TOLD]
    claims = [replace(claim, headline=claim in told) for claim in claims]
    if not others:
        return claims, []
    if moved := [words.quoted(name) for name in others if sizes[name]]:
        return claims, [f"The edit matters under {words.listed(moved, most=4)} too."]
    return claims, ["Under the other variants, no change that players would notice is shown."]


def _other_verdicts(result: Result, last: Result) -> Iterator[str]:
    def subject(claim: Claim) -> tuple[str, str, str | None, Scope]:
        finding = claim.finding
        return finding.topic, finding.subject, finding.metric, finding.scope

    verdicts = {subject(claim): claim.finding.verdict for claim in last._answer.document.claims}
    was, now = (answered._answer.data.get("verdict") for answered in (last, result))
    if was != now:
        yield f"The verdict was {was}, and is now {now}."
        return
    for claim in result._answer.document.claims:
        was, now = verdicts.pop(subject(claim), claim.finding.verdict), claim.finding.verdict
        if was != now:
            yield f"Was {was}, now {now}: {claim.text}"
