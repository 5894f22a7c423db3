"""What a metric measures, in parts. `win.role.amun` is only its printed name."""

from dataclasses import dataclass
from functools import lru_cache

GROUPS = ("seat", "strategy", "role")


@dataclass(frozen=True)
class Key:
    quantity: str
    """A column, or one of `win`, `won`, `outcome`, `minutes` and the derived metrics."""
    statistic: str = ""
    """Such as `mean`, `p50` or `within`; for an outcome, its kind."""
    group: str = ""
    member: str = ""
    """The seat, strategy or role; for `within`, the limit."""

    @property
    def is_spread(self) -> bool:
        return self.quantity in ("seat_spread", "side_spread")

    @property
    def is_wins(self) -> bool:
        """Whether it is how often a seat, strategy or role wins."""
        return self.quantity in ("win", "won") and bool(self.group)

    @property
    def name(self) -> str:
        return ".".join(filter(None, [self.quantity, self.statistic, self.group, self.member]))


@lru_cache(maxsize=4096)
def key_of(metric: str) -> Key:
    quantity, _, rest = metric.partition(".")
    kind, _, member = rest.partition(".")
    if kind in GROUPS:
        return Key(quantity, group=kind, member=member)
    if kind == "within":
        return Key(quantity, statistic=kind, member=member)
    return Key(quantity, statistic=rest)
