"""The report of an audit: its figures and tables, around the findings."""

from collections.abc import Iterator, Mapping

from simbalance.questions.audit.diagnosis import MARGINS, Check, Diagnosis
from simbalance.questions.audit.findings import (
    NAMES,
    audit_findings,
    levels,
    points,
    spoken,
)
from simbalance.questions.audit.probes import LUCK_REPEATS, Probe, Share
from simbalance.reporting import words
from simbalance.reporting.basis import INTERVALS, Provenance, basis, extreme_games
from simbalance.reporting.charts import Mark, Reference, dot_chart, exactly, line_chart
from simbalance.reporting.document import Document, Figure, Table
from simbalance.reporting.words import amount, capital, count, percent
from simbalance.stats.metrics import LEADER_STAGES

NOT_PLAYED = "not measured"
_MEASURES = {
    "unfinished": "Share of games",
    "seats": "Best seat less worst",
    "roles": "Best role less worst",
    "skill": "Gain over random",
    "luck": "Share of the outcome, at least",
    "snowball": "Half-time leader's wins",
    "endgame": "Wins of the leader at 75%",
    "idle": "Share of turns, at least",
    "dominant": "Worth in win share",
    "useless": "Cost of being denied it",
    "style": "Gain in its hardest match",
}
_IN_POINTS = ("seats", "roles", "dominant", "useless")
# The figure of each check, where it has another name.
_FIGURES = {"skill": "ladder", "snowball": "leads", "endgame": "leads", "style": "styles"}
_FIGURES |= {"dominant": "options", "useless": "options"}
_OPTION_VERDICTS = (
    "Dominant: worth over 5 points, and always taking it costs nothing. Useless: being denied it "
    "changes the win share by under 1 point. Underused and overused: the player would do better "
    "to take it always, or never."
)
_GAIN = "A gain of 0% is the fair share of wins, and 100% is winning every game."


def audit_document(diagnosis: Diagnosis, source: Provenance) -> Document:
    evidence = diagnosis.evidence
    base, player = evidence.base, evidence.usual.subject
    played = [cell for cell in evidence.cells.values() if cell.blocks]
    who = f"{player} stands for a usual player. Other players may give other results."
    together = (
        f"Ranges in brackets hold for all {evidence.intervals} measurements at once, with 95% "
        "confidence. They allow for the luck of the games played, not for how people play."
    )
    rests_on = [
        together if text == INTERVALS else text
        for text in basis(played, source, players=who)
        if not text.startswith("Minutes assume")
    ]
    figures = [*_fairness(diagnosis), *_skill(diagnosis), *_luck(diagnosis), *_leads(diagnosis)]
    figures += [*_options(diagnosis), *_styles(diagnosis)]
    worst = [_FIGURES.get(check.name, check.name) for check in diagnosis.problems]
    figures.sort(key=lambda figure: [*worst, figure.name].index(figure.name))
    return Document(
        title=f"{base.game.title} for {count(base.players, 'player')}: an audit",
        remarks=audit_findings(diagnosis),
        basis=rests_on,
        method=list(_method(diagnosis)),
        figures=figures,
        tables=[table for table in _tables(diagnosis) if table.rows],
        replays=extreme_games([evidence.measured(evidence.usual)]),
        command=source.command,
    )


def _method(diagnosis: Diagnosis) -> Iterator[str]:
    yield "A check shows a problem only if its whole interval lies past its limit."
    if any(probe.iterations for probe in diagnosis.gains):
        yield (
            "mcts-N imagines N games at each decision, and plays them on at random. It knows "
            "nothing of the game, so it may well be weaker than a heuristic."
        )
    if diagnosis.luck:
        yield (
            f"For luck, each deal or run of dice is played {LUCK_REPEATS} times by players who "
            "sometimes move at random. Their slips count as play, so the share is a lower bound."
        )
    if diagnosis.options:
        yield (
            "Options are judged by experiment, not by what winners happened to choose: one player "
            "is denied an option, or made to take it, on the same luck in every seat. A player "
            "that does not plan around its handicap overstates the cost, and one that misjudges "
            "an option can make it look useless."
        )
    else:
        yield "The game names no options, so none were tested. `options` in its Game lists them."
    if not diagnosis.check("style"):
        yield "Styles were not compared. That takes rivals, and two or more strategies."


def _tables(diagnosis: Diagnosis) -> Iterator[Table]:
    evidence = diagnosis.evidence
    names = dict.fromkeys(check.name for check in diagnosis.checks)
    yield Table(
        title="Every check",
        columns=["Looked for", "Verdict", "Measure", "Found", "A problem if"],
        rows=[_check_row([one for one in diagnosis.checks if one.name == name]) for name in names],
        note=_GAIN,
        headline=True,
    )
    yield Table(
        title="What each restriction costs a player, in win share",
        columns=["Option", "Never taking it", "Always taking it", "Verdict"],
        rows=[
            [spoken(one.name), _points(one.never), _points(one.always), one.verdict]
            for one in sorted(diagnosis.options, key=lambda one: -_value(one.never))
        ],
        note=_OPTION_VERDICTS,
    )
    for title, kinds in (("The skill ladder", ("rung", "skill")), ("Styles", ("style",))):
        yield Table(
            title=title,
            columns=["One player", "Against", "Gain", "Games"],
            rows=[
                [p.subject, p.against, _amount(gain), f"{evidence.cells[p].games:,}"]
                for p, gain in diagnosis.gains.items()
                if p.kind in kinds
            ],
            note=_GAIN,
        )
    groups = [group for group in ("seat", "role") if diagnosis.check(f"{group}s")]
    yield Table(
        title="Fairness at each level of skill",
        columns=["Everybody plays", *(_MEASURES[f"{group}s"] for group in groups), "Games"],
        rows=[
            [
                probe.subject,
                *(_points(evidence.spread(group, probe)) for group in groups),
                f"{evidence.cells[probe].games:,}",
            ]
            for probe in (levels(evidence) if groups else [])
        ],
    )
    yield Table(
        title="The share of the outcome that chance decides",
        columns=["Source", "Share, at least"],
        rows=[[spoken(name) or "all", _amount(one)] for name, one in diagnosis.luck.items()],
        note="Sources work together, so their shares need not add up.",
    )


def _check_row(alike: list[Check]) -> list[str]:
    check = alike[0]
    limit = words.gap(check.limit, True) if check.name in _IN_POINTS else percent(check.limit)
    side = "under" if check.name in ("skill", "useless") else "over"
    found = _points(check.measured) if check.name in _IN_POINTS else _amount(check.measured)
    if check.name in ("dominant", "useless"):
        named = [spoken(one.probe.subject) for one in alike if one.probe]
        found = (
            f"{named[0]}: {found}" if len(named) == 1 else words.listed(named, 3) or "none shown"
        )
    verdict = "PROBLEM" if check.verdict == "problem" else check.verdict
    return [capital(NAMES[check.name]), verdict, _MEASURES[check.name], found, f"{side} {limit}"]


def _amount(one: Share | None) -> str:
    return amount(one) if one else NOT_PLAYED


def _points(one: Share | None) -> str:
    return points(one) if one else NOT_PLAYED


def _value(one: Share | None) -> float:
    return one.value if one else 0.0


def _title(diagnosis: Diagnosis, name: str, problem: str, fine: str, unsettled: str) -> str:
    check = diagnosis.check(name)
    return {"problem": problem, "fine": fine}.get(check.verdict if check else "", unsettled)


def _fairness(diagnosis: Diagnosis) -> Iterator[Figure]:
    evidence = diagnosis.evidence
    for group in ("seat", "role"):
        if not diagnosis.check(f"{group}s"):
            continue
        wins = {probe.subject: evidence.wins(group, probe) for probe in levels(evidence)}
        lowest = min(map(evidence.fair_share, levels(evidence)))
        states = ("are unfair", "are fair to within 1 point", "show no clear edge")
        yield dot_chart(
            f"{group}s",
            f"The {group}s {_title(diagnosis, f'{group}s', *states)}",
            [
                Mark(share, row=f"Seat {name}" if group == "seat" else name, series=f"all {level}")
                for level, shares in wins.items()
                for name, share in shares.items()
            ],
            axis="Share of games won",
            references=[Reference(evidence.fair_share(evidence.usual), "fair")],
            note="Games that nobody wins lower every share."
            * (lowest < 0.99 / evidence.base.players),
        )


def _matches(
    diagnosis: Diagnosis, name: str, title: str, gains: Mapping[Probe, Share | None]
) -> Iterator[Figure]:
    evidence = diagnosis.evidence
    contested = evidence.contested
    found = {
        f"{probe.subject} against {probe.against}": evidence.lone_wins(probe) if contested else gain
        for probe, gain in gains.items()
        if gain
    }
    if not found:
        return
    yield dot_chart(
        name,
        title,
        [Mark(value, row=row) for row, value in found.items() if value],
        axis="Win share of the one player" if contested else "Change in the games won",
        references=[
            Reference(1 / evidence.base.players, "an even share")
            if contested
            else Reference(0, "no change")
        ],
        changes=not contested,
    )


def _skill(diagnosis: Diagnosis) -> Iterator[Figure]:
    states = ("Skill hardly counts", "Skill counts", "Skill is not shown to count")
    title = f"{_title(diagnosis, 'skill', *states)}: each rung against the one below"
    rungs = {probe: gain for probe, gain in diagnosis.gains.items() if probe.kind == "rung"}
    return _matches(diagnosis, "ladder", title, rungs)


def _styles(diagnosis: Diagnosis) -> Iterator[Figure]:
    states = (
        "One style beats all the others",
        "No style dominates",
        "No style is shown to dominate",
    )
    styles = {probe: gain for probe, gain in diagnosis.gains.items() if probe.kind == "style"}
    return _matches(diagnosis, "styles", _title(diagnosis, "style", *states), styles)


def _luck(diagnosis: Diagnosis) -> Iterator[Figure]:
    found = {name: one for name, one in diagnosis.luck.items() if one}
    if "" in found and len(found) > 1:
        ranked = sorted(found, key=lambda name: (name != "", -found[name].value))
        yield dot_chart(
            "luck",
            f"Chance decides at least {percent(found[''].low)} of who wins"
            if found[""].low
            else "Chance is not shown to decide who wins",
            [
                Mark(found[name], row=f"{spoken(name)} alone" if name else "all sources")
                for name in ranked
            ],
            axis="Share of the outcome",
            bars=True,
            note="Sources work together, so their shares need not add up.",
        )


def _leads(diagnosis: Diagnosis) -> Iterator[Figure]:
    evidence = diagnosis.evidence
    won = {s: one for s in LEADER_STAGES if (one := evidence.metric(f"leader_won_{s}.mean"))}
    if len(won) > 1:
        states = ("run away", "do not run away", "are not shown to run away")
        yield line_chart(
            "leads",
            f"Leaders {_title(diagnosis, 'snowball', *states)}",
            [Mark(share, x=stage, series="the sole leader") for stage, share in won.items()],
            x_axis="Percent of the game played",
            y_axis="Goes on to win",
            guides=[
                Mark(
                    exactly(evidence.normal_conversion(stage)),
                    x=stage,
                    series="the most that is normal",
                )
                for stage in won
            ],
            note="The dotted line is for scores that drift at random, allowing for level games.",
        )


def _options(diagnosis: Diagnosis) -> Iterator[Figure]:
    found = sorted((o for o in diagnosis.options if o.never), key=lambda one: -_value(one.never))
    if not found:
        return
    counts = [sum(one.verdict == verdict for one in found) for verdict in ("dominant", "useless")]
    margin = MARGINS["useless"]
    yield dot_chart(
        "options",
        f"Of {count(len(found), 'option')}, {counts[0] or 'none'} proved dominant and "
        f"{counts[1] or 'none'} useless",
        [
            Mark(cost, row=spoken(option.name), series=f"{when} taking it")
            for option in found
            for when, cost in (("never", option.never), ("always", option.always))
            if cost
        ],
        axis="Win share that it costs",
        references=[Reference(-margin, "too small to matter", to=margin)],
        changes=True,
        note="An option is a real decision when both restrictions cost something.",
    )
