"""Reading a git repository. Nothing is written, and a ref is never more than data to git.

Only plumbing is used, since the user's configuration changes what `git log` and `git diff` print.
"""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from simbalance.errors import InputError, suggest

DEEPEN = (
    "Run `git fetch --unshallow --tags`. In CI, set fetch-depth: 0 (GitHub) or GIT_DEPTH: 0 "
    "(GitLab)."
)
# Git sets these for a hook, relative to a folder that need not be the one asked about.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_RENAMES = ("-M", "--diff-filter=R", "--name-status", "-z")
SHORT = 7


@dataclass(frozen=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    date: str
    """When it was committed, in ISO 8601."""
    subject: str

    @property
    def short(self) -> str:
        return self.id[:SHORT]


@dataclass(frozen=True)
class Blob:
    """One version of a file."""

    id: str
    name: str


class Repository:
    """The repository around a file, which need not exist. Names are relative to its top."""

    def __init__(self, file: Path) -> None:
        folder = next(parent for parent in file.resolve().parents if parent.is_dir())
        found = _git(folder, "rev-parse", "--show-toplevel")
        if found.returncode:
            raise InputError(
                f"{file} is in no git repository that can be read ({_complaint(found)}). Use a "
                "clone, or run `git init` and commit the baseline."
            )
        self.top = Path(os.fsdecode(found.stdout.removesuffix(b"\n"))).resolve()

    @cached_property
    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self._find("HEAD")

    def name_of(self, file: Path) -> str:
        return file.resolve().relative_to(self.top).as_posix()

    def holds(self, file: Path) -> bool:
        return file.resolve().is_relative_to(self.top)

    def commit(self, ref: str) -> str:
        """The id of the commit that a branch, a tag or any other revision stands for."""
        if not ref.strip():
            raise InputError("The git ref is empty. Name a branch, a tag or a commit.")
        if found := self._find(ref):
            return found
        if self._find(f"origin/{ref}"):
            raise InputError(f'This clone has no "{ref}" of its own. Write origin/{ref}.')
        if self.is_shallow:
            raise InputError(f'This is a shallow clone, which lacks "{ref}". {DEEPEN}')
        refs = self._text("for-each-ref", "--format=%(refname:short)").splitlines()
        raise InputError(
            f'Git knows no branch, tag or commit "{ref}". {suggest(ref, refs)} If it is only on '
            "the server, run `git fetch --tags origin`."
        )

    def fork_point(self, commit: str) -> str | None:
        """The last commit that HEAD shares with another, if this clone has it."""
        found = _git(self.top, "merge-base", commit, self.head or commit)
        return None if found.returncode else found.stdout.decode().strip()

    def names(self, file: Path) -> list[str]:
        """The file's name, and then those that it had before it was renamed."""
        names = [self.name_of(file)]
        if self.head is None:
            return names
        uncommitted = self._text("diff-index", *_RENAMES, self.head)
        for name in names:  # it grows
            touching = self._text("rev-list", "--full-history", self.head, "--", name)
            committed = self._text(
                "diff-tree", "--stdin", "--no-commit-id", "-r", *_RENAMES, given=touching
            )
            fields = (uncommitted + committed).split("\0")
            for old, new in zip(fields[1::3], fields[2::3], strict=True):
                if new == name and old not in names:
                    names.append(old)
        return names

    def commits(self, names: Sequence[str]) -> list[Commit]:
        """Those that lead to HEAD and touch any of the names, each after its parents."""
        if self.head is None:
            return []
        order = ("--full-history", "--date-order", "--reverse", "--encoding=UTF-8")
        text = self._text("rev-list", *order, "--format=%P%x00%cI%x00%s", self.head, "--", *names)
        return [
            Commit(commit, tuple(parents.split()), date, subject)
            for commit, parents, date, subject in re.findall(
                r"commit (\w+)\n(.*)\0(.*)\0(.*)", text
            )
        ]

    def main_line(self, names: Sequence[str]) -> list[str]:
        """Of HEAD's own commits, and not those merged in, the ids that change any of the names."""
        return self._text("rev-list", "--first-parent", self.head or "", "--", *names).split()

    def blob(self, commit: str, names: Sequence[str]) -> Blob | None:
        """The file as it is in a commit, under the first of the names that is there."""
        listing = self._text("ls-tree", "-z", commit, "--", *names)
        ids = {name: found for found, name in re.findall(r"\d+ blob (\w+)\t([^\0]*)\0", listing)}
        return next((Blob(ids[name], name) for name in names if name in ids), None)

    def content(self, blob: Blob) -> bytes:
        return self._output("cat-file", "blob", blob.id)

    def _find(self, ref: str) -> str | None:
        if ref.startswith("-") or not ref.isprintable():
            return None
        found = _git(self.top, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        commit = found.stdout.decode(errors="replace").strip()
        return commit if not found.returncode and re.fullmatch("[0-9a-f]+", commit) else None

    def _text(self, *words: str, given: str = "") -> str:
        return os.fsdecode(self._output(*words, given=given))

    def _output(self, *words: str, given: str = "") -> bytes:
        done = _git(self.top, *words, given=given)
        if done.returncode:
            raise InputError(
                f"Git cannot read {self.top} ({_complaint(done)}). Try `git fsck`, or a new clone."
            )
        return done.stdout


def _git(folder: Path, *words: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
    environment = {key: value for key, value in os.environ.items() if key not in _OF_A_HOOK}
    try:
        return subprocess.run(
            ["git", "--literal-pathspecs", "-C", str(folder), *words],
            input=given.encode(),
            capture_output=True,
            env=environment,
            check=False,
        )
    except OSError as error:
        raise InputError(
            f"Earlier baselines are read with git, which cannot be run ({error.strerror}). "
            "Install git, and put it on the PATH."
        ) from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return "git says: " + " ".join(done.stderr.decode(errors="replace").split())
