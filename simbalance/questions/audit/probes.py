"""What the cells of an audit measure: the questions that they put, and the raw answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import polars as pl

from simbalance.questions.audit.luck import luck_share
from simbalance.stats.differences import differences
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.intervals import Z95, bonferroni, share_difference_interval, share_interval
from simbalance.stats.leader_baseline import leader_baseline
from simbalance.stats.metrics import LEADER_STAGES, Source
from simbalance.stats.rows import CellRows
from simbalance.stats.tally import Tally, read_windows

Kind = Literal["table", "rung", "skill", "luck", "never", "always", "style"]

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
    """

    kind: Kind
    subject: str = ""
    against: str = ""
    iterations: int = 0
    """Of the search that `subject` is; 0 if it is none."""


@dataclass(frozen=True)
class Share:
    """A share, or a difference of shares, with its interval."""

    value: float
    low: float
    high: float
    share: bool = True

    def times(self, factor: float) -> "Share":
        low, high = sorted((self.low * factor, self.high * factor))
        return Share(self.value * factor + 0.0, low, high)


def share_of(one: Estimate) -> Share:
    return Share(one.value, one.low, one.high)


class Evidence:
    """An audit's cells, read at one z, so that all its intervals hold together 19 times in 20.

    Whatever was not played, or is not defined, is None.
    """

    def __init__(self, probes: Sequence[Probe], cells: Sequence[CellRows]) -> None:
        self.cells = dict(zip(probes, cells, strict=True))
        self.usual, self.base = probes[0], cells[0]
        self.contested = self.base.players > 1 and not self.base.game.cooperative
        table = self.base.players + len(self.base.role_names) + 1
        counts = {"table": table, "rung": 2, "skill": 2, "style": 2}
        self.intervals = _PACE_INTERVALS + sum(counts.get(probe.kind, 1) for probe in probes)
        self.z = bonferroni(Z95, _LOOKS * self.intervals)
        self._measured: dict[Probe, Measurement] = {}

    def probes(self, kind: Kind) -> list[Probe]:
        return [probe for probe in self.cells if probe.kind == kind]

    def played(self, probe: Probe) -> bool:
        return self.cells[probe].blocks > 0

    def measured(self, probe: Probe) -> Measurement:
        if probe not in self._measured:
            self._measured[probe] = Measurement(self.cells[probe])
        return self._measured[probe]

    def metric(self, name: str, probe: Probe | None = None) -> Share | None:
        """A share at one of the tables of equals; by default, the usual player's."""
        probe = probe or self.usual
        if not self.played(probe) or name not in self.measured(probe):
            return None
        return share_of(self.measured(probe).estimate(name, self.z))

    def wins(self, group: str, probe: Probe) -> dict[str, Share]:
        """The win share of each seat or role."""
        seats = [str(seat + 1) for seat in range(self.base.players)]
        names = seats if group == "seat" else self.base.role_names
        return {name: one for name in names if (one := self.metric(f"win.{group}.{name}", probe))}

    def spread(self, group: str, probe: Probe) -> Share | None:
        """The best seat's or role's win share less the worst one's."""
        if group == "seat":
            return self.metric("seat_spread", probe)
        wins = self.wins(group, probe).values()
        if len(wins) < 2:
            return None
        return Share(
            max(one.value for one in wins) - min(one.value for one in wins),
            max(0.0, max(one.low for one in wins) - min(one.high for one in wins)),
            max(a.high - b.low for a in wins for b in wins if a is not b),
        )

    def edge(self, probe: Probe) -> Share | None:
        """How much more the probe's odd player out wins than the fair share.

        Without rivals the whole table plays alike, and is set against the table of `against`.
        """
        if not self.played(probe):
            return None
        cell = self.cells[probe]
        if self.contested:
            return lone_edge(cell, self.z)
        rival = next(
            other
            for other, rows in self.cells.items()
            if other.kind in ("table", "rung", "style") and rows.labels == (probe.against,)
        )
        if not (blocks := min(cell.blocks, self.cells[rival].blocks)):
            return None
        contrast = {
            Measurement(rows.part(0, blocks), ["outcome.sole"]): weight
            for rows, weight in ((cell, 1.0), (self.cells[rival], -1.0))
        }
        found = differences([contrast], ["outcome.sole"], z=self.z)[0]["outcome.sole"]
        return Share(found.value, found.low, found.high)

    def gain(self, probe: Probe) -> Share | None:
        """The edge as a share of the most that there is to gain: 1 is winning every game."""
        edge = self.edge(probe)
        if edge is None or not self.contested:
            return edge
        gain = edge.times(1 / (1 - 1 / self.base.players))
        return replace(gain, high=min(gain.high, 1.0))

    def beats(self, one: str, other: str) -> bool:
        """Whether the games show one strategy to be the stronger. A search need not be."""
        for probe in (*self.probes("rung"), *self.probes("skill")):
            if {probe.subject, probe.against} == {one, other} and (gain := self.gain(probe)):
                return gain.low > 0 if probe.subject == one else gain.high < 0
        return False

    def lone_wins(self, probe: Probe) -> Share:
        """The win share of a probe's odd player out."""
        name = f"win.strategy.{probe.subject}"
        return share_of(Measurement(self.cells[probe], [name]).estimate(name, self.z))

    def fair_share(self, probe: Probe) -> float:
        """What each player would win if all were equal, given the games that nobody wins."""
        return Measurement(self.cells[probe], ["win_share.mean"])["win_share.mean"].value

    def luck(self, probe: Probe) -> Share | None:
        found = luck_share(self.cells[probe], LUCK_REPEATS, self.z) if self.played(probe) else None
        return share_of(found) if found else None

    @cached_property
    def idle_turns(self) -> Share:
        """The share of turns that hold no choice, at least: one turn may hold several."""
        idle = (pl.col("turns") - pl.col("choices")).clip(lower_bound=0)
        tally = _tally(self.base, Source("idle", "games", idle, pl.col("turns"), share=True))
        return Share(tally.mean, *share_interval(tally.mean, tally.mean_se, tally.blocks, self.z))

    def normal_conversion(self, stage: int) -> float:
        """The most that the sole leader would win if scores only drifted at random.

        The no-effect baseline picks a leader in every game. Leaving out the level games leaves
        larger leads, so it is raised by as much as their leaders could have pulled it down.
        """
        measured, column = self.measured(self.usual), f"leader_won_{stage}"
        led = pl.when(pl.col("lead_changes").is_not_null()).then(pl.col(column).is_not_null())
        sole = _tally(self.base, Source("led", "games", led, share=True)).mean
        return min(1.0, (leader_baseline(measured, stage) - (1 - sole) / self.base.players) / sole)


def lone_edge(cell: CellRows, z: float) -> Share:
    """The win share of the first place's strategy less the table's mean, block by block.

    Every seating of a block has the same luck, so what the odd player does not change cancels.
    """
    alone = (pl.col("strategy") == cell.strategies[0]).cast(pl.Float64)
    excess = pl.col("win_share") * (alone * cell.players - 1)
    tally = _tally(cell, Source("edge", "seats", excess, share=True))
    edge = round(tally.mean, 12) + 0.0
    se = tally.mean_se * math.sqrt(tally.blocks / max(tally.blocks - 1, 1))
    low, high = share_difference_interval(edge, se, tally.blocks, z)
    return Share(edge, max(low, -1 / cell.players), min(high, 1 - 1 / cell.players))


def _tally(cell: CellRows, source: Source) -> Tally:
    tally = Tally(source, histogram=False, squares=False)
    for _, window in read_windows(cell, [source], cell.windows()):
        tally.add(window)
    return tally
