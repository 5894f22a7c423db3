"""What the gate says of one file: the verdict, what moved, what was changed, and what to do."""

from dataclasses import replace

from simbalance.questions.gate.judging import Kind, MetricCheck, Verdict, difference_interval
from simbalance.questions.gate.outcomes import DriftFinding, Failure, Outcome, Renewal
from simbalance.questions.gate.setups import CODE_DIGESTS_BY
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Topic
from simbalance.reporting.labels import label
from simbalance.reporting.lists import carried_on
from simbalance.reporting.places import player_counts
from simbalance.reporting.words import Point, capital, count
from simbalance.shell import shell_command

MOST_NAMED = 12
_BROKEN_LIMIT = "A broken limit needs other rules or a new limit: a new baseline does not lift it."
_RENEWALS = {
    Renewal.NEW: "Wrote {file}: {content}. Commit it.",
    Renewal.UNCHANGED: "{file} is up to date: {content}. Nothing moved.",
    Renewal.RENEWED: "Renewed {file}: {content}. Commit it.",
    Renewal.REPLACED: "Replaced {file}, which could not be compared: {content}. Commit it.",
}


def verdict_claim(checked: Outcome | Failure) -> Claim:
    """Unless the file passes, the claim carries the figures of the check that decides it."""
    whole = Finding(topic=Topic.DRIFT, verdict=checked.verdict, subject=checked.file)
    if isinstance(checked, Failure):
        return Claim(whole, str(checked.error))
    evidence = tuple(checked.findings)
    if checked.verdict is Verdict.PASS:
        return Claim(replace(whole, evidence=evidence), _passed(checked))
    deciding, *others = _deciding(checked)
    text = describe(deciding)
    if checked.verdict is Verdict.INCONCLUSIVE:
        undecided = f"{1 + len(others)} of {count(len(evidence), 'check')}"
        text = f"After {count(checked.games, 'game')}, {undecided} could not be decided. {text}"
    elif others:
        text += f" In all, {1 + len(others)} of {count(len(evidence), 'check')} fail."
    return Claim(replace(deciding, subject=checked.file, evidence=evidence), text)


def _deciding(outcome: Outcome) -> list[DriftFinding]:
    """The checks that share the file's verdict. Those that no games can settle come first."""
    found = [finding for finding in outcome.worst_first if finding.verdict is outcome.verdict]
    return sorted(found, key=lambda finding: finding.cell.games_needed(finding.check) is not None)


def _passed(outcome: Outcome) -> str:
    limits = any(finding.check.tolerance is None for finding in outcome.findings)
    if all(cell.identical_games for cell in outcome.cells):
        games = count(outcome.identical_games, "game")
        text = f"the {games} replayed are identical to the baseline's"
    else:
        text = f"{count(outcome.games, 'fresh game')} show every metric within its tolerance"
    held = ", and every limit holds" if limits else ""
    text = f"{capital(player_counts(rows.players for rows in outcome.rows))}, {text}{held}."
    if outcome.anchoring:
        text += f" Nothing has drifted from the anchor {outcome.anchoring.ref}."
    return text


def describe(finding: DriftFinding) -> str:
    check, rows = finding.check, finding.rows
    what = f"{capital(finding.where)}, the {label(check.metric, rows.game, rows.sides)}"
    if check.now is None or not check.now.defined:
        return f"{what} has not been measured."
    if check.tolerance is None or check.before is None:
        return f"{what} is {words.amount(finding.effect)}. The limit is {allowed(check)}."
    now, was = words.plain(check.now), words.plain(check.now, check.before.value)
    at = f" at {finding.against}" if finding.against else ""
    if check.kind is Kind.ANCHOR:
        at = f" at the anchor {finding.against}"
    if check.identical:
        return f"{what} is still {now}{at and f', as{at}'}: the games are identical."
    return (
        f"{what} went from {was}{at} to {now}. That is {words.change(finding.effect)}, against a "
        f"tolerance of {allowed(check)}."
    )


def allowed(check: MetricCheck) -> str:
    """Such as "±1 point" or "at most 30%"."""
    if margin := check.tolerance:
        return "±" + (count(100 * margin, "point") if check.share else words.number(margin))
    return words.bounds(*check.limit, check.share)


def remarks(checked: Outcome | Failure) -> list[str]:
    if isinstance(checked, Failure):
        return []
    unchecked = [f"Not checked: the baseline {fault}." for fault in checked.unmatched[:1]]
    said = " ".join(filter(None, [changed(checked), _changed_since_anchor(checked)]))
    gaps = " ".join(filter(None, [*unchecked, _unanchored(checked), too_small(checked)]))
    return list(filter(None, [said, " ".join(checked.misfits[:1]), _advice(checked), gaps]))


def _changed_since_anchor(outcome: Outcome) -> str:
    anchoring = outcome.anchoring
    held = all(finding.verdict is Verdict.PASS for finding in outcome.of_kind(Kind.ANCHOR))
    if anchoring is None or held or anchoring.changes == outcome.changes:
        return ""
    return named(f"Changed since {anchoring.ref}:", anchoring.changes)


def _unanchored(outcome: Outcome) -> str:
    if not outcome.anchoring or not outcome.anchoring.lacking:
        return ""
    lacking = words.listed(outcome.anchoring.lacking, most=4)
    return f"Not held to the anchor, whose baseline has nothing to compare: {lacking}."


def _advice(outcome: Outcome) -> str:
    if outcome.verdict is Verdict.PASS:
        return ""
    checks = [finding.check for finding in _deciding(outcome)]
    accept = f"run `{outcome.renew}` and commit the new baseline"
    if outcome.what_if:
        accept = f"put it in the file, {accept}"
    anchored = any(check.kind is Kind.ANCHOR for check in checks)
    if anchored:
        renewed = all(cell.identical_games for cell in outcome.cells)
        accept = "tag this commit as a release" if renewed else f"{accept}, tag it as a release"
        accept += " and move the anchor there"
    if outcome.verdict is Verdict.DRIFT:
        if not all(check.tolerance for check in checks):
            return _BROKEN_LIMIT
        if outcome.base and outcome.base.renewed is None:
            return ""  # in a bisection there is nothing to accept
        if anchored:
            history = shell_command(["simbalance", "history", outcome.file])
            return (
                f"A new baseline does not lift the anchor. `{history}` names the commits that "
                f"moved it. If that is intended, {accept}."
            )
        return f"If that is intended, {accept}."
    if games := outcome.games_needed:
        about = words.roughly(games)
        return f"About {about} games are needed: run again with --budget {about.replace(',', '')}."
    if checks[0].hidden_by_cap:
        return "Unfinished games hide its true value, so more games cannot help. Raise max_rounds."
    if checks[0].kind is Kind.ANCHOR and outcome.anchoring and outcome.anchoring.too_small:
        return f"The anchor's baseline has too few games for this tolerance. Widen it, or {accept}."
    if checks[0].tolerance is None:
        return "It is too near the limit for more games to settle it. Move the limit or the rules."
    return (
        "That is so near the edge that more games cannot settle it against this baseline. "
        f"Undo the change or widen the tolerance; or, to accept it, {accept}."
    )


def named(opening: str, changes: list[str], most: int = MOST_NAMED) -> str:
    shown = changes[:most]
    if len(changes) > most:
        shown.append(f"{len(changes) - most} more")
    return carried_on(opening, shown, "Also") if shown else ""


def changed(outcome: Outcome) -> str:
    since = f"against {outcome.base.ref}" if outcome.base else "since the baseline"
    text = named(f"Changed {since}:", outcome.changes)
    if outcome.games_differ and outcome.code_digests_by != CODE_DIGESTS_BY:
        return (
            f"{text} The code may have changed too: the baseline was made with "
            f"{outcome.code_digests_by}, so its digests of code cannot be compared."
        ).strip()
    if outcome.games_differ and not text:
        return (
            "The games differ from the baseline's, but no setting or code does: look for a "
            "library that changed, or a file that is read during play."
        )
    return text


def too_small(outcome: Outcome) -> str:
    if not outcome.baseline_games_needed:
        return ""
    apiece = " for each set-up" if len(outcome.cells) > 1 else ""
    return (
        "The baseline has too few games for these tolerances, so a harmless change may not pass. "
        f"It takes about {words.roughly(outcome.baseline_games_needed)}{apiece}, which "
        f"`{outcome.renew}` plays."
    )


def baseline_claims(outcome: Outcome, renewal: Renewal) -> list[Claim]:
    """What became of the file, the limits that are broken, and the estimates that moved."""
    games = count(outcome.baseline_games, "game")
    where = player_counts(rows.players for rows in outcome.rows)
    content = f"{count(len(outcome.estimates()), 'metric')} from {games} {where}"
    opening = _RENEWALS[renewal].format(file=outcome.baseline, content=content)
    broken, moved = list[Claim](), list[Claim]()
    for finding in outcome.worst_first:
        if finding.check.tolerance is None or finding.check.kind is Kind.ANCHOR:
            if finding.verdict is Verdict.DRIFT:
                what = "the anchor" if finding.check.kind is Kind.ANCHOR else "a limit"
                text = f"`simbalance check` will fail on {what}. {describe(finding)}"
                broken.append(Claim(finding, text, headline=not broken))
        elif (step := movement(finding.check)) and abs(step.value) > finding.check.tolerance:
            beyond = replace(finding, verdict=Renewal.MOVED, effect=step)
            moved.append(Claim(beyond, describe(beyond), headline=not moved))
    if moved:
        opening += f" {count(len(moved), 'estimate')} moved by more than the tolerance."
    elif renewal is Renewal.RENEWED:
        opening += " No estimate moved by more than its tolerance."
    whole = Finding(topic=Topic.DRIFT, verdict=renewal, subject=outcome.baseline)
    return [Claim(whole, opening), *broken, *moved]


def movement(check: MetricCheck) -> Point | None:
    """Two baselines share their luck, and only the ends' sums hold whatever that does."""
    before, now = check.before, check.now
    if not check.tolerance or before is None or now is None or before.value == now.value:
        return None
    return Point(check.value, *difference_interval(before, now, add_ends=True), check.share)
