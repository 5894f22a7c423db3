"""`load`: open a results folder."""

from pathlib import Path

from simbalance.errors import InputError
from simbalance.questions.catalogue import QUESTIONS
from simbalance.questions.common.pipeline import result_of
from simbalance.questions.common.question import Question
from simbalance.questions.common.result import Result
from simbalance.reporting.files import HTML
from simbalance.runs.store.chunks import Run, load_run


def load(folder: str | Path) -> Result:
    """The result stored in a folder, with all its games. None of its author's code is run."""
    folder = Path(folder).expanduser()
    run = load_run(folder)
    result = result_of(question_of(run), run)
    result.report = folder / HTML if (folder / HTML).is_file() else None
    return result


def question_of(run: Run) -> Question:
    name = run.manifest.question
    question = QUESTIONS.get(name)
    if question is None or question.method is None:
        raise InputError(f'{run.folder} was made by "{name}", which is unknown here. Upgrade.')
    return question
