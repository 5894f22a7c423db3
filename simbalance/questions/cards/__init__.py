"""`cards`: which cards are too strong or too weak, and what should they cost?"""

from simbalance.questions.common.options import SEATING, STORING
from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.cards.api import METHOD

    return METHOD


_OWN = ("games", "budget", "price", "second_opinion", "watch")
CARDS = Question("cards", (*STORING, *SEATING, *_OWN), _method)
