"""The cards, their combinations and the prices tried as flat records, for JSON and data frames."""

from dataclasses import asdict

from simbalance.questions.cards.review import Review
from simbalance.questions.topics.worth import worth_record
from simbalance.stats.records import Record


def card_records(review: Review) -> list[Record]:
    """In the game's order. The keys of prices are there if any card has one."""
    records = []
    for judged in review.cards:
        name = judged.card.name
        record = {"name": name, **asdict(review.uses[name]), **worth_record(judged)}
        record["holds"] = review.holds(judged).value
        if review.prices:
            suggestion = review.prices.get(name)
            record["price"] = judged.card.price
            record["fair_price"] = suggestion.price if suggestion else None
            record["fair_price_is"] = suggestion.grounds.value if suggestion else None
        records.append(record)
    return records


def opinion_records(review: Review) -> list[Record]:
    return [
        {"lineup": opinion.kind, "name": name, **worth_record(judged)}
        for opinion in review.opinions
        for name, judged in opinion.cards.items()
    ]


def combo_records(review: Review) -> list[Record]:
    found, _ = review.appraisal.combos
    return [
        {"first": combo.first, "second": combo.second}
        | {"gain": combo.value, "low": combo.low, "high": combo.high}
        for combo in found
    ]


def trial_records(review: Review) -> list[Record]:
    return [trial.model_dump(mode="json", exclude={"margin"}) for trial in review.trials]
