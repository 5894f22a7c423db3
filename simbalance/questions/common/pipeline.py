"""The steps that the questions share: play the cells, answer from the rows, write the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from simbalance.errors import InputError, RunError
from simbalance.questions.common.course.answer import with_course
from simbalance.questions.common.exports import exports_in
from simbalance.questions.common.folders import second_opinion_files
from simbalance.questions.common.options import Options, Target
from simbalance.questions.common.playing import play_enough
from simbalance.questions.common.playtests.record import Playtests
from simbalance.questions.common.playtests.study import study
from simbalance.questions.common.playtests.telling import with_playtests
from simbalance.questions.common.question import Question
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.common.variants import Variant, with_variants
from simbalance.reporting.files import report_files, write_report
from simbalance.reporting.finding import Claim
from simbalance.reporting.focus import check_focus, focused, unanswered
from simbalance.reporting.labels import ASSOCIATION
from simbalance.runs.notices import notice, one_command
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment, given_options, make_experiment
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import MANIFEST
from simbalance.runs.tracing.moves import keep_moves
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.keys import key_of


class Details(BaseModel):
    """What an answer needs besides the cells and their rows. It is kept in the manifest."""

    question: str = ""
    focus: list[str] = []
    playtests: Playtests | None = None


D = TypeVar("D", bound=Details)


@dataclass(frozen=True)
class Plan(Generic[D]):
    """What a question plays."""

    cells: Sequence[Cell]
    details: D
    play: Callable[[Runner], Run] = play_enough
    folder: Path | None = None
    """In place of the experiment's results folder."""
    afterwards: Callable[[Result], None] | None = None


@dataclass(frozen=True)
class Method(Generic[D]):
    """How a question is played and answered."""

    details: type[D]
    plan: Callable[[Experiment], Plan[D]]
    """It finds all bad input before any results folder is touched."""
    answer: Callable[[Run, D], Answer]
    """It runs none of the game's code, so a stored run can be answered again."""


def experiment_for(
    question: Question, target: Target, options: Mapping[str, Any], variants: Sequence[Variant] = ()
) -> Experiment:
    """A file may hold keys for other commands, but an argument must not go unheeded."""
    for key, value in given_options(options).items():
        if key in Options.__annotations__ and key not in question.options and value is not False:
            raise InputError(
                f"{question.name} takes no {key}. Its options are {', '.join(question.options)}."
            )
    experiment = with_variants(make_experiment(target, options), variants)
    # A tuning measures its changes from what --set gives.
    if "goals" not in question.options:
        for key in experiment.overridden_flags():
            notice(f"The experiment sets {key} in each variant, and that comes on top of --set.")
    return experiment


@one_command()
def ask(question: Question, experiment: Experiment, command: str) -> Result:
    """Play the question's cells into their results folder, and answer it."""
    assert question.method
    try:
        check_focus(experiment.focus)
    except InputError as error:
        raise experiment.error(str(error), "focus") from None
    playtests = None
    if experiment.playtests and "playtests" in question.options:
        playtests, fit = study(experiment)
        experiment = experiment.at_pace(fit.model_dump())
    plan = question.method().plan(experiment)
    plan.details.playtests = playtests
    details = plan.details.model_dump(mode="json")
    details |= {"question": experiment.question, "focus": experiment.focus}
    experiment = experiment.replace(out=plan.folder or experiment.out)
    facts: dict[str, Any] = {"question": question.name, "command": command, "details": details}
    facts["rows"] = experiment.rows or "rows" not in question.options
    with open_runner(plan.cells, experiment, derived=_made_from_rows, **facts) as runner:
        run = plan.play(runner)
        if experiment.moves and "moves" in question.options:
            keep_moves(run, plan.cells, [experiment.moves] * len(plan.cells), experiment.jobs)
        result = result_of(question, run)
        if experiment.report:
            publish(result, run.folder)
    if plan.afterwards:
        plan.afterwards(result)
    return result


def _made_from_rows(folder: Path) -> list[Path]:
    return [*report_files(folder), *exports_in(folder), *second_opinion_files(folder)]


def details_of(run: Run, kind: type[D]) -> D:
    try:
        return kind.model_validate(run.manifest.details)
    except ValidationError:
        raise InputError(
            f"{Path(run.folder or '', MANIFEST)} is damaged. Run again with a new --out."
        ) from None


def result_of(question: Question, run: Run) -> Result:
    """The answer is worked out when it is first looked at."""
    assert question.method
    method = question.method()
    details = details_of(run, method.details)

    def answer() -> Answer:
        own = method.answer(run, details)
        if details.playtests and run.manifest.fitted_pace:
            own = with_playtests(own, details.playtests, cell_rows(run))
        if "moves" in question.options:
            own = with_course(own, run)
        return as_requested(own, details)

    return Result(run, answer)


def as_requested(answer: Answer, details: Details) -> Answer:
    """With the user's title, and with what they asked to hear first."""
    document = answer.document
    for remark in unanswered(document.claims, details.focus):
        notice(remark)
    claims = _with_caution(focused(document.claims, details.focus))
    title = details.question or document.title
    return replace(answer, document=replace(document, title=title, claims=claims))


def _with_caution(claims: list[Claim]) -> list[Claim]:
    """The first claim on a conditional metric says what such a figure cannot show."""
    for place, claim in enumerate(claims):
        if key_of(claim.finding.metric or "").condition:
            cautious = replace(claim, text=f"{claim.text} {ASSOCIATION}")
            return [*claims[:place], cautious, *claims[place + 1 :]]
    return claims


def publish(result: Result, folder: Path | None) -> None:
    """Write the result's report into `folder`."""
    if folder is not None:
        document = result._answer.document
        try:
            result.report = write_report(document, folder, notice)
        except OSError as error:
            raise RunError(
                f"Cannot write the report to {folder} ({error.strerror}). The games are kept: "
                "make room, and run the same command again."
            ) from error
