"""The findings on a game's cards: the strong, the weak, the pairs, and then all the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simbalance.questions.cards.pricing import Grounds
from simbalance.questions.cards.review import Review
from simbalance.questions.opinion.telling import agreement, kinds
from simbalance.questions.topics.worth import CardVerdict, Judged
from simbalance.questions.topics.worth_words import (
    card_finding,
    in_points,
    named,
    names,
    spoken,
    tell,
)
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Holds, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.stats.combos import Combo

_HERE = Places([])
COMBINES = "combines"
# A card is passed over if the players take up fewer of its offers than this.
_SELDOM = 0.02


def card_claims(review: Review, scope: Scope) -> list[Claim]:
    claims = []
    for verdict in (CardVerdict.STRONG, CardVerdict.WEAK):
        called = review.appraisal.called(verdict)
        for judged in called:
            is_first = judged is called[0]
            also = _also(review, called[1:]) if is_first else ""
            claims.append(_claim(review, judged, scope, also, headline=is_first))
    found = [*claims, *_combos(review, scope)]
    whole = [_whole(review, scope), *_passed_over(review, scope)]
    rest = [_claim(review, judged, scope) for judged in review.cards if not judged.verdict.is_off]
    return [*found, *whole, *rest] if claims else [*whole, *found, *rest]


def _claim(
    review: Review, judged: Judged, scope: Scope, also: str = "", headline: bool = False
) -> Claim:
    finding = replace(card_finding(judged, scope), holds=review.holds(judged))
    more = [_second_opinion(review, judged)]
    if judged.harms and not judged.card.table:
        more.append("It may still pay when it is well timed.")
    if judged.verdict.is_off:
        more.append(_price(review, judged))
    return _HERE.claim(finding, tell(judged), *more, also, headline=headline)


def _second_opinion(review: Review, judged: Judged) -> str:
    """The last kind that disagrees is told, since the strongest is asked last."""
    for opinion in reversed(review.opinions):
        other = opinion.cards[judged.card.name]
        if other.worth and opinion.holds(judged) == Holds.DEPENDS:
            text = f"among {kinds([opinion.kind])} it is worth {words.points(other.worth)}"
            if other.par is not None and not judged.harms:
                text += f", where a usual alternative is worth {in_points(other.par)}"
            return f"But that depends on who plays: {text}."
    if not review.opinions or judged.verdict == CardVerdict.UNDECIDED:
        return ""
    return agreement(
        {opinion.kind: opinion.holds(judged) for opinion in review.opinions}, "That verdict"
    )


def _price(review: Review, judged: Judged) -> str:
    suggestion = review.prices.get(judged.card.name)
    if suggestion is None:
        return ""
    if suggestion.price is None:
        return "These games do not show what price would mend that."
    column, price = spoken(judged.card.column), words.number(suggestion.price, 6)
    tried = words.number(suggestion.nearest.price, 6) if suggestion.nearest else ""
    if suggestion.grounds == Grounds.PLAYED:
        if suggestion.nearest and suggestion.nearest.verdict == CardVerdict.FAIR:
            return f"Played again at a {column} of {price}, it is in line with the others."
        return f"Played again at a {column} of {price}, it comes close to the others."
    if suggestion.grounds == Grounds.NO_PRICE:
        return f"Change what it does: it is weak even at a {column} of {price}."
    if suggestion.grounds == Grounds.UNPAYABLE:
        still = (
            f"it is still ahead at a {column} of {tried}, and at" if tried else f"at a {column} of"
        )
        return f"Weaken it: {still} {price} hardly anybody can pay."
    unsettled = f" Playing it at {tried} did not settle that." if tried else ""
    return f"A {column} of about {price} may be fair.{unsettled}"


def _also(review: Review, others: Sequence[Judged]) -> str:
    told: dict[str, list[str]] = {}
    for judged in others:
        name, suggestion = named(judged.card.name), review.prices.get(judged.card.name)
        if suggestion and suggestion.grounds in (Grounds.PLAYED, Grounds.ESTIMATED):
            name += f" (try {words.number(suggestion.price, 6)})" if suggestion.price else ""
        whom = ""
        if review.opinions:
            is_shared = review.holds(judged) == Holds.EVERYONE
            whom = ", whoever plays" if is_shared else f", at least for {review.players} players"
        told.setdefault(f"Also too {judged.verdict}{whom}", []).append(name)
    return " ".join(f"{opening}: {words.listed(cards)}." for opening, cards in told.items())


def _combos(review: Review, scope: Scope) -> Iterator[Claim]:
    found, _ = review.appraisal.combos
    for combo in found:
        is_first = combo is found[0]
        finding = Finding(
            topic=Topic.COMBOS,
            verdict=COMBINES,
            subject=f"{combo.first} and {combo.second}",
            effect=combo,
            reference=0.0,
            scope=scope,
        )
        clause = (
            f"{named(combo.first)} and {named(combo.second)} combine: together they are worth "
            f"{words.points(combo)} more than apart"
        )
        others = words.listed(map(_pair, found[1:]), most=4) if is_first else ""
        yield _HERE.claim(finding, clause, others and f"So do {others}.", headline=is_first)


def _pair(combo: Combo) -> str:
    return f"{named(combo.first)} with {named(combo.second)}"


def _whole(review: Review, scope: Scope) -> Claim:
    appraisal, total = review.appraisal, len(review.cards)
    fair, undecided = (
        appraisal.called(verdict) for verdict in (CardVerdict.FAIR, CardVerdict.UNDECIDED)
    )
    verdict = CardVerdict.UNDECIDED if undecided else CardVerdict.FAIR
    finding = Finding(topic=Topic.OPTIONS, verdict=verdict, scope=scope)
    unseen = [judged for judged in undecided if not judged.worth or judged.out_of_reach]
    if len(unseen) == total:
        clause = "no card is judged, as none was a choice often enough"
        return _HERE.claim(finding, clause, "Play more with -n, or check the game's uses_option.")
    if not appraisal.margin:
        alike = "every game is won" if appraisal.wins else "no game is won"
        return _HERE.claim(finding, f"wins say nothing of the cards: {alike}, whatever is taken")
    off = total - len(fair) - len(undecided)
    noun = "card" if any(judged.card.table for judged in review.cards) else "option"
    if not undecided:
        other = f"the other {words.count(len(fair), noun)} {'is' if len(fair) == 1 else 'are'}"
        clause = f"{other} fair" if off else f"all {total} {noun}s are fair"
        clause = clause if fair else "no card is fair"
        return _HERE.claim(finding, clause, _fair_for_others(review, fair), headline=bool(fair))
    how_many = words.spelled(len(fair)) if fair else "none"
    clause = f"of {words.count(total, noun)}, {how_many} proved fair"
    clause += f" ({names(fair, 5)})" if fair else ""
    if not off:
        clause = f"no card is shown to be too strong or too weak: {clause}"
    close = [judged for judged in undecided if judged.excess]
    alone = [judged for judged in undecided if judged not in close and judged not in unseen]
    return _HERE.claim(
        finding,
        clause,
        _fair_for_others(review, fair),
        f"More games may settle {names(close, 4)}." if close else "",
        f"Nothing is like enough to judge {names(alone, 4)} by." if alone else "",
        f"Too seldom a choice to judge: {names(unseen, 4)}." if unseen else "",
    )


def _fair_for_others(review: Review, fair: Sequence[Judged]) -> str:
    if not (review.opinions and fair):
        return ""
    if disputed := [judged for judged in fair if review.holds(judged) == Holds.DEPENDS]:
        return f"Other kinds of player disagree on {names(disputed, 4)}."
    return "No other kind of player is shown to disagree on those."


def _passed_over(review: Review, scope: Scope) -> Iterator[Claim]:
    """Strong cards that the players leave tell of the players."""
    left = [
        judged
        for judged in review.appraisal.called(CardVerdict.STRONG)
        if (rate := review.uses[judged.card.name].pick_rate) is not None and rate < _SELDOM
    ]
    if left:
        finding = Finding(topic=Topic.PLAYERS, verdict="weak", scope=scope)
        clause = f"these players hardly ever take {names(left)}, though it would pay"
        yield _HERE.claim(finding, clause, "Better ones may value cards otherwise: try -s trained.")
