"""The report on a game's cards: its figures and tables, around the findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simbalance.questions.cards.pricing import Grounds
from simbalance.questions.cards.review import WATCHED, WITH_LOTS, Review
from simbalance.questions.cards.sentences import card_claims
from simbalance.questions.opinion.telling import who_was_asked
from simbalance.questions.topics.worth import Judged
from simbalance.questions.topics.worth_figures import worth_figures
from simbalance.questions.topics.worth_words import WORTH, in_points, spoken
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis
from simbalance.reporting.document import Document, Table
from simbalance.reporting.finding import Scope, Topic
from simbalance.stats.rows import CellRows

MOST_TERMINAL_ROWS = 40
_VERDICTS = (
    "A card is judged against par: the median worth of the cards that it competes with, at its "
    "price if it has one. It is strong or weak if it is further from par than {margin}, and if "
    "that is beyond doubt when all the cards are allowed for. It is also weak if taking nothing "
    "is better."
)
_USE = (
    "Offered and taken are shares of the players in a game, when they choose for themselves. Their "
    "wins show who takes a card as much as what it does; worth shows only what it does."
)
_GROUNDS = {
    Grounds.PLAYED: "{} (played)",
    Grounds.ESTIMATED: "about {}",
    Grounds.UNPAYABLE: "none: weaken it",
    Grounds.NO_PRICE: "none: improve it",
    Grounds.UNCHANGED: "",
}


def cards_document(
    review: Review, cells: Sequence[CellRows], source: Provenance, trial_games: int
) -> Document:
    base = cells[WATCHED]
    lots = (
        f"To measure it, {words.percent(review.lot_share)} of such choices were made by lot. It is "
        "the worth to these players: one who used a card better would get more from it."
    )
    more = f"In {base.games:,} more games the players made every choice themselves"
    more += f", and {trial_games:,} were played at other prices." if trial_games else "."
    source = replace(source, notes=[WORTH, lots, more, *source.notes])
    if games := {opinion.kind: opinion.games for opinion in review.opinions}:
        source = replace(source, strategy_notes=[*source.strategy_notes, who_was_asked(games)])
    return Document(
        title=f"{base.game.title} for {words.players(base.players)}: the cards",
        claims=card_claims(review, Scope.of(base)),
        basis=basis([replace(cells[WITH_LOTS], sets=())], source, pace=False),
        method=list(_method(review)),
        figures=worth_figures(review.appraisal),
        tables=[*_card_tables(review), *_opinion_table(review), *_trial_table(review)],
        command=source.command,
    )


def _method(review: Review) -> Iterator[str]:
    margins = sorted({judged.margin for judged in review.cards if judged.margin})
    if margins:
        span = " to ".join(dict.fromkeys(map(in_points, (margins[0], margins[-1]))))
        yield _VERDICTS.format(margin=f"{span} percentage points")
    _, tried = review.appraisal.combos
    yield (
        f"{words.capital(words.count(tried, 'pair'))} fell to one player by lot often enough to "
        "be tried as combinations, and the ranges of those that are named allow for that many. "
        "A small gain, or one of two dear cards, can be missed."
    )


def _card_tables(review: Review) -> Iterator[Table]:
    def order(judged: Judged) -> tuple[object, ...]:
        return judged.group, judged.card.price or 0, -judged.worth.value if judged.worth else 1

    cards = sorted(review.cards, key=order)
    price = next((spoken(judged.card.column) for judged in cards if judged.card.column), "")
    columns = ["Card", *([words.capital(price)] if price else [])]
    columns += ["Offered", "Taken", "Wins if taken", "Worth", "Par", "Verdict"]
    whole = Table(
        title="Every card; worth and par are in percentage points",
        columns=[*columns, *([f"Fair {price}"] if price else [])],
        rows=[_row(review, judged) for judged in cards],
        note=_USE,
        headline=len(cards) <= MOST_TERMINAL_ROWS,
        topic=Topic.CARDS,
    )
    off = sorted(
        (judged for judged in cards if judged.verdict.is_off), key=lambda judged: -judged.size
    )
    if off and not whole.headline:
        title = "The cards that are furthest off; worth and par are in percentage points"
        rows = [_row(review, judged) for judged in off[:MOST_TERMINAL_ROWS]]
        yield replace(whole, title=title, rows=rows, note="", headline=True)
    yield whole


def _row(review: Review, judged: Judged) -> list[str]:
    card, use = judged.card, review.uses[judged.card.name]
    shares = (use.offered, use.taken, use.win_when_taken)
    row = ["–" if share is None else words.percent(share) for share in shares]
    row.append(_worth(judged))
    row.append("–" if judged.par is None else _tenths(judged.par))
    row.append(judged.verdict.upper() if judged.verdict.is_off else judged.verdict.value)
    if not review.prices:
        return [spoken(card.name), *row]
    suggestion, fair = review.prices.get(card.name), ""
    if suggestion and suggestion.price is not None:
        fair = _GROUNDS[suggestion.grounds].format(words.number(suggestion.price, 6))
    price = "–" if card.price is None else words.number(card.price, 6)
    return [spoken(card.name), price, *row, fair]


def _opinion_table(review: Review) -> Iterator[Table]:
    def entry(judged: Judged) -> str:
        return f"{_worth(judged)}, {judged.verdict}"

    if review.opinions:
        others = [opinion.cards for opinion in review.opinions]
        yield Table(
            title="What each card is worth to other players, in percentage points",
            columns=["Card", "These players", *(words.capital(o.kind) for o in review.opinions)],
            rows=[
                [spoken(name), entry(judged), *(entry(cards[name]) for cards in others)]
                for name, judged in review.appraisal.cards.items()
            ],
            topic=Topic.CARDS,
        )


def _worth(judged: Judged) -> str:
    worth = judged.worth
    return f"{_tenths(worth.value)} ± {_tenths(worth.high - worth.value)}" if worth else "–"


def _trial_table(review: Review) -> Iterator[Table]:
    rows = [
        [spoken(trial.name), words.number(trial.price, 6)]
        + (
            ["–", "–", "hardly ever on offer"]
            if trial.worth is None or trial.excess is None
            else [_tenths(trial.worth), _tenths(trial.excess), trial.verdict.value]
        )
        for trial in sorted(review.trials, key=lambda trial: trial.name)
    ]
    if rows:
        yield Table(
            title="The prices that were played, on fresh luck",
            columns=["Card", "Price", "Worth", "Above par", "Verdict"],
            rows=rows,
            note="These cards were changed together, and each trial has fewer games.",
            topic=Topic.CARDS,
        )


def _tenths(share: float) -> str:
    return words.fixed(100 * share, 1)
