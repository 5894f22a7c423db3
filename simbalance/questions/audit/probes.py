"""What the cells of an audit measure: the questions that they put, and the raw answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import polars as pl

from simbalance.questions.audit.luck import luck_share
from simbalance.questions.common.course.measures import point
from simbalance.reporting.words import Point, Ranged
from simbalance.stats.differences import Difference, differences
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.grouped import Mean
from simbalance.stats.intervals import Z95, bonferroni, share_difference_interval, share_interval
from simbalance.stats.leader_baseline import leader_baseline
from simbalance.stats.metrics import LEADER_STAGES, Source
from simbalance.stats.rows import CellRows
from simbalance.stats.tally import Tally, read_windows

ProbeKind = Literal["table", "rung", "skill", "luck", "never", "always", "style", "cards"]

LUCK_REPEATS = 8
# What one look leaves open gets a second, so everything may be judged twice.
_LOOKS = 2
_PACE_INTERVALS = 2 + len(LEADER_STAGES)


@dataclass(frozen=True)
class Probe:
    """The question that one cell puts. The first probe of an audit is the usual player's table.

    table: everybody plays `subject`.
    rung, skill, style: one `subject` meets a table of `against`.
    luck: the stream `subject` repeats; all the streams, if it is empty.
    never, always: one player is denied the option `subject`, or made to take it.
    cards: the usual players make some choices by lot, as for the question `cards`.
    """

    kind: ProbeKind
    subject: str = ""
    against: str = ""
    iterations: int = 0
    """Of the search that `subject` is; 0 if it is none."""


class _MeasuredAt(Measurement):
    """A measurement whose intervals are all at one z."""

    def __init__(self, cell: CellRows, z: float) -> None:
        super().__init__(cell)
        self._z = z

    def estimate(self, name: str, z: float | None = None) -> Estimate:
        return super().estimate(name, z or self._z)


class Evidence:
    """An audit's cells, read at one z, so that all its intervals hold together 19 times in 20.

    Whatever was not played, or is not defined, is None.
    """

    def __init__(
        self, probes: Sequence[Probe], cells: Sequence[CellRows], judged_luck: Mean | None = None
    ) -> None:
        self.cells = dict(zip(probes, cells, strict=True))
        self.usual, self.base = probes[0], cells[0]
        table = self.base.players + len(self.base.role_names) + 1
        counts = {"table": table, "rung": 2, "skill": 2, "style": 2}
        self.intervals = _PACE_INTERVALS + sum(counts.get(probe.kind, 1) for probe in probes)
        self.z = bonferroni(Z95, _LOOKS * self.intervals)
        self.judged_luck = point(judged_luck, self.z) if judged_luck else None
        """Luck's share as a trained player sees it, if one was at hand."""
        played = [probe for probe in self.probes("table") if self.cells[probe].blocks]
        self.tables = {probe: _MeasuredAt(self.cells[probe], self.z) for probe in played}
        """The tables of equals that were played."""
        self.measured: Measurement = self.tables[self.usual]

    def probes(self, *kinds: ProbeKind) -> list[Probe]:
        return [probe for probe in self.cells if probe.kind in kinds]

    def spread(self, group: str, probe: Probe) -> Ranged | None:
        """How much more the best seat, role or side wins than the worst."""
        table, sides = self.tables.get(probe), self.base.sides
        if table is None:
            return None
        if sides and sides[0].group == group:
            return table["side_spread"]
        if group == "seat":
            return table["seat_spread"]
        names = (f"win.role.{role}" for role in self.base.role_names)
        wins = [table[name] for name in names if name in table]
        if len(wins) < 2:
            return None
        return Point(
            max(role.value for role in wins) - min(role.value for role in wins),
            max(0.0, max(role.low for role in wins) - min(role.high for role in wins)),
            max(a.high - b.low for a in wins for b in wins if a is not b),
            share=True,
        )

    def edge(self, probe: Probe) -> Point | None:
        """How much more the probe's odd player out wins than the fair share."""
        if self.base.contested:
            return _lone_edge(self.cells[probe], self.z) if self.cells[probe].blocks else None
        found = self.paired_wins(probe)
        return Point(found.value, found.low, found.high, share=True) if found else None

    def paired_wins(self, probe: Probe) -> Difference | None:
        """Without rivals the whole table plays alike, and is set against the table of `against`."""
        tables = (self.cells[other] for other in self.probes("table", "rung"))
        own, rival = self.cells[probe], next(t for t in tables if t.labels == (probe.against,))
        if not (blocks := min(own.blocks, rival.blocks)):
            return None
        contrast = {
            Measurement(rows.part(0, blocks), ["outcome.sole"]): weight
            for rows, weight in ((own, 1.0), (rival, -1.0))
        }
        return differences([contrast], ["outcome.sole"], z=self.z)[0]["outcome.sole"]

    def gain(self, probe: Probe) -> Point | None:
        """The edge as a share of the most that there is to gain: 1 is winning every game."""
        edge = self.edge(probe)
        if edge is None or not self.base.contested:
            return edge
        gain = scaled(edge, 1 / (1 - 1 / self.base.players))
        return replace(gain, high=min(gain.high, 1.0))

    def wins(self, probe: Probe) -> Estimate:
        """The win share of a match's odd player out."""
        name = f"win.strategy.{probe.subject}"
        return Measurement(self.cells[probe], [name]).estimate(name, self.z)

    def games_won(self, probe: Probe) -> float:
        """The share of a probe's games that anybody wins."""
        won = pl.col("outcome").is_in(["sole", "shared"])
        return _tally(self.cells[probe], Source("won", "games", won, share=True)).mean

    @cached_property
    def stakes(self) -> float:
        """The share of games that good play has to work with.

        It is what the best table wins. Without rivals it is also no more than the worst one loses.
        """
        probes = self.probes("table", "rung", "skill")
        won = [self.games_won(probe) for probe in probes if self.cells[probe].blocks]
        return max(won) if self.base.contested else min(max(won), 1 - min(won))

    @cached_property
    def luck(self) -> dict[str, Point | None]:
        """By source. The empty name stands for all of them."""
        shares = {
            probe.subject: luck_share(self.cells[probe], LUCK_REPEATS, self.z)
            for probe in self.probes("luck")
        }
        # Both measures can only miss some of the luck, so the higher is the nearer.
        repeated = shares.get("")
        if self.judged_luck and repeated and self.judged_luck.low >= repeated.low:
            shares[""] = self.judged_luck
        return shares

    @property
    def is_luck_judged(self) -> bool:
        return self.judged_luck is not None and self.luck.get("") is self.judged_luck

    def idle_turns(self) -> Point:
        """The share of turns that hold no choice, at least: one turn may hold several."""
        idle = (pl.col("turns") - pl.col("choices")).clip(lower_bound=0)
        tally = _tally(self.base, Source("idle", "games", idle, pl.col("turns"), share=True))
        low, high = share_interval(tally.mean, tally.mean_se, tally.blocks, self.z)
        return Point(tally.mean, low, high, share=True)

    def normal_conversion(self, stage: int) -> float:
        """The most that the sole leader would win if scores only drifted at random.

        The no-effect baseline picks a leader in every game. Leaving out the level games leaves
        larger leads, so it is raised by as much as their leaders could have pulled it down.
        """
        column = f"leader_won_{stage}"
        led = pl.when(pl.col("lead_changes").is_not_null()).then(pl.col(column).is_not_null())
        sole = _tally(self.base, Source("led", "games", led, share=True)).mean
        baseline = leader_baseline(self.measured, stage)
        return min(1.0, (baseline - (1 - sole) / self.base.players) / sole)


def scaled(share: Point, factor: float) -> Point:
    low, high = sorted((share.low * factor, share.high * factor))
    return Point(share.value * factor + 0.0, low, high, share=True)  # + 0.0 turns -0.0 into 0.0


def _lone_edge(cell: CellRows, z: float) -> Point:
    """The win share of the first place's strategy less the table's mean, block by block.

    Every seating of a block has the same luck, so what the odd player does not change cancels.
    """
    alone = (pl.col("strategy") == cell.strategies[0]).cast(pl.Float64)
    excess = pl.col("win_share") * (alone * cell.players - 1)
    tally = _tally(cell, Source("edge", "seats", excess, share=True))
    edge = round(tally.mean, 12) + 0.0
    se = tally.mean_se * math.sqrt(tally.blocks / max(tally.blocks - 1, 1))
    low, high = share_difference_interval(edge, se, tally.blocks, z)
    return Point(edge, max(low, -1 / cell.players), min(high, 1 - 1 / cell.players), share=True)


def _tally(cell: CellRows, source: Source) -> Tally:
    tally = Tally(source, histogram=False, squares=False)
    for _, window in read_windows(cell, [source], cell.windows()):
        tally.add(window)
    return tally
