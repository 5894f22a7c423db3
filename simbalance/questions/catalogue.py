"""Every question, by the name of its command."""

from simbalance.questions.audit import AUDIT
from simbalance.questions.cards import CARDS
from simbalance.questions.common.options import READING
from simbalance.questions.common.question import Question
from simbalance.questions.compare import COMPARE
from simbalance.questions.gate import BASELINE, CHECK, HISTORY
from simbalance.questions.length import LENGTH
from simbalance.questions.openings import OPENINGS
from simbalance.questions.play import PLAY
from simbalance.questions.run import RUN
from simbalance.questions.sweep import SWEEP
from simbalance.questions.tournament import TOURNAMENT
from simbalance.questions.train import TRAIN
from simbalance.questions.tune import TUNE
from simbalance.questions.verify import VERIFY

# It answers a stored run again, as whichever question that run asked.
REPORT = Question("report", (*READING, "moves", "jobs"))
_ALL = (
    RUN,
    LENGTH,
    COMPARE,
    SWEEP,
    TOURNAMENT,
    TRAIN,
    AUDIT,
    CARDS,
    OPENINGS,
    TUNE,
    BASELINE,
    CHECK,
    HISTORY,
    VERIFY,
    PLAY,
    REPORT,
)
QUESTIONS = {question.name: question for question in _ALL}
