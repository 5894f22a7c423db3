import re
import tomllib

from tests.docs import option_table
from tests.docs.examples import ROOT, run_page
from tests.reporting.reading import most_figures


def test_commands(tmp_path):
    run_page("docs/commands.md", tmp_path, {"-n 100k": "-n 200", '"100k"': "200"})
    assert len(list(tmp_path.glob("runs/imhotep-*/report.html"))) == 2


def test_the_table_of_options_is_that_of_the_code():
    found = option_table.TABLE.search(option_table.PAGE.read_text("utf-8"))[0]
    assert found == option_table.table(), "Run `python -m tests.docs.option_table`."


def test_results(tmp_path):
    run_page("docs/results.md", tmp_path, {"-n 1M": "-n 30k --no-report"})
    assert list(tmp_path.glob("runs/*/tallies/*.parquet"))


def test_training(tmp_path):
    fewer = {"--budget 20k": "--budget 400 -n 40 --no-report", "20,000": "400", "-n 20k": "-n 200"}
    run_page("docs/training.md", tmp_path, fewer)
    assert (tmp_path / "market-2p.npz").is_file()


def test_moves(tmp_path):
    found = run_page("docs/moves.md", tmp_path, {"-n 20k --moves 2000": "-n 400 --moves 100"})
    assert found["moves"].collect()["game_id"].n_unique() == 100


def test_playtests(tmp_path):
    run_page("docs/playtests.md", tmp_path, {"-n 2k": "-n 500 -p 4 --no-second-opinion"})


def test_cards(tmp_path):
    fewer = {
        "-o runs/cards": "-o runs/cards -n 30k",
        "Farm.cost=6": "Farm.cost=6 -n 10k --no-report",
    }
    cards = run_page("docs/cards.md", tmp_path, fewer)["cards"]
    assert cards.filter(name="Farm")["fair_price"].item() > 3


def test_python(tmp_path):
    found = run_page("docs/python.md", tmp_path, {"20_000": "300"})
    paired = found["result"].differences.filter(metric="turns.mean", players=4)["estimate"].item()
    assert abs(found["change"].filter(players=4)["estimate"].item() - paired) < 1e-9
    assert found["temple"].height == 6
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_conditions(tmp_path):
    found = run_page("docs/conditions.md", tmp_path, {"20k": "200"})
    assert found["result"].seats["ahead"].sum() == 0


def test_findings(tmp_path):
    found = run_page("docs/findings.md", tmp_path, {})
    assert set(found["claims"].filter(topic="fairness")["verdict"]) == {"unfair"}


def test_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("reports/**/*.md")]
    links = [
        (page, target)
        for page in pages
        for prose in page.read_text("utf-8").split("```")[::2]
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    ]
    assert len(links) > 50
    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []


def test_readme(tmp_path):
    smaller = {"length imhotep ": "length imhotep -n 200 ", "sides=B ": "sides=B -n 200 "}
    smaller |= {"-o player.npz": "-o player.npz --budget 200 -n 40 --no-report"}
    run_page("README.md", tmp_path, smaller | {"-s player.npz": "-s player.npz -n 200"})
    assert len(list(tmp_path.glob("runs/*/report.html"))) == 3
    quoted = re.findall(r"^> (.*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert " ".join(quoted) in (ROOT / "reports/imhotep-length/report.md").read_text("utf-8")


def test_imhotep(tmp_path):
    smaller = {"-n 1M": "-n 200", "A sides=B": "A sides=B -n 200", "-p 3": "-p 3 -n 200"}
    run_page("docs/games/imhotep.md", tmp_path, smaller)
    assert len(list(tmp_path.glob("runs/imhotep-*/report.html"))) == 3


def test_each_shipped_report_asks_its_question_in_short_sentences():
    files = list(ROOT.glob("experiments/*.toml"))
    assert len(files) > 10
    for file in files:
        lines = (ROOT / "reports" / file.stem / "report.md").read_text("utf-8").splitlines()
        assert lines[0].replace("\\", "") == f"# {tomllib.loads(file.read_text())['question']}"
        findings = [line[3:] for line in lines if re.match(r"[1-5]\. ", line)]
        assert most_figures(findings) <= 8, file.stem
