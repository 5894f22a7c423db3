"""`audit`: what is wrong with this design?"""

from typing import Unpack

from pydantic import Field

from simbalance.questions.audit import AUDIT
from simbalance.questions.audit.diagnosis import Diagnosis
from simbalance.questions.audit.document import audit_document
from simbalance.questions.audit.playing import Audit
from simbalance.questions.audit.probes import Evidence, Probe
from simbalance.questions.audit.records import audit_records
from simbalance.questions.common.course.measures import course_of
from simbalance.questions.common.lots import Card
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Details, Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.topics.worth import Appraisal
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import estimate_records


def audit(target: Target, **options: Unpack[Options]) -> Result:
    """Check a game's seats, roles, skill, luck, pace, options and styles, worst problem first.

    >>> result = audit("pig", budget=200_000)
    >>> result.findings, result.scan("checks").collect(), result.scan("options").collect()

    `budget` is the most games in all. The first of `strategies` stands for a usual player, and
    any others are the styles to set against it. The same call again resumes the audit.
    """
    experiment = experiment_for(AUDIT, target, options)
    return ask(AUDIT, experiment, command_line("audit", [target], options))


class AuditDetails(Details):
    probes: list[Probe]
    cards: list[Card] = Field(default_factory=list)


def _plan(experiment: Experiment) -> Plan[AuditDetails]:
    study = Audit(Planner(experiment))
    return Plan(study.cells, AuditDetails(probes=study.probes, cards=study.cards), study.play)


def _answer(stored: Run, details: AuditDetails) -> Answer:
    cells = cell_rows(stored)
    courses = (course_of(stored, index, cell) for index, cell in enumerate(cells))
    evidence = Evidence(details.probes, cells, next((c.luck for c in courses if c), None))
    lots = [index for index, probe in enumerate(details.probes) if probe.kind == "cards"]
    diagnosis = Diagnosis(evidence, Appraisal(stored, lots[0], details.cards) if lots else None)
    data = {
        "games": sum(cell.games for cell in evidence.cells.values()),
        "estimates": estimate_records([Measurement(evidence.base)]),
        **audit_records(diagnosis),
    }
    return Answer(audit_document(diagnosis, provenance(stored)), data)


METHOD = Method(AuditDetails, _plan, _answer)
