"""`tune`: which settings meet a goal?"""

from simbalance.questions.common.options import SEATING, STORING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.tune.api import METHOD

    return METHOD


_OWN = ("budget", "vary", "goals", "playtests", "columns", "second_opinion")
TUNE = Question("tune", (*STORING, *SEATING, *_OWN), _method)
