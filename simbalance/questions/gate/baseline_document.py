"""What `baseline` says: what is watched now, and what moved since the last one."""

from collections.abc import Iterator

from simbalance.questions.gate.check_document import changed, describe, too_small
from simbalance.questions.gate.judging import Check, difference_interval
from simbalance.questions.gate.outcomes import Outcome, Renewal
from simbalance.questions.gate.tables import NO_VALUE, allowed, named_checks, value_text
from simbalance.reporting import words
from simbalance.reporting.basis import caveats
from simbalance.reporting.document import Document, Table
from simbalance.reporting.words import Point

_OPENINGS: dict[Renewal, str] = {
    "new": "Wrote {file}: {content}. Commit it.",
    "unchanged": "{file} is up to date: {content}. Nothing moved.",
    "renewed": "Renewed {file}: {content}. Commit it.",
    "replaced": "Replaced {file}, which could not be compared: {content}. Commit it.",
}


def baseline_document(outcome: Outcome, renewal: Renewal) -> Document:
    metrics = len({(cell.rows, check.metric) for cell, check in outcome.checks})
    content = f"{words.count(metrics, 'metric')} from {words.count(outcome.baseline_games, 'game')}"
    games = [cell.rows.game for cell in outcome.cells]
    renewed = renewal == "renewed"
    return Document(
        title=f"Baseline of {words.listed(dict.fromkeys(game.title for game in games))}",
        remarks=[
            _OPENINGS[renewal].format(file=outcome.baseline, content=content),
            _movement(outcome) if renewed else "",
            changed(outcome),
            " ".join(_broken_limits(outcome)),
            too_small(outcome),
        ],
        basis=[
            f"Seed {outcome.seed}.",
            *caveats(games),
            "Ranges in brackets are the gate's own intervals, which are wider than 95% ones.",
        ],
        tables=[_table(outcome, renewed)],
    )


def _change(check: Check) -> Point | None:
    """The two baselines share their luck, and only the ends' sums hold whatever that does."""
    before, now = check.before, check.now
    if before is None or now is None or before.value == now.value:
        return None
    return Point(check.value, *difference_interval(before, now, add_ends=True), check.share)


def _movement(outcome: Outcome) -> str:
    moved = [
        (abs(change.value) / check.tolerance, f"{name} by {words.signed(change)}")
        for name, _, check in named_checks(outcome)
        if check.tolerance and (change := _change(check))
    ]
    moved.sort(key=lambda each: -each[0])
    if far := [text for size, text in moved if size > 1]:
        return f"Moved by more than the tolerance: {words.listed(far)}."
    return "No estimate moved by more than its tolerance." if moved else "No estimate moved."


def _broken_limits(outcome: Outcome) -> Iterator[str]:
    broken = [(c, k) for c, k in outcome.checks if k.tolerance is None and k.verdict == "drift"]
    if broken:
        yield f"`simbalance check` will fail on {words.count(len(broken), 'limit')}."
        yield describe(outcome, *broken[0])


def _table(outcome: Outcome, renewed: bool) -> Table:
    rows = []
    for name, _, check in named_checks(outcome):
        assert check.now is not None
        change = _change(check) if check.tolerance else None
        moved = [value_text(check.before, check.now), words.change(change) if change else NO_VALUE]
        rows.append([name, words.amount(check.now), *moved * renewed, allowed(check)])
    columns = ["Metric", "Baseline", *["Was", "Moved by"] * renewed, "Tolerance"]
    return Table(title="What is watched", columns=columns, rows=rows, headline=True)
