"""The reports of `baseline` and `check`: claims, a table of the checks, and the drift plot."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from simbalance.questions.gate import sentences
from simbalance.questions.gate.branch_sentences import largest_first, told
from simbalance.questions.gate.judging import Kind, MetricCheck, Verdict, gravest
from simbalance.questions.gate.outcomes import DriftFinding, Failure, Move, Outcome, Renewal
from simbalance.reporting import words
from simbalance.reporting.basis import caveats, variants
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import MOST_FINDINGS, PALETTE, Document, Figure, Table
from simbalance.reporting.finding import Claim, Finding, Topic

_MOST_ROWS, _MOST_DOTS = 30, 20
_NO_VALUE = "–"
_BLUE, _RED, _AMBER = PALETTE[0], PALETTE[1], PALETTE[4]
_COLOURS: dict[str, str] = {Verdict.PASS: _BLUE, Verdict.DRIFT: _RED, Verdict.INCONCLUSIVE: _AMBER}
_SHOWN: dict[str, str] = {Verdict.DRIFT: "DRIFT", Move.UNDECIDED: "within luck"}
_FATES = ("could not be checked", "drifted", "stayed inconclusive", "passed")


def baseline_document(outcome: Outcome, renewal: Renewal) -> Document:
    games = [rows.game for rows in outcome.rows]
    columns = ["Metric", "Baseline", "Tolerance"]
    if renewal is Renewal.RENEWED:
        columns += ["Was", "Moved by"]
    rows = []
    for finding in outcome.of_kind(Kind.DRIFT, Kind.LIMIT):
        check, step = finding.check, sentences.movement(finding.check)
        assert check.now is not None
        row = [finding.subject, words.amount(check.now), sentences.allowed(check), _before(check)]
        rows.append([*row, words.change(step) if step else _NO_VALUE][: len(columns)])
    return Document(
        title=f"Baseline of {words.listed(dict.fromkeys(game.title for game in games))}",
        claims=sentences.baseline_claims(outcome, renewal),
        remarks=[sentences.changed(outcome), *outcome.misfits, sentences.too_small(outcome)],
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
        claim, remarks = told(results[0])
        claims = [claim]
        tables = [table for outcome in outcomes for table in _tables(outcome, alone=True)]
        figures = [_plot(outcome, "drift") for outcome in outcomes]
    else:
        claims, remarks = list(_claims_of_files(results, verdict)), []
        tables = [_files_table(results)]
        tables += [table for outcome in outcomes for table in _tables(outcome, alone=False)]
        figures = [_plot(outcome, f"drift-{n}") for n, outcome in enumerate(outcomes, 1)]
    crowded_out = [claim.text for claim in claims if claim.headline][MOST_FINDINGS:]
    for outcome in outcomes:
        for finding in (*largest_first(outcome.branch), *outcome.worst_first):
            claims.append(Claim(finding, sentences.describe(finding), headline=False))
    accepted = verdict is Verdict.PASS and any(outcome.accepted for outcome in outcomes)
    title = f"Drift gate: {verdict}{', with an accepted change' if accepted else ''}"
    if verdict is Verdict.PASS and any(outcome.gate_changed for outcome in outcomes):
        title += ", but the branch changes the gate itself"
    return Document(
        title=title,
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
    renewing = [c for c in results if isinstance(c, Outcome) and c.base and c.base.renewed]
    if any(isinstance(c, Outcome) and c.base and c.base.renewed is not None for c in results):
        tally += f" The branch renewed the baseline of {len(renewing) or 'none'}."
    yield Claim(Finding(topic=Topic.DRIFT, verdict=verdict), tally)
    for checked in sorted(results, key=lambda c: (c.verdict.rank, c not in renewing)):
        claim, remarks = told(checked)
        quiet = checked.verdict is Verdict.PASS and not sentences.remarks(checked)
        eventful = not quiet or checked in renewing
        yield Claim(claim.finding, " ".join([f"{checked.file}:", claim.text, *remarks]), eventful)


def _basis(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if len(outcomes) == 1:
        (outcome,) = outcomes
        fresh = f"; fresh games: {outcome.games:,}, seed {outcome.seed}" if outcome.games else ""
        at = f" at {outcome.base.ref}" if outcome.base and not outcome.base.renewed else ""
        yield f"Baseline: {outcome.baseline_games:,} games in {outcome.baseline}{at}{fresh}."
    for outcome in outcomes:
        yield from variants(outcome.rows)
    if any(outcome.identical_games for outcome in outcomes):
        yield "A change that touches none of the games replayed goes unseen; --seed plays others."
    checks = [finding.check for outcome in outcomes for finding in outcome.findings]
    if any(found and found.capped for check in checks for found in (check.before, check.now)):
        yield "Unfinished games count with the length at which they were stopped."
    yield from caveats(rows.game for outcome in outcomes for rows in outcome.rows)
    if any(outcome.games or outcome.branch or outcome.anchoring for outcome in outcomes):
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


def _tables(outcome: Outcome, alone: bool) -> Iterator[Table]:
    """One for each baseline that is compared with. Those that say nothing are not printed."""
    file, base = outcome.file, outcome.base
    if base and outcome.branch:
        title = f"{file}: what this branch changes against {base.ref}"
        yield _checks_table(title, base.ref, outcome.branch, printed=True)
    if len(outcome.changes) > sentences.MOST_NAMED:
        rows = [[change] for change in outcome.changes]
        yield _table(f"{file}: all {len(rows)} changes", ["Change"], rows)
    own = outcome.of_kind(Kind.DRIFT, Kind.LIMIT)
    was = base.ref if base and not base.renewed else "Baseline"
    verdict = gravest(finding.check.verdict for finding in own)
    eventful = verdict is not Verdict.PASS or not all(finding.check.identical for finding in own)
    printed = eventful or (alone and not outcome.branch and not outcome.anchoring)
    title = f"{file}, against its own baseline" if outcome.branch or outcome.anchoring else file
    yield _checks_table(f"{title}: {verdict}", was, own, printed)
    if outcome.anchoring:
        anchored, ref = outcome.of_kind(Kind.ANCHOR), outcome.anchoring.ref
        verdict = gravest(finding.check.verdict for finding in anchored)
        printed = alone or verdict is not Verdict.PASS
        yield _checks_table(f"{file}, against the anchor {ref}: {verdict}", ref, anchored, printed)


def _checks_table(title: str, was: str, findings: list[DriftFinding], printed: bool) -> Table:
    shown, cut = _worst(findings, _MOST_ROWS)
    columns = ("Metric", was, "Now", "Difference", "Tolerance", "Verdict")
    return replace(_table(title + cut, columns, list(map(_row, shown))), headline=printed)


def _row(finding: DriftFinding) -> list[str]:
    check = finding.check
    if check.now is None or not check.now.defined:
        now = difference = _NO_VALUE
    elif check.tolerance is None:
        now, difference = words.amount(finding.effect), "(fixed limit)"
    else:
        now = words.plain(check.now)
        difference = "identical games" if check.identical else words.change(finding.effect)
    verdict = _SHOWN.get(finding.verdict, finding.verdict)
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
    if outcome.accepted:
        drifts = outcome.branch
    shown, cut = _worst(
        [drift for drift in drifts if not math.isnan(drift.effect.value)], _MOST_DOTS
    )
    if not shown:
        return None
    verdicts = [finding.check.verdict for finding in drifts]
    worst = gravest(verdicts)
    metrics = {finding.subject for finding in drifts}
    alike = {finding.subject for finding in drifts if finding.check.verdict is worst}
    part = f"{len(alike)} of {words.count(len(metrics), 'metric')}"
    title = {
        Verdict.DRIFT: f"{part} moved beyond tolerance",
        Verdict.INCONCLUSIVE: f"{part} could not be decided",
        Verdict.PASS: "every metric stayed within its tolerance",
    }[worst]
    if outcome.accepted:
        moved = sum(finding.check.moved for finding in drifts)
        title = f"this branch moves {moved} of {words.count(len(drifts), 'metric')}"
    marks = []
    for finding in shown:
        check = finding.check
        value, low, high = (end / check.allowed[1] for end in (check.value, *check.interval))
        series = _SHOWN[Move.UNDECIDED] if finding.verdict is Move.UNDECIDED else finding.verdict
        panel = f"Since {finding.against or 'the baseline'}" if outcome.anchoring else ""
        marks.append(Mark(words.Point(value, low, high), finding.subject, 0, series, panel))
    since = shown[0].against or "the baseline"
    return dot_chart(
        name,
        f"{outcome.file}: {title}{cut}",
        marks,
        axis=f"Change{'' if outcome.anchoring else f' since {since}'}, in tolerances",
        references=[Reference(-1, "within tolerance", to=1)],
        changes=True,
        values=False,
        colours=_COLOURS,
        topic=Topic.DRIFT,
        note="A metric passes when its whole interval is inside the band, and has drifted when "
        "the whole interval is outside.",
    )
