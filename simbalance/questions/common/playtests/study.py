"""From a sheet of real plays to a fitted pace and a verdict, with games played to match."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.errors import InputError
from simbalance.questions.common.kinds import CASUAL, DEFAULT, TRAINED, played_by
from simbalance.questions.common.playtests.checking import PairedPlays, checks_of, likeness_of
from simbalance.questions.common.playtests.record import Aspect, Playtests
from simbalance.questions.common.playtests.simulated import Simulated
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.common.variants import BASE, with_variants
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.lineups import label_of
from simbalance.runs.spec.plan import Planner
from simbalance.runs.tables.playtests import Play, read_playtests
from simbalance.runs.trained import at_hand
from simbalance.runs.workers.runner import open_runner
from simbalance.stats.pace import PaceFit
from simbalance.stats.pace_fitting import fit_pace
from simbalance.stats.rows import CellRows

FEWEST_GAMES, MOST_GAMES = 500, 2_000
"""For each rule set and player count on the sheet. Between these, `-n` decides."""
_FAR_OFF = 10
RulesAndCount = tuple[str, int]


def study(experiment: Experiment) -> tuple[Playtests, PaceFit]:
    assert experiment.playtests
    path = experiment.home("playtests") / experiment.playtests.expanduser()
    game = Planner(experiment).game.game
    plays = read_playtests(path, game.players)
    cells: dict[RulesAndCount, Cell] = {}
    for play in plays:
        try:
            play.variant = _variant_of(play, experiment)
            if (play.variant, play.players) not in cells:
                cells[play.variant, play.players] = _cell(experiment, play)
        except InputError as error:
            raise InputError(f"{path}, row {play.row}: {error}") from None
    games = min(max(experiment.games or game.games, FEWEST_GAMES), MOST_GAMES)

    def paired(rows: Sequence[CellRows]) -> PairedPlays:
        simulated = dict(zip(cells, map(Simulated.of, rows), strict=True))
        return [(play, simulated[play.variant, play.players]) for play in plays]

    def fitted(pairs: PairedPlays) -> PaceFit:
        timed = [simulated.timed(play) for play, simulated in pairs]
        return fit_pace(timed, game.setup_minutes or 0)

    own = list(cells.values())
    rows = _played(own, experiment, games)
    pairs = paired(rows)
    fit = fitted(pairs)
    _doubt_the_unit(fit, path.name)
    checks, kinds = checks_of(pairs), {}
    may_be_asked = (
        experiment.report if experiment.second_opinion is None else experiment.second_opinion
    )
    if (checks or may_be_asked) and any(cell.has_choices for cell in rows):
        for kind in _kinds(own):
            is_own = all(cell.lineup == kind for cell in own) and not _tweaks(experiment)
            others = [played_by(cell, [kind]) for cell in own]
            kinds[label_of(kind)] = pairs if is_own else paired(_played(others, experiment, games))
    drawn = [None, *(check.aspect for check in checks if check.aspect is not Aspect.WINNER)]
    simulated = {(play.variant, play.players): games for play, games in pairs}
    record = Playtests(
        file=str(path),
        plays=plays,
        lineup=max(own, key=lambda cell: cell.players).lineup,
        games=games,
        checks=checks,
        likeness=likeness_of(kinds) if kinds and checks else [],
        shapes=[
            simulated[setup].shape(setup[0], aspect)
            for setup in sorted(simulated)
            for aspect in drawn
            if aspect is None or aspect in simulated[setup].values
        ],
        paces={kind: fitted(pairs) for kind, pairs in kinds.items() if may_be_asked},
    )
    return record, fit


def _variant_of(play: Play, experiment: Experiment) -> str:
    """Empty for the rules without any variant's changes."""
    if not play.variant:
        return ""
    *_, (name, settings) = with_variants(experiment, [play.variant]).variants.items()
    if name not in experiment.variants and any(key.casefold() == "game" for key in settings):
        raise InputError("a sheet cannot name code to run. Give it a variant's name instead.")
    return "" if name == BASE and not settings else name


def _cell(experiment: Experiment, play: Play) -> Cell:
    """Its rules and player count, with as much of the first line-up as fits."""
    variants = with_variants(experiment, [play.variant]).variants if play.variant else {}
    own = {name: settings for name, settings in variants.items() if name == play.variant}
    planner = Planner(experiment.replace(variants=own, vary={}))
    name, changes, _ = next(planner.variants())
    lineup, strategies = next(iter(planner.lineups.items()))
    cell = planner.cell(
        play.players, strategies[: play.players], changes, variant=name, lineup=lineup
    )
    return replace(cell, checkpoints=False)


def _tweaks(experiment: Experiment) -> bool:
    keys = [*experiment.settings, *(key for own in experiment.variants.values() for key in own)]
    return any(key.casefold().startswith("strategy") for key in keys)


def _kinds(cells: Sequence[Cell]) -> list[str]:
    return [CASUAL, DEFAULT, *([TRAINED] if all(map(at_hand, cells)) else [])]


def _played(cells: Sequence[Cell], experiment: Experiment, games: int) -> list[CellRows]:
    with open_runner(cells, experiment.replace(columns={}), stored=False) as runner:
        return cell_rows(runner.play(runner.blocks_for(games)))


def _doubt_the_unit(fit: PaceFit, file: str) -> None:
    pace = sorted(fit.pace)[len(fit.pace) // 2]
    if not 1 / _FAR_OFF < pace < _FAR_OFF:
        how = f"{pace:.0f} times slower" if pace > 1 else f"{1 / pace:.0f} times faster"
        notice(
            f"The plays in {file} are {how} than the game's own guess. Check their unit: "
            "a bare number is minutes, and 1:05 is an hour and five minutes."
        )
