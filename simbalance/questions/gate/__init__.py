"""`baseline`, `check` and `history`: has the balance moved, and when?"""

from simbalance.questions.common.options import SEATING, WORKING
from simbalance.questions.common.question import Question

BASELINE = Question("baseline", (*WORKING, *SEATING, "games", "columns"))
CHECK = Question(
    "check",
    (*WORKING, *SEATING, "budget", "against", "anchor", "out", "report", "columns", "watch"),
)
HISTORY = Question("history", ("metrics", "out", "report"))
