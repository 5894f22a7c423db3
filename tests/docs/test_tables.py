from tests.docs.examples import run_page


def test_tables(tmp_path):
    run_page("docs/tables.md", tmp_path, {"-n 2k": "-n 20 -j 1 -s random --no-report"})
