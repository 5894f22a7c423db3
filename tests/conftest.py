import os

# The shipped games and strategies are compiled with index and overflow checks in tests.
os.environ["SIMBALANCE_CHECKED"] = "1"
# Scratch repositories heed nobody's git configuration.
os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
for _role in ("AUTHOR", "COMMITTER"):
    os.environ |= {f"GIT_{_role}_NAME": "Team", f"GIT_{_role}_EMAIL": "team@example.org"}
