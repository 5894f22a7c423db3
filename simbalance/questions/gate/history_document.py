"""The answer of `history`: what moved, the commits that moved it, and each metric's course."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from simbalance.questions.gate.history import History, Reading, Track, Version, is_clear
from simbalance.questions.gate.sentences import named
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, line_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Claim, Finding, Topic
from simbalance.reporting.places import Places
from simbalance.reporting.words import capital, count
from simbalance.shell import shell_command
from simbalance.stats.keys import WORTH, key_of

_MOST_COLUMNS, _MOST_ROWS, _MOST_FIGURES, _MOST_PANELS, _MOST_UPRIGHTS = 6, 30, 12, 6, 4
_LONGEST_SUBJECT = 50
_MARK = " *"


class Movement(StrEnum):
    """What became of a metric over the whole history, or in one commit."""

    MOVED = "moved"
    CREPT = "crept"
    STEADY = "steady"


def history_document(history: History, command: str) -> Document:
    teller = _Teller(history)
    first, last = (history.versions[end].commit for end in (0, -1))
    unread = words.listed(commit.short for commit, _ in history.unread)
    aside = words.listed(commit.short for commit in history.superseded)
    check = ["simbalance", "check", history.file, "--bisect", "--against", first.short]
    return Document(
        title=f"History of {history.file}",
        claims=teller.claims(),
        remarks=[
            f"Left out as damaged or in a newer format: {unread}." if unread else "",
            f"Left out as replaced when their branch was merged: {aside}." if aside else "",
        ],
        basis=[
            f"{count(len(history.versions), 'committed version')} of {history.baseline}, from "
            f"{first.date[:10]} to {last.date[:10]}. Nothing was played.",
            "A change is put down to the commit that renewed the baseline. If the rules changed "
            f"earlier, `git bisect start HEAD {first.short}` and then "
            f"`git bisect run {shell_command(check)}` find where.",
            "Ranges are the gate's own intervals, which are wider than 95% ones. A * marks a step "
            "that is more than luck.",
        ],
        tables=list(teller.tables()),
        figures=list(teller.figures()),
        command=command,
    )


def _title(version: Version) -> str:
    subject = version.commit.subject
    if len(subject) > _LONGEST_SUBJECT:
        subject = f"{subject[: _LONGEST_SUBJECT - 1]}…"
    return f'{version.commit.short} "{subject}"'


def _value(reading: Reading | None) -> str:
    if reading is None:
        return "–"
    return words.plain(reading.estimate) + (_MARK if reading.moved else "")


class _Teller:
    def __init__(self, history: History) -> None:
        self.versions, self.tracks = history.versions, history.tracks
        self.ranked = sorted(self.tracks, key=lambda track: (not track.moved, -track.reach))
        self.places = Places(track.scope for track in self.tracks)
        # Each commit's clear steps, the largest first; and so too the commits.
        steps = [(c.size(r.step), c, r) for c in self.tracks for r in c.readings if r.step]
        self.moves: dict[Version, list[tuple[Track, Reading]]] = {}
        for _, track, reading in sorted(steps, key=lambda step: -round(step[0], 6)):
            if reading.moved:
                self.moves.setdefault(reading.version, []).append((track, reading))

    def name(self, track: Track) -> str:
        return f"{track.metric} {self.places.name(track.scope)}".strip()

    def claims(self) -> list[Claim]:
        overall = list(map(self._overall, self.ranked))
        moved = sum(track.moved for track in self.tracks)
        span = f"Over {count(len(self.versions), 'version')} of the baseline"
        if len(self.versions) == 1:
            opening = "The baseline has been committed only once, so there is nothing to compare."
        elif moved:
            opening = f"{span}, {moved} of {count(len(overall), 'metric')} moved. {overall[0].text}"
        else:
            opening = f"{span}, no metric moved further than luck could move it."
        verdict = overall[0].finding.verdict
        whole = overall[0].finding if moved else Finding(topic=Topic.DRIFT, verdict=verdict)
        commits = [self._commit(version) for version in self.moves]
        creep = [self._creep(track) for track in self.ranked if track.crept][:1]
        # One place among the printed few stays free for a remark.
        shown = 3 - len(creep)
        quiet = [replace(claim, headline=False) for claim in (*commits[shown:], *overall)]
        return [Claim(whole, opening), *commits[:shown], *creep, *quiet]

    def _finding(self, track: Track, verdict: Movement, effect: words.Point) -> Finding:
        return Finding(
            topic=Topic.DRIFT,
            verdict=verdict,
            metric=track.metric,
            effect=effect,
            reference=track.readings[-1].tolerance,
            scope=track.scope,
        )

    def _overall(self, track: Track) -> Claim:
        first, last = (words.plain(track.readings[end].estimate) for end in (0, -1))
        where = capital(self.places.name(track.scope, counted=True))
        verdict, total = Movement.STEADY, words.change(track.total)
        text = f"went from {first} to {last}, which is within luck"
        if is_clear(track.total):
            text = f"went from {first} to {last}. That is {total}"
            verdict = Movement.MOVED if any(r.moved for r in track.readings) else Movement.CREPT
        elif track.moved:
            verdict, text = Movement.MOVED, f"moved and came back: it was {first}, and is {last}"
        finding = self._finding(track, verdict, track.total)
        return Claim(finding, f"{where}, {track.metric} {text}.")

    def _commit(self, version: Version) -> Claim:
        (track, reading), *others = self.moves[version]
        assert reading.step
        also = f", and {count(len(others), 'other metric')}" if others else ""
        text = (
            f"Commit {_title(version)} moved {self.name(track)} by {words.change(reading.step)}"
            f"{also}. {named('It changed', version.changes, most=3)}"
        )
        return Claim(self._finding(track, Movement.MOVED, reading.step), text.strip())

    def _creep(self, track: Track) -> Claim:
        commits = words.listed([reading.version.commit.short for reading in track.crept], most=8)
        text = (
            f"Small steps add up in {self.name(track)}, although each could be luck. "
            f"They came with {commits}."
        )
        return Claim(self._finding(track, Movement.CREPT, track.total), text)

    def tables(self) -> Iterator[Table]:
        """The terminal has room for the versions that matter most, and the report for all."""
        crept = [reading.version for track in self.ranked for reading in track.crept]
        wanted = [self.versions[0], self.versions[-1], *self.moves, *crept, *self.versions[::-1]]
        wanted = list(dict.fromkeys(wanted))
        columns = [version for version in self.versions if version in wanted[:_MOST_COLUMNS]]
        tracks = [track for track in self.tracks if track in self.ranked[:_MOST_ROWS]]
        cut = [
            f"{len(shown)} of {count(len(every), noun)}"
            for shown, every, noun in (
                (tracks, self.tracks, "metric"),
                (columns, self.versions, "version"),
            )
            if len(shown) < len(every)
        ]
        rows = []
        for track in tracks:
            readings = {reading.version: reading for reading in track.readings}
            rows.append([self.name(track), *(_value(readings.get(at)) for at in columns)])
        yield Table(
            title="Each metric" + (f" ({' in '.join(cut)}; the report has all)" if cut else ""),
            columns=["Metric", *(version.commit.short for version in columns)],
            rows=rows,
            headline=True,
            topic=Topic.DRIFT,
        )
        listed = [version for version in self.versions if version in wanted[:_MOST_ROWS]]
        if len(listed) < len(self.versions):
            yield self._commits(f"{len(listed)} of {len(self.versions)} commits", listed, True)
        yield self._commits("Commits", self.versions, len(listed) == len(self.versions))
        for family, members in self._families().items():
            by_version = [{r.version: r for r in track.readings} for track in members]
            yield Table(
                title=f"Every version of {family}",
                columns=["Commit", *map(self.name, members)],
                rows=[
                    [version.commit.short, *(_value(found.get(version)) for found in by_version)]
                    for version in self.versions
                ],
                topic=Topic.DRIFT,
            )

    def _commits(self, title: str, versions: Sequence[Version], headline: bool) -> Table:
        rows = [
            [
                str(version.number),
                _title(version),
                version.commit.date[:10],
                words.listed(version.changes, most=3),
            ]
            for version in versions
        ]
        columns = ["Version", "Commit", "Date", "What it changed"]
        return Table(title=title, columns=columns, rows=rows, headline=headline, topic=Topic.DRIFT)

    def _families(self) -> dict[str, list[Track]]:
        """Metrics that share an axis, such as the seats' win shares. Any that moved are first."""

        def family(track: Track) -> str:
            key = key_of(track.metric)
            if key.quantity == WORTH:
                return f"{WORTH}.*"
            return replace(key, member="*").name if key.group else track.metric

        return {
            name: [track for track in self.tracks if family(track) == name]
            for name in dict.fromkeys(map(family, self.ranked))
        }

    def figures(self) -> Iterator[Figure]:
        families = list(self._families().items()) if len(self.versions) > 1 else []
        for number, (family, members) in enumerate(families[:_MOST_FIGURES], 1):
            ranked = [track for track in self.ranked if track in members]
            scopes = list(dict.fromkeys(track.scope for track in ranked))[:_MOST_PANELS]
            metrics = list(dict.fromkeys(track.metric for track in ranked))[:MOST_SERIES]
            shown = [c for c in members if c.scope in scopes and c.metric in metrics]
            movers = [v for v, moves in self.moves.items() if any(c in shown for c, _ in moves)]
            yield line_chart(
                "history" if number == 1 else f"history-{number}",
                self._figure_title(family, ranked[0], movers),
                [
                    Mark(
                        reading.estimate,
                        x=reading.version.number,
                        series=track.metric if len(metrics) > 1 else "",
                        panel=capital(self.places.name(track.scope)),
                    )
                    for track in shown
                    for reading in track.readings
                ],
                x_axis="Version of the baseline, oldest first",
                y_axis=family,
                uprights=[Reference(v.number, _title(v)) for v in movers[:_MOST_UPRIGHTS]],
                topic=Topic.DRIFT,
                metrics=metrics,
                note="The table of commits gives each version's commit and date.",
            )

    def _figure_title(self, family: str, track: Track, movers: Sequence[Version]) -> str:
        if movers:
            return f"{family} moved at {words.listed((v.commit.short for v in movers), most=4)}"
        if track.moved:
            return f"{self.name(track)} crept by {words.signed(track.total)}"
        return f"{family} stayed within luck"
