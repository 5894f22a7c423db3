"""`sweep`: what does each setting do?"""

from simbalance.questions.common.options import ASKING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.sweep.api import METHOD

    return METHOD


SWEEP = Question("sweep", ASKING, _method)
