import re

from simbalance.games import egyptians
from simbalance.games.egyptians.components import BOARD, QUESTION_DECK, QuestionRow
from simbalance.runs.tables.reading import read_table
from tests.docs.examples import ROOT, run_page

PAGE = "docs/games/egyptians.md"


def test_the_examples(tmp_path):
    run_page(PAGE, tmp_path, {" egyptians": " egyptians -n 200 --no-report"})
    assert len(list(tmp_path.glob("runs/egyptians-*/manifest.json"))) == 4
    rows = read_table(tmp_path / "questions.csv", QuestionRow)
    assert rows == [row.model_dump() for row in QUESTION_DECK]


def test_every_setting_and_helper_is_listed():
    named = set(re.findall(r"`(\w+)", (ROOT / PAGE).read_text("utf-8")))
    functions = {name for name in egyptians.__all__ if name.islower()}
    assert {BOARD, *egyptians.Rules.model_fields, *functions} <= named
