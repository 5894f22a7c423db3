"""`baseline` and `check`: has the balance moved?"""

from simbalance.questions.common.options import SEATING, WORKING
from simbalance.questions.common.question import Question

BASELINE = Question("baseline", (*WORKING, *SEATING, "games", "columns"))
CHECK = Question(
    "check", (*WORKING, *SEATING, "budget", "against", "anchor", "out", "report", "columns")
)
