"""Whatever decides the games also decides the digest that names their folder and their code."""

import os
import subprocess
import sys
from dataclasses import replace
from textwrap import dedent
from types import ModuleType

import pytest

import simbalance
from simbalance.engine import sources
from simbalance.engine.fingerprint import Fingerprint
from simbalance.engine.native import cache
from simbalance.games.classic import pig
from simbalance.runs.loading.catalog import find_game
from tests.engine.test_cache import GAME, PRICES, RUN, edit, score_in
from tests.processes import succeed


def module_with(name, source, monkeypatch):
    module = ModuleType(name)
    module.__file__ = f"{name}.py"
    monkeypatch.setitem(sys.modules, name, module)
    sources.remember(module.__file__, dedent(source))
    exec(compile(dedent(source), module.__file__, "exec"), vars(module))
    return module


@pytest.mark.parametrize(
    "source",
    [
        "class Costs:\n    _SHIP = NUMBER\ndef worth():\n    return Costs._SHIP",
        "cost = {1: NUMBER}.get\ndef worth():\n    return cost(1)",
        "def worth():\n    return worth.at\nworth.at = NUMBER",
        "import helper\nSETS = {'a': helper}\ndef worth():\n    return SETS['a'].SIZE",
        "import helper\ndef of(it):\n    return it.SIZE\ndef worth():\n    return of(helper)",
        """
        from typing import ClassVar
        from simbalance.kit import Settings
        class Rules(Settings):
            BONUS: ClassVar[int] = NUMBER
        def worth():
            return Rules.BONUS
        """,
    ],
    ids=["private", "bound", "attribute", "in a dict", "passed on", "class variable"],
)
def test_data_that_is_reached_in_roundabout_ways(source, monkeypatch):
    def digest(number):
        module_with("helper", f"SIZE = {number}", monkeypatch)
        worth = module_with("rules", source.replace("NUMBER", str(number)), monkeypatch).worth
        assert worth() == number
        return Fingerprint(worth).digest

    assert digest(3) == digest(3) != digest(7)


def test_a_module_that_is_imported_inside_a_function(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "late_helper.py").write_text("SIZE = 3\n")
    source = "def worth():\n    import late_helper\n    return late_helper.SIZE"
    worth = module_with("rules", source, monkeypatch).worth
    before = Fingerprint(worth).digest
    sys.modules["late_helper"].SIZE = 7
    assert Fingerprint(worth).digest != before
    del sys.modules["late_helper"]


def test_the_order_of_the_options_counts():
    assert find_game(replace(pig.GAME, options=("hold", "roll"))).code != find_game("pig").code


def score_of(game, **options):
    result = simbalance.run(game, games=2, strategies="random", report=False, **options)
    return result.seats["score"].unique().item()


def test_a_script_that_changes_a_global_between_two_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    prices = module_with("prices", PRICES, monkeypatch)
    game = module_with("rules", GAME, monkeypatch).GAME
    assert score_of(game) == 113
    prices.EXTRA = 20
    assert score_of(game) == 123


def test_a_file_that_a_setting_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = """
        from functools import cached_property
        class Rules(Settings):
            @cached_property
            def bonus(self) -> int:
                with open("bonus.txt") as file:
                    return int(file.read())
        class State(GameState):
            rules: Rules"""
    source = GAME.replace("import prices", "").replace("prices.worth()", "state.rules.bonus")
    game = module_with(
        "rules", source.replace("class State(GameState):", dedent(rules)), monkeypatch
    )
    for bonus in (3, 7):
        (tmp_path / "bonus.txt").write_text(str(bonus))
        assert score_of(game.GAME) == bonus


def test_a_package_beside_the_game_is_read_afresh(tmp_path, monkeypatch):
    (tmp_path / "fixed.py").write_text(GAME)
    (tmp_path / "prices").mkdir()
    (tmp_path / "prices" / "__init__.py").write_text(PRICES)
    module_with("prices", PRICES, monkeypatch).__file__ = str(tmp_path / "prices" / "__init__.py")
    edit(tmp_path / "prices" / "__init__.py", "EXTRA = 10", "EXTRA = 20")
    assert score_of(tmp_path / "fixed.py", out=tmp_path / "out") == 123


@pytest.mark.parametrize("opening", ["import simbalance.kit", ""], ids=["rules", "a library"])
def test_an_edit_in_an_installed_package(tmp_path, opening):
    site = tmp_path / "lib" / "site-packages"
    site.mkdir(parents=True)
    (site / "prices.py").write_text(opening + PRICES)
    (tmp_path / "fixed.py").write_text(GAME)
    environment = {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    for expected in (113, 123):
        out, err = succeed(*RUN, "-s", "random", "-j", 1, cwd=tmp_path, **environment)
        assert (score_in(out), "interpreted" in err) == (expected, not opening)
        (site / "prices.py").write_text(opening + PRICES.replace("EXTRA = 10", "EXTRA = 20"))


def test_workers_follow_an_edit_that_leaves_the_code_as_it_was(tmp_path):
    slow = GAME.replace("import prices", "from typing import Annotated")
    slow = slow.replace("prices.worth()", "int(f'{3:d}')").replace("dice: Stream", "left: int")
    counted = slow.replace("left: int", 'left: Annotated[int, Counter("Left")]')
    for name, source in (("plain", slow), ("counted", counted)):
        (tmp_path / "fixed.py").write_text(source)
        assert score_of(tmp_path / "fixed.py", jobs=2, out=tmp_path / name) == 3
    assert simbalance.load(tmp_path / "counted").games["left"].to_list() == [0, 0]


def test_trimming_the_cache_spares_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 1)
    for name in ("weights.bin", f"{'a1' * 20}.bin"):
        (tmp_path / name).write_bytes(bytes(9))
    cache._trim(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["weights.bin"]


EVERY_DIGEST = """
from simbalance.runs.loading.catalog import find_game, find_strategy, game_names, strategy_files
for name in [*game_names(), "own.py"]:
    game = find_game(name)
    print(game.code, *(find_strategy(strategy, game).code for strategy in strategy_files(game)))
"""


def test_digests_are_the_same_in_every_process_and_at_every_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simbalance.new("game", "own")
    outputs = [
        subprocess.run(
            [sys.executable, "-c", EVERY_DIGEST],
            env={**os.environ, "PYTHONHASHSEED": seed},
            check=True,
            capture_output=True,
        ).stdout
        for seed in ("1", "2")
    ]
    assert outputs[0] == outputs[1]
    assert find_game(tmp_path / "own.py").code.encode() in outputs[0]
