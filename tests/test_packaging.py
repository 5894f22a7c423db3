"""Each way of installing gives a package that does the main job, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def call(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def build(kind, folder):
    call(sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder, cwd=ROOT)
    [built] = folder.iterdir()
    return built


def snapshot(folder):
    return {
        path: path.stat().st_mtime_ns
        for path in folder.rglob("*")
        if path.suffix != ".pyc" and path.is_file()
    }


@pytest.mark.parametrize(
    "way",
    [
        pytest.param("wheel", marks=pytest.mark.packaging),
        pytest.param("sdist", marks=pytest.mark.trial),
        pytest.param("git", marks=pytest.mark.trial),
    ],
)
def test_an_installed_package_plays_all_three_games(way, tmp_path):
    home, work = tmp_path / "mon café" / "env", tmp_path / "jeux de société"
    work.mkdir()
    source = f"git+{ROOT.as_uri()}" if way == "git" else build(way, tmp_path / "dist")
    if way == "wheel":
        with zipfile.ZipFile(source) as wheel:
            tops = {name.split("/")[0] for name in wheel.namelist()}
        assert {name for name in tops if not name.endswith(".dist-info")} == {"simbalance"}
    call(sys.executable, "-m", "venv", home)
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    install = (programs / "python", "-m", "pip", "install", "--quiet", "--no-compile")
    call(*install, "--constraint", ROOT / "requirements.lock", source, cwd=work)

    [package] = home.glob("**/site-packages/simbalance")
    for path in package.rglob("*"):
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = snapshot(package)
    clean = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "SIMBALANCE_CHECKED")}
    for game in ("imhotep", "egyptians", "ankh"):
        done = call(programs / "simbalance", "run", game, "-n", 200, "--json", cwd=work, env=clean)
        result = json.loads(done.stdout)
        assert "interpreted" not in done.stderr
        assert (work / result["report"]).stat().st_size > 10_000
        assert any(each["metric"] == "win.seat.1" for each in result["estimates"])
    call(programs / "simbalance", "new", "game", "mine", cwd=work, env=clean)
    assert (work / "mine.py").exists()
    assert snapshot(package) == before

    tune = [
        programs / "simbalance",
        "tune",
        "pig",
        "--vary",
        "target=5..9",
        "--goal",
        "turns.mean=4",
    ]
    done = subprocess.run(tune, cwd=work, env=clean, capture_output=True, encoding="utf-8")
    assert (done.returncode, "[tune]" in done.stderr) == (2, True)
