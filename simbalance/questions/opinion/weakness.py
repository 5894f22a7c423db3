"""Are the run's own players any good? Random play, or a cheap search, should not show them up."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from simbalance.questions.common.kinds import TRAINED
from simbalance.questions.opinion.planning import RANDOM, USUAL
from simbalance.questions.topics.fairness import shares
from simbalance.questions.topics.players import Skill
from simbalance.reporting import words
from simbalance.reporting.finding import Claim, Finding, Position, Scope, Topic
from simbalance.reporting.places import Places
from simbalance.runs.store.manifest import CellRecord
from simbalance.shell import shell_command
from simbalance.stats.estimates import Measurement

# Random play is "as good" if it is shown to win at least this part of what the players win.
AS_GOOD = 0.85
# A rout is at these odds against each of the players. Trained players are not cheap, and beat a
# sound heuristic handily, so they must do more.
ROUT_ODDS = {"search": 3.0, TRAINED: 9.0}
# Without rivals, a rout must also raise the chance of winning by this much.
LEAST_GAIN = 0.05
_NAMES = {RANDOM: "random play", "search": "a player that looks ahead", TRAINED: "a trained player"}


def players_claim(
    own: Sequence[Measurement], others: Sequence[Measurement], record: CellRecord
) -> list[Claim]:
    """Empty if the players were not put to the test."""
    found = []
    for other in others:
        place = other.cell.variant, other.cell.players
        usual = next(m for m in own if (m.cell.variant, m.cell.players) == place)
        rival = other.cell.labels[0]
        if USUAL in other.cell.labels:
            found += _at_the_table(other, usual)
        elif not other.cell.contested and rival in _NAMES and _is_judged(other, others):
            found.append(_on_the_same_luck(other, usual))
    if not found:
        return []
    weak = [finding for finding in found if finding.verdict == Skill.WEAK]
    passed = len(found) > 1 and all(finding.verdict == Skill.SOUND for finding in found)
    verdict = Skill.WEAK if weak else Skill.SOUND if passed else Skill.UNDECIDED
    overall = replace((weak or found)[-1], verdict=verdict, evidence=tuple(found))
    contested = own[0].cell.contested
    results = words.listed(_result(finding, contested) for finding in weak or found)
    who = f"the {own[0].cell.labels[0]} players"
    more = []
    if weak:
        clause = f"{who} are weak, so the other findings may not be true of the game: {results}"
        more = [_cure(record, trained=overall.subject == TRAINED)]
    elif passed:
        clause = f"{who} pass a quick test of skill: {results}"
    else:
        clause = f"a quick test cannot tell whether {who} are any good: {results}"
    places = Places(Scope.of(measured.cell) for measured in own)
    return [places.claim(overall, clause, *more, headline=bool(weak))]


def is_outplayed(rival: str, overall: Finding) -> bool:
    """Whether the run's own players were shown to do better than this rival."""
    for finding in overall.evidence:
        if finding.subject == rival and finding.effect and finding.reference is not None:
            if finding.metric == "turns.mean":
                return finding.effect.low > finding.reference
            return finding.effect.high < finding.reference
    return False


def _is_judged(other: Measurement, others: Sequence[Measurement]) -> bool:
    """Whether it is at the set-up where random play was tried."""
    place = other.cell.variant, other.cell.players
    return any((m.cell.variant, m.cell.players, m.cell.lineup) == (*place, RANDOM) for m in others)


def _at_the_table(match: Measurement, usual: Measurement) -> list[Finding]:
    """One rival among the usual players. Empty if nobody won."""
    rival = next(label for label in match.cell.labels if label != USUAL)
    found = []
    for share in shares(match, "strategy"):
        if share.metric != f"win.strategy.{rival}":
            continue
        assert share.effect and share.reference is not None
        if rival == RANDOM:
            weak = share.effect.low >= AS_GOOD * share.reference
            sound = share.effect.high < share.reference
        else:
            rout = ROUT_ODDS[rival] / (ROUT_ODDS[rival] + match.cell.players - 1)
            weak, sound = share.effect.low > rout, share.effect.high < rout
        found.append(_judged(share, rival, usual, weak, sound))
    return found


def _on_the_same_luck(other: Measurement, usual: Measurement) -> Finding:
    """By the chance of winning or, where nobody loses or nobody wins, by the score or the turns."""
    rival, metric = other.cell.labels[0], "outcome.sole"
    theirs, ours = other[metric], usual[metric]
    sign = 1
    if theirs.value == ours.value and ours.value in (0, 1):
        if usual.cell.game.score_matters and "score.sd" in usual and usual["score.sd"].value:
            metric = "score.mean"
        elif ours.value == 1:
            metric, sign = "turns.mean", -1
        theirs, ours = other[metric], usual[metric]
    least, most = sorted((sign * (theirs.low - ours.high), sign * (theirs.high - ours.low)))
    if rival == RANDOM:
        near = (1 - AS_GOOD) * (ours.value if ours.share else ours.sd)
        weak, sound = least > -near, most < 0
    else:
        rout = ours.sd
        if ours.share:
            odds = ROUT_ODDS[rival] * ours.value
            rout = max(LEAST_GAIN, odds / (odds + 1 - ours.value) - ours.value)
        weak, sound = least > rout, most < rout
    finding = Finding(
        topic=Topic.PLAYERS, verdict="", metric=metric, effect=theirs, reference=ours.value
    )
    return _judged(finding, rival, usual, weak, sound)


def _judged(finding: Finding, rival: str, usual: Measurement, weak: bool, sound: bool) -> Finding:
    return replace(
        finding,
        topic=Topic.PLAYERS,
        verdict=Skill.WEAK if weak else Skill.SOUND if sound else Skill.UNDECIDED,
        subject=rival,
        position=Position.OPEN,
        scope=Scope.of(usual.cell),
    )


def _result(finding: Finding, contested: bool) -> str:
    assert finding.effect and finding.reference is not None
    who, value = _NAMES[finding.subject], words.rough(finding.effect)
    if contested:
        return f"{who} wins {value} against them, where {words.share(finding.reference)} is even"
    if finding.effect.share:
        return f"{who} wins {value} of games to their {words.share(finding.reference)}"
    did = f"takes {value} turns" if finding.metric == "turns.mean" else f"scores {value}"
    return f"{who} {did} to their {words.number(finding.reference, significant=2)}"


def _cure(record: CellRecord, trained: bool) -> str:
    if trained:
        return "Ask again with `-s trained`."
    game = Path(record.game.file).name or record.game.name
    command = shell_command(["simbalance", "train", game])
    return f"Run `{command}`, and then ask again with `-s trained`."
