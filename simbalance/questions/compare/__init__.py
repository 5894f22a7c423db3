"""`compare`: what changes between variants, two versions of a game, or two stored runs?"""

from simbalance.questions.common.options import ASKING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.compare.api import METHOD

    return METHOD


COMPARE = Question("compare", ASKING, _method)
