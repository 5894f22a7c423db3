"""The reports of `baseline` and `check`: claims, a table of the checks, and the drift plot."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from simbalance.questions.gate import sentences
from simbalance.questions.gate.judging import MetricCheck, Verdict, gravest
from simbalance.questions.gate.outcomes import DriftFinding, Failure, Outcome, Renewal
from simbalance.reporting import words
from simbalance.reporting.basis import caveats, variants
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import MOST_FINDINGS, PALETTE, Document, Figure, Table
from simbalance.reporting.finding import Claim, Finding, Topic

_MOST_ROWS, _MOST_DOTS = 30, 20
_NO_VALUE = "–"
_BLUE, _RED, _AMBER = PALETTE[0], PALETTE[1], PALETTE[4]
_COLOURS: dict[str, str] = {Verdict.PASS: _BLUE, Verdict.DRIFT: _RED, Verdict.INCONCLUSIVE: _AMBER}
_FATES = ("could not be checked", "drifted", "stayed inconclusive", "passed")


def baseline_document(outcome: Outcome, renewal: Renewal) -> Document:
    games = [rows.game for rows in outcome.rows]
    columns = ["Metric", "Baseline", "Tolerance"]
    if renewal is Renewal.RENEWED:
        columns += ["Was", "Moved by"]
    rows = []
    for finding in outcome.findings:
        check, step = finding.check, sentences.movement(finding.check)
        assert check.now is not None
        row = [finding.subject, words.amount(check.now), sentences.allowed(check), _before(check)]
        rows.append([*row, words.change(step) if step else _NO_VALUE][: len(columns)])
    return Document(
        title=f"Baseline of {words.listed(dict.fromkeys(game.title for game in games))}",
        claims=sentences.baseline_claims(outcome, renewal),
        remarks=[sentences.changed(outcome), sentences.too_small(outcome)],
        basis=[
            f"Seed {outcome.seed}.",
            *variants(outcome.rows),
            *caveats(games),
            "Ranges in brackets are the gate's own intervals, which are wider than 95% ones.",
        ],
        tables=[_table("What is watched", columns, rows)],
    )


def check_document(results: Sequence[Outcome | Failure], command: str) -> Document:
    outcomes = [checked for checked in results if isinstance(checked, Outcome)]
    verdict = gravest(checked.verdict for checked in results)
    if len(results) == 1:
        claims, remarks = [sentences.verdict_claim(results[0])], sentences.remarks(results[0])
        tables = [_checks_table(outcome) for outcome in outcomes]
        figures = [_plot(outcome, "drift") for outcome in outcomes]
    else:
        claims, remarks = list(_claims_of_files(results, verdict)), []
        tables = [_files_table(results)]
        for outcome in outcomes:
            eventful = outcome.games > 0 or outcome.verdict is not Verdict.PASS
            tables.append(replace(_checks_table(outcome), headline=eventful))
        figures = [_plot(outcome, f"drift-{n}") for n, outcome in enumerate(outcomes, 1)]
    crowded_out = [claim.text for claim in claims if claim.headline][MOST_FINDINGS:]
    for finding in (finding for outcome in outcomes for finding in outcome.worst_first):
        claims.append(Claim(finding, sentences.describe(finding), headline=False))
    return Document(
        title=f"Drift gate: {verdict}",
        claims=claims,
        remarks=remarks,
        basis=[*crowded_out, *_basis(outcomes)],
        tables=tables,
        figures=[figure for figure in figures if figure],
        command=command,
    )


def _claims_of_files(results: Sequence[Outcome | Failure], verdict: Verdict) -> Iterator[Claim]:
    counts = Counter(checked.verdict for checked in results)
    fates = [f"{counts[v]} {fate}" for v, fate in zip(Verdict, _FATES, strict=True) if counts[v]]
    tally = f"Of {len(results)} files, {words.listed(fates)}."
    yield Claim(Finding(topic=Topic.DRIFT, verdict=verdict), tally)
    for checked in sorted(results, key=lambda checked: checked.verdict.rank):
        claim, remarks = sentences.verdict_claim(checked), sentences.remarks(checked)
        eventful = checked.verdict is not Verdict.PASS or bool(remarks)
        yield Claim(claim.finding, " ".join([f"{checked.file}:", claim.text, *remarks]), eventful)


def _basis(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if len(outcomes) == 1:
        (outcome,) = outcomes
        fresh = f"; fresh games: {outcome.games:,}, seed {outcome.seed}" if outcome.games else ""
        yield f"Baseline: {outcome.baseline_games:,} games in {outcome.baseline}{fresh}."
    for outcome in outcomes:
        yield from variants(outcome.rows)
    if any(outcome.identical_games for outcome in outcomes):
        yield "A change that touches none of the games replayed goes unseen; --seed plays others."
    checks = [finding.check for outcome in outcomes for finding in outcome.findings]
    if any(found and found.capped for check in checks for found in (check.before, check.now)):
        yield "Unfinished games count with the length at which they were stopped."
    yield from caveats(rows.game for outcome in outcomes for rows in outcome.rows)
    if any(outcome.games for outcome in outcomes):
        yield (
            "Ranges in brackets allow for the baseline's own luck, for every check and for every "
            "look at the games: all hold together 95% of the time."
        )


def _table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    return Table(title=title, columns=columns, rows=rows, headline=True, topic=Topic.DRIFT)


def _files_table(results: Sequence[Outcome | Failure]) -> Table:
    rows = []
    for checked in results:
        counts = ["", "", ""]
        if isinstance(checked, Outcome):
            counts = [
                f"{len(checked.findings)}",
                f"{checked.identical_games:,}",
                f"{checked.games:,}",
            ]
        rows.append([checked.file, *counts, checked.verdict])
    return _table("Files", ("File", "Checks", "Identical games", "Fresh games", "Verdict"), rows)


def _worst(findings: list[DriftFinding], most: int) -> tuple[list[DriftFinding], str]:
    """Those that fared worst, in their own order, and words that say so if any are left out."""
    kept = sorted(findings, key=lambda finding: finding.gravity)[:most]
    cut = f" (the {most} worst of {len(findings)} checks)" if len(findings) > most else ""
    return [finding for finding in findings if finding in kept], cut


def _checks_table(outcome: Outcome) -> Table:
    shown, cut = _worst(outcome.findings, _MOST_ROWS)
    columns = ("Metric", "Baseline", "Now", "Difference", "Tolerance", "Verdict")
    return _table(f"{outcome.file}: {outcome.verdict}{cut}", columns, list(map(_row, shown)))


def _row(finding: DriftFinding) -> list[str]:
    check = finding.check
    if check.now is None or not check.now.defined:
        now = difference = _NO_VALUE
    elif check.tolerance is None:
        now, difference = words.amount(finding.effect), "(fixed limit)"
    else:
        now = words.plain(check.now)
        difference = "identical games" if check.identical else words.change(finding.effect)
    verdict = "DRIFT" if check.verdict is Verdict.DRIFT else check.verdict
    return [finding.subject, _before(check), now, difference, sentences.allowed(check), verdict]


def _before(check: MetricCheck) -> str:
    """The baseline's value, to the same digits as today's."""
    if check.before is None:
        return _NO_VALUE
    return words.plain(
        check.now if check.now and check.now.defined else check.before, check.before.value
    )


def _plot(outcome: Outcome, name: str) -> Figure | None:
    """Every difference in units of its own tolerance, so that one band serves them all."""
    drifts = [finding for finding in outcome.findings if finding.check.tolerance]
    shown, cut = _worst(
        [drift for drift in drifts if not math.isnan(drift.effect.value)], _MOST_DOTS
    )
    if not shown:
        return None
    verdicts = [finding.check.verdict for finding in drifts]
    worst = gravest(verdicts)
    part = f"{verdicts.count(worst)} of {words.count(len(drifts), 'metric')}"
    title = {
        Verdict.DRIFT: f"{part} moved beyond tolerance",
        Verdict.INCONCLUSIVE: f"{part} could not be decided",
        Verdict.PASS: "every metric stayed within its tolerance",
    }[worst]
    marks = []
    for finding in shown:
        check = finding.check
        value, low, high = (end / check.allowed[1] for end in (check.value, *check.interval))
        marks.append(Mark(words.Point(value, low, high), row=finding.subject, series=check.verdict))
    return dot_chart(
        name,
        f"{outcome.file}: {title}{cut}",
        marks,
        axis="Change since the baseline, in tolerances",
        references=[Reference(-1, "within tolerance", to=1)],
        changes=True,
        values=False,
        colours=_COLOURS,
        topic=Topic.DRIFT,
        note="A metric passes when its whole interval is inside the band, and has drifted when "
        "the whole interval is outside.",
    )
