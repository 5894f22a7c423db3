"""What differs on Windows, as far as another system can show it."""

import pickle
import sys
from pathlib import Path, PureWindowsPath

import pytest

from simbalance.cli import main
from simbalance.runs.loading.modules import Source, loading
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.shell import shell_command
from tests.samples import ISLAND


@pytest.fixture
def windows(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "platform", "win32")
    for name in ("MSYSTEM", "PROMPT"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"runs\pig-1a2b", r"runs\pig-1a2b"),
        ("--debug", "--debug"),
        (r"C:\My games\a.py", r'"C:\My games\a.py"'),
        ("my runs\\", r'"my runs\\"'),
        ("costs=1,2", '"costs=1,2"'),
        ("deck=@cards.csv", '"deck=@cards.csv"'),
        ("a&b>c", '"a&b>c"'),
        ('say "hi"', '"say ""hi"""'),
        ("it's $5", "'it''s $5'"),
        ("", '""'),
    ],
)
def test_a_printed_command_is_quoted_for_the_windows_shells(windows, word, quoted):
    assert shell_command(["simbalance", word]) == f"simbalance {quoted}"


def test_cmd_and_git_bash_get_their_own_quotes(windows, monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")
    assert shell_command(["$5"]) == '"$5"'
    monkeypatch.setenv("MSYSTEM", "MINGW64")
    assert shell_command([r"runs\pig"]) == r"'runs\pig'"


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("run pig --metric *", "run pig --metric *"),
        ("run pig --metric win.* --metric=*", "run pig --metric win.* --metric=*"),
        ("check *.toml", "check a.toml win.toml"),
        ("check --json *.toml", "check --json a.toml win.toml"),
        ("compare pig costs=[1,2]", "compare pig costs=[1,2]"),
    ],
)
def test_only_patterns_of_files_are_expanded(windows, monkeypatch, typed, passed):
    for name in ("a.toml", "win.toml"):
        Path(name).touch()
    calls = []
    monkeypatch.setattr(sys, "argv", ["simbalance", *typed.split()])
    monkeypatch.setattr(main, "spell_out_symbols", lambda: None)
    monkeypatch.setattr(main, "app", lambda args: calls.append(args))
    main.main()
    assert calls == [passed.split()]


@pytest.mark.parametrize("home", [r"C:\Users\Zoë\my games", r"\\server\share\games"])
def test_files_from_windows_load_on_a_worker(home):
    home = PureWindowsPath(home)
    texts = {
        home / "strategies" / "mine.py": "from ._own import A\nfrom parts.more import B\nC = A + B",
        home / "strategies" / "_own.py": "A = 1",
        home / "parts" / "more.py": "B = 2",
    }
    sent = pickle.dumps(Source(home / "strategies" / "mine.py", (home,), texts, sealed=True))
    with loading(pickle.loads(sent)) as module:
        assert module.C == 3


def test_a_cell_travels_without_any_path_object(tmp_path):
    (mine := tmp_path / "mine.py").write_text("def choose(state, moves, me):\n    return moves[0]")
    options = {"strategies": [mine, "mcts"], "vary": {"game": [ISLAND]}}
    [cell] = Planner(make_experiment(ISLAND, options)).cells()
    assert b"pathlib" not in pickle.dumps(cell)
