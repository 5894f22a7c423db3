"""Verdicts on cards as findings, and in words."""

from collections.abc import Sequence

from simbalance.questions.common.lots import Card
from simbalance.questions.topics.worth import CardVerdict, Judged
from simbalance.reporting import words
from simbalance.reporting.finding import Finding, Position, Scope, Topic
from simbalance.reporting.words import Point

WORTH = (
    "A card's worth is what taking it adds to its taker's chance of winning, against a move that "
    "takes no card or, where there is none, against another card on offer."
)
_POSITIONS = {
    CardVerdict.STRONG: Position.ABOVE,
    CardVerdict.WEAK: Position.BELOW,
    CardVerdict.FAIR: Position.LEVEL,
    CardVerdict.UNDECIDED: Position.OPEN,
}


def card_finding(judged: Judged, scope: Scope) -> Finding:
    return Finding(
        topic=Topic.CARDS,
        verdict=judged.verdict,
        subject=judged.card.name,
        metric=f"worth.{judged.card.name}",
        effect=judged.worth,
        reference=judged.par,
        position=_POSITIONS[judged.verdict],
        scope=scope,
    )


def spoken(name: str) -> str:
    return name.replace("_", " ")


def named(name: str) -> str:
    """A name in lower case would read as part of the sentence."""
    return spoken(name) if name[:1].isupper() else f'"{spoken(name)}"'


def names(cards: Sequence[Judged], most: int = 6) -> str:
    return words.listed((named(judged.card.name) for judged in cards), most)


def price_of(card: Card) -> str:
    """Such as "cost of 3"."""
    return f"{spoken(card.column)} of {words.number(card.price or 0, 6)}"


def in_points(share: float) -> str:
    """A worth in passing, in percentage points: "16", "3.5" or "−0.4"."""
    return words.fixed(100 * share, 0 if abs(share) >= 0.0995 else 1).removesuffix(".0")


def tell(judged: Judged) -> str:
    """The verdict on one card, as a clause."""
    card, worth = judged.card, judged.worth
    name, priced = named(card.name), card.price is not None
    if judged.out_of_reach:
        return f"{name} is not judged: at its {price_of(card)}, it is hardly ever on offer"
    if worth is None:
        return f"{name} is not judged: it was too seldom a choice"
    size = Point(-worth.value, -worth.high, -worth.low, True) if worth.value < 0 else worth
    # An option that can be put off is taken whenever the lot falls, however ill-timed that is.
    is_timed = judged.against_nothing and not card.table
    doing = "choosing it at a random moment" if is_timed else "taking it"
    effect = f"{doing} adds {words.points(size)} to the chance of winning"
    if worth.value < 0:
        effect = f"{doing} lowers the chance of winning by {words.points(size)}"
    if worth.low < 0 < worth.high and not judged.verdict.is_off:
        ends = f"{in_points(worth.low)} to {in_points(worth.high)}"
        effect = f"{doing} is not shown to move the chance of winning ({ends} points)"
    if judged.harms:
        instead = "taking nothing" if card.table else "leaving it"
        return f"{name} is weak, and worse than {instead}: {effect}"
    verdict = {
        CardVerdict.STRONG: "is too strong",
        CardVerdict.WEAK: "is too weak",
        CardVerdict.FAIR: "is fair",
        CardVerdict.UNDECIDED: "is not shown to be strong or weak",
    }[judged.verdict]
    text = f"{name} {verdict}{f' for its {price_of(card)}' if priced else ''}: {effect}"
    if judged.par is None:
        return f"{text}, and there is nothing to judge that by"
    if not priced and not judged.against_nothing:
        return f"{text}, against taking something else on offer"
    peer = f"a usual card of that {spoken(card.column)}" if priced else "a usual alternative"
    par = f"adds {in_points(judged.par)}" if judged.par >= 0 else f"costs {in_points(-judged.par)}"
    return f"{text}, where {peer} {par}"
