"""What an answer says of the real plays: the verdict on the model, and what minutes rest on."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from simbalance.questions.common.playtests.figures import plays_figures
from simbalance.questions.common.playtests.record import Agreement, Aspect, AspectCheck, Playtests
from simbalance.questions.common.result import Answer
from simbalance.reporting import words
from simbalance.reporting.document import Table
from simbalance.reporting.finding import Claim, Finding, Topic
from simbalance.reporting.places import player_counts
from simbalance.stats.pace import PaceFit
from simbalance.stats.rows import CellRows, GameFacts

UNDECIDED = "undecided"

_CLEARLY_NEARER = 2  # times as likely


def with_playtests(answer: Answer, playtests: Playtests, cells: list[CellRows]) -> Answer:
    """The verdict comes right after the question's own first finding."""
    document, game = answer.document, cells[0].game
    assert game.fit
    parts = _parts(game.fit, game)
    claims = [*_match_claims(playtests, game), *_likeness_claims(playtests)]
    topics = [claim.finding.topic for claim in document.claims]
    place = 2 if topics[:1] == [Topic.PLAYERS] else 1  # a warning about the players answers nothing
    # The last line of a basis is on intervals.
    basis = [*document.basis[:-1], *_basis(playtests, parts, cells), *document.basis[-1:]]
    document = replace(
        document,
        claims=[*document.claims[:place], *claims, *document.claims[place:]],
        basis=basis,
        figures=[*document.figures, *plays_figures(playtests, game)],
        tables=[*document.tables, *_tables(playtests, parts, game)],
    )
    data: dict[str, Any] = {
        "file": playtests.file,
        "plays": len(playtests.plays),
        **{
            name: {"estimate": part.value, "low": part.low, "high": part.high}
            for name, part in parts.items()
        },
        "verdict": playtests.verdict.value,
        "resembles": playtests.resembles,
        **playtests.model_dump(mode="json", include={"checks", "likeness"}),
        "rows": [play.model_dump() for play in playtests.plays],
    }
    return replace(answer, document=document, data={**answer.data, "playtests": data})


def _parts(fit: PaceFit, game: GameFacts) -> dict[str, words.Point]:
    pace = np.array(fit.pace)
    draws = {
        "setup_minutes": fit.setup,
        "seconds_per_turn": pace * game.seconds_per_turn,
        "seconds_per_decision": pace * game.seconds_per_decision,
        "spread": fit.spread,
        "stretch": fit.stretch,
        "drag": fit.drag,
        "slope": fit.slope,
    }
    return {
        name: words.Point(*np.quantile(values, [0.5, 0.025, 0.975]).tolist())
        for name, values in draws.items()
    }


def _ranged(part: words.Point, unit: str) -> str:
    value, low, high = (float(f"{end:.2g}") for end in (part.value, part.low, part.high))
    return f"{words.count(value, unit)} ({words.number(low)} to {words.number(high)})"


def _basis(playtests: Playtests, parts: dict[str, words.Point], cells: list[CellRows]) -> list[str]:
    plays = playtests.plays
    times = [
        f"{_ranged(parts[f'seconds_per_{step}'], 'second')} a {step}"
        for step in ("turn", "decision")
        if parts[f"seconds_per_{step}"].value
    ]
    times.append(f"{_ranged(parts['setup_minutes'], 'minute')} to set up")
    lines = [
        f"Minutes rest on {words.count(len(plays), 'play')} in {PurePath(playtests.file).name}: "
        f"{words.listed(times)}. "
        f"One group's pace differs from the usual by about {words.percent(parts['spread'].value)}."
    ]
    if any(cell.variant != "base" for cell in cells) and not all(play.variant for play in plays):
        lines.append("A play that names no variant is taken to be of the rules without any.")
    if unplayed := {cell.players for cell in cells} - {play.players for play in plays}:
        lines.append(
            f"No play was {player_counts(unplayed)}; those minutes follow from the simulated turns."
        )
    return lines


def _named(aspect: Aspect, game: GameFacts) -> str:
    names = {Aspect.SCORE: game.score_name, Aspect.GAP: "gap from first to last"}
    return names.get(aspect, "winners" if aspect is Aspect.WINNER else aspect.value)


def _mean(check: AspectCheck, value: float) -> str:
    return words.percent(value) if check.aspect is Aspect.WINNER else words.number(value)


def _contrast(check: AspectCheck, game: GameFacts) -> str:
    if check.scattered:
        return f"in {_named(check.aspect, game)}, some lie far from the usual simulated game"
    real, simulated = _mean(check, check.real), _mean(check, check.simulated)
    match check.aspect:
        case Aspect.WINNER if game.contested:
            what = f"seat {check.seat} won {real} of them"
        case Aspect.WINNER:
            what = f"{real} of them were won"
        case Aspect.ROUNDS | Aspect.TURNS:
            what = f"they took {real} {check.aspect} on average"
        case _:
            what = f"their mean {_named(check.aspect, game)} was {real}"
    return f"{what}, against {simulated} simulated"


def _detectable(check: AspectCheck, game: GameFacts) -> str:
    if check.aspect is Aspect.WINNER:
        return f"{100 * check.detectable:.0f}{words.POINTS} in wins"
    size = float(f"{check.detectable:.2g}")
    if check.aspect in (Aspect.ROUNDS, Aspect.TURNS):
        return words.count(size, check.aspect.removesuffix("s"))
    return f"{words.number(size)} in {_named(check.aspect, game)}"


def _match_claims(playtests: Playtests, game: GameFacts) -> list[Claim]:
    """One that sums up, and a quiet one for each check."""
    checks = sorted(playtests.checks, key=lambda check: check.p_value)
    quiet = []
    for check in checks:
        effect = words.Point(check.real, check.real, check.real, check.aspect is Aspect.WINNER)
        finding = Finding(
            topic=Topic.PLAYTESTS,
            verdict=check.verdict,
            subject=check.aspect,
            effect=effect,
            reference=check.simulated,
        )
        judged = "more than" if check.verdict is Agreement.DISAGREES else "no more than"
        text = f"Of {words.count(check.plays, 'real play')}: {_contrast(check, game)}. "
        quiet.append(Claim(finding, f"{text}That is {judged} luck explains.", headline=False))
    plays = words.count(len(playtests.plays), "real play")
    is_one = len(playtests.plays) == 1
    if playtests.verdict is Agreement.UNTESTED:
        text = (
            "Times alone cannot show whether the simulation plays as people do. "
            "To test it, note the rounds or turns, the winner's seat or the scores."
        )
    elif playtests.verdict is Agreement.DISAGREES:
        failed = [check for check in checks if check.verdict is Agreement.DISAGREES]
        text = f"The {plays} {'is' if is_one else 'are'} not what the simulation gives: "
        text += f"{_contrast(failed[0], game)}."
        if others := [_named(check.aspect, game) for check in failed[1:]]:
            text += f" They also differ in {words.listed(others)}."
        text += " Check the rules with `simbalance play`; or people play otherwise."
    else:
        varying = [check for check in playtests.checks if check.detectable]
        named = words.listed(_named(check.aspect, game) for check in varying or checks)
        text = f"The {plays} {'fits' if is_one else 'fit'} the simulation in {named}."
        if not varying:
            text += " That says little, since every simulated game is alike in that."
        lengths = [check for check in varying if check.aspect in (Aspect.ROUNDS, Aspect.TURNS)]
        told = [*lengths[-1:], *(c for c in varying if c.aspect in (Aspect.SCORE, Aspect.WINNER))]
        if sizes := [_detectable(check, game) for check in told]:
            text += f" So few could miss a difference of under {words.listed(sizes)}."
    overall = Finding(
        topic=Topic.PLAYTESTS,
        verdict=playtests.verdict,
        evidence=tuple(claim.finding for claim in quiet),
    )
    return [Claim(overall, text), *quiet]


def _likeness_claims(playtests: Playtests) -> list[Claim]:
    if not playtests.likeness:
        return []
    best, *others = playtests.likeness
    if playtests.resembles:
        rest = " or ".join(other.kind for other in others)
        text = f"The plays are more like those of {best.kind} players than of {rest} ones"
    else:
        rest = " or ".join(other.kind for other in others if other.weight > best.weight / 20)
        text = (
            f"The plays are nearest those of {best.kind} players, but do not rule out {rest} ones"
        )
        if best.weight < _CLEARLY_NEARER * others[0].weight:
            text = f"The plays cannot tell {best.kind} players from {rest} ones"
    if not any(likeness.fits for likeness in playtests.likeness):
        text = f"No kind of player that was tried fits the plays; {best.kind} ones come nearest"
    elif best.fits and playtests.verdict is Agreement.DISAGREES:
        text += f". They do fit {best.kind} players"
    finding = Finding(
        topic=Topic.LIKENESS,
        about=Topic.PLAYTESTS,
        verdict=playtests.resembles or UNDECIDED,
    )
    return [Claim(finding, f"{text}.")]


def _in_a_word(check: AspectCheck) -> str:
    if check.scattered:
        return "more scattered"
    return "differs" if check.verdict is Agreement.DISAGREES else "fits"


def _tables(playtests: Playtests, parts: dict[str, words.Point], game: GameFacts) -> list[Table]:
    rows = {
        "Minutes to set up": parts["setup_minutes"],
        "Seconds a turn": parts["seconds_per_turn"],
        "Seconds a decision": parts["seconds_per_decision"],
        "Spread between tables": replace(parts["spread"], share=True),
        "Real turns for each simulated one": parts["stretch"],
    }
    fit = Table(
        title="The pace of the real plays",
        columns=["", "Estimate"],
        rows=[[name, words.amount(part)] for name, part in rows.items() if part.low < part.high],
        topic=Topic.PLAYTESTS,
    )
    checks = Table(
        title="The real plays against the simulation",
        columns=["", "Plays", "Real", "Simulated", "Verdict", "Could miss up to"],
        rows=[
            [
                f"Wins of seat {check.seat}"
                if check.seat
                else f"Mean {_named(check.aspect, game)}",
                str(check.plays),
                _mean(check, check.real),
                _mean(check, check.simulated),
                _in_a_word(check),
                _detectable(check, game),
            ]
            for check in playtests.checks
        ],
        note=f"Against {playtests.games:,} games by {playtests.lineup} for each player count. "
        "Where the simulation is right, at most 1 sheet in 20 is said to differ in anything.",
        topic=Topic.PLAYTESTS,
    )
    return [fit, checks] if playtests.checks else [fit]
