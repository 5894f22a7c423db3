"""Figures of the cards' worth: against their price where they have one, or else in a list."""

from collections.abc import Sequence

from simbalance.questions.topics.worth import Appraisal, CardVerdict, Judged
from simbalance.questions.topics.worth_words import WORTH, names, spoken
from simbalance.reporting import words
from simbalance.reporting.charts import Mark, Reference, dot_chart, exactly, scatter_chart
from simbalance.reporting.document import BLUE, RED, UNNAMED, Figure
from simbalance.reporting.finding import Topic

MOST_ROWS = 32
MOST_LABELLED = 8
_COLOURS = {"Too strong": RED, "Too weak": BLUE, "Fair": UNNAMED, "Undecided": "#999999"}
_SERIES = dict(zip(CardVerdict, _COLOURS, strict=True))


def worth_figures(appraisal: Appraisal) -> list[Figure]:
    measured = [judged for judged in appraisal.cards.values() if judged.margin]
    measured.sort(key=lambda judged: -judged.size)
    priced: dict[int, list[Judged]] = {}
    for judged in measured:
        if judged.card.price is not None:
            priced.setdefault(judged.group, []).append(judged)
    groups = [group for group in priced.values() if len({j.card.price for j in group}) > 1]
    figures = [
        _against_price(group, "worth-by-price" + (f"-{number}" if number > 1 else ""))
        for number, group in enumerate(groups, 1)
    ]
    return [*figures, _listed(measured)] if measured else []


def _title(cards: Sequence[Judged]) -> str:
    parts = []
    for verdict in (CardVerdict.STRONG, CardVerdict.WEAK):
        if called := [judged for judged in cards if judged.verdict == verdict]:
            parts.append(f"too {verdict}: {names(called, most=3)}")
    return ". ".join(map(words.capital, parts)) or "No card is shown to be too strong or too weak"


def _against_price(cards: Sequence[Judged], name: str) -> Figure:
    """`cards` are peers, with those that are furthest off first."""
    labelled = [judged for judged in cards if judged.verdict.is_off][:MOST_LABELLED]
    marks = [
        Mark(
            judged.worth,
            spoken(judged.card.name) if judged in labelled else "",
            x=judged.card.price or 0,
            series=_SERIES[judged.verdict],
        )
        for judged in cards
        if judged.worth
    ]
    pars = {judged.card.price or 0: judged.par for judged in cards if judged.par is not None}
    column = spoken(cards[0].card.column)
    return scatter_chart(
        name,
        _title(cards),
        marks,
        x_axis=words.capital(column),
        y_axis="Worth",
        guide=[
            Mark(exactly(par), x=x, series=f"Usual for its {column}") for x, par in pars.items()
        ],
        note=f"{WORTH} Cards of one {column} are drawn a little apart.",
        topic=Topic.CARDS,
        metrics=[f"worth.{judged.card.name}" for judged in cards],
        colours=_COLOURS,
    )


def _with_price(judged: Judged) -> str:
    name, price = spoken(judged.card.name), judged.card.price
    return name if price is None else f"{name} ({spoken(judged.card.column)} {price:g})"


def _first_of(cards: Sequence[Judged], group: int) -> str:
    return next(spoken(judged.card.name) for judged in cards if judged.group == group)


def _listed(cards: Sequence[Judged]) -> Figure:
    """A panel for each group of peers."""
    shown = sorted(cards[:MOST_ROWS], key=lambda judged: -judged.worth.value if judged.worth else 0)
    groups = list(dict.fromkeys(judged.group for judged in shown))
    panels = {group: f"{words.capital(_first_of(shown, group))} and its rivals" for group in groups}
    marks = [
        Mark(
            judged.worth,
            _with_price(judged),
            series=_SERIES[judged.verdict],
            panel=panels[judged.group] if len(groups) > 1 else "",
        )
        for judged in shown
        if judged.worth
    ]
    cut = f" These are the {MOST_ROWS} that are furthest from par." if cards[MOST_ROWS:] else ""
    apart = " A panel holds those that compete with each other." if len(groups) > 1 else ""
    return dot_chart(
        "worth",
        _title(cards),
        marks,
        axis="Worth",
        references=[Reference(0.0, "No gain")],
        changes=True,
        values=False,
        note=WORTH + cut + apart,
        topic=Topic.CARDS,
        colours=_COLOURS,
    )
