"""`tournament`: which strategy is best?"""

from simbalance.questions.common.options import STORING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.tournament.api import METHOD

    return METHOD


TOURNAMENT = Question("tournament", (*STORING, "games", "precision", "vary", "watch"), _method)
