"""What `cards` plays: the players left alone, then with lots, then at other prices."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

from pydantic import Field

from simbalance.errors import InputError
from simbalance.questions.cards.opinions import CardOpinion, ask_others, other_kinds
from simbalance.questions.cards.pricing import Price, Trial, next_price, trial_of
from simbalance.questions.cards.review import WITH_LOTS
from simbalance.questions.common.budget import duration
from simbalance.questions.common.lots import Card, Pilot, cards_of, watched, with_lots
from simbalance.questions.common.pipeline import Details
from simbalance.questions.topics.worth import Appraisal, CardVerdict, Judged, appraise
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner

DEFAULT_IN_RUNS = 2
"""The games with lots, as a multiple of the games of a default run."""
# The other games, as shares of those with lots.
_WATCHED_SHARE, _TRIAL_SHARE = 0.1, 0.25
_MOST_TRIALS = 3
_MOST_REPRICED = 2
"""Of the strong cards, and of the weak."""
_MOST_WATCHED_OFFERS = 1_500_000
_TASTE = 50


class CardsDetails(Details):
    cards: list[Card]
    trials: list[Trial] = Field(default_factory=list)
    """They are played in memory, since which prices to try is not known beforehand."""
    trial_games: int = 0
    opinions: list[CardOpinion] = Field(default_factory=list)


class Study:
    def __init__(self, planner: Planner) -> None:
        experiment = planner.experiment
        self._experiment = experiment
        several = {"players": planner.players, "lineups": planner.lineups}
        for key, choices in (several | {"variants": experiment.variants}).items():
            if len(choices) > 1:
                raise experiment.error(
                    f"Cards are judged in one set-up, but there are {len(choices)} choices of "
                    f"{key}. Keep one, and ask about the others in turn.",
                    key,
                )
        if experiment.vary:
            raise experiment.error("Cards are judged in one set-up. Leave out vary.", "vary")
        (self._base,) = planner.cells()
        game = self._base.game.game
        self.cards = cards_of(self._base, experiment.price)
        if not self.cards or game.uses_option is None:
            raise InputError(
                f'{game.name} names no cards. Give its Game `options`, such as Rows("cards"), '
                "and `uses_option`, which says whether a move takes one: see docs/cards.md."
            )
        self._games = experiment.games or DEFAULT_IN_RUNS * game.games
        if experiment.budget:
            priced = any(card.price is not None for card in self.cards)
            parts = 1 + _WATCHED_SHARE + _MOST_TRIALS * _TRIAL_SHARE * priced
            if experiment.second_opinion:
                parts += sum(other_kinds(self._base).values())
            affordable = max(1, int(experiment.budget / parts))
            self._games = min(experiment.games or affordable, affordable)
        self._pilot = Pilot(self._base, experiment)
        self.cells = [watched(self._base), with_lots(self._base, self._pilot.lot_share)]

    def play(self, runner: Runner) -> Run:
        enough = _MOST_WATCHED_OFFERS / max(self._pilot.offers_in_a_game, 1)
        games = [min(self._games * _WATCHED_SHARE, enough), self._games]
        size = runner.run.cells[WITH_LOTS].block_size
        blocks = [max(1, int(count // size)) for count in games]
        runner.run.found_in_play = ("trials", "trial_games", "opinions")
        self._announce(runner, blocks)
        run = runner.play(blocks)
        if any(card.price is not None for card in self.cards):
            trials, played = self._try_prices(Appraisal(run, WITH_LOTS, self.cards), run)
            run.manifest.details |= {
                "trials": [trial.model_dump(mode="json") for trial in trials],
                "trial_games": played,
            }
        if self._experiment.second_opinion:
            share = self._pilot.lot_share
            opinions = ask_others(self._base, self.cards, self._experiment, self._games, share)
            stored = CardsDetails(cards=[], opinions=opinions).model_dump(mode="json")
            run.manifest.details["opinions"] = stored["opinions"]
        run.save_manifest()
        return run

    def _announce(self, runner: Runner, blocks: list[int]) -> None:
        if not any(cell.blocks for cell in runner.run.cells):
            runner.play([count // _TASTE + 1 for count in blocks])
            wait = duration(runner.seconds_for(blocks))
            notice(f"Judging the cards on {self._games:,} games: {wait}. -n sets how many.")

    def _try_prices(self, appraisal: Appraisal, run: Run) -> tuple[list[Trial], int]:
        """Play the cards that are furthest off at new prices, together, on fresh luck."""
        chosen: list[Judged] = []
        for verdict in (CardVerdict.STRONG, CardVerdict.WEAK):
            priced = [
                judged for judged in appraisal.called(verdict) if judged.card.price is not None
            ]
            chosen += priced[:_MOST_REPRICED]
        size = run.cells[WITH_LOTS].block_size
        blocks = max(1, int(run.blocks[WITH_LOTS] * _TRIAL_SHARE))
        trials: list[Trial] = []
        prices: dict[str, Price] = {}
        for attempt in range(_MOST_TRIALS):
            moved = {}
            for judged in chosen:
                own = [trial for trial in trials if trial.name == judged.card.name]
                price = self._allowed(judged, next_price(judged, own), prices)
                if price not in (judged.card.price, *(trial.price for trial in own)):
                    moved[judged.card.name] = prices[judged.card.name] = price
            if not moved:
                return trials, attempt * blocks * size
            notice(f"Trying {', '.join(f'{name} at {price}' for name, price in moved.items())}.")
            cell = replace(
                self._priced(prices), first_block=run.blocks[WITH_LOTS] + attempt * blocks
            )
            cards = cards_of(cell, self._experiment.price)
            found = appraise(cell, cards, self._experiment, blocks * size, self._pilot.lot_share)
            trials += [trial_of(found.cards[name], appraisal.cards[name]) for name in moved]
        return trials, _MOST_TRIALS * blocks * size

    def _allowed(self, judged: Judged, wanted: Price, others: Mapping[str, Price]) -> Price:
        """The price nearest to the wanted one that the game's settings accept."""
        start = judged.card.price
        assert start is not None
        steps = round((wanted - start) / judged.step)
        direction = judged.step if steps > 0 else -judged.step
        good, bad, tried = 0, abs(steps) + 1, abs(steps)
        while bad - good > 1:
            try:
                self._priced({**others, judged.card.name: round(start + tried * direction, 2)})
                good = tried
            except (ValueError, InputError):
                bad = tried
            tried = (good + bad) // 2
        return round(start + good * direction, 2)

    def _priced(self, prices: Mapping[str, Price]) -> Cell:
        """It starts from the settings as they were read, so that no sheet is read again."""
        base, settings = self._base, deepcopy(self._base.settings)
        for card in self.cards:
            if card.name in prices:
                settings[card.table][card.row - 1][card.column] = prices[card.name]
        rules = base.game.game.settings.model_validate(settings)
        rules.check(base.players)
        return replace(base, settings=rules.model_dump(mode="json"))
