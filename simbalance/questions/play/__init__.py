"""`play`: a seat at the table, for checking that the rules typed are the rules meant."""

from simbalance.questions.common.options import PLAYING
from simbalance.questions.common.question import Question

PLAY = Question("play", PLAYING)
