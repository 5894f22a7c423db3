"""`train`: learn a player for a game, and find out how good it is."""

from simbalance.questions.common.question import AnyMethod, Question


def _method() -> AnyMethod:
    from simbalance.questions.train.api import METHOD

    return METHOD


_PLAYING = ("players", "strategies", "settings", "vary", "seed", "max_rounds", "budget", "games")
_PLACES = ("jobs", "scheduler", "out", "overwrite", "report")
TRAIN = Question("train", (*_PLAYING, "question", *_PLACES), _method)
