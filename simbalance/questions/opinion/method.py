"""Giving a question its second opinion."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from simbalance.questions.common.pipeline import Method, Plan
from simbalance.questions.common.result import Answer
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.opinion.checking import Opinion
from simbalance.questions.opinion.planning import RANDOM, USUAL
from simbalance.questions.opinion.playing import play_second_opinion, stored_second_opinion
from simbalance.questions.opinion.telling import who_was_asked, with_opinions
from simbalance.questions.opinion.trainings import with_trainings
from simbalance.questions.opinion.weakness import is_outplayed, players_claim
from simbalance.questions.topics.asking import Asked, measure
from simbalance.questions.topics.shifts import Shift
from simbalance.runs.notices import notice
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner
from simbalance.stats.comparisons import against_first, compare
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of
from simbalance.stats.records import estimate_records
from simbalance.stats.rows import CellRows

A = TypeVar("A", bound=Asked)
MoreShifts = Callable[[Sequence[Measurement], Asked], list[Shift]]


def with_second_opinion(
    method: Method[A], more: MoreShifts | None = None, *, unasked: bool = True
) -> Method[A]:
    """`more` gives the changes that the question judges besides each variant against the first."""

    def plan(experiment: Experiment) -> Plan[A]:
        own = method.plan(experiment)

        def play(runner: Runner) -> Run:
            run = own.play(runner)
            play_second_opinion(runner)
            return run

        is_wanted = experiment.second_opinion
        if is_wanted is None:
            is_wanted = unasked and _is_usual(experiment)
        varied = [*experiment.vary, *(key for keys in experiment.variants.values() for key in keys)]
        if is_wanted and any(map(_is_of_a_strategy, varied)):
            notice("There is no second opinion: other players would not feel a change of strategy.")
            return own
        return replace(own, play=play) if is_wanted else own

    def answer(run: Run, asked: A) -> Answer:
        first = with_trainings(method.answer(run, asked), run.cells)
        other = stored_second_opinion(run, asked.second_opinion)
        return _reconsidered(first, run, other, asked, more) if other else first

    return Method(method.details, plan, answer)


def _is_usual(experiment: Experiment) -> bool:
    """Whether a report is written, and the user has said nothing of who plays."""
    keys = [*experiment.settings, *experiment.vary]
    keys += [key for variant in experiment.variants.values() for key in variant]
    tweaked = any(map(_is_of_a_strategy, keys))
    return experiment.report and not (experiment.strategies or experiment.lineups or tweaked)


def _is_of_a_strategy(key: str) -> bool:
    return key.casefold().split(".")[0] == "strategy"


def _reconsidered(
    first: Answer, run: Run, other: Run, asked: Asked, more: MoreShifts | None
) -> Answer:
    own, document = first.measured, first.document
    named = {claim.finding.metric for claim in document.claims if claim.finding.metric}
    others = [_measure_other(cell, asked, sorted(named)) for cell in cell_rows(other)]
    setups = len({(measured.cell.variant, measured.cell.players) for measured in own})
    tables: dict[str, list[Measurement]] = {}
    for measured in others:
        if USUAL not in measured.cell.labels and measured.cell.lineup != RANDOM:
            tables.setdefault(measured.cell.lineup, []).append(measured)
    verdict = players_claim(own, others, run.cells[0])
    # A search that the run's own players beat says nothing of better play.
    is_search_worse = any(is_outplayed("search", claim.finding) for claim in verdict)
    if is_search_worse:
        tables.pop("search", None)
    opinions = []
    for kind, cells in tables.items():
        shifts = more(cells, asked) if more and len(cells) == setups else []
        shifts += map(Shift.of, compare(against_first(cells), asked.gate))
        opinions.append(Opinion(kind, cells, shifts))
    claims = [with_opinions(claim, own, opinions) for claim in document.claims]
    basis = _basis(opinions, setups, is_search_worse)
    document = replace(
        document,
        claims=[*verdict, *claims],
        basis=[*document.basis[:-1], *basis, *document.basis[-1:]],
    )
    data = {**first.data, "second_opinion": estimate_records(others)}
    return replace(first, document=document, data=data)


def _measure_other(cell: CellRows, asked: Asked, named: Sequence[str]) -> Measurement:
    """A pace that was fitted through one kind of player's games is wrong for another's.

    So each kind has its own fit to the real plays, or else no minutes.
    """
    if not (cell.game.fit and asked.playtests):
        return measure(cell, asked, named)
    if fit := asked.playtests.paces.get(cell.lineup):
        return measure(replace(cell, game=replace(cell.game, fit=fit)), asked, named)
    metrics = measure(cell, asked, named).metrics
    return Measurement(cell, [name for name in metrics if key_of(name).quantity != "minutes"])


def _basis(opinions: Sequence[Opinion], setups: int, is_search_worse: bool) -> list[str]:
    if not opinions:
        return []
    games = {opinion.kind: sum(m.cell.games for m in opinion.cells) for opinion in opinions}
    text = who_was_asked(games)
    if len(opinions[0].cells) < setups:
        text += " They played the first set-up only."
    if is_search_worse:
        text += " Searching players were left out, since they play worse than the usual ones."
    return [text]
