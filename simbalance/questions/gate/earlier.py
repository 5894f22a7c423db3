"""Today's checks, measured from an earlier baseline too: the anchor's, or the base branch's.

An earlier baseline cannot be renewed, so whatever it lacks is passed over and named.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from simbalance.errors import BaselineError
from simbalance.questions.gate.baseline_file import Baseline, Setup, StoredCell
from simbalance.questions.gate.changes import changes, setup_name
from simbalance.questions.gate.judging import CellChecks, Kind, MetricCheck
from simbalance.questions.gate.outcomes import Anchoring
from simbalance.questions.gate.setups import counterparts
from simbalance.questions.gate.watching import Watch, games_lacking, gate_of
from simbalance.questions.gate.yardsticks import Anchor, Base


@dataclass(frozen=True)
class Today:
    """For each cell: what is played, its data files, what is watched, and its own baseline."""

    setups: Sequence[Setup]
    files: Sequence[Mapping[str, str]]
    watched: Sequence[Watch]
    stored: Sequence[StoredCell]

    def changes_since(self, baseline: Baseline) -> list[str]:
        return changes(baseline, self.setups, self.files, gate_of(self.watched))


class Earlier:
    def __init__(self, ref: str, baseline: Baseline, today: Today, kind: Kind) -> None:
        self.ref, self.baseline, self._today, self._kind = ref, baseline, today, kind
        # A change of players is a change that a branch makes, but is no drift from a release.
        found = counterparts(baseline.cells, today.setups, any_lineup=kind is Kind.BRANCH)
        self._cells = {index: cell for index, cell in enumerate(found) if cell}
        self._watched = {at: today.watched[at].within(cell) for at, cell in self._cells.items()}
        self._same = {at for at, cell in self._cells.items() if cell.has_games_of(today.stored[at])}

    @classmethod
    def anchor(cls, anchor: Anchor, today: Today) -> Self:
        earlier = cls(anchor.ref, anchor.baseline, today, Kind.ANCHOR)
        if not any(watch.drifting for watch in earlier._watched.values()):
            raise BaselineError(
                f"The baseline at the anchor {anchor.ref} has none of the set-ups and metrics "
                "that are watched now. Set anchor to a later release, or remove it."
            )
        return earlier

    @classmethod
    def base(cls, base: Base, today: Today) -> Self:
        return cls(base.ref, base.baseline, today, Kind.BRANCH)

    @property
    def games_differ(self) -> bool:
        """Whether it holds other games than today's baseline, although both had the same luck."""
        own = self._today.stored
        return any(
            cell.digest_columns == own[index].digest_columns
            and cell.digests[0].blocks == own[index].digests[0].blocks
            and cell.digests[0] != own[index].digests[0]
            for index, cell in self._cells.items()
        )

    def further_checks(self, identical: Collection[int]) -> int:
        """How many more chances to err it adds.

        None where it repeats today's baseline, nor where the replay has settled that one's checks.
        """
        return sum(
            len(watch.drifting)
            for index, watch in self._watched.items()
            if index not in self._same and index not in identical
        )

    def checks(self, index: int, own: CellChecks, z: float) -> list[MetricCheck]:
        """One for each of the cell's own checks on drift, with whatever that has measured."""
        if index not in self._cells:
            return []
        cell, watch = self._cells[index], self._watched[index]
        before = watch.estimates(cell, round(z, 4) / self.baseline.z)
        tolerances, same = watch.tolerances(cell), index in self._same
        return [
            check.since(before[check.metric], tolerances[check.metric], self._kind, same)
            for check in own.checks
            if check.kind is Kind.DRIFT and check.metric in before
        ]

    def anchoring(self) -> Anchoring:
        lacking: list[str] = []
        for index, watch in enumerate(self._today.watched):
            if index in self._watched:
                lacking += [n for n in watch.drifting if n not in self._watched[index].drifting]
            elif watch.drifting:
                lacking.append(setup_name(self._today.setups[index]))
        return Anchoring(
            ref=self.ref,
            changes=self._today.changes_since(self.baseline),
            lacking=list(dict.fromkeys(lacking)),
            too_small=games_lacking([*self._watched.values()], [*self._cells.values()]) > 0,
        )
