"""`length`: how long is a game?"""

from simbalance.questions.common.options import ASKING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.length.api import METHOD

    return METHOD


LENGTH = Question("length", ASKING, _method)
