"""Optimising in another process, since LLVM works on one unit at a time in each."""

import os
import subprocess
import sys
from pathlib import Path

from simbalance.engine.libraries import PACKAGE
from simbalance.engine.native.machine import machine_code


def optimised_elsewhere(assembly: str) -> bytes | None:
    """None if that fails in any way. The caller then does it itself, and meets the cause."""
    paths = [str(Path(PACKAGE).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=assembly.encode(),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            capture_output=True,
            check=True,
        ).stdout.partition(_START)[2]
    except (OSError, subprocess.SubprocessError):
        return None


_START = b"\0object code:"  # a site's start-up code may have printed something

if __name__ == "__main__":
    sys.stdout.buffer.write(_START + machine_code(sys.stdin.buffer.read().decode(), draft=False))
