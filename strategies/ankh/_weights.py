"""What the Ankh strategies think things are worth, in devotion. The styles differ only in these."""

from typing import TypeVar

from simbalance.kit import Settings, setting

T = TypeVar("T")


def weight(default: T, description: str) -> T:
    size = len(default) if isinstance(default, list) else None
    return setting(default, description, low=-20, high=20, min_length=size, max_length=size)


class Weights(Settings):
    follower: float = weight(0.77, "A follower, while there is a use for it")
    spare_follower: float = weight(0.1, "A follower beyond that")
    figure: float = weight(0.72, "A figure on the board, for each Conflict to come")
    monument: float = weight(0.74, "A new majority, for each Conflict to come")
    spare_monument: float = weight(0.15, "A monument that wins no majority, as a share of that")
    unlock: list[float] = weight(
        [1.0, 1.65, 1.75], "A power of each level, for each Conflict to come"
    )
    powers: list[float] = weight(
        [2.66, 0.78, 3.55, 0.05, 0.16, 0.02, 2.3, 2.02, 0.13, 0.11, 4.18, 2.43],
        "The liking for each power, Commanding to Worshipful",
    )

    majority: float = weight(1.09, "Being present where one has a majority")
    domination: float = weight(1.13, "Being alone in a region")
    victory: float = weight(1.85, "Winning a battle, for each point of its reward")
    battle: float = weight(0.24, "Taking part in a battle, and so playing a card")
    caution: float = weight(0.23, "The fear of losing a figure, when choosing where to stand")
    spite: float = weight(1.03, "A point denied to all rivals together")
    income: float = weight(0.37, "Standing next to a monument that gives followers")
    claim_now: float = weight(0.5, "Standing next to a monument to be had, with Control next")
    claim_later: float = weight(0.19, "The same with another event next")

    move_now: float = weight(1.06, "The gain from moving, with a Conflict next")
    move_later: float = weight(0.43, "The same with another event next")
    control: float = weight(1.38, "Triggering Control, as a share of the monument's worth")
    caravan: float = weight(1.85, "Triggering a Camel Caravan")
    tiebreaker: float = weight(0.78, "Triggering a Conflict")
    gift: float = weight(0.61, "Leaving an event to the next player, as a share of its worth")

    cycle: float = weight(0.31, "Each card that Cycle of Ma'at brings back")
    thrift: float = weight(0.04, "Keeping a card, for each point of its strength")

    # Without these, a table of equal players would repeat one opening and one set of powers.
    action_whim: float = weight(0.8, "The most that chance adds to an action")
    power_whim: float = weight(2.5, "The most that chance adds to a power")
    card_whim: float = weight(0.7, "The most that chance adds to a card")


def instead(name: str, default: T) -> T:
    """One of the weights, with another default: for a style's `Parameters`."""
    return weight(default, str(Weights.model_fields[name].description))
