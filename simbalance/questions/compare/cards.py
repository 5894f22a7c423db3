"""The cards that differ between the sides of a comparison, by name, and what they are worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from simbalance.questions.common.lots import Card, Pilot, cards_of
from simbalance.questions.common.result import Answer
from simbalance.questions.topics.worth import Appraisal, CardVerdict, Judged, appraise, worth_record
from simbalance.questions.topics.worth_words import in_points, spoken
from simbalance.reporting import words
from simbalance.reporting.document import Table
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.runs.notices import notice
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import CellRecord
from simbalance.runs.tables.changes import RowChange, row_changes
from simbalance.runs.workers.runner import Runner

MOST_CELLS_WITH_LOTS = 12
_MOST_TOLD = 3


class RowWorth(BaseModel):
    """What `cards` would say of one row of a table, in one cell."""

    cell: int
    row: tuple[str, int]
    judged: Judged


WorthsByRow = Mapping[tuple[str, int], Judged]
"""By table and row, from 1."""


@dataclass(frozen=True)
class Edition:
    """One of the two things that are compared: its rules, and what its cards are worth."""

    name: str
    cell: CellRecord
    worths: WorthsByRow


def pairs_in(cells: Sequence[CellRecord]) -> list[tuple[int, int]]:
    """Each later variant's cell, and the first variant's with the same players."""
    firsts: dict[object, int] = {}
    pairs = [
        (at, firsts.setdefault((cell.players, cell.lineup), at)) for at, cell in enumerate(cells)
    ]
    return [(new, old) for new, old in pairs if new != old]


def measure_changed_cards(runner: Runner) -> list[RowWorth]:
    """Play the cells whose cards differ again, with lots. Only the first line-up is asked."""
    run, experiment = runner.run, runner.experiment
    wanted: dict[int, dict[tuple[str, int], None]] = {}
    for new, old in pairs_in(run.cells):
        if run.cells[new].lineup == run.cells[0].lineup:
            for change in row_changes(run.cells[old].settings, run.cells[new].settings):
                for index, row in ((old, change.row_before), (new, change.row_after)):
                    wanted.setdefault(index, {})[change.table, row] = None
    cards = {index: cards_of(runner.cells[index]) for index in wanted}
    needed = [
        index
        for index, rows in wanted.items()
        if any((card.table, card.row) in rows for card in cards[index])
    ]
    if not 0 < len(needed) <= MOST_CELLS_WITH_LOTS:
        return []
    notice("Playing as many games again, to measure what the changed cards are worth.")
    shares: dict[int, float] = {}
    found = []
    for index in needed:
        cell, games = runner.cells[index], run.blocks[index] * run.cells[index].block_size
        if cell.players not in shares:
            shares[cell.players] = Pilot(cell, experiment).lot_share
        worths = _by_row(appraise(cell, cards[index], experiment, games, shares[cell.players]))
        rows = (row for row in wanted[index] if row in worths)
        found += [RowWorth(cell=index, row=row, judged=worths[row]) for row in rows]
    return found


def _by_row(appraisal: Appraisal) -> WorthsByRow:
    """Of several options for one row, such as buying and playing it, the first."""
    return {
        (judged.card.table, judged.card.row): judged
        for judged in reversed(appraisal.cards.values())
    }


def editions_within(run: Run, worths: Sequence[RowWorth]) -> list[tuple[Edition, Edition]]:
    def edition(index: int) -> Edition:
        own = {worth.row: worth.judged for worth in worths if worth.cell == index}
        return Edition(run.cells[index].variant, run.cells[index], own)

    return [(edition(new), edition(old)) for new, old in pairs_in(run.cells)]


def editions_between(
    run: Run, first: Run, pairs: Sequence[tuple[int, int]]
) -> list[tuple[Edition, Edition]]:
    """Of two stored runs. Their worths are known if they are runs of `cards` or `audit`."""
    if not any(any(row_changes(first.cells[o].settings, run.cells[n].settings)) for n, o in pairs):
        return []
    with_lots = [(new, old) for new, old in pairs if run.cells[new].lot_share]
    return [
        (_stored_edition(run, new), _stored_edition(first, old)) for new, old in with_lots or pairs
    ]


def _stored_edition(run: Run, index: int) -> Edition:
    worths: WorthsByRow = {}
    if run.cells[index].lot_share and (cards := run.manifest.details.get("cards")):
        worths = _by_row(Appraisal(run, index, list(map(Card.model_validate, cards))))
    return Edition(str(run.folder), run.cells[index], worths)


@dataclass(frozen=True)
class _Edit:
    change: RowChange
    scope: Scope
    before: Judged | None
    after: Judged | None

    @property
    def name(self) -> str:
        name = self.change.name
        return spoken(f"row {name} of {self.change.table}" if name.isdecimal() else name)


def with_card_changes(answer: Answer, editions: Sequence[tuple[Edition, Edition]]) -> Answer:
    """The changed rows come first if their worth is known, and otherwise second."""
    groups = [edits for new, old in editions if (edits := _edits(new, old))]
    if not groups:
        return answer
    measured = [edits for edits in groups if any(edit.before or edit.after for edit in edits)]
    # Without worths, the same edits at another table would only be told again.
    by_variant: dict[str | None, list[_Edit]] = {}
    for edits in groups:
        by_variant.setdefault(edits[0].scope.variant, edits)
    groups = measured or list(by_variant.values())
    places = Places(edits[0].scope for edits in groups)
    own = [_claim(edits, places, headline=edits is groups[0]) for edits in groups]
    claims, every = list(answer.document.claims), [edit for edits in groups for edit in edits]
    asked_first = bool(claims) and claims[0].finding.topic != Topic.CHANGE
    place = 0 if measured and not asked_first else 1
    document = replace(
        answer.document,
        claims=[*claims[:place], *own, *claims[place:]],
        tables=[*answer.document.tables, _table(every, places, bool(measured))],
    )
    return replace(answer, document=document, data={**answer.data, "cards": [*_records(every)]})


def _edits(new: Edition, old: Edition) -> list[_Edit]:
    """The largest change in worth comes first."""
    edits = [
        _Edit(
            change,
            Scope(new.name, new.cell.players, new.cell.lineup),
            old.worths.get((change.table, change.row_before)),
            new.worths.get((change.table, change.row_after)),
        )
        for change in row_changes(old.cell.settings, new.cell.settings)
    ]
    return sorted(edits, key=lambda edit: -abs(_moved(edit)))


def _moved(edit: _Edit) -> float:
    before, after = (
        judged.worth.value if judged and judged.worth else 0.0
        for judged in (edit.before, edit.after)
    )
    return after - before


def _claim(edits: Sequence[_Edit], places: Places, headline: bool) -> Claim:
    first = edits[0]
    told = [_tell(edit, fully=edit is first) for edit in edits[:_MOST_TOLD]]
    if rest := edits[_MOST_TOLD:]:
        told.append(f"Also changed: {words.listed(edit.name for edit in rest)}.")
    if any(judged and judged.worth for judged in (first.before, first.after)):
        told.append("Worth is in percentage points of the taker's chance of winning.")
    if place := places.name(first.scope):
        told[0] = f"{words.capital(place)}, {told[0]}"
    now = first.after
    finding = Finding(
        topic=Topic.CARDS,
        verdict=now.verdict if now else CardVerdict.UNDECIDED,
        subject=first.change.name,
        metric=f"worth.{now.card.name}" if now else None,
        effect=now.worth if now else None,
        reference=now.par if now else None,
        scope=first.scope,
    )
    return Claim(finding, words.capital(" ".join(told)), headline)


def _tell(edit: _Edit, fully: bool) -> str:
    """Such as "Dragon: cost 3 to 7, worth 16 points to 3."."""
    text = f"{edit.name}: {edit.change.told}"
    known = [judged for judged in (edit.before, edit.after) if judged and judged.worth]
    worths = [judged.worth for judged in known if judged.worth]
    if not worths:
        return f"{text}."
    text += f", worth {in_points(worths[0].value)} points"
    if len(worths) == 2:
        text += f" to {in_points(worths[1].value)}"
    elif edit.before and edit.after:
        seldom = "after" if edit.before.worth else "before"
        text += f" {'before' if edit.before.worth else 'after'}, and too seldom a choice {seldom}"
    doubt = max(worth.high - worth.value for worth in worths)
    text += f" (give or take {in_points(doubt)})." if doubt > 0.015 else "."
    if not fully or len(known) < 2:
        return text
    before, after = known
    verdict = f"it goes from {before.verdict} to {after.verdict}"
    if before.verdict == after.verdict:
        verdict = f"it is still {after.verdict}"
    if before.par is None or after.par is None or before.card.price == after.card.price:
        return (
            text
            if after.verdict == before.verdict == CardVerdict.UNDECIDED
            else f"{text} So {verdict}."
        )
    pars = f"{in_points(before.par)} and {in_points(after.par)}"
    return f"{text} Usual cards at those prices are worth {pars}, so {verdict}."


def _table(edits: Sequence[_Edit], places: Places, measured: bool) -> Table:
    def worth(judged: Judged | None) -> str:
        return f"{words.change(judged.worth)}, {judged.verdict}" if judged and judged.worth else "–"

    rows = []
    for edit in edits:
        place = places.name(edit.scope)
        row = [f"{edit.name} ({place})" if place else edit.name, edit.change.told]
        rows.append([*row, worth(edit.before), worth(edit.after)] if measured else row)
    return Table(
        title="The rows that were changed",
        columns=["Name", "Change", *(["Worth before", "Worth after"] if measured else [])],
        rows=rows,
        topic=Topic.CARDS,
    )


def _records(edits: Sequence[_Edit]) -> Iterator[dict[str, Any]]:
    for edit in edits:
        record = vars(edit.scope) | {"table": edit.change.table, "name": edit.change.name}
        record["change"] = edit.change.told
        for when, judged in (("before", edit.before), ("after", edit.after)):
            record |= {f"{key}_{when}": value for key, value in worth_record(judged).items()}
        yield record
