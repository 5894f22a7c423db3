"""The report of an audit: its figures and tables, around the findings."""

from collections import Counter
from collections.abc import Iterator, Sequence

from simbalance.questions.audit.diagnosis import DesignCheck, Diagnosis, Status
from simbalance.questions.audit.options import Worth
from simbalance.questions.audit.probes import LUCK_REPEATS, ProbeKind
from simbalance.questions.audit.sentences import ABOUT_PLAY, audit_claims, fault_name, gist
from simbalance.questions.topics.fairness import groups_of
from simbalance.questions.topics.figures import leader_curve, win_shares
from simbalance.questions.topics.worth import CardVerdict
from simbalance.questions.topics.worth_figures import worth_figures
from simbalance.questions.topics.worth_words import spoken
from simbalance.reporting import words
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.charts import Mark, Reference, dot_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.finding import Topic
from simbalance.reporting.words import Ranged, capital, count

_MEASURES = {
    "unfinished": "Share of games",
    "seats": "Best less worst",
    "roles": "Best less worst",
    "skill": "Share of the possible gain over random",
    "luck": "Share of the outcome, at least",
    "snowball": "Half-time leader's wins",
    "endgame": "Wins of the leader at 75%",
    "idle": "Share of turns, at least",
    "dominant": "Worth in win share",
    "useless": "Cost of doing without",
    "strong": "Worth against like cards",
    "weak": "Worth against like cards, or nothing",
    "style": "Gain in its hardest match",
}
_IN_POINTS = ("seats", "roles", "dominant", "useless", "strong", "weak")
_MISJUDGED = "Underused and overused: the player would do better to take it always, or never."
_LIMITS = "A check shows a problem only if its whole interval lies past its limit."
_SEARCH = (
    "mcts-N imagines N games at each decision, and plays them on at random. It knows nothing of "
    "the game, so it may well be weaker than a heuristic."
)
_LUCK = (
    f"For luck, each deal or run of dice is played {LUCK_REPEATS} times by players who sometimes "
    "slip. Their slips count as play, so the share of luck is a lower bound."
)
_JUDGED_LUCK = (
    "For luck, a trained player weighs what each throw and draw does to the chances of winning, in "
    "games between players who sometimes slip. Luck whose worth it cannot see counts as play."
)
_OPTIONS = (
    "One player is denied an option, or made to take it, on the same luck. It is a real decision "
    "when both cost something. A player that does not plan around its handicap overstates the "
    "cost, and one that misjudges an option can make it look useless."
)


def audit_document(diagnosis: Diagnosis, source: Provenance) -> Document:
    evidence, base = diagnosis.evidence, diagnosis.evidence.base
    played = [cell for cell in evidence.cells.values() if cell.blocks]
    who = f"{evidence.usual.subject} stands for a usual player. Others may give other results."
    together = (
        f"Ranges in brackets hold for all {evidence.intervals} measurements at once, with 95% "
        "confidence. They allow for the luck of the games played, and are left out where narrow."
    )
    luck = _JUDGED_LUCK if evidence.is_luck_judged else _LUCK
    equals = list(evidence.tables.values()) if base.has_choices else [evidence.measured]
    figures = [figure for group in groups_of(base) for figure in win_shares(equals, group)]
    figures += leader_curve([evidence.measured])
    checks, tables = diagnosis.worst_of_each_kind(), []
    if base.has_choices:
        figures += _matches(diagnosis, "rung", "ladder", Topic.SKILL)
        figures += [*_options(diagnosis), *_matches(diagnosis, "style", "styles", Topic.STRATEGY)]
        figures += worth_figures(diagnosis.cards) if diagnosis.cards else []
        tables = [_option_table(diagnosis)] if diagnosis.options else []
    else:
        checks = [check for check in checks if check.name not in ABOUT_PLAY]
    return Document(
        title=f"{base.game.title} for {words.players(base.players)}: an audit",
        claims=audit_claims(diagnosis),
        basis=basis(played, source, players=who, pace=False, intervals=together),
        method=[_LIMITS, luck] if evidence.luck else [_LIMITS],
        figures=figures,
        tables=[_check_table(diagnosis, checks), *tables],
        replays=extreme_games([evidence.measured]),
        command=source.command,
    )


def _check_table(diagnosis: Diagnosis, checks: Sequence[DesignCheck]) -> Table:
    rows = []
    for check in checks:
        fault, in_points = fault_name(diagnosis.evidence, check), check.name in _IN_POINTS
        found = "–"
        if check.measured:
            found = _points(check.measured) if in_points else words.amount(check.measured)
        limit = words.gap(check.limit, share=True) if in_points else words.percent(check.limit)
        limit = f"under {limit}" if check.name in ("skill", "useless") else f"over {limit}"
        limit += " below" if check.name == "weak" else ""
        status = "PROBLEM" if check.status == Status.PROBLEM else check.status.value
        if check.status == Status.UNSETTLED and check.measured and check.name in ("seats", "roles"):
            # The check's limit is stricter than what a finding calls fair, so say what is known.
            status = f"at most {words.gap(check.measured.high, share=True)}"
        rows.append([capital(fault), status, _MEASURES[check.name], found, limit])
    return Table(
        title="Every check",
        columns=["Looked for", "Verdict", "Measure", "Found", "A problem if"],
        rows=rows,
        note="Not shown: there is no sign of the problem, but this measure cannot rule it out.",
        headline=True,
        topic=Topic.CHECKS,
    )


def _option_table(diagnosis: Diagnosis) -> Table:
    misjudged = Worth.UNDERUSED, Worth.OVERUSED
    return Table(
        title="What each restriction costs a player, in win share",
        columns=["Option", "Never taking it", "Always taking it", "Verdict"],
        rows=[
            [spoken(option.name), _points(option.never), _points(option.always), option.verdict]
            for option in diagnosis.options
        ],
        note=_MISJUDGED if any(option.verdict in misjudged for option in diagnosis.options) else "",
        topic=Topic.OPTIONS,
    )


def _points(cost: Ranged | None) -> str:
    return words.amount(cost).replace("%", " points") if cost else "not measured"


def _matches(diagnosis: Diagnosis, kind: ProbeKind, name: str, topic: Topic) -> Iterator[Figure]:
    evidence, contested = diagnosis.evidence, diagnosis.evidence.base.contested
    marks = [
        Mark(
            evidence.wins(probe) if contested else gain, f"{probe.subject} against {probe.against}"
        )
        for probe in evidence.probes(kind)
        if (gain := diagnosis.gains[probe])
    ]
    check = diagnosis.check("style" if kind == "style" else "skill")
    if marks and check and check.status != Status.NOT_SHOWN:
        even = evidence.games_won(evidence.usual) / evidence.base.players if contested else 0.0
        yield dot_chart(
            name,
            capital(gist(diagnosis, check)),
            marks,
            axis="Wins of one player among the others" if contested else "Change in the games won",
            references=[Reference(even, "Evenly matched")],
            changes=not contested,
            note=_SEARCH if kind == "rung" else "",
            topic=topic,
        )


def _options(diagnosis: Diagnosis) -> Iterator[Figure]:
    options, margin = diagnosis.options, diagnosis.option_margin
    marks = [
        Mark(cost, spoken(option.name), series=series)
        for option in sorted(options, key=lambda option: -option.never.value if option.never else 0)
        for series, cost in (("Never taking it", option.never), ("Always taking it", option.always))
        if cost
    ]
    verdicts = Counter(option.verdict for option in options)
    proved = f"{verdicts[Worth.DOMINANT] or 'none'} proved dominant"
    proved += f" and {verdicts[Worth.USELESS] or 'none'} useless"
    if cards := diagnosis.cards:
        strong, weak = (
            len(cards.called(verdict)) for verdict in (CardVerdict.STRONG, CardVerdict.WEAK)
        )
        proved = f"{strong or 'none'} proved too strong and {weak or 'none'} too weak"
    if marks:
        yield dot_chart(
            "options",
            f"Of {count(len(options), 'option')}, {proved}",
            marks,
            axis="Win share that it costs",
            references=[Reference(-margin, "Too small to matter", to=margin)],
            changes=True,
            note=_OPTIONS,
            topic=Topic.OPTIONS,
        )
