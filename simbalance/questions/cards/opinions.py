"""The cards' second opinion: what they are worth to other kinds of player, on the same luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from simbalance.errors import SimbalanceError
from simbalance.questions.common.kinds import CASUAL, DEFAULT, TRAINED, is_played_by, played_by
from simbalance.questions.common.lots import Card
from simbalance.questions.topics.worth import Judged, appraise
from simbalance.questions.topics.worth_words import card_finding
from simbalance.reporting.finding import Holds, Scope
from simbalance.reporting.reducers import holds_across
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.trained import at_hand

# A trained player takes dozens of times as long as a rule of thumb.
_TRAINED_SHARE = 0.1


@dataclass(frozen=True)
class CardOpinion:
    kind: str
    games: int
    cards: dict[str, Judged]

    def holds(self, own: Judged) -> Holds:
        """Whether these players bear out the verdict on a card."""
        other = self.cards[own.card.name]
        if own.harms:
            if other.harms:
                return Holds.EVERYONE
            is_apart = own.worth and other.worth and other.worth.low > own.worth.high
            return Holds.DEPENDS if is_apart else Holds.UNCHECKED
        if own.excess is None or other.excess is None:
            return Holds.UNCHECKED
        return holds_across(
            [
                replace(card_finding(judged, Scope()), effect=judged.excess, reference=0.0)
                for judged in (own, other)
            ]
        )


def other_kinds(cell: Cell) -> dict[str, float]:
    """The strategies to ask, each with its games as a share of the run's own."""
    shares = {CASUAL: 1.0, DEFAULT: 1.0}
    if at_hand(cell):
        shares[TRAINED] = _TRAINED_SHARE
    return {kind: share for kind, share in shares.items() if not is_played_by(cell, kind)}


def ask_others(
    cell: Cell, cards: Sequence[Card], experiment: Experiment, games: int, lot_share: float
) -> list[CardOpinion]:
    """Other players may meet a fault that the run's own did not. That never fails the run."""
    opinions = []
    for kind, share in other_kinds(cell).items():
        other = played_by(cell, [kind])
        size, label = other.seating.block_size, other.contenders[0].label
        played = size * max(1, int(share * games / size))
        try:
            found = appraise(other, cards, experiment, played, lot_share)
        except SimbalanceError as error:
            notice(f"There is no second opinion from {label} players. {error}")
        else:
            opinions.append(CardOpinion(label, played, found.cards))
    return opinions
