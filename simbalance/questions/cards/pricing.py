"""Finding the price at which a card is worth what others of that price are."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

from pydantic import BaseModel

from simbalance.questions.topics.worth import CardVerdict, Judged

Price = int | float


class Trial(BaseModel):
    """How a card played at another price. The figures are None if hardly anybody could pay."""

    name: str
    price: Price
    verdict: CardVerdict
    worth: float | None = None
    low: float | None = None
    high: float | None = None
    excess: float | None = None
    """How far it is from fair: see `_excess`."""
    margin: float = 0.0


class Grounds(StrEnum):
    """What a fair price rests on."""

    PLAYED = "played"
    ESTIMATED = "estimated"
    UNPAYABLE = "unpayable"
    """It was too strong at each price tried that players could pay."""
    NO_PRICE = "no price"
    """It was weak even for nothing."""
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Suggestion:
    price: Price | None
    grounds: Grounds
    nearest: Trial | None = None
    """The trial that came closest to fair."""


def _excess(judged: Judged, par: float | None) -> float:
    """A card that harms its taker is that far from fair, even if its peers do harm as well."""
    assert judged.worth
    return judged.worth.value - max(par or 0.0, 0.0 if judged.harms else -1.0)


def trial_of(now: Judged, before: Judged) -> Trial:
    assert now.card.price is not None
    trial = Trial(name=now.card.name, price=now.card.price, verdict=now.verdict)
    if now.worth and not now.out_of_reach:
        trial.worth, trial.low, trial.high = now.worth.value, now.worth.low, now.worth.high
        trial.excess = _excess(now, before.par if now.par is None else now.par)
        trial.margin = max(now.margin, before.margin)
    return trial


def next_price(judged: Judged, trials: Sequence[Trial], slope: float = 0.0) -> Price:
    """The best guess so far, by the secant method. `slope` is what a unit of price takes off."""
    start, step = judged.card.price, judged.step
    assert start is not None
    if trials and (last := trials[-1]).excess is not None and abs(last.excess) <= last.margin / 2:
        return last.price
    known = {start: _excess(judged, judged.par)}
    known |= {trial.price: trial.excess for trial in trials if trial.excess is not None}
    unpayable = [trial.price for trial in trials if trial.excess is None and trial.price > start]
    cheap = max((price for price in known if known[price] > 0), default=None)
    dear = min((price for price in known if known[price] <= 0), default=None)
    if cheap is not None and dear is not None:
        guess = cheap + (dear - cheap) * known[cheap] / (known[cheap] - known[dear])
    elif cheap is not None and unpayable:
        guess = (cheap + min(unpayable)) / 2
    else:
        furthest = max(known, key=lambda price: abs(price - start))
        if furthest != start:
            slope = (known[start] - known[furthest]) / (furthest - start)
        # With no slope to go by, and at most, it goes as far again as the price is high.
        reach = max(abs(furthest), 3 * step)
        slope = slope if slope > 0 else judged.slope
        distance = abs(known[furthest]) / slope if slope > 0 else reach / 2
        distance = distance if judged.slope else min(distance, 2 * reach)
        guess = furthest + max(distance, step) * (1 if known[furthest] > 0 else -1)
    return max(round(round(guess / step) * step, 2), min(start, 0))


def suggestions(cards: Sequence[Judged], trials: Sequence[Trial]) -> dict[str, Suggestion]:
    """For each card that has a price."""
    by_name = {judged.card.name: judged for judged in cards}
    falls = [
        (before.worth.value - trial.worth) / (trial.price - (before.card.price or 0))
        for trial in trials
        if (before := by_name[trial.name]).worth and trial.worth is not None
    ]
    # Where paying hurts, a higher price lowers the card's own worth as well as raising its par.
    fall = max(median(falls), 0.0) if falls else 0.0
    return {
        name: _suggestion(judged, [trial for trial in trials if trial.name == name], fall)
        for name, judged in by_name.items()
        if judged.card.price is not None
    }


def _suggestion(judged: Judged, trials: Sequence[Trial], fall: float) -> Suggestion:
    if not judged.verdict.is_off:
        return Suggestion(judged.card.price, Grounds.UNCHANGED)
    slope = judged.slope + fall
    if not trials:
        if judged.verdict == CardVerdict.WEAK and judged.card.price == 0:
            return Suggestion(0, Grounds.NO_PRICE)
        return Suggestion(next_price(judged, [], slope) if slope else None, Grounds.ESTIMATED)
    measured = [trial for trial in trials if trial.excess is not None]
    nearest = min(measured, key=lambda trial: abs(trial.excess or 0), default=None)
    if nearest and abs(nearest.excess or 0) <= nearest.margin and not nearest.verdict.is_off:
        return Suggestion(nearest.price, Grounds.PLAYED, nearest)
    if judged.verdict == CardVerdict.WEAK:
        free = [trial for trial in measured if trial.price <= 0 and (trial.excess or 0) < 0]
        if free:
            return Suggestion(free[0].price, Grounds.NO_PRICE, free[0])
    elif len(measured) < len(trials) and all((trial.excess or 0) > 0 for trial in measured):
        unpayable = min(trial.price for trial in trials if trial.excess is None)
        return Suggestion(unpayable, Grounds.UNPAYABLE, nearest)
    return Suggestion(next_price(judged, trials, slope), Grounds.ESTIMATED, nearest)
