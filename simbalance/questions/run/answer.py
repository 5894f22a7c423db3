"""The answer of a plain run: the game as it stands."""

from collections.abc import Sequence

from simbalance.questions.common.result import Answer
from simbalance.questions.topics.asking import Asked, answer_from, measure_each
from simbalance.questions.topics.figures import counters, run_figures
from simbalance.questions.topics.portrait import portrait
from simbalance.questions.topics.tables import estimate_tables, overview
from simbalance.reporting.basis import Provenance, basis, extreme_games
from simbalance.reporting.document import Document
from simbalance.stats.rows import CellRows


def run_answer(rows: Sequence[CellRows], asked: Asked, source: Provenance) -> Answer:
    cells = measure_each(rows, asked)
    document = Document(
        title=f"{rows[0].game.title}: how it plays",
        claims=portrait(cells),
        basis=basis(rows, source),
        figures=[*run_figures(cells), *counters(cells)],
        tables=[*overview(cells), *estimate_tables(cells)],
        replays=extreme_games(cells),
        command=source.command,
    )
    return answer_from(document, cells, asked.patterns)
