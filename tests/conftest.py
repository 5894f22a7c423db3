import os

# The shipped games and strategies are compiled with index and overflow checks in tests.
os.environ["SIMBALANCE_CHECKED"] = "1"
