from tests.docs.examples import run_page


def test_the_examples_run(tmp_path):
    smaller = {
        f"--budget {games}": "--budget 20k --no-report" for games in ("200k", "500k", "100k")
    }
    run_page("docs/audit-and-tune.md", tmp_path, smaller)
    assert (tmp_path / "even" / "best.toml").is_file()
