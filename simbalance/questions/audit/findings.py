"""An audit's checks in sentences."""

from collections.abc import Callable
from itertools import permutations

from simbalance.questions.audit.diagnosis import LEAD_STAGES, MARGINS, Check, Diagnosis, Option
from simbalance.questions.audit.probes import Evidence, Probe, Share
from simbalance.reporting import words
from simbalance.reporting.document import MOST_FINDINGS
from simbalance.reporting.words import amount, change, count, listed, percent

NAMES = {
    "unfinished": "games that do not end",
    "seats": "unfair seats",
    "roles": "unfair roles",
    "skill": "too little skill",
    "luck": "too much luck",
    "snowball": "runaway leaders",
    "endgame": "a dead endgame",
    "idle": "turns without a choice",
    "dominant": "dominant options",
    "useless": "useless options",
    "style": "a dominant style",
}


def audit_findings(diagnosis: Diagnosis) -> list[str]:
    """The problems, worst first; then skill and luck; last, what the budget left open."""
    names = list(dict.fromkeys(check.name for check in diagnosis.problems))
    last = [text for text in [_unsettled(diagnosis)] if text]
    room = MOST_FINDINGS - len(last)
    if len(names) > room:
        rest = listed((NAMES[name] for name in names[room - 1 :]), len(names))
        return [
            *(sentence(diagnosis, name) for name in names[: room - 1]),
            f"Also found: {rest}.",
            *last,
        ]
    found = [sentence(diagnosis, name) for name in names] or [_all_clear(diagnosis)]
    context = [name for name in ("skill", "luck", "seats", "snowball") if name not in names]
    found += filter(None, (sentence(diagnosis, name) for name in context))
    return [*found[:room], *last]


def sentence(diagnosis: Diagnosis, name: str) -> str:
    """What one kind of check found; "" if it was not measured."""
    check = diagnosis.check(name)
    if check is None or check.measured is None:
        return ""
    return _SENTENCES[name](diagnosis, check, check.measured)


def spoken(name: str) -> str:
    return name.replace("_", " ")


def points(one: Share) -> str:
    """A cost or a gap, such as "3.1 points (2.8 to 3.4)"."""
    return f"{words.plain(one).removesuffix('%')} points ({words.interval(one)})"


def _all_clear(diagnosis: Diagnosis) -> str:
    fine, checks = sum(check.verdict == "fine" for check in diagnosis.checks), len(diagnosis.checks)
    if not any(check.verdict == "unsettled" for check in diagnosis.checks):
        return f"No problem was found by any of the {checks} checks."
    return f"No problem was shown, and {fine} of the {checks} checks pass."


def _unsettled(diagnosis: Diagnosis) -> str:
    evidence = diagnosis.evidence
    doubts = [
        NAMES[check.name]
        for check in diagnosis.checks
        if check.verdict == "unsettled" and check.name not in ("dominant", "useless")
    ]
    parts = (
        [f"the check{'s' * (len(doubts) > 1)} for {listed(doubts, len(doubts))}"] if doubts else []
    )
    for name in ("dominant", "useless"):
        if left := [spoken(o.name) for o in diagnosis.options if getattr(o, f"may_be_{name}")]:
            parts.append(f"whether {listed(left, 3)} {'is' if len(left) == 1 else 'are'} {name}")
    if rungs := [p.iterations for p in evidence.probes("rung") if not evidence.played(p)]:
        parts.append(f"the ladder from {rungs[0]} iterations up" if rungs[0] else "the ladder")
    if not parts:
        return ""
    return (
        f"Too costly to settle: {'; '.join(parts)}. A larger --budget goes on from these games, "
        "though a figure right at its limit never settles."
    )


def _unfinished(diagnosis: Diagnosis, check: Check, share: Share) -> str:
    cap = count(diagnosis.evidence.base.game.max_rounds, "round")
    return (
        f"Some games do not end: {amount(share)} were stopped by the cap ({cap}, or too many "
        "decisions). They count as won by nobody, which colours every other figure here."
    )


def _fairness(diagnosis: Diagnosis, check: Check, spread: Share) -> str:
    evidence, group = diagnosis.evidence, check.name.removesuffix("s")
    probe = check.probe or evidence.usual
    wins = evidence.wins(group, probe)
    worst, *_, best = sorted(wins, key=lambda name: wins[name].value)
    prefix = "seat " if group == "seat" else ""
    opening = {
        "problem": f"The {check.name} are unfair, by {points(spread)}",
        "fine": f"The {check.name} are fair to within {words.gap(check.limit, True)}",
        "unsettled": f"The {check.name} differ by {points(spread)}"
        if spread.low
        else f"No {group} shows an edge, though {words.gap(spread.high, True)} could hide",
    }[check.verdict]
    who = "" if probe == evidence.usual else f" when everybody plays {probe.subject}"
    base = evidence.base
    mixed = len(base.role_names) > 1 and base.roles_pinned
    return (
        f"{opening}{who}: {prefix}{best} wins {amount(wins[best])} and {prefix}{worst} wins "
        f"{amount(wins[worst])}.{' The roles keep their seats, so this mixes the two.' * mixed}"
        f"{trend(evidence, group)}"
    )


def levels(evidence: Evidence) -> list[Probe]:
    """The tables of equals that were played: `random`, the usual player, the search."""
    tables = [probe for probe in evidence.probes("table") if evidence.played(probe)]
    return sorted(tables, key=lambda probe: (probe.subject != "random", probe.iterations))


def trend(evidence: Evidence, group: str) -> str:
    """Whether the gap grows with skill."""
    # Where fewer games have a winner, every gap is smaller for that reason alone.
    usual = evidence.fair_share(evidence.usual)
    alike = [p for p in levels(evidence) if abs(evidence.fair_share(p) - usual) <= usual / 10]
    spreads = {p.subject: one for p in alike if (one := evidence.spread(group, p))}
    if len(spreads) < 2:
        return ""
    for (weak, least), (strong, spread) in permutations(spreads.items(), 2):
        apart = spread.low > least.high or spread.high < least.low
        if apart and evidence.beats(strong, weak):
            way = "grows" if spread.low > least.high else "shrinks"
            return (
                f" The gap {way} with skill: from {points(least)} among {weak} players to "
                f"{points(spread)} among {strong} players."
            )
    name = next(name for name in spreads if name != evidence.usual.subject)
    gap = points(spreads[name])
    return f" Among {name} players the gap is {gap}: no change with skill is shown."


def match(evidence: Evidence, probe: Probe, gain: Share) -> str:
    """Such as "default wins 80% (79 to 81) against random, where 50% is fair"."""
    if not evidence.contested:
        return f"playing {probe.subject} for {probe.against} changes the wins by {change(gain)}"
    others = evidence.base.players - 1
    rivals = probe.against if others == 1 else f"{others} {probe.against} players"
    wins, fair = evidence.lone_wins(probe), percent(evidence.fair_share(probe))
    return f"{probe.subject} wins {amount(wins)} against {rivals}, where {fair} is fair"


def _skill(diagnosis: Diagnosis, check: Check, gain: Share) -> str:
    evidence = diagnosis.evidence
    assert check.probe
    result = match(evidence, check.probe, gain)
    if check.verdict != "problem":
        opening = "Skill counts" if check.verdict == "fine" else "Skill is not shown to count"
        return f"{opening}: {result}.{_ladder(diagnosis)}"
    luck = diagnosis.luck.get("")
    opening = "It is all luck and no skill" if luck else "Skill makes no difference"
    if gain.low > 0:
        opening = "Skill hardly counts"
    if evidence.idle_turns.value == 1:
        return f"{opening}: the players never have a choice, so {result}."
    searched = any(p.iterations and p.against == "random" for p in diagnosis.gains)
    both = f" Neither {evidence.usual.subject} nor a search does better." if searched else ""
    return f"{opening}: {result}.{both}"


def _ladder(diagnosis: Diagnosis) -> str:
    rungs = {p: g for p, g in diagnosis.gains.items() if p.kind == "rung" and p.iterations and g}
    if not rungs:
        return ""
    (first, gain), *doublings = rungs.items()
    relation = "beats" if gain.low > 0 else "loses to" if gain.high < 0 else "is not told from"
    text = f" A search of {first.iterations} iterations {relation} {first.against}"
    if not doublings:
        return f"{text}."
    if not (paying := sum(gain.low > 0 for _, gain in doublings)):
        return f"{text}; these games do not show whether a larger one does better."
    return (
        f"{text}, and doubling it is shown to pay in {paying} of {count(len(doublings), 'step')}."
    )


def _luck(diagnosis: Diagnosis, check: Check, share: Share) -> str:
    if not diagnosis.luck:
        return "There is no luck: the game has no source of chance."
    text = f"Chance decides at least {amount(share)} of who wins among equal players."
    if check.verdict == "problem":
        text = f"Luck all but settles the game. {text}"
    elif not share.low:
        text = f"The same luck is not shown to bring the same winner: it explains {amount(share)}."
    if share.value < 0.5:
        text += " Its true part may be far larger: one slip changes what all the later luck does."
    sources = {name: one for name, one in diagnosis.luck.items() if name and one and one.low > 0}
    if sources:
        ranked = sorted(sources, key=lambda name: -sources[name].value)[:3]
        text += (
            f" By itself, {listed(f'{spoken(n)} decides {amount(sources[n])}' for n in ranked)}."
        )
    return text


def _lead(diagnosis: Diagnosis, check: Check, won: Share) -> str:
    stage = LEAD_STAGES[check.name]
    opening = {
        ("snowball", "problem"): "Leaders run away",
        ("snowball", "fine"): "Leaders do not run away",
        ("endgame", "problem"): "The endgame changes little",
    }.get((check.name, check.verdict), "Leaders are not shown to run away")
    when = "at half-time" if stage == 50 else "with a quarter of the game left"
    normal = percent(diagnosis.evidence.normal_conversion(stage))
    return (
        f"{opening}: whoever leads alone {when} wins {amount(won)}, where up to {normal} is "
        "normal for scores that drift at random, allowing for the games that are level then."
    )


def _idle(diagnosis: Diagnosis, check: Check, share: Share) -> str:
    if share.value == 1:
        return "No turn has a real choice: there is never more than one legal move."
    return f"Most turns have no real choice: at least {amount(share)} offer only one legal move."


def _with_verdict(diagnosis: Diagnosis, verdict: str) -> list[Option]:
    return [option for option in diagnosis.options if option.verdict == verdict]


def _dominant(diagnosis: Diagnosis, check: Check, worth: Share) -> str:
    assert check.probe
    found = _with_verdict(diagnosis, "dominant")
    option = next(one for one in found if one.name == check.probe.subject)
    assert option.never and option.always
    forced = option.always.times(-1)
    always = (
        f"gains {points(forced)}" if forced.low > 0 else f"costs nothing: {points(option.always)}"
    )
    text = (
        f'The option "{spoken(option.name)}" is dominant, so it is no real decision. Being denied '
        f"it costs a player {points(option.never)} of win share, and always taking it {always}."
    )
    others = [f'"{spoken(one.name)}"' for one in found if one is not option]
    return f"{text} So {'is' if len(others) == 1 else 'are'} {listed(others)}." if others else text


def _useless(diagnosis: Diagnosis, check: Check, cost: Share) -> str:
    found, player = _with_verdict(diagnosis, "useless"), diagnosis.evidence.usual.subject
    names = listed(f'"{spoken(option.name)}"' for option in found)
    if len(found) == 1:
        return (
            f"The option {names} is useless to {player}: being denied it costs {points(cost)} of "
            "win share, and always taking it is not shown to gain."
        )
    return (
        f"{len(found)} of the {len(diagnosis.options)} options are useless to {player}: {names}. "
        f"Being denied any one moves its win share by under {words.gap(MARGINS['useless'], True)}."
    )


def _style(diagnosis: Diagnosis, check: Check, gain: Share) -> str:
    assert check.probe
    return (
        f"One style dominates: {check.probe.subject} beats every other by a wide margin. In its "
        f"hardest match, {match(diagnosis.evidence, check.probe, gain)}."
    )


_SENTENCES: dict[str, Callable[[Diagnosis, Check, Share], str]] = {
    "unfinished": _unfinished,
    "seats": _fairness,
    "roles": _fairness,
    "skill": _skill,
    "luck": _luck,
    "snowball": _lead,
    "endgame": _lead,
    "idle": _idle,
    "dominant": _dominant,
    "useless": _useless,
    "style": _style,
}
