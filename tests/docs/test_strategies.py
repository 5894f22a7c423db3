from tests.docs.examples import run_page


def test_the_examples_run(tmp_path):
    found = run_page("docs/strategies.md", tmp_path, {"random -n 20k": "random -n 200"})
    shares = dict(found["result"].estimates.select("metric", "estimate").rows())
    assert shares["win.strategy.careful"] < shares["win.strategy.default"]
