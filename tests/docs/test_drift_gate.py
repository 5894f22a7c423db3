from contextlib import chdir

from tests.docs.examples import run_page


def test_the_page(tmp_path):
    variables = run_page("docs/drift-gate.md", tmp_path)
    with chdir(tmp_path):
        variables["test_balance"]()
    assert (tmp_path / "balance.baseline.json").exists()
