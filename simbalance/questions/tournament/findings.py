"""A tournament's verdicts: who is best, who beats whom, and who gains when the rules change."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from simbalance.questions.tournament.league import League, leagues_of
from simbalance.questions.tournament.matchups import cycles_in, matchups_of
from simbalance.questions.tournament.ratings import ratings_of
from simbalance.reporting.finding import Finding, Scope, Topic
from simbalance.reporting.words import Ranged
from simbalance.stats.differences import differences, judge
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.rows import CellRows
from simbalance.stats.tolerances import SHARE_MARGIN

ALL_TABLES = "tournament"
"""The line-up of a figure that is taken over all the tables."""


class Rank(StrEnum):
    BEST = "best"
    LEVEL = "level"
    UNDECIDED = "undecided"
    WINS_ALIKE = "wins alike"
    NO_DECISIONS = "no decisions"
    CYCLE = "cycle"
    BEATS = "beats"


class Standings:
    """All that is found in one league. Strategies that never meet have no matchups or ratings."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.scope = Scope(league.variant, league.players, ALL_TABLES)
        self.cells = [Measurement(table.cell) for table in league.tables]
        self.game = self.cells[0].cell.game
        self.has_decisions = any(table.cell.has_choices for table in league.tables)
        self.matchups = matchups_of(league) if league.contested else {}
        self.ratings = ratings_of(league) if league.contested else {}
        self.cycles = cycles_in(self.matchups)
        best = max(share.value for share in league.win_shares.values())
        self.margin = SHARE_MARGIN if league.contested else min(SHARE_MARGIN, best / 10)
        """A gap too small to matter. Where one game in fifty is won, a whole point is not."""
        self.winner = self._by_wins()
        self.changes: list[Finding] = []
        """From the first variant, the greatest gain first."""
        self.other_rankings: list[Finding] = []
        """Without rivals, scores rank strategies too, and so does speed if every game is won."""
        if self.has_decisions and not league.contested:
            if self.game.score_matters and all("score.mean" in cell for cell in self.cells):
                self.other_rankings.append(self._by(Topic.SCORE, "score.mean", sign=1))
            if league.fair == 1:
                self.other_rankings.append(self._by(Topic.LENGTH, "turns.mean", sign=-1))

    def metric(self, label: str) -> str:
        return f"{'won' if self.game.cooperative else 'win'}.strategy.{label}"

    def rings(self) -> list[Finding]:
        """Each cycle. Its evidence is each member's matchup against the next."""
        cycle = Finding(topic=Topic.STRATEGY, verdict=Rank.CYCLE, scope=self.scope)
        return [
            replace(cycle, evidence=tuple(map(self._beats, ring, (*ring[1:], ring[0]))))
            for ring in self.cycles
        ]

    def upsets(self) -> list[Finding]:
        """The strategies that clearly beat the one that wins most overall."""
        return [
            self._beats(rival, beaten)
            for (rival, beaten), matchup in self.matchups.items()
            if beaten == self.winner.subject and matchup.low > 0.5
        ]

    def compare_with(self, before: League, z: float) -> None:
        self.changes = [
            replace(
                self._found(judge(change.low, change.high, self.margin), label, change, 0.0),
                topic=Topic.CHANGE,
                about=Topic.STRATEGY,
                metric=self.metric(label),
            )
            for label, change in self.league.changes_from(before, z).items()
        ]

    def _found(
        self, verdict: str, label: str, effect: Ranged, reference: float | None = None
    ) -> Finding:
        return Finding(
            topic=Topic.STRATEGY,
            verdict=verdict,
            subject=label,
            effect=effect,
            reference=reference,
            scope=self.scope,
        )

    def _beats(self, winner: str, loser: str) -> Finding:
        return self._found(Rank.BEATS, winner, self.matchups[winner, loser], 0.5)

    def _ranked(
        self, top: str, effect: Ranged, gaps: Mapping[str, Ranged], margin: float
    ) -> Finding:
        """Whether `top` is ahead of all the others. Its evidence is its gap to each of them."""
        evidence = tuple(
            self._found(judge(gap.low, gap.high, margin), rival, gap) for rival, gap in gaps.items()
        )
        verdicts = {gap.verdict for gap in evidence}
        verdict = Rank.LEVEL if "same" in verdicts else Rank.BEST
        if "undecided" in verdicts:
            verdict = Rank.UNDECIDED
        return replace(self._found(verdict, top, effect), evidence=evidence)

    def _by_wins(self) -> Finding:
        league = self.league
        if not self.has_decisions:
            return Finding(topic=Topic.CHOICES, verdict=Rank.NO_DECISIONS, scope=self.scope)
        top, share = next(iter(league.win_shares.items()))
        gaps = {worse: gap for (better, worse), gap in league.gaps.items() if better == top}
        found = self._ranked(top, share, gaps, self.margin)
        if league.fair in (0, 1):
            found = replace(found, verdict=Rank.WINS_ALIKE)
        fair = league.fair if league.contested else None
        return replace(found, metric=self.metric(top), reference=fair)

    def _by(self, topic: Topic, metric: str, sign: int) -> Finding:
        top, *others = sorted(self.cells, key=lambda cell: -sign * cell[metric].value)
        z = bonferroni(Z95, math.comb(len(self.cells), 2))
        found = differences([{top: sign, other: -sign} for other in others], [metric], z=z)
        gaps = {other.cell.labels[0]: gap[metric] for other, gap in zip(others, found, strict=True)}
        ranked = self._ranked(top.cell.labels[0], top[metric], gaps, found[0][metric].margin)
        return replace(ranked, topic=topic, metric=metric)


def judge_leagues(cells: Sequence[CellRows]) -> list[Standings]:
    """Each variant is compared with the first, and all those intervals hold together."""
    leagues = leagues_of(cells)
    found = [Standings(league) for league in leagues]
    first = {league.players: league for league in reversed(leagues)}
    later = [standings for standings in found if standings.league not in first.values()]
    z = bonferroni(Z95, sum(len(standings.league.labels) for standings in later))
    for standings in later:
        standings.compare_with(first[standings.league.players], z)
    return found
