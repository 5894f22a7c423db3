"""`train`: learn a player for a game, and find out how good it is."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from simbalance.errors import InputError, RunError
from simbalance.learning.player_file import SUFFIX, PlayerFile, Unfit
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Result
from simbalance.questions.train import TRAIN
from simbalance.questions.train.answer import answer
from simbalance.questions.train.match import (
    TrainingDetails,
    match_cells,
    opponents_of,
    play_match,
    search_iterations,
)
from simbalance.runs.loading.catalog import is_player_file
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.lineups import Contenders
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.folder import default_folder
from simbalance.runs.store.manifest import manifest_of
from simbalance.runs.trained import keep, kept_path, train_players
from simbalance.runs.trainer import recipe_of, train_on_cluster, train_player, write_whole


def train(target: Target, **options: Unpack[Options]) -> Result:
    """Learn a player by self-play, write it to a file, and measure it on fresh seeds.

    >>> result = train("pig", budget=20_000, out="pig.npz")
    >>> result.findings, result.to_json()["file"], result.scan("strength").collect()

    `strategies` names the teacher, `budget` counts the games of training, and `games` those of
    each match. `out` is the player's file, which any command then takes as a strategy.
    """
    if (out := options.get("out")) and not is_player_file(out):
        raise InputError(f"train's --out is the player's file, such as player{SUFFIX}, not {out}.")
    experiment = experiment_for(TRAIN, target, options)
    return ask(TRAIN, experiment, command_line("train", [target], options))


def _plan(experiment: Experiment) -> Plan[TrainingDetails]:
    planner = Planner(experiment)
    variants = _cells_to_learn(planner)
    cell = variants[0]
    train_players(variants, experiment.jobs, experiment.scheduler)
    path = _file_for(experiment, cell)
    header = _player_in(path, variants, experiment).header
    iterations = search_iterations(header.usual_games)
    opponents = opponents_of(cell, iterations)
    trained = Contenders(cell.game).of_file("trained", path)
    cells = match_cells(cell, trained, opponents)
    details = TrainingDetails(
        file=str(path),
        games=header.games,
        teacher=header.teacher,
        yardstick=header.yardstick,
        variants=len(variants),
        asks_default=header.style.trust > 0,
        by_score=header.by_score,
        curve=header.curve,
        iterations=iterations,
        opponents={opponent.label: kind for kind, opponent in opponents.items()},
    )
    folder = default_folder(manifest_of(cells))
    return Plan(cells, details, partial(play_match, details), folder)


def _cells_to_learn(planner: Planner) -> list[Cell]:
    """One for each variant, with the teacher in every seat."""
    experiment = planner.experiment
    if len(planner.players) > 1:
        raise experiment.error("A player learns one player count. Choose it with -p.", "players")
    if len(experiment.strategies) > 1:
        raise experiment.error("A player has one teacher. Give -s once.", "strategies")
    teacher = experiment.strategies or ["default"]
    cells = [
        planner.cell(planner.players[0], teacher, changes, variant=name)
        for name, changes, _ in planner.variants()
    ]
    first = cells[0].contenders[0]
    for cell in cells:
        if cell.game is not cells[0].game or cell.contenders[0].parameters != first.parameters:
            raise experiment.error(
                "One player can learn several settings of a game, but these variants change the "
                "game's file or the teacher. Train for each in turn.",
                "variants" if experiment.variants else "vary",
            )
    return [replace(cell, fixed_seats=False, checkpoints=False) for cell in cells]


def _file_for(experiment: Experiment, cell: Cell) -> Path:
    """An experiment file's `out` may be the results folder of another command."""
    if experiment.out and is_player_file(experiment.out):
        return experiment.out.expanduser()
    name = re.sub(r"[^\w-]+", "_", cell.game.game.name)[:60]
    return Path(f"{name}-{cell.players}p{SUFFIX}")


def _player_in(path: Path, cells: list[Cell], experiment: Experiment) -> PlayerFile:
    """The player is trained and written there, unless the file holds this very training."""
    if path.exists() and not experiment.overwrite:
        try:
            stored = PlayerFile(path.read_bytes())
            if stored.header.recipe == recipe_of(cells, experiment.budget):
                stored.network(cells[0].game.game)
                notice(f"{path} holds this training already; --overwrite trains afresh.")
                return stored
        except (OSError, Unfit):
            pass
        raise InputError(
            f"{path} exists, and is not this training. Choose another file with --out, or "
            "replace it with --overwrite."
        )
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write to {path}. Choose another file with --out.")
    if experiment.scheduler:
        ((_, player),) = train_on_cluster([(cells, experiment.budget)], experiment.scheduler)
    else:
        player = train_player(cells, experiment.budget, experiment.jobs)
    if len(cells) == 1 and _has_usual_teacher(cells[0]):
        keep(kept_path(cells[0], experiment.budget or 0), player)
    try:
        write_whole(path, lambda file: file.write(player.content))
    except OSError as error:
        raise RunError(
            f"Cannot write to {path} ({error.strerror}). Make room, or choose another --out."
        ) from error
    return player


def _has_usual_teacher(cell: Cell) -> bool:
    """If so, the player is the very one that `-s trained` would train."""
    teacher, usual = cell.contenders[0], Contenders(cell.game).make("default")
    hampered = teacher.mistakes or teacher.never or teacher.always
    return teacher.name == "default" and teacher.parameters == usual.parameters and not hampered


METHOD = Method(TrainingDetails, _plan, answer)
