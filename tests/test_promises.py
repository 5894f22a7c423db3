"""What users rely on, written out. Add to these lists; never take anything from them.

`format_1/` is a results folder as the first release wrote it. Never renew it.
"""

import inspect
import json
import shutil
from pathlib import Path
from statistics import fmean

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
import typer
from typer.testing import CliRunner

import simbalance
import simbalance.kit
from simbalance.cli.main import app
from simbalance.games.classic import pig
from tests.questions.gate.files import commit, git

FORMAT_1 = Path(__file__).parent / "format_1"

NAMES = """BaselineError InputError Result RunError SimbalanceError assert_no_drift audit baseline
    cards check compare describe export length load new replay report run sweep tournament tune
    verify history openings play train"""
KIT = """AUTO MAX_MOVES MAX_PLAYERS NOBODY SEATS Array Counter Deck Game GameState Ints Long Moves
    PerSeat Pile Player Playthrough Record RememberingPlayer Restarts Roles Rows Settings Size
    Stream clone count_bits default_move each_bit evaluate has_default imagine is_secret lead
    list_moves lowest_bit luck_used mid_action pick_at_random place_of play play_at_random reward
    score scratch_floats scratch_ints setting shared_prize sole_leader standing team uses_option
    Cards Effects Pending SeenBy Steps TableFile narrate payoff won_outright"""
MEMBERS = """differences estimate estimates exit_code figures findings games out report scan seats
    seed to_json to_pandas"""
# Each function's positional arguments in order, and its own keywords.
ARGUMENTS = {
    "assert_no_drift": ("files", "baseline options"),
    "audit": ("target", "options"),
    "cards": ("target", "options"),
    "openings": ("target", "options"),
    "baseline": ("file", "baseline markdown options"),
    "check": ("files", "baseline junit markdown bisect options"),
    "compare": ("target others", "options"),
    "describe": ("game", ""),
    "export": ("folder", "format out"),
    "history": ("file", "baseline options"),
    "length": ("target", "options"),
    "load": ("folder", ""),
    "new": ("kind name", "game template"),
    "play": ("game", "seat resume options"),
    "train": ("target", "options"),
    "replay": ("folder game_id", "game strategies debug"),
    "report": ("folder", "out seconds_per_turn within metrics columns moves jobs"),
    "run": ("target", "options"),
    "sweep": ("target", "options"),
    "tournament": ("target", "options"),
    "tune": ("target", "options"),
    "verify": ("game", "options"),
}

_ANY_PLAY = "--json -p --players -s --strategy --set --seed --max-rounds"
_WORK = f"{_ANY_PLAY} --seconds-per-turn -j --jobs --scheduler"
_STORED = f"{_WORK} --question --focus --checkpoints -o --out --overwrite --report --no-report"
_COUNTED = "-n --games --precision"
_SEATED = "--lineup --fixed-seats"
_OPINION = "--second-opinion --no-second-opinion"
_ASKING = f"{_STORED} {_COUNTED} {_SEATED} --vary --within --metric --column --moves {_OPINION}"
_ASKING += " --playtests --rows --no-rows"
FLAGS = {
    "": "--version --install-completion --show-completion",
    "describe": "--json",
    "run": _ASKING,
    "length": _ASKING,
    "compare": _ASKING,
    "sweep": _ASKING,
    "tournament": f"{_STORED} {_COUNTED} --vary",
    "audit": f"{_STORED} --budget",
    "openings": f"{_STORED} {_SEATED} -n --games --vary",
    "cards": f"{_STORED} {_SEATED} -n --games --budget --price {_OPINION}",
    "tune": f"{_STORED} {_SEATED} --budget --vary --goal --column --playtests {_OPINION}",
    "train": f"{_ANY_PLAY} -j --jobs -n --games --budget --vary -o --out --overwrite --no-report"
    " --scheduler",
    "play": f"{_ANY_PLAY} --seat --resume",
    "baseline": f"{_WORK} {_SEATED} -n --games --baseline --column --markdown",
    "check": f"""{_WORK} {_SEATED} --budget --baseline --junit --markdown -o --out --no-report
        --against --anchor --bisect""",
    "history": "--json --baseline --metric -o --out --no-report",
    "report": "--json -o --out --seconds-per-turn --within --metric --column --question --focus"
    " --moves -j --jobs",
    "export": "--json -o --out --format",
    "replay": "--json --debug --game -s --strategy",
    "verify": f"{_ANY_PLAY} -n --games",
    "new game": "--json --template",
    "new strategy": "--json --game",
}
for _name in [
    "run",
    "length",
    "compare",
    "sweep",
    "tournament",
    "audit",
    "cards",
    "check",
    "verify",
]:
    FLAGS[_name] += " --watch --no-watch"

_FIRST_COLUMNS = "variant players lineup setting_target game_id block"
COLUMNS = {
    "games": f"""{_FIRST_COLUMNS} outcome rounds turns decisions margin tiebreak choices options
        lead_changes winner_behind max_deficit lock_in leader_won_10 leader_won_25 leader_won_50
        leader_won_75 leader_won_90 last_won_50""",
    "seats": f"{_FIRST_COLUMNS} seat strategy win_share rank score busts",
    "checkpoints": f"{_FIRST_COLUMNS} seat checkpoint standing",
}
METRICS = """win.seat.1 win.seat.2 win.strategy.careful seat_spread outcome.sole outcome.shared
    outcome.none outcome.unfinished rounds.mean rounds.sd rounds.min rounds.p05 rounds.p50
    rounds.p95 rounds.max turns.mean turns.p50 minutes.mean minutes.p50 decisions.mean margin.mean
    tiebreak.mean lead_changes.mean winner_behind.mean max_deficit.mean lock_in.mean
    leader_won_50.mean last_won_50.mean score.mean score.seat.1 busts.mean real_choices
    options_per_choice sole_leader_50 comeback won.seat.1 won.strategy.careful lead_held_50"""

EVERY_JSON = "format out report seed findings claims basis estimates"
_CELL, _RANGE = "variant players lineup", "estimate low high"
_ESTIMATE = f"{_CELL} metric {_RANGE} capped"
_JUDGED = f"metric {_RANGE} capped against verdict margin"
_SIZED = f"{_JUDGED} size games_needed gain"
_CLAIM = f"topic verdict metric {_CELL} {_RANGE} reference holds text"
_MEASURED = {"estimates": _ESTIMATE}
_COMPARED = _MEASURED | {"differences": f"{_CELL} {_SIZED}"}
_FEW = "-n 40 --no-report"
# For each command: its further keys, and the keys of each list of records or inner object.
JSON = {
    "describe": ("", {"games": "name title summary players"}),
    "describe pig": (
        """name title summary players version caveat usual_players games seconds_per_turn
        pace_basis roles options metrics""",
        {
            "settings": "name default takes description",
            "strategies": "name summary parameters",
            "columns": "games seats",
        },
    ),
    f"run pig {_FEW}": ("", _MEASURED | {"claims": _CLAIM}),
    f"length pig {_FEW}": ("", _MEASURED),
    f"length pig {_FEW} --second-opinion": ("", _MEASURED | {"second_opinion": _ESTIMATE}),
    f"compare pig target=20 target=30 {_FEW}": ("", _COMPARED),
    f"sweep pig --vary target=20,30 {_FEW}": (
        "",
        _COMPARED
        | {
            "effects": f"kind change players lineup {_SIZED}",
            "standouts": f"superlative {_ESTIMATE} ties",
        },
    ),
    f"tournament pig -s hold -s random --vary target=20,30 {_FEW}": (
        "cycles",
        _MEASURED
        | {
            "ratings": f"variant players strategy anchor {_RANGE}",
            "matchups": f"variant players strategy against {_RANGE}",
            "differences": f"{_CELL} {_JUDGED}",
        },
    ),
    "audit pig --budget 5000 --no-report": (
        "games",
        _MEASURED
        | {
            "checks": f"check subject verdict {_RANGE} limit severity",
            "gains": f"kind strategy against games {_RANGE}",
            "luck": f"source {_RANGE}",
            "options": """option verdict never_estimate never_low never_high always_estimate
                always_low always_high""",
        },
    ),
    f"openings pig {_FEW}": (
        "",
        _MEASURED | {"ranking": f"{_CELL} rank name gain low high wins score_gain games chosen"},
    ),
    "cards pig -n 400 --no-report": (
        "games combos price_trials sheet",
        _MEASURED
        | {"cards": "name offered taken pick_rate win_when_taken worth low high par verdict holds"},
    ),
    "tune pig --vary target=20..22 --goal rounds.mean=min --budget 20k --no-report": (
        "verdict games experiment",
        _COMPARED
        | {
            "best": "target",
            "goals": f"{_CELL} best games metric {_RANGE} min max verdict",
            "candidates": "values changed distance games estimates",
        },
    ),
    "train pig --set target=20 --budget 80 -n 40 --no-report": (
        "file curve",
        {"strength": f"kind against {_RANGE} reference verdict"},
    ),
    f"run pig --moves 20 {_FEW}": (
        "",
        {
            "course": f"{_CELL} metric against {_RANGE}",
            "calibration": f"{_CELL} predicted rows {_RANGE}",
            "stakes": f"{_CELL} by part rows {_RANGE}",
        },
    ),
    "cards pig -n 400 --second-opinion --no-report": (
        "",
        {"second_opinion": "lineup name worth low high par verdict"},
    ),
    f"length pig --playtests plays.csv {_FEW}": (
        "",
        {"playtests": "verdict setup_minutes spread checks likeness"},
    ),
    "play pig": ("seat players over choices resume", {}),
    "baseline gate.toml": ("baseline written games games_needed changes", _MEASURED),
    "check gate.toml --no-report": (
        "verdict",
        {
            "estimates": f"file {_ESTIMATE}",
            "checks": f"""file {_CELL} metric kind baseline now difference low high tolerance min
                max verdict identical games games_needed against""",
            "files": """file verdict baseline seed games identical_games games_needed changes
                against renewed anchor""",
        },
    ),
    "history gate.toml --no-report": (
        "",
        {
            "history": f"commit date {_CELL} metric {_RANGE} change moved",
            "commits": "commit date subject baseline changes",
        },
    ),
    "export old": ("files", _COMPARED),
    "replay old 3": (
        f"game_id {_CELL} block code_changed matches_row fault",
        {
            "game": "outcome rounds turns decisions",
            "seats": "seat strategy win_share score",
            "steps": "round turn seat move name draws scores board",
        },
    ),
    "verify pig -n 1 -p 2": ("verdict", {"checks": "name claim verdict detail"}),
    "new game mine": ("file", {}),
    "new strategy mine --game pig": ("file", {}),
}

EVERY_FILE_KEY = """
game = "pig"
players = [2]
games = 10
budget = 1000
seed = 1
strategies = ["hold"]
fixed_seats = true
max_rounds = 500
seconds_per_turn = 5
within = [5]
metrics = ["busts.p90"]
checkpoints = true
moves = 5
rows = true
jobs = 1
out = "from-file"
overwrite = true
report = false
against = "main"
anchor = "v1"
price = "cost"
settings.target = 20
variants.a = {}
vary."head_start.2" = [0, 2]
goals."rounds.mean" = "min"
gate."turns.mean" = "2%"
limits = [{metric = "win.seat.*", min = 0, max = 1, variant = "a", players = 2, lineup = "hold"}]
"""


@pytest.fixture(autouse=True)
def beside_an_old_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FORMAT_1, "old")
    Path("plays.csv").write_text("players,minutes\n2,6\n2,8\n3,9\n")
    Path("gate.toml").write_text('game = "pig"\nsettings.target = 20\ngate."win.seat.*" = 0.05\n')


def lacking(promised, found):
    return set(promised.split()) - set(found)


def command(line):
    return CliRunner().invoke(app, line.split())


def stored_rows(table, **wanted):
    rows = pq.read_table(FORMAT_1 / table).to_pylist()
    return [row for row in rows if wanted.items() <= row.items()]


@pytest.mark.parametrize(("module", "names"), [(simbalance, NAMES), (simbalance.kit, KIT)])
def test_public_names(module, names):
    assert not lacking(names, module.__all__)
    assert all(hasattr(module, name) for name in module.__all__)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments(name):
    positional, keywords = ARGUMENTS[name]
    found = inspect.signature(getattr(simbalance, name)).parameters
    assert list(found)[: len(positional.split())] == positional.split()
    assert not lacking(keywords, found)
    for added in found.keys() - {*positional.split(), *keywords.split()}:
        any_number = found[added].kind is inspect.Parameter.VAR_POSITIONAL
        assert any_number or found[added].default is not inspect.Parameter.empty


def test_options_in_python_and_in_a_file():
    shared = {"players": 2, "fixed_seats": True, "settings": {"target": 20}, "seed": 1}
    shared |= {"max_rounds": 500, "seconds_per_turn": 5, "within": [5], "checkpoints": True}
    shared |= {"variants": {"a": {}}, "vary": {"head_start.2": [0, 2]}, "scheduler": None}
    shared |= {"metrics": ["busts.p90"]}
    shared |= {"jobs": 1, "out": "from-python", "overwrite": True, "report": False}
    Path("all.toml").write_text(EVERY_FILE_KEY)
    called = simbalance.run("pig", games=10, strategies=["hold"], **shared)
    assert called.games.equals(simbalance.run("all.toml").games)
    assert simbalance.run("pig", precision=0.4, lineups=["hold"], **shared).games.height > 20


def test_members_of_results():
    assert not lacking(MEMBERS, dir(simbalance.load("old")))
    simbalance.baseline("gate.toml")
    assert not lacking(f"{MEMBERS} verdict checks", dir(simbalance.assert_no_drift("gate.toml")))


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name):
    found = typer.main.get_command(app)
    for word in name.split():
        found = found.commands[word]
    flags = [flag for each in found.params for flag in (*each.opts, *each.secondary_opts)]
    assert not lacking(FLAGS[name], flags)


def test_exit_codes(monkeypatch):
    assert command("check gate.toml --no-report").exit_code == 4
    assert command("baseline gate.toml").exit_code == 0
    for flags, code in [
        ("", 0),
        ("--set head_start.1=15", 1),
        ("--set target=0", 2),
        ("--seed 1 --budget 20", 3),
    ]:
        assert command(f"check gate.toml --no-report {flags}").exit_code == code
    for error, code in [(simbalance.RunError, 5), (ZeroDivisionError, 5), (KeyboardInterrupt, 130)]:

        def fail(*arguments, error=error):
            raise error

        monkeypatch.setitem(vars(simbalance), "describe", fail)
        assert command("describe").exit_code == code


def test_errors():
    errors = [simbalance.InputError, simbalance.BaselineError, simbalance.RunError]
    assert [error.exit_code for error in errors] == [2, 4, 5]
    assert all(issubclass(error, simbalance.SimbalanceError) for error in errors)
    assert issubclass(simbalance.InputError, ValueError)


def test_columns_with_their_types_and_metrics():
    options = {"vary": {"target": [30, 50]}, "strategies": ["careful=hold", "random"]}
    result = simbalance.run("pig", games=40, checkpoints=True, out="new", report=False, **options)
    for table, columns in COLUMNS.items():
        old, new = (pq.read_table(Path(folder, table)).schema for folder in ("old", "new"))
        assert [name for name in new.names if name in columns.split()] == columns.split()
        assert all(new.field(each.name).type == each.type for each in old)
    assert not lacking(METRICS, result.estimates["metric"])


@pytest.mark.parametrize("line", JSON)
def test_json_keys(line):
    if line.startswith(("check", "history")):
        simbalance.baseline("gate.toml")
        git("init")
        commit("Add the gate")
    done = command(f"{line} --json")
    assert done.exit_code == 0, done.stderr
    data, (own, inner) = json.loads(done.stdout), JSON[line]
    assert data["format"] == 1
    assert not lacking(f"{EVERY_JSON} {own}", data)
    for name, keys in inner.items():
        assert data[name], name
        for record in data[name] if isinstance(data[name], list) else [data[name]]:
            assert not lacking(keys, record), name


def test_format_1_loads_whole():
    result = simbalance.load("old")
    assert (result.seed, result.games.height, result.seats.height) == (7, 80, 160)
    for table, columns in COLUMNS.items():
        assert result.scan(table).select(columns.split()).collect().to_dicts() == stored_rows(table)
    expected = {}
    for variant in ("target=30", "target=50"):
        for metric, table, column, wanted in [
            ("turns.mean", "games", "turns", {}),
            ("score.mean", "seats", "score", {}),
            ("win.seat.1", "seats", "win_share", {"seat": 1}),
            ("win.strategy.careful", "seats", "win_share", {"strategy": "careful"}),
        ]:
            rows = stored_rows(table, variant=variant, **wanted)
            expected[variant, metric] = fmean(row[column] for row in rows)
            found = result.estimates.filter(variant=variant, metric=metric)
            assert found["estimate"].item() == pytest.approx(expected[variant, metric])
    change = result.differences.filter(metric="turns.mean")["estimate"].item()
    assert change == pytest.approx(
        expected["target=50", "turns.mean"] - expected["target=30", "turns.mean"]
    )


def test_format_1_is_reported_exported_and_compared_without_being_changed():
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    data = json.loads(command("report old -o told --json").stdout)
    assert not lacking(EVERY_JSON, data)
    assert Path(data["report"]) == Path("told/report.html")
    assert "80 games" in Path("told/report.md").read_text("utf-8")

    assert command("export old -o csv").exit_code == 0
    assert command("export old -o parquet --format parquet").exit_code == 0
    for table, columns in COLUMNS.items():
        stored = pq.read_table(FORMAT_1 / table)
        types = pa.csv.ConvertOptions(column_types=stored.schema)
        from_csv = pa.csv.read_csv(f"csv/{table}.csv", convert_options=types)
        for exported in (from_csv, pq.read_table(f"parquet/{table}.parquet")):
            assert exported.select(columns.split()).to_pylist() == stored.to_pylist()

    shutil.copytree("old", "twin")
    differences = json.loads(command("compare old twin --no-report --json").stdout)["differences"]
    assert {each["variant"] for each in differences} == {"twin: target=30", "twin: target=50"}
    assert {each["estimate"] for each in differences} == {0}
    assert contents(Path("old")) == contents(FORMAT_1)


def test_a_newer_format_is_refused_by_name():
    manifest = Path("old/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(simbalance.InputError, match="is in format 99"):
        simbalance.load("old")


def test_reading_a_folder_runs_none_of_its_authors_code():
    trace = "\nopen('ran', 'w').close()\n"
    Path("theirs.py").write_text(inspect.getsource(pig) + trace)
    choose = "def choose(state, moves, me):\n    return 1 if state.turn_total > 9 else 0\n"
    Path("bold.py").write_text(choose + trace)
    simbalance.run("theirs.py", strategies="bold.py", games=20, out="sent", report=False)
    Path("ran").unlink()
    shutil.copytree("sent", "twin")
    assert simbalance.load("sent").findings
    for line in ("report sent", "export sent", "compare sent twin --no-report"):
        assert command(line).exit_code == 0
    assert not Path("ran").exists()
