"""What the Ankh strategies think things are worth, in devotion. The styles differ only in these."""

from simbalance.kit import Settings, setting


def weight(default: float, description: str) -> float:
    return setting(default, description, low=-20, high=20)


def weights(defaults: list[float], description: str) -> list[float]:
    size = len(defaults)
    return setting(defaults, description, low=-20, high=20, min_length=size, max_length=size)


POWERS_HELP = "The liking for each power, in the order Commanding to Worshipful"


class Weights(Settings):
    follower: float = weight(0.45, "A follower, while there is a use for it")
    spare_follower: float = weight(0.1, "A follower beyond that")
    figure: float = weight(0.5, "A figure on the board, for each Conflict to come")
    monument: float = weight(0.8, "A new majority, for each Conflict to come")
    spare_monument: float = weight(0.35, "A monument that wins no majority, as a share of that")
    unlock: list[float] = weights(
        [0.6, 0.7, 1.0], "A power of each level, for each Conflict to come"
    )
    powers: list[float] = weights([1, 2, 1.5, 1.5, 1, 0.5, 1, 1, 1.5, 1, 3, 1.5], POWERS_HELP)

    majority: float = weight(1.0, "Being present where one has a majority")
    domination: float = weight(0.9, "Being alone in a region")
    victory: float = weight(1.0, "Winning a battle, for each point of its reward")
    battle: float = weight(0.3, "Taking part in a battle, and so playing a card")
    caution: float = weight(0.3, "The fear of losing a figure, when choosing where to stand")
    spite: float = weight(0.7, "A point denied to all rivals together")
    income: float = weight(0.3, "Standing next to a monument that gives followers")
    claim_now: float = weight(0.5, "Standing next to a monument to be had, with Control next")
    claim_later: float = weight(0.15, "The same with another event next")

    move_now: float = weight(1.0, "The gain from moving, with a Conflict next")
    move_later: float = weight(0.6, "The same with another event next")
    control: float = weight(1.0, "Triggering Control, as a share of the monument's worth")
    caravan: float = weight(1.5, "Triggering a Camel Caravan")
    tiebreaker: float = weight(0.5, "Triggering a Conflict")
    gift: float = weight(0.6, "Leaving an event to the next player, as a share of its worth")

    cycle: float = weight(0.3, "Each card that Cycle of Ma'at brings back")
    thrift: float = weight(0.15, "Keeping a card, for each point of its strength")

    # Without these, a table of equal players would repeat one opening and one set of powers.
    action_whim: float = weight(0.8, "The most that chance adds to an action")
    power_whim: float = weight(1.5, "The most that chance adds to a power")
    card_whim: float = weight(0.7, "The most that chance adds to a card")
