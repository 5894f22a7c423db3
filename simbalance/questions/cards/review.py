"""All that is known of each card: its worth, how the players use it, and a price for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from simbalance.questions.cards.opinions import CardOpinion
from simbalance.questions.cards.pricing import Trial, suggestions
from simbalance.questions.common.lots import Card, offers_of
from simbalance.questions.topics.worth import Appraisal, Judged
from simbalance.reporting.finding import Holds
from simbalance.reporting.reducers import holds_for_all
from simbalance.runs.store.chunks import Run

WATCHED, WITH_LOTS = 0, 1
"""The cells of a run."""


@dataclass(frozen=True)
class Use:
    """What the players do with a card when they are left to choose."""

    offered: float = 0.0
    """The share of players who get the choice in a game."""
    taken: float = 0.0
    """The share of players who take it in a game."""
    pick_rate: float | None = None
    """The share of offers that are taken up."""
    win_when_taken: float | None = None


class Review:
    def __init__(
        self,
        run: Run,
        cards: Sequence[Card],
        trials: Sequence[Trial],
        opinions: Sequence[CardOpinion],
    ) -> None:
        self.opinions, self.players = opinions, run.cells[WATCHED].lineup
        self.appraisal = Appraisal(run, WITH_LOTS, cards)
        self.cards, self.trials = list(self.appraisal.cards.values()), trials
        self.lot_share = run.cells[WITH_LOTS].lot_share or 0.0
        self.prices = suggestions(self.cards, trials)
        self.uses = dict.fromkeys(self.appraisal.cards, Use()) | _uses(run)

    def holds(self, judged: Judged) -> Holds:
        return holds_for_all(opinion.holds(judged) for opinion in self.opinions)


def _uses(run: Run) -> dict[str, Use]:
    cell, took = run.cells[WATCHED], pl.col("takings") > 0
    parts = [
        rows.group_by("game_id", "seat", "option")
        .agg(offers=pl.len(), takings=pl.col("taken").sum(), won=pl.col("won").first())
        .group_by("option")
        .agg(
            pl.col("offers", "takings").sum(),
            offered=pl.len(),
            takers=took.sum(),
            won=pl.col("won").filter(took).sum(),
        )
        for rows in offers_of(run, WATCHED)()
    ]
    players = run.blocks[WATCHED] * cell.block_size * cell.players
    return {
        sums["option"]: Use(
            offered=sums["offered"] / players,
            taken=sums["takers"] / players,
            pick_rate=sums["takings"] / sums["offers"],
            # Rounded, since the order in which shared wins are added up may vary.
            win_when_taken=round(sums["won"] / sums["takers"], 9) if sums["takers"] else None,
        )
        for sums in pl.concat(parts).group_by("option").sum().iter_rows(named=True)
    }
