"""The order of a page, and several runs joined into one."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app
from simbalance.errors import InputError
from simbalance.reporting import outline
from simbalance.reporting.charts import Mark, dot_chart
from simbalance.reporting.document import Document, Table
from simbalance.reporting.finding import Claim, Finding, Topic
from simbalance.reporting.markdown import markdown
from simbalance.reporting.words import Point
from simbalance.runs.notices import notice


def claim(topic, text, headline=False, metric=None):
    return Claim(Finding(topic=topic, verdict="any", metric=metric), text, headline)


def figure(name, topic, *metrics):
    return dot_chart(name, name, [Mark(Point(1, 0, 2))], axis="x", topic=topic, metrics=metrics)


DOCUMENT = Document(
    title="Title",
    claims=[
        claim(Topic.SCORE, "First.", headline=True, metric="score.sd"),
        claim(Topic.LENGTH, "Second.", headline=True),
        *(claim(Topic.LEAD, f"Lead {place}.") for place in range(9)),
        claim(Topic.LENGTH, "Quiet."),
    ],
    basis=["Ten games."],
    figures=[
        figure("length", Topic.LENGTH),
        figure("mean", Topic.SCORE, "score.mean"),
        figure("spread", Topic.SCORE, "score.sd"),
    ],
    tables=[Table(title="Loose", columns=["a"], rows=[["b"]])],
)


def test_a_page_opens_with_the_figure_of_its_first_finding_and_says_everything_once():
    assert outline.opening_figure(DOCUMENT).name == "spread"
    score, length, lead, rest = outline.sections(DOCUMENT)
    assert ([shown.name for shown in score.figures], score.sentences) == (["mean"], [])
    assert (length.heading, length.sentences, length.folded) == ("Length", ["Quiet."], [])
    assert lead.folded and [*lead.sentences, *lead.folded] == [f"Lead {n}." for n in range(9)]
    assert rest.tables == DOCUMENT.tables


def test_the_summary_is_plain_text():
    assert outline.summary(DOCUMENT) == "Title\n\n- First.\n- Second.\n\nTen games."


def test_markdown_numbers_the_findings_and_links_its_sections():
    text = markdown(DOCUMENT)
    assert text.startswith("# Title\n\n1. First.\n2. Second.\n")
    assert "[Leads and comebacks](#leads-and-comebacks)" in text
    assert "\n## Leads and comebacks\n" in text


def test_notices_and_errors_lose_their_control_characters(capsys):
    notice("a\x1b[2J\u202eb\nc")
    assert capsys.readouterr().err == "a [2J b\nc\n"
    assert "\x1b" not in str(InputError("a\x1b[2Jb"))
    refused = CliRunner().invoke(app, ["run", "a\x1b]0;b\x07"], color=True)
    assert refused.exit_code == 2 and not {"\x1b", "\x07"} & set(refused.stderr)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder, few = tmp_path_factory.mktemp("runs"), {"games": 60, "jobs": 1, "report": False}
    return [
        simbalance.length("pig", out=folder / "short", settings={"target": 20}, **few),
        simbalance.length("pig", out=folder / "long", settings={"target": 60}, **few),
    ]


def test_several_runs_join_into_one_page_and_keep_their_folders_as_they_were(
    runs, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    before = sorted(runs[0].out.parent.rglob("*"))
    printed = CliRunner().invoke(app, ["report", *(str(run.out) for run in runs), "--json"])
    data = json.loads(printed.stdout)
    assert sorted(runs[0].out.parent.rglob("*")) == before
    assert data.keys() >= runs[0].to_json().keys()
    assert [run["findings"] for run in data["runs"]] == [run.findings for run in runs]
    assert len({run["title"] for run in data["runs"]}) == 2
    for run in runs:
        own = [row["estimate"] for row in data["estimates"] if row["run"] == str(run.out)]
        assert own == run.estimates["estimate"].to_list()
    page = Path(data["report"]).read_text("utf-8")
    links, anchors = re.findall('href="#(.*?)"', page), re.findall(' id="(.*?)"', page)
    assert links and sorted(links) == sorted(set(anchors))
    images = re.findall('base64,(.*?)"', page)
    assert len(set(images)) == len(images) == sum(len(run.figures) for run in runs)


def test_a_joined_page_is_refused_a_runs_folder_or_a_run_twice(runs):
    first, second = (run.out for run in runs)
    with pytest.raises(InputError, match="holds a run"):
        simbalance.report(first, second, out=first)
    with pytest.raises(InputError, match="twice"):
        simbalance.report(first, first / ".." / first.name)
    assert not (first / "report.html").exists()
