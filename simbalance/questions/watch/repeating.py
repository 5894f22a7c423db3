"""Answer, wait for a save, and answer again, all in one warm process."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from simbalance.engine.libraries import is_library_file, is_shipped_file
from simbalance.errors import InputError, Interrupted
from simbalance.questions.common.question import Question
from simbalance.questions.common.result import Result
from simbalance.questions.watch import TELLER
from simbalance.reporting.words import listed
from simbalance.runs.inputs import Inputs, Outdated
from simbalance.runs.loading.catalog import forget_shipped_strategies
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice
from simbalance.runs.spec.experiment import is_experiment_file, make_experiment
from simbalance.runs.store.manifest import MANIFEST

SECONDS_BETWEEN_LOOKS = 0.1


def is_wanted(
    question: Question, arguments: Sequence[Any], options: Mapping[str, Any], given: object
) -> bool:
    """The file's key is not for the gate, which would then never end in CI."""
    if given is not None:
        return make_experiment("any", {"watch": given}).watch
    target = _target(arguments, options)
    if question.method and is_experiment_file(target):
        with suppress(InputError):  # the question itself will say so
            return make_experiment(target, {}).watch
    return False


def keep_answering(
    question: Question,
    function: Callable[..., Result],
    arguments: Sequence[Any],
    options: Mapping[str, Any],
) -> Result:
    """Until Ctrl-C. It returns only if there is no file to watch."""
    from simbalance.questions.watch.edits import led_by_edit

    options = _for_watching(question, _target(arguments, options), options)
    inputs, tell = Inputs(), TELLER.get()
    last: Result | None = None
    saved: dict[Path, None] = {}  # since the last answer
    while True:
        try:
            with inputs.noting(), _own_imports_undone(inputs):
                result = function(*arguments, **options)
            if not any(inputs.stamps.values()):
                notice("There is nothing to watch: name a game, sheet or experiment of your own.")
                return result
            if result._run:
                result._run.keep_in_memory()
            told = led_by_edit(result, last, list(map(shown, saved))) if last else result
            told.to_json()  # an answer is worked out late, and that can fail too
        except Outdated:
            notice("A file was saved again, so this run starts over.")
        except Exception as error:
            if not saved and not any(inputs.stamps.values()):
                raise  # no save could mend it
            tell(error)
        else:
            tell(told)
            last, saved = result, {}
        saved |= dict.fromkeys(_next_save(inputs))
        if any(is_shipped_file(str(path)) for path in saved):
            forget_shipped_strategies()


def _target(arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
    return arguments[0] if arguments else options.get("target")


def _for_watching(question: Question, target: object, given: Mapping[str, Any]) -> dict[str, Any]:
    """No report unless it is asked for, and one results folder that each save replaces."""
    options = dict(given)
    if "report" in question.options and given.get("report") is None:
        options["report"] = False
    if question.method is None:
        return options
    if given.get("out") is None:
        name = Path(target).stem if isinstance(target, str | Path) else "game"
        options["out"] = Path("runs", re.sub(r"[^\w-]+", "_", f"watch-{question.name}-{name}")[:80])
    elif Path(given["out"], MANIFEST).expanduser().exists() and not given.get("overwrite"):
        raise InputError(
            f"{given['out']} holds a run, which --watch would replace at every save. "
            "Choose another --out, or allow it with --overwrite."
        )
    return options | {"overwrite": True}


@contextmanager
def _own_imports_undone(inputs: Inputs) -> Iterator[None]:
    """The user's modules from elsewhere on Python's path are watched, and read afresh, too."""
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
            if file.endswith(".py") and not is_library_file(file) and not is_shipped_file(file):
                inputs.note(Path(file))
                del sys.modules[name]


def _next_save(inputs: Inputs) -> list[Path]:
    """It waits until the files are still, since an editor may save in several steps."""
    there = [path for path, stamp in inputs.stamps.items() if stamp]
    own = [path for path in there if not is_shipped_file(str(path))]
    saved = inputs.saved()
    try:
        if not saved:
            notice(f"Watching {listed(map(shown, own or there), most=6)}. Ctrl-C stops.")
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            before, saved = saved, inputs.saved()
            if saved and saved == before:
                return list(saved)
            if not saved and before:
                return list(before)  # it came and went, but a run may have stopped for it
    except KeyboardInterrupt:
        raise Interrupted("Stopped watching.") from None
