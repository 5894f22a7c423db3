"""Each card's worth, and the verdict on it. `cards`, `audit` and `compare` all judge by this."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from simbalance.questions.common.lots import Card, Pilot, offers_of, played_in_memory, with_lots
from simbalance.reporting.finding import Position
from simbalance.reporting.reducers import against
from simbalance.reporting.words import Point
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.stats.combos import Combo, combos
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.par import pars
from simbalance.stats.records import Record
from simbalance.stats.worth import worths

# Of the spread of a game's result: two points where half the games are won.
_MARGIN_IN_SDS = 0.04
# Over a half, so that some price always leaves a card within the margin.
_MARGIN_IN_PRICE_STEPS = 2 / 3
# A dear card that is on offer this seldom, against most cards, is out of the players' reach.
_OUT_OF_REACH = 0.02


class CardVerdict(StrEnum):
    STRONG = "strong"
    WEAK = "weak"
    FAIR = "fair"
    UNDECIDED = "undecided"

    @property
    def is_off(self) -> bool:
        return self in (CardVerdict.STRONG, CardVerdict.WEAK)


_VERDICTS = {
    Position.ABOVE: CardVerdict.STRONG,
    Position.BELOW: CardVerdict.WEAK,
    Position.LEVEL: CardVerdict.FAIR,
    Position.OPEN: CardVerdict.UNDECIDED,
}


@dataclass(frozen=True)
class Judged:
    card: Card
    verdict: CardVerdict = CardVerdict.UNDECIDED
    worth: Point | None = None
    """With its 95% interval. None if too few lots fell on it."""
    par: float | None = None
    """What its peers are worth, at its price. None if it has none."""
    excess: Point | None = None
    """Worth less par, with an interval that holds for all the cards at once."""
    margin: float = 0.0
    harms: bool = False
    """Whether its taker would do better to take nothing."""
    against_nothing: bool = False
    out_of_reach: bool = False
    slope: float = 0.0
    """Of par against price; 0 where no rise is shown."""
    step: float = 1
    """From one price to the next."""
    group: int = 0
    """Peers have the same number."""

    @property
    def size(self) -> float:
        """How far off it is."""
        harm = -self.worth.value if self.worth and self.harms else 0.0
        return max(abs(self.excess.value) if self.excess else 0.0, harm)


def worth_record(judged: Judged | None) -> Record:
    worth = judged.worth if judged else None
    value, low, high = (worth.value, worth.low, worth.high) if worth else (None, None, None)
    par, verdict = (judged.par, judged.verdict.value) if judged else (None, None)
    return {"worth": value, "low": low, "high": high, "par": par, "verdict": verdict}


class Appraisal:
    """The cards of one cell with lots. `cards` has them by name, in the game's order."""

    def __init__(self, run: Run, cell: int, cards: Sequence[Card]) -> None:
        self._cards, self._pieces = cards, offers_of(run, cell)
        self._worths = found = worths(self._pieces, [card.name for card in cards])
        self.margin = _MARGIN_IN_SDS * math.sqrt(found.wins * (1 - found.wins))
        self.wins = found.wins
        # Each card is tested against its par, and against nothing.
        self._z = bonferroni(Z95, 2 * int(np.isfinite(found.value).sum()))
        judged = {
            peer.card.name: replace(peer, group=number)
            for number, group in enumerate(self._groups())
            for peer in self._judge(group)
        }
        self.cards = {card.name: judged[card.name] for card in cards}

    def called(self, verdict: CardVerdict) -> list[Judged]:
        """The furthest off come first."""
        found = [judged for judged in self.cards.values() if judged.verdict == verdict]
        return sorted(found, key=lambda judged: -judged.size)

    @cached_property
    def combos(self) -> tuple[list[Combo], int]:
        """The pairs that combine, and how many were tried."""
        return combos(self._pieces, list(self.cards), self._worths, self.margin)

    def _groups(self) -> list[list[int]]:
        """Peers: the rows of a table, or else options that compete for the same choices."""
        from scipy.sparse.csgraph import connected_components

        _, parts = connected_components(self._worths.together, directed=False)
        # Such as take_statue and play_hammer. A name of two words, as in Red Dragon, has no verb.
        verbs = [card.name.split("_")[0] if card.name.islower() else "" for card in self._cards]
        groups: dict[object, list[int]] = {}
        for index, card in enumerate(self._cards):
            key: object = parts[index], verbs[index] if verbs.count(verbs[index]) > 2 else ""
            if card.table:
                key = card.table, card.verb, card.price is None
            elif np.count_nonzero(parts == parts[index]) == 1:
                key = "each on offer by itself"
            groups.setdefault(key, []).append(index)
        return list(groups.values())

    def _judge(self, group: list[int]) -> Iterator[Judged]:
        found, cards = self._worths, self._cards
        price = np.array([card.price or 0 for card in cards], float)
        is_dear = price > np.median(price[group])
        out_of_reach = is_dear & (found.offers < _OUT_OF_REACH * np.median(found.offers[group]))
        known = [at for at in group if np.isfinite(found.value[at]) and not out_of_reach[at]]
        step = _price_step([cards[index].price for index in group])
        for index in sorted(set(group) - set(known)):
            yield Judged(
                cards[index],
                worth=self._point(found.value[index], found.se[index], Z95),
                against_nothing=bool(found.against_nothing[index]),
                out_of_reach=bool(out_of_reach[index]),
                step=step,
            )
        if not known:
            return
        par = pars(found.value[known], found.se[known], price[known])
        margin = max(self.margin, _MARGIN_IN_PRICE_STEPS * par.slope * step)
        harmful = found.against_nothing & (
            found.value < -np.fmax(self._z * found.se, self.margin / 2)
        )
        # Where a whole kind of action does harm at random, the fault is in its timing.
        if len(known) > 3 and not cards[known[0]].table and harmful[known].mean() > 0.5:
            harmful[:] = False
        for place, index in enumerate(known):
            worth, se = found.value[index], found.se[index]
            judged = Judged(
                cards[index],
                worth=self._point(worth, se, Z95),
                margin=margin,
                harms=bool(harmful[index]),
                against_nothing=bool(found.against_nothing[index]),
                slope=par.slope,
                step=step,
            )
            # Without a line, nothing says how much more a dearer card ought to be worth.
            dearer = 0 if par.has_line else price[index] - np.median(price[known])
            if len(known) > 1 and dearer * (worth - par.value[place]) <= 0:
                excess = self._point(worth - par.value[place], par.se[place], self._z)
                judged = replace(judged, par=float(par.value[place]), excess=excess)
            yield replace(judged, verdict=self._verdict(judged))

    def _verdict(self, judged: Judged) -> CardVerdict:
        if judged.harms:
            return CardVerdict.WEAK
        if not (judged.worth and judged.excess and self.margin):
            return CardVerdict.UNDECIDED
        position = against(judged.excess, 0.0, judged.margin)
        # A card that is no better than nothing is not strong, however bad its peers are.
        if position == Position.ABOVE and judged.against_nothing and judged.worth.low <= 0:
            return CardVerdict.FAIR if judged.worth.high <= judged.margin else CardVerdict.UNDECIDED
        return _VERDICTS[position]

    @staticmethod
    def _point(value: float, se: float, z: float) -> Point | None:
        if math.isnan(value):
            return None
        return Point(float(value), float(value - z * se), float(value + z * se), share=True)


def _price_step(prices: Sequence[int | float | None]) -> float:
    """1 for prices such as 2, 3 and 4; 50 for 100, 150 and 300; 0.5 for 1, 1.5 and 2."""
    hundredths = {round(100 * price) for price in prices if price is not None}
    step = math.gcd(*hundredths) if len(hundredths) > 2 else math.gcd(*hundredths, 100)
    return step // 100 if step % 100 == 0 else step / 100


def appraise(
    cell: Cell, cards: Sequence[Card], experiment: Experiment, games: int, lot_share: float = 0.0
) -> Appraisal:
    """Play that many games with lots, in memory, and judge the cards.

    >>> appraise(cell, cards_of(cell), experiment, 50_000).cards["Dragon"].worth

    The experiment says where to play. Cells that are to be compared need the same `lot_share`.
    """
    share = lot_share or Pilot(cell, experiment).lot_share
    return Appraisal(played_in_memory(with_lots(cell, share), experiment, games), 0, cards)
