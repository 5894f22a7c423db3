"""Prints a constraint for pip that holds each dependency at the lower bound in `pyproject.toml`."""

import tomllib
from itertools import chain
from pathlib import Path

if __name__ == "__main__":
    text = (Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8")
    project = tomllib.loads(text)["project"]
    for requirement in chain(project["dependencies"], *project["optional-dependencies"].values()):
        assert ">=" in requirement, f"{requirement} has no lower bound"
        print(requirement.replace(">=", "=="))
