"""`cards` on the deck-builder that `new game` writes, with faults planted at random."""

import csv
import random
from pathlib import Path

import pytest

import simbalance

PLANTINGS = 20
BLANK = {"coins": 0, "points": 0, "effect": "plain", "amount": 0, "partner": ""}


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simbalance.new("game", "bazaar", template="deckbuilder")
    return list(csv.DictReader(Path("bazaar.csv").read_text().splitlines()))


def judged(rows, seed, **changes):
    settings = {"cards": rows} | changes
    result = simbalance.cards("bazaar.py", settings=settings, seed=seed, report=False).to_json()
    pairs = [{combo["first"], combo["second"]} for combo in result["combos"]]
    return {card["name"]: card for card in result["cards"]}, pairs


def planted(sheet, seed):
    """Among the cards that cost 3 or 4, which players can usually pay."""
    rows = [dict(row) for row in sheet]
    usual = [row for row in rows if row["cost"] in "34" and row["name"] not in ("Mill", "Farm")]
    strong, dud, first, second = random.Random(seed).sample(usual, 4)
    strong["points"] = int(strong["points"]) + 5
    dud |= BLANK
    first |= {"effect": "team_up", "amount": 3, "partner": second["name"]}
    return rows, strong["name"], dud["name"], {first["name"], second["name"]}


def test_the_rules_are_short_and_sound(sheet):
    lines = Path("bazaar.py").read_text().splitlines()
    assert len(sheet) == 30 and len(lines) < 150
    assert simbalance.verify("bazaar.py", games=3).exit_code == 0


@pytest.mark.trial
def test_planted_faults_are_named_and_the_suggested_price_mends_the_strong_card(sheet):
    named = mended = 0
    for seed in range(PLANTINGS):
        rows, strong, dud, pair = planted(sheet, seed)
        cards, pairs = judged(rows, seed)
        found = cards[strong]["verdict"] == "strong", cards[dud]["verdict"] == "weak", pair in pairs
        named += all(found)
        price = cards[strong]["fair_price"]
        again, _ = judged(rows, PLANTINGS + seed, **{f"cards.{strong}.cost": price})
        mended += again[strong]["verdict"] != "strong"
        print(seed, found, price, cards[strong]["fair_price_is"], again[strong]["verdict"])
    print(f"All three named in {named} of {PLANTINGS}; mended in {mended}")
    assert min(named, mended) >= 18


@pytest.mark.trial
def test_identical_cards_raise_no_alarm(sheet):
    alike = BLANK | {"cost": 3, "coins": 1, "points": 2}
    rows = [row | alike for row in sheet]
    alarms = 0
    for seed in range(PLANTINGS):
        cards, pairs = judged(rows, seed)
        alarms += bool(pairs) or any(c["verdict"] in ("strong", "weak") for c in cards.values())
    print(f"Alarms in {alarms} of {PLANTINGS}")
    assert alarms <= 1
