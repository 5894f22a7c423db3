"""Experiment files and flags mean the same, however they were typed."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from simbalance import InputError
from simbalance.runs.spec import parsing
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.manifest import manifest_of

CLEAN = """game = "pig"
players = [2, 3]
games = 1_000_000
seed = 4
strategies = ["héros=hold:at=25", "random"]

[settings]
target = 50

[variants."départ"]
head_start = [0, 4, 8, 0]
[variants.long]
target = 200
"""
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def cells(target, **options):
    return Planner(make_experiment(target, options)).cells()


def meaning(path):
    experiment = make_experiment(path, {})
    return manifest_of(Planner(experiment).cells()).hash, experiment.games


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "  \n\t").encode(),
        CLEAN.replace("1_000_000", '"1M"').encode(),
        CLEAN.replace("[2, 3]", '"2, 3"').encode(),
        CLEAN.replace('game = "pig"', 'GAME = " Pig "').replace("target", "Target").encode(),
        CLEAN.replace("[settings]", "[Settings]").replace("hold", "Hold").encode(),
        CLEAN.replace("head_start = [0, 4, 8, 0]", "head_start.2 = 4\nhead_start.3 = 8").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "clean.toml").write_text(CLEAN, "utf-8")
    (tmp_path / "saved.toml").write_bytes(content)
    assert meaning(tmp_path / "saved.toml") == meaning(tmp_path / "clean.toml")


def test_flags_override_the_file_and_settings_go_key_by_key(tmp_path):
    path = tmp_path / "x.toml"
    path.write_text(CLEAN, "utf-8")
    options = {"players": "2", "seed": 0, "settings": ["head_start.1=3", "strategy.héros.at=9"]}
    first, second = cells(path, **options)
    assert (first.variant, first.players, first.seed) == ("départ", 2, 0)
    assert first.settings == {"target": 50, "head_start": [0, 4, 8, 0]}
    assert second.settings == {"target": 200, "head_start": [3, 0, 0, 0]}
    assert second.contenders[0].parameters == {"at": 9}
    assert make_experiment(path, {"precision": 0.01}).games is None
    assert cells(path, lineups=["random hold"])[0].lineup == "random hold"


def test_paths_are_relative_to_the_file_that_names_them(tmp_path, monkeypatch):
    home = tmp_path / "my experiments"
    home.mkdir()
    (home / "jumps.csv").write_text("start,end\n2,30\n")
    (home / "first.py").write_text("def choose(state, moves, me):\n    return moves[0]\n")
    (home / "x.toml").write_text(
        'game = "chutes_and_ladders"\nstrategies = "first.py"\nout = "there"\n'
        '[settings]\njumps = "@jumps.csv"'
    )
    monkeypatch.chdir(tmp_path)
    [cell] = cells("my experiments/x.toml")
    assert cell.settings["jumps"] == [{"start": 2, "end": 30}]
    assert cell.contenders[0].found.file == str(home / "first.py")
    assert make_experiment("my experiments/x.toml", {}).out == Path("my experiments/there")
    with pytest.raises(InputError, match=r"jumps\.csv"):
        cells("my experiments/x.toml", settings={"jumps": "@jumps.csv"})


def test_the_last_strategy_fills_the_seats():
    [cell] = cells("pig", players=4, strategies=["bold=hold:at=30,mistakes=0.1", "random"])
    assert [each.label for each in cell.contenders] == ["bold", "random", "random", "random"]
    assert (cell.contenders[0].parameters, cell.contenders[0].mistakes) == ({"at": 30}, 0.1)


def test_vary_makes_every_combination():
    found = cells("pig", vary=["target=10..30:10", "head_start=[1,0],[0,1]"])
    assert [cell.variant for cell in found[:2]] == [
        "target=10,head_start=[1,0]",
        "target=10,head_start=[0,1]",
    ]
    assert found[-1].varied == {"target": 30, "head_start": [0, 1]}
    assert len(found) == 6


@pytest.mark.parametrize(
    "text", ["1M", "1m", "1000k", "1e6", "1_000_000", "1,000,000", " 1 000 000", 1e6]
)
def test_a_million(text):
    assert parsing.parse_count(text) == 1_000_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mcts", ("mcts", "mcts", {})),
        ("hold:at=25", ("hold:at=25", "hold", {"at": "25"})),
        ("a b=hold: at = 25, x=[1,2]", ("a b", "hold", {"at": "25", "x": "[1,2]"})),
        (r"me=C:\bots\my bot.py:a=1", ("me", r"C:\bots\my bot.py", {"a": "1"})),
    ],
)
def test_strategy_text(text, expected):
    assert parsing.parse_strategy(text) == parsing.StrategyText(*expected)


def test_ranges_include_their_ends_exactly():
    assert parsing.parse_values("0.1..0.3:0.1") == [0.1, 0.2, 0.3]
    assert parsing.parse_values("-1..1,7") == [-1, 0, 1, "7"]


@seeded
@given(st.integers(1, parsing.MOST_GAMES), st.sampled_from(["{}", "{:,}", "{:_}"]))
def test_any_count_reads_back(count, form):
    assert parsing.parse_count(form.format(count)) == count


@seeded
@given(st.dictionaries(st.sampled_from("abc"), st.lists(st.integers()), min_size=1))
def test_any_variant_reads_back(values):
    text = ",".join(f"{key}={parsing.typed(items)}" for key, items in values.items())
    found = parsing.parse_assignments(text)
    assert {key: list(map(int, parsing.parse_list(each))) for key, each in found.items()} == values


PIECES = [*"[],.=:@'\" -_*\n0129ek", "..", "target", "head_start", "hold", "at", "strategy", ".py"]
junk = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=6)


@seeded
@given(
    st.sampled_from(["games", "players", "strategies", "lineups", "settings", "variants", "vary"]),
    junk,
    st.sampled_from(["", "target=", "head_start=", "head_start.", "hold:"]),
)
def test_any_flag_is_accepted_or_refused_clearly(option, text, start):
    with suppress(InputError):
        found = cells("pig", **{option: start + text})
        assert all(1 <= cell.settings["target"] <= 100_000 for cell in found)


values = st.recursive(
    st.sampled_from(["1", "-1", "2.5", "true", '"hold"', '"target"', '""', "inf", "2020-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.tuples(st.sampled_from(["target", "a", "game", "metric", "strategy"]), inner).map(
            lambda pair: "{{{} = {}}}".format(*pair)
        )
    ),
    max_leaves=3,
)


@seeded
@example("variants", "[{target = -1}]")
@example("variants", '{a = "target=-1"}')
@given(st.sampled_from(sorted(make_experiment("pig", {}).model_dump())), values)
def test_any_file_is_accepted_or_refused_with_its_name(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_text(f"{key} = {value}\n" + ('game = "pig"' if key != "game" else ""))
    try:
        found = cells(path)
    except InputError as error:
        assert "any.toml" in str(error)
    else:
        assert found
