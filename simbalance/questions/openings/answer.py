"""The openings in words, figures and records."""

from collections.abc import Iterator, Sequence
from typing import Any

from simbalance.errors import InputError
from simbalance.questions.common.pipeline import Details
from simbalance.questions.common.result import Answer
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.openings.ranking import Opening, Ranking, Spread, ranking_of
from simbalance.reporting import words
from simbalance.reporting.basis import basis
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Claim, Finding, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.runs.store.chunks import Run
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import cell_record, estimate_records, finite

MOST_SHOWN, MOST_FIGURES = 20, 6
_FORCED = (
    "Each game was also played after every other legal first move, on the same luck. The "
    "strategies made the later moves, so an opening that they follow up badly is undervalued."
)
_NEARLY_ALWAYS = 0.95
_TOGETHER = "Ranges in brackets hold for all of a set-up's openings at once, with 95% confidence."


def answer(run: Run, details: Details) -> Answer:
    if "openings" not in run.readable:
        again = run.manifest.command or "it plays only what is missing"
        raise InputError(f"{run.folder} lacks some of its openings. Run its command again: {again}")
    cells = cell_rows(run)
    rankings = [ranking_of(run, index, cell) for index, cell in enumerate(cells)]
    names = words.cell_names(cells) if cells[1:] else [""]
    named = [(name, own) for name, own in zip(names, rankings, strict=True) if own.openings]
    places = Places(map(Scope.of, cells))
    claims = [claim for _, own in named for claim in _claims(own, places, alone=len(named) == 1)]
    document = Document(
        title=f"{cells[0].game.title}: which opening is best?",
        claims=claims,
        remarks=[] if named else ["No game offered a choice of moves, so there are no openings."],
        basis=basis(cells, provenance(run), pace=False, intervals=f"{_FORCED} {_TOGETHER}"),
        figures=[_figure(place, *pair) for place, pair in enumerate(named[:MOST_FIGURES], 1)],
        tables=[_table(name, own, headline=len(named) == 1) for name, own in named],
        command=run.manifest.command,
    )
    data = {
        "estimates": estimate_records(Measurement(cell) for cell in cells),
        "ranking": [record for _, own in named for record in _records(own)],
    }
    return Answer(document, data)


def _size(ranking: Ranking, opening: Opening, sign: int) -> str:
    """Such as "3 percentage points (2 to 4)"."""
    effect = ranking.effect(opening)
    low, high = sorted([sign * effect.low, sign * effect.high])
    size = words.Point(sign * effect.value, low, high, effect.share)
    return words.points(size) if size.share else words.rough(size, 0.0)


def _claims(ranking: Ranking, places: Places, alone: bool) -> Iterator[Claim]:
    best, worst, verdict = ranking.openings[0], ranking.openings[-1], ranking.verdict
    verb = "scores" if ranking.by_score else "wins"

    def finding(opening: Opening) -> Finding:
        return Finding(
            topic=Topic.OPENINGS,
            verdict=verdict,
            subject=opening.name,
            metric=f"opening.{opening.name}",
            effect=ranking.effect(opening),
            reference=0.0,
            scope=Scope.of(ranking.cell),
        )

    if verdict != Spread.DIFFERS:
        most = max(ranking.effect(opening).high for opening in ranking.openings)
        limit = words.number(100 * most, 2) + words.POINTS
        limit = (
            f"{words.number(most, 2)} in {ranking.cell.game.score_name}"
            if ranking.by_score
            else limit
        )
        clause = f"no opening is shown to be better than another, though one may gain up to {limit}"
        if verdict == Spread.SAME:
            clause = f"the opening does not matter: none gains more than {limit}"
        yield places.claim(finding(best), clause)
        return
    rivals = [f'"{opening.name}"' for opening in ranking.rivals]
    clause = f'"{best.name}" {"looks like" if rivals else "is"} the best opening'
    if ranking.effect(best).low > 0:
        clause += f": it {verb} {_size(ranking, best, 1)} more than an average one"
    doubt = f"{words.listed(rivals, most=3)} may be as good." if rivals else ""
    legal = best.wins.rows / ranking.cell.games
    seldom = (
        f"It is legal in only {words.percent(legal)} of games." if legal < _NEARLY_ALWAYS else ""
    )
    yield places.claim(finding(best), clause, seldom, words.capital(doubt))
    if ranking.effect(worst).high < 0:
        clause = (
            f'"{worst.name}" does worst: it {verb} {_size(ranking, worst, -1)} less than average'
        )
        yield places.claim(finding(worst), clause, headline=alone)
    usual = max(ranking.openings, key=lambda opening: opening.chosen * opening.wins.rows)
    if usual not in (best, worst, *ranking.rivals) and usual.chosen > 0.5:
        rank = f"{ranking.openings.index(usual) + 1} of {len(ranking.openings)}"
        clause = (
            f'left to themselves, the players mostly open with "{usual.name}", which ranks {rank}'
        )
        yield places.claim(finding(usual), clause, headline=alone)


def _shown(openings: Sequence[Opening]) -> Sequence[Opening]:
    half = MOST_SHOWN // 2
    return openings if len(openings) <= MOST_SHOWN else [*openings[:half], *openings[-half:]]


def _figure(place: int, name: str, ranking: Ranking) -> Figure:
    title = "no opening stands out"
    if ranking.verdict == Spread.DIFFERS:
        title = f'"{ranking.openings[0].name}" does best, and "{ranking.openings[-1].name}" worst'
    what = ranking.cell.game.score_name if ranking.by_score else "chance of winning"
    cut = f" Only the {MOST_SHOWN} best and worst are shown." * (len(ranking.openings) > MOST_SHOWN)
    return dot_chart(
        f"openings-{place}",
        f"{name}: {title}" if name else words.capital(title),
        [Mark(ranking.effect(opening), row=opening.name) for opening in _shown(ranking.openings)],
        axis=f"Gain in {what}, over an average opening",
        references=[Reference(0.0, "Average")],
        changes=True,
        note=f"Whiskers are 95% intervals that hold for all the rows at once.{cut}",
        topic=Topic.OPENINGS,
        metrics=[f"opening.{opening.name}" for opening in ranking.openings],
    )


def _table(name: str, ranking: Ranking, headline: bool) -> Table:
    rows = [
        [
            opening.name,
            words.change(ranking.effect(opening)),
            words.plain(ranking.point(opening.wins, share=True)),
            words.percent(min(opening.wins.rows / ranking.cell.games, 1.0)),
            words.percent(opening.chosen),
        ]
        for opening in _shown(ranking.openings)
    ]
    return Table(
        title=f"Openings: {name}" if name else "Openings",
        columns=["First move", "Gain", "Wins", "Legal in", "Chosen when legal"],
        rows=rows,
        headline=headline,
        topic=Topic.OPENINGS,
    )


def _records(ranking: Ranking) -> Iterator[dict[str, Any]]:
    for rank, opening in enumerate(ranking.openings, 1):
        gain = ranking.point(opening.gain, share=True)
        yield cell_record(ranking.cell) | {
            "rank": rank,
            "name": opening.name,
            "gain": gain.value,
            "low": finite(gain.low),
            "high": finite(gain.high),
            "wins": opening.wins.value,
            "score_gain": opening.score_gain.value if opening.score_gain else None,
            "games": opening.wins.rows,
            "chosen": opening.chosen,
        }
