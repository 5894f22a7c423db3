"""The verdict on one of a game's options, from denying it to a player and from forcing it."""

from dataclasses import dataclass
from enum import StrEnum

from simbalance.questions.audit.probes import scaled
from simbalance.questions.topics.worth import CardVerdict, Judged
from simbalance.reporting.words import Point
from simbalance.stats.differences import judge

DOMINANT_IN_MARGINS = 5


class Worth(StrEnum):
    DOMINANT = "dominant"
    USELESS = "useless"
    REPLACEABLE = "replaceable"
    """It is worth taking, but a player who is denied it does as well with the others."""
    MATTERS = "matters"
    UNDERUSED = "underused"
    OVERUSED = "overused"
    UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Option:
    """What a player loses, in win share, by never taking an option and by always taking it."""

    name: str
    never: Point | None
    always: Point | None
    margin: float
    """A cost too small to matter."""
    card: Judged | None = None

    @property
    def worth(self) -> Point | None:
        """The larger of what denying it costs and what forcing it gains."""
        if not (self.never and self.always):
            return None
        return max(self.never, scaled(self.always, -1), key=lambda worth: worth.low)

    @property
    def verdict(self) -> Worth:
        never, always, margin = self.never, self.always, self.margin
        if not (never and always and self.worth):
            return Worth.UNSETTLED
        if self.worth.low > DOMINANT_IN_MARGINS * margin and always.high <= margin:
            return Worth.DOMINANT
        if judge(always.low, always.high, margin) == "differs" and always.value < 0:
            return Worth.UNDERUSED
        denied = judge(never.low, never.high, margin)
        if denied == "differs":
            return Worth.MATTERS if never.value > 0 else Worth.OVERUSED
        if denied != "same":
            return Worth.UNSETTLED
        is_sound = self.card and self.card.verdict in (CardVerdict.FAIR, CardVerdict.STRONG)
        return Worth.REPLACEABLE if is_sound else Worth.USELESS

    def may_prove(self, verdict: Worth) -> bool:
        """Whether more games could still show it to be dominant, or useless."""
        never, always, margin = self.never, self.always, self.margin
        if not margin or self.verdict == verdict:
            return False
        if verdict == Worth.USELESS:
            near = not never or (never.low <= margin and never.high >= -margin)
            return near and self.verdict == Worth.UNSETTLED
        if not (never and always):
            return True
        return max(never.high, -always.low) > DOMINANT_IN_MARGINS * margin and always.low <= margin
