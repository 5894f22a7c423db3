"""`verify`: does this game keep the contract?"""

from simbalance.questions.common.options import PLAYING
from simbalance.questions.common.question import Question

VERIFY = Question("verify", (*PLAYING, "games", "watch"))
