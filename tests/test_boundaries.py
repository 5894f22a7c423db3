"""The rules of docs/architecture.md that `lint-imports` cannot see."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_strategies_import_only_the_kit_and_their_own_game():
    files = list(ROOT.glob("strategies/*/*.py"))
    assert len(files) > 20
    for path in files:
        own = (
            f"simbalance.games.{path.parent.name}",
            f"simbalance.games.classic.{path.parent.name}",
        )
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.module:
                names = [f"{node.module}.{each.name}" for each in node.names]
            for name in names:
                allowed = name.startswith(("simbalance.kit.", *own))
                assert allowed or not name.startswith("simbalance"), f"{path} imports {name}"


def test_no_code_outside_the_games_knows_one_by_name():
    """Help texts and docstrings may give one as an example."""
    names = re.compile("imhotep|egyptians|ankh|chutes|tic_tac_toe|connect_four", re.IGNORECASE)
    for path in ROOT.glob("simbalance/**/*.py"):
        if "games" not in path.relative_to(ROOT).parts:
            tree = ast.parse(path.read_text("utf-8"))
            for node in ast.walk(tree):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                    node.value.value = ""
            assert not names.search(ast.unparse(tree)), path


def test_only_the_native_folder_touches_llvm():
    users = {
        path.parent.name
        for path in [*ROOT.glob("simbalance/**/*.py"), *ROOT.glob("strategies/**/*.py")]
        if re.search(r"^\s*(from|import) llvmlite", path.read_text("utf-8"), re.MULTILINE)
    }
    assert users == {"native"}
