"""The study of Imhotep's sides, on few games. Its notebook must reach the report's figures."""

import json

import pytest

from experiments.imhotep_sides.answers import Answers
from experiments.imhotep_sides.playing import MATCHES, SITES
from experiments.imhotep_sides.writing import document_of
from tests.docs.examples import ROOT
from tests.reporting.reading import most_figures


def test_the_notebook_reaches_the_answers_of_the_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = json.loads((ROOT / "reports/imhotep-sides/notebook.ipynb").read_text("utf-8"))
    found = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]).replace(", SCALE)", ", 0.01, [4])"), found)
    answers = Answers(found["study"])

    for row in found["changes"].to_dicts():
        source = row["source"].removeprefix("points_")
        if source in answers.scores.subjects:
            change = answers.scores.of(source, row["lineup"], 4).change
            assert change.value == pytest.approx(row["estimate"])
    for site in SITES:
        (change,) = found["worth"].filter(gift="stone", name=site, lineup="default")["change"]
        assert answers.stones.of(site, "default").change.value == pytest.approx(change)
    for match in MATCHES:
        (change,) = found["skill"].filter(lineup=match)["estimate"]
        assert answers.skill.of("wins", match).change.value == pytest.approx(change)
    assert found["closest"]["layout"].item() == answers.picks[4, "closest"]
    findings = document_of(answers).findings
    assert len(findings) == 5 and most_figures(findings) <= 8
