"""`openings`: which first move is best?"""

from simbalance.questions.common.options import SEATING, STORING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.openings.api import METHOD

    return METHOD


OPENINGS = Question("openings", (*STORING, *SEATING, "games", "vary"), _method)
