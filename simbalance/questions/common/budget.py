"""What `audit` and `tune` share: a budget of games, and a word on how long it will take."""

from simbalance.runs.spec.plan import Planner

DEFAULT_IN_RUNS = 10
"""The default budget, as a multiple of the games of a default run."""


def budget_of(planner: Planner, command: str) -> int:
    experiment = planner.experiment
    if len(experiment.variants) > 1:
        raise experiment.error(
            f"{command} works on one set of rules, but there are {len(experiment.variants)} "
            "variants. Keep one, or give its settings with --set.",
            "variants",
        )
    return experiment.budget or DEFAULT_IN_RUNS * planner.game.game.games


def duration(seconds: float) -> str:
    if seconds < 10:
        return "a few seconds"
    if seconds < 100:
        return f"about {round(seconds, -1):.0f} seconds"
    return (
        f"about {seconds / 60:.0f} minutes"
        if seconds < 7200
        else f"about {seconds / 3600:.0f} hours"
    )
