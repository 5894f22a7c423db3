"""The cells of an audit, and how its budget is spent on them.

The plan depends on the rows alone and never on the clock, so an audit repeats and resumes.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

from simbalance.errors import InputError
from simbalance.questions.audit.diagnosis import Diagnosis
from simbalance.questions.audit.probes import LUCK_REPEATS, Evidence, Probe, ProbeKind
from simbalance.questions.common.budget import budget_of, duration
from simbalance.questions.common.kinds import TRAINED, way_of
from simbalance.questions.common.lots import Pilot, cards_of, with_lots
from simbalance.questions.common.rows import cell_rows
from simbalance.runs.loading.catalog import strategy_files
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import Contender, StrategyLike
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.runs.tracing.judge import judge_at_hand
from simbalance.runs.tracing.moves import keep_moves
from simbalance.runs.trained import at_hand
from simbalance.runs.workers.runner import Runner
from simbalance.stats.estimates import estimate
from simbalance.stats.rows import CellRows

SEARCH_ITERATIONS = (32, 64, 128, 256)
# Random playouts cost about the same in any game, and owe nothing to its heuristic.
_SEARCH = "mcts-{0}=mcts:iterations={0},playout=random,depth={1}"
# Where a position can be judged, short playouts buy many more games of a long game.
_SHORT_PLAYOUT, _WHOLE_PLAYOUT = 50, 1_000
# Games on the same luck differ only if the players vary.
LUCK_MISTAKES = 0.1
MOST_STYLES = 8
# Fewer options than this are taken for kinds of move, unless they are the rows of a table.
FEWEST_CARDS = 5

# The first look has this much of the budget, split among the kinds of probe that the game has.
_FIRST_LOOK = 0.6
_SHARES = {"usual": 16, "table": 6, "rung": 3, "search": 4, "skill": 3, "luck": 12, "style": 8}
_SHARES |= {"never": 24, "always": 16, "cards": 40}
# A search may get this many times its first games for the second look.
_MOST_GROWTH = 4
# A search imagines many moves for each that it makes. All the searches together may imagine
# this many times the moves of the whole budget.
_SEARCH_WORK = 16
_PILOT_GAMES = 32
_JUDGED_GAMES = 4_000  # in which a trained player, if one is at hand, weighs each throw and draw
_FEWEST_BLOCKS = 2 * LUCK_REPEATS
# The part of the plan that is played to time the rest.
_TASTE = 50


class Audit:
    """`cells` and `probes` run in step; `play` spends the budget."""

    def __init__(self, planner: Planner) -> None:
        experiment = planner.experiment
        self.budget = budget_of(planner, "audit")
        for key, several in (("players", planner.players[1:]), ("vary", experiment.vary)):
            if several:
                raise experiment.error(
                    "An audit looks at one set-up. Give one player count with -p and one value "
                    "for each setting with --set, and audit the others in turn.",
                    key,
                )
        if len(experiment.lineups) > 1:
            raise experiment.error(
                "An audit forms its own line-ups. List the strategies with -s instead.", "lineups"
            )
        self._planner = planner
        self._variant, self._changes, _ = next(planner.variants())
        first, *self._further = next(iter(planner.lineups.values()))
        self._base = self._table_of(first)
        game = self._base.game.game
        self._contested = self._base.players > 1 and not game.cooperative
        found = dict([*self._skill(), *self._luck(), *self._options(), *self._styles()])
        self.cards = cards_of(self._base, experiment.price)
        if len(self.cards) >= FEWEST_CARDS or any(card.table for card in self.cards):
            found[Probe("cards")] = with_lots(self._base, Pilot(self._base, experiment).lot_share)
        self.probes, self.cells = list(found), list(found.values())
        least = _FEWEST_BLOCKS * self._base.seating.block_size / self._portions()[0]
        if self.budget < least:
            raise experiment.error(
                f"A budget of {self.budget:,} games is too small to audit {game.name}. "
                f"Give at least {int(least) + 1:,}, and far more for firm verdicts.",
                "budget",
            )

    def _table_of(self, strategy: StrategyLike) -> Cell:
        planner = self._planner
        cell = planner.cell(planner.players[0], [strategy], self._changes, variant=self._variant)
        return replace(cell, fixed_seats=False)

    def _seated(self, lone: Contender, others: Contender) -> Cell:
        """One player among others. Where there are no rivals, everybody plays like that one."""
        others = others if self._contested else lone
        lineup = " ".join(dict.fromkeys([lone.label, others.label]))
        contenders = (lone, *[others] * (self._base.players - 1))
        return replace(self._base, contenders=contenders, lineup=lineup)

    def _skill(self) -> Iterator[tuple[Probe, Cell]]:
        """The tables of equals, the ladder, and a search against `random`."""
        usual, random = self._base.contenders[0], self._table_of("random").contenders[0]
        game = self._base.game.game
        budgets = SEARCH_ITERATIONS if game.legal_moves else ()
        depth = _SHORT_PLAYOUT if game.has_standings else _WHOLE_PLAYOUT
        searches = [self._table_of(_SEARCH.format(n, depth)).contenders[0] for n in budgets]
        iterations = {search.label: n for search, n in zip(searches, budgets, strict=True)}
        ladder = list({rung.label: rung for rung in [random, usual, *searches]}.values())

        def probe(kind: ProbeKind, player: Contender, against: str = "") -> Probe:
            return Probe(kind, player.label, against, iterations.get(player.label, 0))

        yield probe("table", usual), self._base
        for player in [random, *(searches[:1] if self._contested else [])]:
            if player.label != usual.label:
                yield probe("table", player), self._seated(player, player)
        for lower, higher in pairwise(ladder):
            if self._contested or higher.label != usual.label:
                yield probe("rung", higher, lower.label), self._seated(higher, lower)
            else:
                yield probe("rung", higher, lower.label), replace(self._base, variant="ladder")
        if budgets and not usual.found.learned and at_hand(self._base):
            trained = self._table_of(TRAINED).contenders[0]
            yield probe("rung", trained, usual.label), self._seated(trained, usual)
        for search in searches[:1] if usual.label != random.label else []:
            cell = self._seated(search, random)
            cell = cell if self._contested else replace(cell, variant="against random")
            yield probe("skill", search, random.label), cell

    def _luck(self) -> Iterator[tuple[Probe, Cell]]:
        usual, streams = self._base.contenders[0], self._base.game.game.streams
        if usual.mistakes < LUCK_MISTAKES:
            usual = _with(usual, "mistakes", LUCK_MISTAKES)
        cell = self._seated(usual, usual)
        if not streams:
            return
        for name in ("", *streams) if len(streams) > 1 else ("",):
            repeats = dict.fromkeys([name] if name else streams, LUCK_REPEATS)
            variant = f"same {name}" if name else "same luck throughout"
            yield Probe("luck", name), replace(cell, variant=variant, repeats=repeats)

    def _options(self) -> Iterator[tuple[Probe, Cell]]:
        usual = self._base.contenders[0]
        if usual.never or usual.always:
            raise InputError(
                f"{usual.label} is restricted already, and an audit adds restrictions of its own. "
                "Leave out never= and always=."
            )
        kinds: tuple[ProbeKind, ...] = ("never", "always")
        for option in self._base.game.game.options_for(self._base.rules):
            for kind in kinds:
                restricted = _with(usual, kind, option)
                yield Probe(kind, option, usual.label), self._seated(restricted, usual)

    def _styles(self) -> Iterator[tuple[Probe, Cell]]:
        """Those that were named or else the game's own, without any that play alike."""
        game = self._base.game
        homes = [self._planner.experiment.home("game")]
        files = strategy_files(game, *homes).items()
        own = [name for name, path in files if path.parent.name == game.game.name]
        distinct: dict[object, Contender] = {}
        named = [self._table_of(name).contenders[0] for name in self._further or own]
        for style in [self._base.contenders[0], *named]:
            if all(style.label != other.label for other in distinct.values()):
                distinct.setdefault(way_of(style), style)
        styles = list(distinct.values())
        if len(styles) > MOST_STYLES and self._further:
            raise InputError(
                f"An audit compares at most {MOST_STYLES} strategies. Name fewer, or use "
                "`simbalance tournament`."
            )
        for style, other in permutations(styles[:MOST_STYLES] if self._contested else [], 2):
            cell = replace(self._seated(style, other), variant="styles")
            yield Probe("style", style.label, other.label), cell

    def _portions(self) -> list[float]:
        """Each probe's part of the budget, before searches are cut down to what they may cost."""
        kinds = ["search" if p.kind == "rung" and p.iterations else p.kind for p in self.probes]
        kinds[0] = "usual"
        counts = Counter(kinds)
        total = sum(_SHARES[kind] for kind in counts)
        return [_FIRST_LOOK * _SHARES[kind] / counts[kind] / total for kind in kinds]

    def play(self, runner: Runner) -> Run:
        sizes = [cell.block_size for cell in runner.run.cells]
        games = [self.budget * portion for portion in self._portions()]
        tables = [
            index
            for index, probe in enumerate(self.probes)
            if index == 0 or probe == Probe("table", "random")
        ]
        pilot = [0] * len(sizes)
        for index in tables:
            pilot[index] = _worth_playing(min(games[index] // sizes[index], _PILOT_GAMES))
        rows = cell_rows(runner.play(pilot))
        games = self._affordable(games, [rows[index] for index in tables if pilot[index]])
        first = [_worth_playing(count // size) for count, size in zip(games, sizes, strict=True)]
        # Stored games say nothing of the time, so the taste goes on from them.
        stored = [cell.blocks for cell in runner.run.cells]
        taste = [min(n, had + n // _TASTE + 1) for n, had in zip(first, stored, strict=True)]
        runner.play(list(map(max, pilot, taste)))
        cheap = {probe for probe in self.probes if not probe.iterations}
        self._announce(runner, self._grown(first, sizes, cheap))
        diagnosis = Diagnosis(Evidence(self.probes, cell_rows(runner.play(first))))
        run = runner.play(self._grown(first, sizes, diagnosis.open_probes()))
        judged = [
            _JUDGED_GAMES if probe == Probe("luck") and judge_at_hand(cell) else 0
            for probe, cell in zip(self.probes, self.cells, strict=True)
        ]
        if any(judged):
            keep_moves(run, self.cells, judged, runner.experiment.jobs)
        return run

    def _grown(self, blocks: list[int], sizes: list[int], growing: set[Probe]) -> list[int]:
        """The rest of the budget is shared evenly among the growing probes that were played."""
        grown = dict(zip(self.probes, blocks, strict=True))
        left = self.budget - sum(count * size for count, size in zip(blocks, sizes, strict=True))
        takers = [
            (p, size)
            for p, size in zip(self.probes, sizes, strict=True)
            if p in growing and grown[p]
        ]
        # Searches come first, so that the others get what those cannot afford.
        takers.sort(key=lambda taker: -taker[0].iterations)
        for served, (probe, size) in enumerate(takers):
            more = left // (len(takers) - served) // size
            more = min(more, _MOST_GROWTH * grown[probe]) if probe.iterations else more
            grown[probe] += more
            left -= more * size
        return list(grown.values())

    def _affordable(self, games: list[float], pilots: list[CellRows]) -> list[float]:
        """Cut down the cells that cost many moves a game, by the length of the pilots' games."""
        means = [
            estimate(rows, ["decisions.mean", "turns.mean", "choices.mean"]) for rows in pilots
        ]
        moves = [mean["decisions.mean"].value + mean["turns.mean"].value for mean in means]
        choices, playout = means[0]["choices.mean"].value, moves[-1] / 2
        work = []
        for probe, cell in zip(self.probes, self.cells, strict=True):
            imagined = sum(
                player.parameters["iterations"] * min(playout, player.parameters["depth"] + 1)
                for player in cell.contenders
                if player.name == "mcts" and player.found.shipped and probe.iterations
            )
            own = moves[-1] if probe == Probe("table", "random") else moves[0]
            work.append(own + choices * imagined / cell.players)
        searches = max(1, sum(probe.iterations > 0 for probe in self.probes))
        allowance = _SEARCH_WORK * self.budget * moves[0] / searches
        return [games[0], *map(min, games[1:], [allowance / cost for cost in work[1:]])]

    def _announce(self, runner: Runner, blocks: list[int]) -> None:
        run = runner.run
        missing = [
            sum(gap.stop - gap.start for gap in run.missing(index, count))
            for index, count in enumerate(blocks)
        ]
        plan = f"Auditing {self._base.game.game.title} with up to {self.budget:,} games"
        if seconds := runner.seconds_for(missing):
            notice(f"{plan}: {duration(seconds)}. --budget makes it shorter or longer.")
        else:
            notice(f"{plan}, going on from those in {run.folder}.")


def _with(contender: Contender, parameter: str, value: str | float) -> Contender:
    label = f"{contender.label}{',' if ':' in contender.label else ':'}{parameter}={value}"
    return replace(contender, label=label, **{parameter: value})  # type: ignore[arg-type]


def _worth_playing(blocks: float) -> int:
    return int(blocks) if blocks >= _FEWEST_BLOCKS else 0
