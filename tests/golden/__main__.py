import sys

from tests.golden.playthroughs import regenerate

regenerate(same_rules="--same-rules" in sys.argv)
