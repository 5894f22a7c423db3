"""`run`: how does this game play?"""

from simbalance.questions.common.options import ASKING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.run.api import METHOD

    return METHOD


RUN = Question("run", ASKING, _method)
