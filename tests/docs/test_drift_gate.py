import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
import yaml

from tests.docs.examples import run_page
from tests.questions.gate.files import commit, git, head_start, recorded


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    return folder, run_page("docs/drift-gate.md", folder)


def test_the_page(page):
    folder, variables = page
    with chdir(folder):
        variables["test_balance"]()
    assert (folder / "balance.baseline.json").exists()


def test_over_time(tmp_path):
    assert run_page("docs/over-time.md", tmp_path)["frame"].height == 4


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(page):
    done = subprocess.run(
        ["actionlint", page[0] / ".github/workflows/balance.yml"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.trial
@pytest.mark.parametrize("base", ["main", ""])
@pytest.mark.parametrize("service", ["GitHub", "GitLab"])
def test_the_scripts_for_ci_in_a_checkout_as_the_service_makes_it(page, tmp_path, service, base):
    if service == "GitHub":
        workflow = yaml.safe_load((page[0] / ".github/workflows/balance.yml").read_text())
        script = [step["run"] for step in workflow["jobs"]["gate"]["steps"] if "run" in step]
        given, told = {"BASE": base, "GITHUB_STEP_SUMMARY": "summary"}, "summary"
    else:
        script = yaml.safe_load((page[0] / ".gitlab-ci.yml").read_text())["balance"]["script"]
        given, told = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": base}, "balance.xml"
    with chdir(tmp_path):
        git("init", "--initial-branch", "main")
        recorded(name="balance")
        commit("Add the gate")
        git("switch", "--create", "branch")
        recorded(top=head_start(8), name="balance")
        commit("Give seat 1 a head start")
        git("clone", "--single-branch" if service == "GitLab" else "--no-single-branch", ".", "ci")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    lines = "\n".join(line for line in script if not line.startswith("pip install"))
    environment = os.environ | given | {"PATH": path}
    subprocess.run(["bash", "-ec", lines], cwd=tmp_path / "ci", env=environment, check=True)
    assert ("at origin/main" in (tmp_path / "ci" / told).read_text("utf-8")) == bool(base)
