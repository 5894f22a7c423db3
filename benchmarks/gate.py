"""The drift gate, warm: on unchanged games, and on other luck."""

from pathlib import Path

from benchmarks.timing import command

GATES = Path(__file__).parents[1] / "experiments" / "gate"


def main() -> None:
    imhotep, every = GATES / "imhotep.toml", sorted(GATES.glob("*.toml"))
    command("check", *every, "--no-report")  # compiles whatever the cache lacks
    cases: dict[str, list[object]] = {
        "four-player Imhotep at ±0.01, unchanged (target: under 10 s)": [imhotep],
        "the same on other luck": [imhotep, "--seed", "1"],
        "every shipped game, unchanged (target: under 60 s)": [*every],
    }
    for title, words in cases.items():
        print(f"{title}: {command('check', *words, '--no-report')}", flush=True)


if __name__ == "__main__":
    main()
