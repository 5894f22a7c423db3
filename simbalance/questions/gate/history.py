"""Every committed version of a baseline, and each metric's course through them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from simbalance.errors import BaselineError, InputError, suggest
from simbalance.questions.gate.baseline_file import Baseline, StoredCell, renew_command
from simbalance.questions.gate.changes import changes, seed_change
from simbalance.questions.gate.git import DEEPEN, Commit
from simbalance.questions.gate.judging import difference_interval
from simbalance.questions.gate.yardsticks import Archive
from simbalance.reporting.finding import Scope
from simbalance.reporting.words import Point
from simbalance.stats.estimates import Estimate
from simbalance.stats.metrics import is_share, matching
from simbalance.stats.records import Record, finite


@dataclass(frozen=True, eq=False)
class Version:
    number: int
    commit: Commit
    name: str
    baseline: Baseline
    replaced: "Version | None"
    """Where branches ran side by side, that is not the last version."""

    @property
    def before(self) -> Baseline | None:
        return self.replaced.baseline if self.replaced else None

    @cached_property
    def changes(self) -> list[str]:
        old, new = self.before, self.baseline
        if old is None:
            return []
        return changes(old, new.cells, (), new.gate, new.code_digests_by) + seed_change(old, new)

    def changed_play(self, old: StoredCell, new: StoredCell) -> bool:
        """False where other estimates come just from another seed or another number of games."""
        assert self.before
        if (self.before.seed, old.digest_columns) == (self.baseline.seed, new.digest_columns):
            alike = {digest.blocks for digest in old.digests} & {d.blocks for d in new.digests}
            if any(digest not in old.digests for digest in new.digests if digest.blocks in alike):
                return True
            if old.blocks == new.blocks:
                return not new.has_games_of(old)
        facts = {"settings", "code", "columns", "max_rounds", "seconds_per_turn"}
        facts |= {"seconds_per_decision", "setup_minutes"}
        return old.model_dump(include=facts) != new.model_dump(include=facts)


@dataclass(frozen=True, eq=False)
class Reading:
    """One metric of one cell in one version."""

    version: Version
    estimate: Estimate
    tolerance: float | None
    step: Point | None
    """From the baseline that the commit replaced."""
    changed_play: bool

    @property
    def moved(self) -> bool:
        return self.step is not None and is_clear(self.step)


@dataclass(frozen=True, eq=False)
class Track:
    """One metric of one cell, the oldest reading first."""

    scope: Scope
    metric: str
    readings: list[Reading]

    @property
    def total(self) -> Point:
        return _difference(self.readings[0].estimate, self.readings[-1].estimate)

    @property
    def moved(self) -> bool:
        return is_clear(self.total) or any(reading.moved for reading in self.readings)

    @property
    def crept(self) -> list[Reading]:
        """The steps that are each within luck, if together they are not."""
        small = [r for r in self.readings if r.step and r.changed_play and not r.moved]
        total = self.total
        clear = sum(r.step.value for r in self.readings if r.step and r.moved)
        if not is_clear(Point(total.value - clear, total.low - clear, total.high - clear)):
            return []
        return [r for r in small if r.step and r.step.value * (total.value - clear) > 0]

    def size(self, change: Point) -> float:
        """In tolerances, or for a metric that has only a limit, in what a tolerance would be."""
        last = self.readings[-1]
        return abs(change.value) / (last.tolerance or 3 * last.estimate.half_width or 1)

    @property
    def reach(self) -> float:
        return max(map(self.size, [self.total, *(r.step for r in self.readings if r.step)]))


@dataclass(frozen=True)
class History:
    file: str
    baseline: str
    versions: list[Version]
    tracks: list[Track]
    unread: list[tuple[Commit, str]]
    """The versions that are damaged or too new, each with its error."""
    superseded: list[Commit]
    """Those of a branch that were renewed again when it was merged, and so never counted."""

    def records(self) -> list[Record]:
        found = [(track, reading) for track in self.tracks for reading in track.readings]
        found.sort(key=lambda pair: pair[1].version.number)
        return [
            {
                "commit": reading.version.commit.id,
                "date": reading.version.commit.date,
                **vars(track.scope),
                "metric": track.metric,
                "estimate": reading.estimate.value,
                "low": finite(reading.estimate.low),
                "high": finite(reading.estimate.high),
                "change": reading.step.value if reading.step else None,
                "moved": reading.moved,
            }
            for track, reading in found
        ]

    def commit_records(self) -> list[Record]:
        return [
            {
                "commit": version.commit.id,
                "date": version.commit.date,
                "subject": version.commit.subject,
                "baseline": version.name,
                "changes": version.changes,
            }
            for version in self.versions
        ]


def is_clear(change: Point) -> bool:
    return not change.low <= 0 <= change.high


def read_history(archive: Archive, patterns: Sequence[str]) -> History:
    """Of the metrics that fit the patterns, or of all."""
    if archive.repository.is_shallow:
        raise InputError(f"This is a shallow clone, which lacks the earlier commits. {DEEPEN}")
    unread: list[tuple[Commit, str]] = []
    every = _versions(archive, unread)
    if not every:
        renew = renew_command(archive.file, archive.chosen)
        cause = unread[-1][1] if unread else f"No commit has {archive.path}."
        raise BaselineError(f"{cause} Run `{renew}`, and commit the file.")
    versions = _lineage(archive, every)
    counted = {version.commit for version in versions}
    superseded = [version.commit for _, version in every if version.commit not in counted]
    tracks = _tracks(versions)
    known = list(dict.fromkeys(track.metric for track in tracks))
    for pattern in patterns:
        if not matching(pattern, known):
            raise InputError(f'No baseline has a metric "{pattern}". {suggest(pattern, known)}')
    wanted = {name for pattern in patterns or ["*"] for name in matching(pattern, known)}
    tracks = [track for track in tracks if track.metric in wanted]
    return History(str(archive.file), str(archive.path), versions, tracks, unread, superseded)


def _versions(archive: Archive, unread: list[tuple[Commit, str]]) -> list[tuple[str, Version]]:
    """Each with its blob's id. A commit that only renames it, or merges one side's, makes none."""
    repository, blob_at = archive.repository, cache(archive.blob)
    commits = repository.commits(archive.names)
    main_line = repository.main_line(archive.names) if commits else []
    on_main_line = {blob.id for blob in map(blob_at, main_line) if blob}
    found: list[tuple[str, Version]] = []
    for commit in commits:
        blob = blob_at(commit.id)
        inherited = [old.id for old in map(blob_at, commit.parents) if old]
        read, last = dict(found), found[-1][1] if found else None
        if blob is None:
            continue
        overrules = commit.id in main_line and _overrules(read, blob.id, inherited)
        if blob.id in inherited and not overrules:
            continue
        try:
            baseline = archive.read(blob, commit.short, "")
        except BaselineError as error:
            unread.append((commit, str(error).strip()))
            continue
        inherited.sort(key=lambda old: old not in on_main_line)
        replaced = next((read[old] for old in inherited if old in read), last)
        found.append((blob.id, Version(0, commit, blob.name, baseline, replaced)))
    return found


def _overrules(read: dict[str, Version], kept: str, inherited: list[str]) -> bool:
    """Whether a merge keeps a branch's version that did not come from the main line's."""
    version, main = read.get(kept), read.get(inherited[0]) if inherited else None
    while version and version is not main:
        version = version.replaced
    return main is not None and kept in read and version is None


def _lineage(archive: Archive, every: list[tuple[str, Version]]) -> list[Version]:
    """Today's version and those that it came from, numbered from the oldest."""
    today = archive.blob(archive.repository.head or "")
    line = [dict(every).get(today.id if today else "", every[-1][1])]
    while earlier := line[-1].replaced:
        line.append(earlier)
    return [replace(version, number=number) for number, version in enumerate(reversed(line), 1)]


def _tracks(versions: Sequence[Version]) -> list[Track]:
    readings: dict[tuple[str, Scope, str], list[Reading]] = {}
    for version in versions:
        earlier = version.before.cells if version.before else []
        cells = {(cell.game, cell.key): cell for cell in earlier}
        for cell in version.baseline.cells:
            old = cells.get((cell.game, cell.key))
            changed_play = old is not None and version.changed_play(old, cell)
            scope = Scope(cell.variant, cell.players, cell.lineup)
            for metric, stored in cell.metrics.items():
                now = _estimate(cell, metric)
                step = None
                if old and metric in old.metrics:
                    step = _difference(_estimate(old, metric), now)
                reading = Reading(version, now, stored.tolerance, step, changed_play)
                readings.setdefault((cell.game, scope, metric), []).append(reading)
    return [Track(scope, metric, found) for (_, scope, metric), found in readings.items()]


def _estimate(cell: StoredCell, metric: str) -> Estimate:
    share = is_share(metric) or bool(cell.lot_share)
    return cell.metrics[metric].restored(metric, share, cell.blocks)


def _difference(before: Estimate, now: Estimate) -> Point:
    """Two baselines share their luck, and only the ends' sums hold whatever that does."""
    ends = difference_interval(before, now, add_ends=True)
    return Point(now.value - before.value, *ends, now.share)
