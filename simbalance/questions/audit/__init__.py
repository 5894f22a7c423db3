"""`audit`: what is wrong with this design?"""

from simbalance.questions.common.options import STORING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.audit.api import METHOD

    return METHOD


AUDIT = Question("audit", (*STORING, "budget", "price", "watch"), _method)
