"""What a metric measures, in parts. `win.role.amun` is only its printed name."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

GROUPS = ("seat", "strategy", "role")
WORTH = "worth"
"""In a gate, `worth.CARD` is what taking that card adds to the chance of winning."""
_WHERE = re.compile(r"\s+where\s+(?=\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Key:
    quantity: str
    """A column, or one of `win`, `won`, `outcome`, `minutes` and the derived metrics."""
    statistic: str = ""
    """Such as `mean`, `p50` or `within`; for an outcome, its kind."""
    group: str = ""
    member: str = ""
    """The seat, strategy or role; for `within`, the limit."""
    condition: str = ""
    """If only some rows count, the expression that picks them."""

    @property
    def is_spread(self) -> bool:
        return self.quantity in ("seat_spread", "side_spread")

    @property
    def is_wins(self) -> bool:
        """Whether it is how often a seat, strategy or role wins, of all its games."""
        return self.quantity in ("win", "won") and bool(self.group) and not self.condition

    @property
    def name(self) -> str:
        plain = ".".join(filter(None, [self.quantity, self.statistic, self.group, self.member]))
        return with_condition(plain, self.condition)


def split_condition(metric: str) -> tuple[str, str]:
    """The two parts of `METRIC where CONDITION`. The second is empty for any other metric."""
    plain, *condition = _WHERE.split(metric, maxsplit=1)
    return plain, "".join(condition).strip()


def with_condition(metric: str, condition: str) -> str:
    return f"{metric} where {condition}" if condition else metric


@lru_cache(maxsize=4096)
def key_of(metric: str) -> Key:
    plain, condition = split_condition(metric)
    if condition:
        return replace(key_of(plain), condition=condition)
    quantity, _, rest = metric.partition(".")
    kind, _, member = rest.partition(".")
    if kind in GROUPS:
        return Key(quantity, group=kind, member=member)
    if kind == "within":
        return Key(quantity, statistic=kind, member=member)
    return Key(quantity, statistic=rest)
