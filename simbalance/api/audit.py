"""`audit`: what is wrong with this design?"""

from dataclasses import asdict
from typing import Unpack

from simbalance.analysis.audit_records import audit_records
from simbalance.analysis.diagnosis import Diagnosis
from simbalance.analysis.probes import Evidence, Probe
from simbalance.analysis.records import estimate_records
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import ask, experiment_for, provenance
from simbalance.api.result import Answer, Result
from simbalance.reporting.audit_report import audit_document
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.studies.audit import Audit
from simbalance.studies.rows import cell_rows


def audit(target: Target, **options: Unpack[Options]) -> Result:
    """Check a game's seats, roles, skill, luck, pace, options and styles, worst problem first.

    >>> result = audit("pig", budget=200_000)
    >>> result.findings, result.scan("checks").collect(), result.scan("options").collect()

    `budget` is the most games in all. The first of `strategies` stands for a usual player, and
    any others are the styles to set against it. The same call again resumes the audit.
    """
    experiment = experiment_for("audit", target, options)
    study = Audit(Planner(experiment))
    details = {"probes": [asdict(probe) for probe in study.probes]}
    command = command_line("audit", [target], options)
    return ask("audit", study.cells, experiment, command, details, study.play)


def answer(stored: Run) -> Answer:
    probes = [Probe(**each) for each in stored.manifest.details["probes"]]
    evidence = Evidence(probes, cell_rows(stored))
    diagnosis = Diagnosis(evidence)
    data = {
        "games": sum(cell.games for cell in evidence.cells.values()),
        "estimates": estimate_records([evidence.measured(evidence.usual)]),
        **audit_records(diagnosis),
    }
    return Answer(audit_document(diagnosis, provenance(stored)), data)
