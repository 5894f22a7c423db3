"""The rules that a player has learned: one set of settings, or several.

Among several, each number or choice that differs is a *dial*, which the network reads as a fact.
"""

import json
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Annotated, Any

from pydantic import BaseModel, Field

from simbalance.engine.model import layout
from simbalance.engine.model.settings import Settings, settings_layout
from simbalance.learning.facts import MOST_DIALS

_Values = Annotated[list[float], Field(min_length=1)]


class Curriculum(BaseModel):
    fixed: dict[str, str]
    """A digest of each setting that all the variants share."""
    free: list[str]
    """The settings that differ. Any that is in neither is at its default."""
    dials: dict[str, _Values]
    """The values that each took, by its path."""
    positions: list[list[float]]
    """Of the dials, in each variant."""

    @classmethod
    def of(
        cls, variants: Sequence[Settings], shipped: bool, earlier: "Curriculum | None" = None
    ) -> "Curriculum":
        """A `shipped` game's version covers its defaults. An `earlier` one's dials come first."""
        variants = [variant.spelt_out() for variant in variants]
        dumps = [variant.model_dump(mode="json") for variant in variants]
        free = [key for key in dumps[0] if any(dump[key] != dumps[0][key] for dump in dumps)]
        usual = _defaults(variants[0]) if shipped else {}
        numbers = [_numbers(variant) for variant in variants]
        dials = dict(earlier.dials) if earlier else {}
        for path in dict.fromkeys(path for own in numbers for path in own):
            values = sorted({own.get(path, 0.0) for own in numbers})
            if len(values) > 1:
                dials.setdefault(path, values)
        return cls(
            fixed={
                key: _digest(value)
                for key, value in dumps[0].items()
                if key not in free and (key not in usual or value != usual[key])
            },
            free=free,
            dials=dials,
            positions=[[own.get(path, 0.0) for path in dials] for own in numbers],
        )

    def unlearned(self, settings: Settings) -> list[str]:
        """The settings whose values the player has not met."""
        settings = settings.spelt_out()
        usual, strange = _defaults(settings), []
        for key, value in settings.model_dump(mode="json").items():
            known = _digest(value) == self.fixed[key] if key in self.fixed else value == usual[key]
            if not known and key not in self.free:
                strange.append(key)
        if strange or self._position(settings) in self.positions:
            return strange
        return self.free or list(self.dials)

    def levels(self, settings: Settings) -> tuple[int, ...]:
        """For each dial that the network reads, which of its values is nearest."""
        nearest = []
        for values, found in zip(self.dials.values(), self._position(settings), strict=True):
            distances = [abs(value - found) for value in values]
            nearest.append(distances.index(min(distances)))
        return tuple(nearest[:MOST_DIALS])

    def _position(self, settings: Settings) -> list[float]:
        numbers = _numbers(settings.spelt_out()) if self.dials else {}
        return [numbers.get(path, 0.0) for path in self.dials]


def _digest(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def _defaults(settings: Settings) -> dict[str, Any]:
    model = type(settings)
    fields = model.model_fields.items()
    values = {
        name: field.get_default(call_default_factory=True, validated_data={})
        for name, field in fields
    }
    return model.model_construct(**values).model_dump(mode="json", warnings=False)


def _numbers(settings: Settings) -> dict[str, float]:
    """All but the texts that compiled rules can read, by path."""
    return dict(_walk(settings_layout(type(settings)), settings, ""))


def _walk(shape: layout.Layout, value: Any, path: str) -> Iterator[tuple[str, float]]:
    if isinstance(shape, layout.Struct):
        for name, field in shape.fields.items():
            yield from _walk(field.layout, getattr(value, name), f"{path}.{name}".lstrip("."))
    elif isinstance(shape, layout.Sequence):
        yield f"{path}.length", len(value)
        for number, item in enumerate(value, start=1):
            yield from _walk(shape.item, item, f"{path}.{number}")
    elif isinstance(shape, layout.Scalar) and shape != layout.TEXT:
        yield path, float(shape.choices.index(value) if shape.choices else value)
