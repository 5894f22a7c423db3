import re

from tests.docs.examples import ROOT, run_page


def test_commands(tmp_path):
    run_page("docs/commands.md", tmp_path, {"-n 100k": "-n 200", '"100k"': "200"})
    assert len(list(tmp_path.glob("runs/imhotep-*/report.html"))) == 2


def test_python(tmp_path):
    found = run_page("docs/python.md", tmp_path, {"20_000": "300"})
    paired = found["result"].differences.filter(metric="turns.mean", players=4)["estimate"].item()
    assert abs(found["change"].mean() - paired) < 1e-9
    assert found["temple"].height == 6
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("reports/**/*.md")]
    links = [
        (page, target)
        for page in pages
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    ]
    assert len(links) > 50
    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []
