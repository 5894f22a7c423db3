"""Gates on the cards' worth, in a game where each card adds a known amount."""

import shutil
from pathlib import Path

import pytest

import simbalance
from simbalance import BaselineError, InputError
from tests.questions.gate.files import check, commit, git, limit, told
from tests.samples import tombola

WINS = '[gate]\n"outcome.sole" = 0.3\n'
WORTH = WINS + '"worth.*" = 0.08\n'


def write(tables=WORTH, **boosts):
    shutil.copy(tombola.__file__, "tombola.py")
    cards = {"Hut": 0.05, "Old Mill": 0.1, "Tower": 0.05} | boosts
    rows = [f"{name},1,{boost}" for name, boost in cards.items() if boost is not None]
    Path("cards.csv").write_text("\n".join(["name,cost,boost", *rows]), "utf-8")
    top = 'game = "tombola.py"\njobs = 1\n[settings]\ncards = "@cards.csv"\nshown = 2\n'
    Path("cards.toml").write_text(top + tables, "utf-8")
    return "cards.toml"


def test_a_stronger_card_is_caught_accepted_and_found_in_the_history():
    git("init", "--initial-branch", "main")
    simbalance.baseline(file := write())
    commit("Add the gate")
    git("tag", "v1")
    assert "identical" in told(check(file))
    assert check(file, seed=1).verdict == "pass"

    write(Hut=0.3)
    result = check(file)
    (drift,) = result.checks.filter(verdict="drift").to_dicts()
    assert drift["metric"] == "worth.Hut"
    assert drift["low"] < 0.25 < drift["high"]
    assert "the worth of Hut went from" in told(result)
    assert "cards.Hut.boost from 0.05 to 0.3 in cards.csv" in told(result)

    simbalance.baseline(file)
    commit("Strengthen the Hut")
    assert check(file, against="v1").exit_code == 0
    assert check(file, anchor="v1").checks.filter(verdict="drift")["kind"].to_list() == ["anchor"]
    history = simbalance.history(file, metrics="worth.Hut", report=False).to_json()["history"]
    for exact, found in zip((0.05, 0.3), history, strict=True):
        assert found["low"] < exact < found["high"]


@pytest.mark.parametrize(("boost", "verdict"), [(0.05, "pass"), (-0.1, "drift")])
def test_a_limit_keeps_a_card_from_doing_harm(boost, verdict):
    simbalance.baseline(file := write(WINS + limit("worth.Tower", min=-0.02), Tower=boost))
    assert check(file).verdict == verdict


def test_worth_that_is_new_or_gone_leaves_the_rest_checked():
    simbalance.baseline(file := write(WINS))
    write(WORTH)
    with pytest.raises(BaselineError, match=r"cards' worth, which is watched now.*1 other check"):
        check(file)
    assert simbalance.baseline(file).to_json()["claims"][0]["verdict"] == "renewed"
    write(Tower=None)
    with pytest.raises(BaselineError, match=r"worth\.Tower, which has gone"):
        check(file)
    write(WINS)
    assert check(file).verdict == "pass"


def test_what_has_no_worth_is_refused():
    with pytest.raises(InputError, match=r'no card for "worth\.Hat"\. Did you mean "worth\.Hut"'):
        simbalance.baseline(write('[gate]\n"worth.Hat" = 0.1'))
    with pytest.raises(InputError, match="takes no condition"):
        simbalance.baseline(write('[gate]\n"worth.* where turns > 1" = 0.1'))
    Path("plain.toml").write_text('game = "tic_tac_toe"\n[gate]\n"worth.*" = 0.1', "utf-8")
    with pytest.raises(InputError, match="names no cards"):
        simbalance.baseline("plain.toml")
