"""`cards`, on a game in which each card's worth is known exactly."""

import csv
import re
from pathlib import Path

import pytest

import simbalance
from simbalance import InputError
from simbalance.games.classic import tic_tac_toe
from simbalance.questions.cards.opinions import CardOpinion
from simbalance.questions.common.lots import Card
from simbalance.questions.topics.worth import CardVerdict, Judged
from simbalance.reporting.words import Point
from tests.samples import tombola

GAME = tombola.__file__


def deck(**boosts):
    return [row | {"boost": boosts.get(row["name"], row["boost"])} for row in tombola.fair_deck()]


def judged(games=60_000, **settings):
    result = simbalance.cards(GAME, settings=settings, games=games, jobs=1, report=False)
    return result, {card["name"]: card for card in result.to_json()["cards"]}


def off(cards):
    verdicts = {name: card["verdict"] for name, card in cards.items()}
    return {name: verdict for name, verdict in verdicts.items() if verdict in ("strong", "weak")}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_worth_verdicts_prices_and_pairs_are_those_that_were_planted():
    # A1 is worth what a cost of 5 buys, though the player never takes it. B3 does harm.
    planted = deck(A1=0.15, B3=-0.06)
    result, cards = judged(200_000, cards=planted, pair=[1, 4], bonus=0.3)
    del cards["B1"], cards["B2"]  # those two also have their share of the bonus
    assert off(cards) == {"A1": "strong", "B3": "weak"}
    for row in planted:
        if card := cards.get(row["name"]):
            assert card["worth"] == pytest.approx(row["boost"], abs=card["high"] - card["low"])
    assert (cards["A1"]["taken"], cards["A1"]["win_when_taken"]) == (0, None)
    # Each of two rounds shows it with the chance 3/12, and any purse covers it.
    assert cards["A1"]["offered"] == pytest.approx(1 - (3 / 4) ** 2, abs=0.015)
    assert (cards["A1"]["fair_price"], cards["A1"]["fair_price_is"]) == (5, "played")
    assert cards["B3"]["fair_price_is"] == "no price"
    (combo,) = result.to_json()["combos"]
    assert (combo["first"], combo["second"]) == ("B1", "B2")
    assert combo["low"] < 0.3 < combo["high"]
    text = " ".join(result.findings)
    assert "A1 is too strong for its cost of 1" in text
    assert "B3 is weak, and worse than taking nothing" in text
    assert "hardly ever take A1" in text
    assert simbalance.load(result.out).to_json() == result.to_json()


def test_a_price_that_is_really_paid_is_found_by_playing():
    # Every card nets 3 points but C2, which nets 21 and so should cost 3 coins more.
    rows = [row | {"boost": 0.03 + 0.06 * row["cost"]} for row in tombola.fair_deck()]
    rows[5]["boost"] += 0.18
    _, cards = judged(100_000, cards=rows, burden=0.06)
    assert off(cards) == {"C2": "strong"}
    assert (cards["C2"]["fair_price"], cards["C2"]["fair_price_is"]) == (5, "played")


def test_a_card_that_no_payable_price_mends_is_said_to_need_weakening():
    result, cards = judged(cards=deck(A2=0.35), purse=5)
    assert cards["A2"]["fair_price_is"] == "unpayable"
    assert cards["A2"]["fair_price"] > 5
    assert "Weaken it" in result.findings[0]


def test_where_a_card_must_be_taken_one_strong_card_does_not_make_the_others_weak():
    alike = [row | {"cost": 0, "boost": 0.0} for row in tombola.fair_deck()[:6]]
    alike[2]["boost"] = 0.3
    _, cards = judged(cards=alike, may_pass=False)
    assert off(cards) == {"C1": "strong"}
    assert cards["C1"]["worth"] == pytest.approx(0.3, abs=0.02)


def test_few_games_give_no_verdict():
    result, cards = judged(50, cards=deck(A1=0.5))
    assert {(card["verdict"], card["worth"]) for card in cards.values()} == {("undecided", None)}
    assert "no card is judged" in result.findings[0]


def test_the_sheet_goes_back_to_the_designer_and_an_edited_one_is_kept():
    rows = deck()
    rows[0]["name"], rows[1]["name"] = "=1+1", "Épée"
    result = simbalance.cards(GAME, settings={"cards": rows}, games=5_000, jobs=1)
    sheet = Path(result.to_json()["sheet"])
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbf")
    found = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in found[:2]] == ["'=1+1", "Épée"]
    worth = result.to_json()["cards"][1]["worth"]
    assert float(found[1]["Worth (points of winning)"]) == pytest.approx(100 * worth, abs=0.05)
    assert (result.out / "figures/worth-by-price.png").exists()
    _, again = judged(50, cards=f"@{sheet}")
    assert [card["price"] for card in again.values()] == [row["cost"] for row in rows]

    sheet.write_text("my notes")
    simbalance.cards(GAME, settings={"cards": rows}, games=5_000, jobs=1, report=False)
    assert (sheet.parent / "cards-edited-1.csv").read_text() == "my notes"


def test_a_game_with_lots_replays_to_the_same_end():
    result, _ = judged(200)
    games = result.games.filter(variant="base, with lots").head(4)
    for game_id in games["game_id"]:
        assert simbalance.replay(result.out, game_id).to_json()["matches_row"]


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (tic_tac_toe.GAME, {}, "names no cards"),
        (GAME, {"price": "cots"}, 'Did you mean "cost"'),
        ("pig", {"price": "cost"}, "no column of numbers"),
        ("pig", {"players": [2, 3]}, "in one set-up"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(game, options, message):
    with pytest.raises(InputError, match=message):
        simbalance.cards(game, **options)
    assert not Path("runs").exists()


def test_an_audit_gives_the_same_verdicts():
    planted = {"cards": deck(A1=0.25, B3=-0.1)}
    result = simbalance.audit(GAME, settings=planted, budget=150_000, jobs=1, report=False)
    assert off({card["name"]: card for card in result.to_json()["cards"]}) == {
        "A1": "strong",
        "B3": "weak",
    }
    text = " ".join(result.findings)
    assert "A1 is too strong" in text and "B3 is weak" in text
    assert result.figures["options"].title.endswith("1 proved too strong and 1 too weak")


def test_a_comparison_names_the_changed_card_and_says_what_it_is_worth():
    # C2 nets 27 points less 6 for each coin, where the others net 3.
    rows = [row | {"boost": 0.03 + 0.06 * row["cost"]} for row in tombola.fair_deck()]
    rows[5]["boost"] += 0.12
    settings = {"cards": rows, "burden": 0.06}
    options = {"settings": settings, "games": 60_000, "jobs": 1, "report": False}
    result = simbalance.compare(GAME, "cards.6.cost=4", **options)
    told = re.match(r"C2: cost 2 to 4, worth ([\d.]+) points to ([\d.]+)", result.findings[0])
    assert [float(told[1]), float(told[2])] == pytest.approx([15, 3], abs=3)
    assert "from strong to" in result.findings[0]
    assert simbalance.load(result.out).findings == result.findings

    before, _ = judged(20_000, **settings)
    after, _ = judged(20_000, **settings, **{"cards.C2.cost": 4})
    stored = simbalance.compare(before.out, after.out, report=False)
    assert stored.findings[0].startswith("C2: cost 2 to 4, worth 1")


def test_labels_name_the_rows_that_differ():
    variants = {"now": {}, "dearer": {"cards.2.cost": 5}}
    options = {"settings": {"cards.A4.boost": 0.5}, "variants": variants, "report": False}
    basis = " ".join(simbalance.run(GAME, games=20, **options).to_json()["basis"])
    assert "now sets cards.B1.cost=1; dearer sets cards.B1.cost=5" in basis
    options["variants"] = None
    basis = " ".join(simbalance.run(GAME, games=20, **options).to_json()["basis"])
    assert "Changed settings: cards.A4.boost=0.5." in basis


def test_a_card_that_only_its_fans_profit_from_depends_on_who_plays():
    # C4 is good for anybody. B4 pays only with A1, which `default` never takes but by lot.
    Path("fan.py").write_text("def score_move(state, move, me):\n    return move == 0\n")
    settings = {
        "cards": deck(B4=-0.05, C4=0.3),
        "pair": [0, 10],
        "bonus": 0.5,
        "rounds": 4,
        "shown": 6,
    }
    settings |= {"base": 0.0}
    options = {"games": 40_000, "jobs": 1, "report": False, "second_opinion": True}
    result = simbalance.cards(GAME, strategies="fan.py", settings=settings, **options)
    cards = {card["name"]: card for card in result.to_json()["cards"]}
    assert [cards[name]["verdict"] for name in ("B4", "C4")] == ["strong", "strong"]
    assert [cards[name]["holds"] for name in ("B4", "C4")] == ["depends", "everyone"]
    assert set(result.scan("second_opinion").collect()["lineup"]) == {"casual", "default"}
    assert simbalance.load(result.out).to_json() == result.to_json()


def test_a_shorter_run_leaves_what_the_longer_one_found():
    options = {"settings": {"cards": deck(A2=0.2)}, "jobs": 1, "report": False, "out": "cards"}
    longer = simbalance.cards(GAME, games=20_000, second_opinion=True, **options).to_json()
    simbalance.cards(GAME, games=1_000, **options)
    assert longer["price_trials"] and simbalance.load("cards").to_json() == longer


def test_harm_holds_for_others_only_if_they_are_harmed():
    def weak(worth, harms):
        found = Point(worth, worth - 0.01, worth + 0.01, share=True)
        excess = Point(-0.1, -0.11, -0.09, share=True)
        return Judged(Card(name="Mint"), CardVerdict.WEAK, found, 0.1, excess, 0.02, harms)

    for other, holds in [((-0.05, True), "everyone"), ((0.0, False), "depends")]:
        assert CardOpinion("casual", 1, {"Mint": weak(*other)}).holds(weak(-0.04, True)) == holds
