"""Run the benchmarks: all, or those named. Each has its own process, and prints its figures."""

import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import joblib

HERE = Path(__file__).parent


def processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()


def main() -> None:
    known = sorted(path.stem for path in HERE.glob("*.py") if "def main(" in path.read_text())
    known.remove("__main__")
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    packages = ("simbalance", "llvmlite", "pyarrow", "polars", "open-spiel", "pgx", "jax")
    print(f"{processor()}, {joblib.cpu_count()} cores; {platform.system()}")
    print(f"Python {platform.python_version()},", ", ".join(f"{p} {version(p)}" for p in packages))
    for name in sys.argv[1:] or known:
        print(f"\n== {name} ==", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=HERE.parent, check=True)


main()
