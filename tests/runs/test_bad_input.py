"""Bad input exits 2 before anything is played, and names the cause and the cure."""

import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from simbalance.cli.main import app


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(arguments):
    result = CliRunner().invoke(app, shlex.split(arguments))
    assert result.exit_code == 2, result.output
    assert not result.stdout
    assert not Path("runs").exists()
    return result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("imhotap", 'no game "imhotap". Did you mean "imhotep"?'),
        ("missing.py", "no file missing.py"),
        ("missing.toml", "missing.toml"),
        ("imhotep --set tempel=B", 'no setting "tempel". Did you mean "temple"?'),
        ("imhotep --set temple=C", "temple"),
        ("imhotep --set sides=ABC", "sides"),
        ("imhotep --set wrath=perhaps", "wrath must be true or false"),
        ("imhotep --set wrath", "should look like KEY=VALUE"),
        ("imhotep --set wrath=true --set wrath=false", "given twice"),
        ("imhotep --set starting_stones.9=1", "count from 1 to 4"),
        ("imhotep --set starting_stones.0=1", "count from 1 to 4"),
        ("imhotep --set starting_stones.2=99999999999", "nearest valid value"),
        ("imhotep --set wrath.2=1", "single value"),
        ("imhotep --set players=3", "Use --players"),
        ("imhotep -p 5", "Try 4"),
        ("imhotep -p two", "whole number"),
        ("imhotep -s defualt", 'Did you mean "default"?'),
        ("imhotep -p 2 -s random -s random -s default", "simbalance tournament"),
        ("imhotep -s random --lineup default", "not both"),
        ("pig -s hold:att=3", 'no parameter "att". Did you mean "at"?'),
        ("pig -s hold:mistakes=10", "from 0 to 1"),
        ("pig -s hold:never=rol", 'Did you mean "roll"?'),
        ("pig -s x=hold -s x=random", 'labelled "x"'),
        ("pig -s hold --set strategy.hald.at=3", 'Did you mean "hold"?'),
        ("pig --set target=0", "nearest valid value is 1"),
        ("pig --set target=2.5", "whole number"),
        ("pig --set head_start=100,0", "below target"),
        ("pig -n 0", "1 to"),
        ("pig -n -5", "1 to"),
        ("pig -n many", "like 5000, 250k or 1M"),
        ("pig -n 1.000", "Write 1000"),
        ("pig -n 10 --precision 0.01", "not both"),
        ("pig --precision 2", "precision"),
        ("pig --seed -1", "seed"),
        ("pig --seed x", "seed must be a whole number"),
        ("pig -j 0", "jobs"),
        ("pig --max-rounds 0", "max_rounds"),
        ("pig --seconds-per-turn nan", "seconds_per_turn"),
        ("pig --vary target=9..3", "Did you mean 3..9?"),
        ("pig --vary target=1..100 --vary head_start.1=1..100", "10,000 cells"),
        ("pig --vary target=5,5", "twice"),
    ],
)
def test_flags(arguments, expected):
    assert expected in refusal(f"run {arguments}")


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ('game = "pig"\ngmaes = 5', 2, 'Did you mean "games"?'),
        ('game = "pig"\ntarget = 5', 2, "under [settings]"),
        ('game = "pgi"', 1, "pig"),
        ('game = "pig"\n\n[setings]\ntarget = 5', 3, 'Did you mean "settings"?'),
        ('game = "pig"\n[settings]\n\ntargit = 5', 4, 'Did you mean "target"?'),
        ('game = "pig"\n[settings]\ngames = 5', 3, "above the first [table]"),
        ('game = "pig"\n[variants.a]\n[variants."b c"]\ntarget = 0', 4, "nearest valid"),
        ('game = "pig"\nvariants = {a = {target = "x"}}', 2, "whole number"),
        ('game = "pig"\n[vary]\nhead_start.7 = [1, 2]', 3, "count from 1 to 4"),
        ('game = "pig"\nplayers = 9', 2, "Try 4"),
        ('game = "pig"\ngames = 0', 2, "1 to"),
        ('game = "pig"\ngames = 1M', 2, "needs quotes"),
        ('game = "pig"\ngames = 1,000', 2, '"1M"'),
        ('game = "pig"\nseed = true', 2, "not true or false"),
        ("game = “pig”", 1, "straight quotes"),
        ('game = "pig"\nfixed_seats = True', 2, "lower case"),
        ('game = "pig"\nseed = 1\nseed = 2', 3, "twice"),
        ('game = "pig"\nseed = 1\nSeed = 2', 2, "twice"),
        ('game = "pig"\nstrategies = ["hald"]', 2, 'Did you mean "hold"?'),
        ('game = "pig"\n[gate]\nwin.* = 0.1', 3, "Put quotes"),
        ('game = "pig"\n[[limits]]\nmetric = "a"\n[[limits]]\nmetric = "b"\nmaxx = 1', 6, '"max"'),
    ],
)
def test_experiment_files(text, line, expected):
    Path("x.toml").write_text(text, "utf-8")
    message = refusal("run x.toml")
    assert f"x.toml, line {line}: " in message
    assert expected in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("def broken(:", "mine.py, line 1"),
        ("x = 1\nimport nowhere", "mine.py, line 2: ModuleNotFoundError"),
        ("x = 1", "simbalance new"),
    ],
)
@pytest.mark.parametrize("arguments", ["run mine.py", "run pig -s mine.py"])
def test_code_files(text, expected, arguments):
    Path("mine.py").write_text(text)
    assert expected in refusal(arguments)
