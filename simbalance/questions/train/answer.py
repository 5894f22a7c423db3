"""Telling how a training went: the match, and the learning curve."""

from collections.abc import Sequence

from simbalance.learning.player_file import Progress
from simbalance.questions.common.result import Answer
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.train.findings import Meeting, Soundness, Strength, meetings_of, soundness
from simbalance.questions.train.match import Opponent, TrainingDetails
from simbalance.reporting import words
from simbalance.reporting.basis import INTERVALS, caveats
from simbalance.reporting.charts import Mark, dot_chart, exactly, line_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Claim, Topic
from simbalance.runs.store.chunks import Run
from simbalance.shell import shell_command
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95, share_interval
from simbalance.stats.records import Record, estimate_records, finite

_COMPARISONS = {
    Strength.STRONGER: "is stronger than",
    Strength.WEAKER: "is weaker than",
    Strength.UNDECIDED: "is not shown to be stronger or weaker than",
}


def answer(stored: Run, details: TrainingDetails) -> Answer:
    cells = cell_rows(stored)
    meetings, source, first = meetings_of(cells, details), provenance(stored), cells[0]
    taught = f", the first of them played by {details.teacher}" if details.teacher else ""
    played = sum(cell.games for cell in cells)
    under = f", under the first of its {details.variants} variants" if details.variants > 1 else ""
    learned = f"It learned from {words.count(details.games, 'game')}{taught}; seed {source.seed}."
    asks = ["It plays default's move unless another looks clearly better."]
    document = Document(
        title=f"A trained player for {first.game.title} with {words.players(first.players)}",
        claims=_claims(meetings, details),
        remarks=[f"To use it, add {shell_command(['-s', details.file])} to any command."],
        basis=[
            " ".join([learned, *caveats([first.game])]),
            *(asks if details.asks_default else []),
            f"The matches are {words.count(played, 'game')} in all, on other seeds{under}.",
            "The intervals are for this one player: another seed trains another.",
            *source.notes,
            *source.strategy_notes,
            INTERVALS,
        ],
        figures=[_match_figure(meetings, details), _curve_figure(meetings[0], details)],
        tables=[_table(meetings, details)],
        command=source.command,
    )
    data = {
        "file": details.file,
        "strength": [_strength_record(meeting) for meeting in meetings],
        "curve": [
            {"games": progress.games, **_numbers(_point(progress, details))}
            for progress in details.curve
        ],
        "estimates": estimate_records([Measurement(cell) for cell in cells]),
    }
    return Answer(document, data)


def _claims(meetings: Sequence[Meeting], details: TrainingDetails) -> list[Claim]:
    claims = [Claim(meeting.finding, _sentence(meeting, details)) for meeting in meetings]
    overall = soundness(meetings)
    more = f"--budget {4 * details.games}"
    if overall.verdict is Soundness.SOUND:
        text = "No opponent that was tried beats the trained player."
        return [*claims, Claim(overall, text, headline=False)]
    if overall.verdict is Soundness.WEAK:
        better = [meeting.label for meeting in meetings if meeting.strength is Strength.WEAKER]
        text = (
            f"The trained player does worse than {words.listed(better)}. Train it for longer, as "
            f"with {more}, before you rely on it."
        )
        return [Claim(overall, text), *claims]
    text = f"Longer training ({more}) or a longer match (-n) may show whether it has gained."
    return [*claims, Claim(overall, text)]


def _name(meeting: Meeting, details: TrainingDetails) -> str:
    if meeting.kind is Opponent.SEARCH:
        return f"a search ({meeting.label}, {details.iterations} iterations)"
    if meeting.kind is Opponent.TEACHER and details.teacher:
        return f"its teacher, {meeting.label}"
    return meeting.label


def _sentence(meeting: Meeting, details: TrainingDetails) -> str:
    cell, own = meeting.cell, words.rough(meeting.own, meeting.theirs.value)
    theirs = words.rough(meeting.theirs, meeting.own.value)
    subject = "The trained player" if meeting.kind is Opponent.TEACHER else "It"
    claim = f"{subject} {_COMPARISONS[meeting.strength]} {_name(meeting, details)}"
    if details.by_score:
        return f"{claim}: its mean {cell.game.score_name} is {own}, against {theirs}."
    if cell.game.contested and cell.players > 2:
        rivals = words.spelled(cell.players - 1)
        return f"{claim}: against {rivals} of them it wins {own} of games, and they {theirs} each."
    return f"{claim}: it wins {own} of games, against {theirs}."


def _axis(meeting: Meeting, details: TrainingDetails) -> str:
    return f"Mean {meeting.cell.game.score_name}" if details.by_score else "Share of games won"


def _match_figure(meetings: Sequence[Meeting], details: TrainingDetails) -> Figure:
    marks = [
        Mark(result, row=f"Against {meeting.label}", series=series)
        for meeting in meetings
        for series, result in (("Trained", meeting.own), ("Opponent", meeting.theirs))
    ]
    first = meetings[0]
    title = f"The trained player {_COMPARISONS[first.strength]} {_name(first, details)}"
    axis, metrics = _axis(first, details), [first.own.metric]
    return dot_chart("strength", title, marks, axis=axis, topic=Topic.STRATEGY, metrics=metrics)


def _point(progress: Progress, details: TrainingDetails) -> words.Point:
    if details.by_score:
        reach = Z95 * progress.se
        return words.Point(progress.result, progress.result - reach, progress.result + reach)
    low, high = share_interval(progress.result, progress.se, progress.blocks, Z95)
    return words.Point(progress.result, low, high, share=True)


def _curve_figure(teacher: Meeting, details: TrainingDetails) -> Figure:
    cell = teacher.cell
    marks = [Mark(_point(step, details), x=step.games, series="Trained") for step in details.curve]
    level, name = teacher.theirs.value, teacher.label
    if cell.game.contested:
        level, name = 1 / cell.players, "An equal share"
    start, end = (words.rough(mark.value, ranged=False) for mark in (marks[0], marks[-1]))
    rivals = f" against {details.yardstick}" if cell.game.contested else ""
    alone = ", without asking it for moves," if details.asks_default else ""
    return line_chart(
        "learning",
        f"Its result{rivals}{alone} went from {start} to {end} as it trained",
        marks,
        x_axis="Games of training",
        y_axis=_axis(teacher, details),
        guides=[Mark(exactly(level), x=mark.x, series=name) for mark in marks],
        note="Every point is measured on the same seeds, which neither training nor match uses.",
        topic=Topic.STRATEGY,
    )


def _table(meetings: Sequence[Meeting], details: TrainingDetails) -> Table:
    return Table(
        title=_axis(meetings[0], details),
        columns=["Opponent", "Trained", "The opponent", "Games"],
        rows=[
            [meeting.label, *map(words.amount, (meeting.own, meeting.theirs)), f"{meeting.games:,}"]
            for meeting in meetings
        ],
        topic=Topic.STRATEGY,
    )


def _numbers(point: words.Ranged) -> Record:
    return {"estimate": finite(point.value), "low": finite(point.low), "high": finite(point.high)}


def _strength_record(meeting: Meeting) -> Record:
    return {
        "against": meeting.label,
        "kind": str(meeting.kind),
        "metric": meeting.own.metric,
        **_numbers(meeting.own),
        "reference": finite(meeting.theirs.value),
        "games": meeting.games,
        "verdict": str(meeting.strength),
    }
