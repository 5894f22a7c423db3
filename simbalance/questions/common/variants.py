"""Choosing the variants and the player counts of an experiment."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from simbalance.errors import InputError, suggest
from simbalance.runs.loading.catalog import is_code_file
from simbalance.runs.notices import notice
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.parsing import parse_assignments, typed
from simbalance.runs.spec.plan import Planner

Variant = str | Path | Mapping[str, object]
BASE = "base"


def at_every_count(experiment: Experiment) -> Experiment:
    """Unless it names some, the experiment at each player count that its other choices fit."""
    if experiment.players:
        return experiment
    game = Planner(experiment).game.game
    misfits: dict[int, InputError] = {}
    for players in game.players:
        try:
            Planner(experiment.replace(players=[players])).cells()
        except InputError as error:
            misfits[players] = error
    fitting = [players for players in game.players if players not in misfits]
    if not fitting:
        raise misfits[game.usual_players]
    for players, misfit in misfits.items():
        notice(f"Leaving out the {players}-player game. {misfit}")
    return experiment.replace(players=fitting)


def with_variants(experiment: Experiment, given: Sequence[Variant]) -> Experiment:
    """The experiment with just these variants.

    One alone, or other files of the game, are set against the game as it is.
    """
    variants: dict[str, Mapping[str, object]] = {}
    for variant in given:
        name, settings = _variant(experiment, variant)
        if name in variants:
            raise InputError(f'The variant "{name}" comes twice. Keep one.')
        variants[name] = settings
    all_files = all(settings == {"game": name} for name, settings in variants.items())
    if variants and all_files and str(experiment.game) not in variants:
        named = isinstance(experiment.game, str | Path)
        variants = {str(experiment.game) if named else BASE: {}, **variants}
    elif len(variants) == 1:
        variants = {BASE: {}, **variants}
    return experiment.replace(variants=variants) if variants else experiment


def _variant(experiment: Experiment, variant: Variant) -> tuple[str, Mapping[str, object]]:
    if isinstance(variant, Mapping):
        return ",".join(f"{key}={typed(value)}" for key, value in variant.items()) or BASE, variant
    name = str(variant).strip()
    known = {BASE: {}, **experiment.variants}
    alike = [other for other in known if other.casefold() == name.casefold()]
    if name in known or len(alike) == 1:
        name = name if name in known else alike[0]
        return name, known[name]
    if "=" in name:
        return name, parse_assignments(name)
    if is_code_file(name):
        return name, {"game": name}
    hint = f"{suggest(name, known)} " if experiment.variants else ""
    raise InputError(
        f'There is no variant "{name}". {hint}A variant is base, a name from the experiment '
        "file, or settings such as KEY=VALUE,KEY=VALUE."
    )
