import re

from simbalance.games.ankh import Step
from simbalance.games.ankh.steps import FIRST_AUTOMATIC
from tests.docs.examples import ROOT, run_page

PAGE = "docs/games/ankh.md"


def test_the_examples(tmp_path):
    run_page(PAGE, tmp_path, {"-n 2k": "-n 100 --no-report", "-n 1k": "-n 40 --no-report"})
    assert len(list(tmp_path.glob("runs/ankh-*/manifest.json"))) == 2


def test_every_decision_is_listed():
    named = set(re.findall(r"`(\w+)`", (ROOT / PAGE).read_text("utf-8")))
    assert {step.name for step in Step if step < FIRST_AUTOMATIC} <= named
