"""`play`: take a seat in the terminal."""

import re
from collections.abc import Sequence
from typing import Unpack

from simbalance.engine.play.table import Table
from simbalance.errors import InputError, Interrupted, RunError, SimbalanceError
from simbalance.questions.common.faults import in_words
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import experiment_for
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.play import PLAY
from simbalance.questions.play.hints import Adviser
from simbalance.questions.play.match import Match
from simbalance.questions.play.terminal import HELP, converse, say
from simbalance.reporting import words
from simbalance.reporting.document import Document
from simbalance.runs.notices import notice, one_command
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import interruptibly

_PERSON = "you=random"  # it holds the seat, and is never asked


@one_command()
def play(
    game: Target,
    *,
    seat: int = 1,
    resume: str | Sequence[int] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Take a seat against any strategies, to see whether the rules are those that you meant.

    >>> play("imhotep", players=3, seat=2, strategies="mcts", seed=7)

    It prints what that seat may see, and reads moves from standard input. `resume` is the choices
    of an earlier sitting, as quitting prints them. The options are players, strategies (for the
    other seats, in order), settings, seed and max_rounds.
    """
    experiment = experiment_for(PLAY, game, options)
    cell, earlier = _cell(experiment, seat), _choices(resume)
    table = interruptibly(lambda: cell.table(notify=notice, may_draft=True))
    match: Match | None = None

    def command() -> str:
        made = ",".join(map(str, match.choices)) if match else ""
        return command_line("play", [game], {**options, "seat": seat, "resume": made or None})

    try:
        match = Match(table, seat - 1)
        say(_introduction(match, table))
        say(_resumed(match, earlier))
        converse(match, Adviser(cell, table.program.compiled))
    except KeyboardInterrupt:
        raise Interrupted(f"\nInterrupted. {_going_on(command(), match)}") from None
    except (SimbalanceError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        fault = in_words(error, table).rstrip(".")
        raise RunError(f"{fault}.\nOnce that is mended: {_going_on(command(), match)}") from error
    ended = match.play.ended
    data = {"seed": experiment.seed, "seat": seat, "players": cell.players, **match.result()}
    data |= {"choices": match.choices, "resume": None if ended else command() or None}
    remark = _ending(match) if ended else _going_on(command(), match)
    say([remark])
    return Result(None, Answer(Document(title=match.game.title, remarks=[remark], basis=[]), data))


def _cell(experiment: Experiment, seat: int) -> Cell:
    """The first set-up of the experiment, with the person's seat put into its line-up."""
    planner = Planner(experiment)
    players, (name, others) = planner.players[0], next(iter(planner.lineups.items()))
    if len(planner.players) > 1 and not experiment.where("players"):
        raise InputError(f"A game has one player count. Give one, as in -p {players}.")
    variant, changes, _ = next(planner.variants())
    planner.cell(players, others[:1], changes)  # refuses a wrong player count before a wrong seat
    if isinstance(seat, bool) or not isinstance(seat, int) or not 1 <= seat <= players:
        raise InputError(
            f"There is no seat {seat} with {words.players(players)}. Give 1 to {players}."
        )
    if len(others) > max(players - 1, 1) and not experiment.file:
        raise InputError(
            f"{len(others)} strategies do not fit the {words.count(players - 1, 'other seat')}. "
            "Give fewer, or more players with -p."
        )
    lineup = [*others, *[others[-1]] * players][: players - 1]
    lineup.insert(seat - 1, _PERSON)
    if len(experiment.variants) > 1 or experiment.vary:
        notice(f"Playing the first variant, {variant}.")
    seated = Planner(experiment.replace(fixed_seats=True))
    return seated.cell(players, lineup, changes, variant=variant, lineup=name)


def _choices(resume: str | Sequence[int] | None) -> list[int]:
    text = resume if isinstance(resume, str) else ",".join(map(str, resume or ()))
    parts = [part for part in re.split(r"[\s,]+", text) if part]
    if not all(re.fullmatch(r"-?[0-9]{1,18}", part) for part in parts):
        raise InputError(
            f'--resume takes the numbers that quitting printed, such as 0,0,1, not "{text[:40]}".'
        )
    return list(map(int, parts))


def _introduction(match: Match, table: Table) -> list[str]:
    game, sight = match.game, match.sight()
    seats = []
    for seat, label in enumerate(match.play.strategies):
        role = f", as {sight.role(seat)}" if game.roles else ""
        seats.append(f"Seat {seat + 1}: {label}{role}")
    hidden = "A ? stands for what your seat cannot see."
    return [
        f"{game.title}, seed {table.seed}. {HELP}",
        *([hidden] if game.imagine else []),
        *seats,
    ]


def _resumed(match: Match, choices: Sequence[int]) -> list[str]:
    """What is told since the last of the choices. The rules may have changed meanwhile."""
    told = list(match.opening())
    for made, move in enumerate(choices):
        told += match.until_a_choice()
        if match.play.ended or move not in match.play.moves():
            notice(
                f"Only {made} of the {len(choices)} choices could be made again: the rules or the "
                "players have changed. The game goes on from there."
            )
            break
        told = ["", f"Resumed after {words.count(made + 1, 'choice')}.", *match.choose(move)]
    return told


def _going_on(command: str, match: Match | None) -> str:
    if command:
        return f"To go on from here: {command}"
    return f"To go on from here, call play again with resume={match.choices if match else []}."


def _ending(match: Match) -> str:
    result = match.result()
    if not result["over"]:
        return "The game is stopped, unfinished. Raise --max-rounds to play longer."
    winners, own = result["winners"], match.seat + 1
    seats = words.listed((f"{n} (you)" if n == own else str(n) for n in winners), most=16)
    text = f"Seats {seats} win." if len(winners) > 1 else f"Seat {seats} wins."
    text = "You win." if winners == [own] else text if winners else "Nobody wins."
    if scores := result["scores"]:
        told = words.listed((f"{score:.6g}" for score in scores), most=16)
        text += f" Final {match.game.score_name} by seat: {told}."
    return text
