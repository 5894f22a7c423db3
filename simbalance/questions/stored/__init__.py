"""`load`, `report` and `export`: reading a results folder. Nothing is played."""

from simbalance.questions.common.options import READING
from simbalance.questions.common.question import Question

REPORT = Question("report", READING)
