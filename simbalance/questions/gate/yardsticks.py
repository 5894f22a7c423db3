"""The baselines that today's code is held to: the file's own, its base's and its anchor's."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from simbalance.errors import BaselineError, InputError
from simbalance.questions.gate.baseline_file import (
    SUFFIX,
    Baseline,
    baseline_path,
    parse_baseline,
    read_baseline,
    renew_command,
)
from simbalance.questions.gate.git import DEEPEN, Blob, Repository
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.experiment_file import normal_key
from simbalance.runs.text import decode, read_bytes


class Archive:
    """The committed versions of an experiment file's baseline, under any name that it has had."""

    def __init__(self, file: Path, chosen: Path | None) -> None:
        self.file, self.chosen, self.path = file, chosen, baseline_path(file, chosen)
        self.repository = Repository(self.path)

    @cached_property
    def file_names(self) -> list[str]:
        return self.repository.names(self.file) if self.repository.holds(self.file) else []

    @cached_property
    def names(self) -> list[str]:
        """Git misses the rename of a baseline that was renewed too, but sees its experiment's."""
        beside = [] if self.chosen else self.file_names
        derived = [Path(name).with_suffix(SUFFIX).as_posix() for name in beside]
        return list(dict.fromkeys([*self.repository.names(self.path), *derived]))

    def blob(self, commit: str) -> Blob | None:
        return self.repository.blob(commit, self.names)

    def read(self, blob: Blob, where: str, cure: str) -> Baseline:
        return parse_baseline(self.repository.content(blob), f"{blob.name} at {where}", cure)

    def at(self, ref: str, cure: str) -> Baseline:
        blob = self.blob(self.repository.commit(ref))
        if blob is None:
            renamed = f" If it was renamed since, this clone is too shallow to tell. {DEEPEN}"
            raise BaselineError(
                f"There is no {self.names[0]} at {ref}. {cure}"
                + (renamed if self.repository.is_shallow else "")
            )
        return self.read(blob, ref, cure)

    def loosened(self, ref: str) -> list[str]:
        """Changes to the experiment file that no baseline records, and that a reviewer must see."""
        commit = self.repository.commit(ref)
        blob = self.repository.blob(commit, self.file_names) if self.file_names else None
        old = _keys(self.repository.content(blob)) if blob else None
        new = _keys(read_bytes(self.file))
        if old is None or new is None:
            return []
        phrases = ["the limits"] if old.get("limits") != new.get("limits") else []
        if old.get("anchor") != new.get("anchor"):
            was, now = (keys.get("anchor", "none") for keys in (old, new))
            phrases.append(f"the anchor from {was} to {now}")
        return phrases


def _keys(content: bytes) -> dict[str, Any] | None:
    try:
        parsed = tomllib.loads(decode(content, Path())[0])
    except (ValueError, RecursionError):
        return None
    return {normal_key(key): value for key, value in parsed.items()}


@dataclass(frozen=True)
class Anchor:
    ref: str
    baseline: Baseline


@dataclass(frozen=True, kw_only=True)
class Base:
    """What `--against` names."""

    ref: str
    baseline: Baseline
    renewed: bool | None = None
    """Whether the branch has a baseline of its own. A bisection does not ask."""
    behind: bool = False
    """The ref has renewed its baseline since the branch left it."""
    changes: Sequence[str] = ()
    """To the experiment file, where a baseline does not record them."""


@dataclass(frozen=True, kw_only=True)
class Yardsticks:
    baseline: Baseline
    """The one that is replayed, and that a drift is measured from."""
    name: str
    base: Base | None
    anchor: Anchor | None


def yardsticks(experiment: Experiment, file: Path, chosen: Path | None, bisect: bool) -> Yardsticks:
    """A bisection asks when the balance moved, so it takes no renewal for an excuse."""
    path, renew = baseline_path(file, chosen), renew_command(file, chosen)
    ref, anchor = experiment.against, anchor_of(experiment, file, chosen)
    if ref is None:
        return Yardsticks(
            baseline=read_baseline(path, renew), name=str(path), base=None, anchor=anchor
        )
    archive = Archive(file, chosen)
    cure = "Name a ref that has a sound baseline, or leave --against out until one is merged there."
    old = archive.at(ref, cure)
    base = Base(ref=ref, baseline=old)
    if not bisect:
        own = read_baseline(path, renew)
        forked = old if own == old else _at_fork(archive, ref)
        base = Base(
            ref=ref,
            baseline=old,
            renewed=own != forked,
            behind=forked is not None and forked != old,
            changes=archive.loosened(ref),
        )
        if base.renewed:
            return Yardsticks(baseline=own, name=str(path), base=base, anchor=anchor)
    return Yardsticks(baseline=old, name=f"{path} at {ref}", base=base, anchor=anchor)


def anchor_of(experiment: Experiment, file: Path, chosen: Path | None) -> Anchor | None:
    ref = experiment.anchor
    if ref is None:
        return None
    try:
        cure = "Set anchor to a release that has a sound baseline."
        return Anchor(ref, Archive(file, chosen).at(ref, cure))
    except InputError as error:
        raise experiment.error(str(error), "anchor") from None


def _at_fork(archive: Archive, ref: str) -> Baseline | None:
    """The baseline that the branch set out with. It tells which side has renewed it."""
    repository = archive.repository
    fork = repository.fork_point(repository.commit(ref))
    if fork is None and repository.is_shallow:
        raise InputError(
            f"{archive.path} is not as it is at {ref}, and this shallow clone cannot tell which "
            f"side renewed it. {DEEPEN}"
        )
    blob = archive.blob(fork) if fork else None
    try:
        return archive.read(blob, ref, "") if blob else None
    except BaselineError:
        return None
