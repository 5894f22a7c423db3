from tests.docs.examples import run_page


def test_the_examples_run(tmp_path):
    smaller = {"-n 20k": "-n 2k", "20_000": "2_000"}
    assert run_page("docs/questions.md", tmp_path, replace=smaller)["figure"].axes
    assert (tmp_path / "slower" / "report.html").exists()
    assert (tmp_path / "grid" / "export" / "effects.csv").exists()
