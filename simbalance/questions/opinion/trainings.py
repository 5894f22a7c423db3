"""How far independent trainings of one player disagree, which no interval allows for."""

from collections.abc import Sequence
from dataclasses import replace

from simbalance.questions.common.kinds import TRAINED
from simbalance.questions.common.result import Answer
from simbalance.reporting import words
from simbalance.runs.store.manifest import CellRecord
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of
from simbalance.stats.records import Record


def with_trainings(answer: Answer, records: Sequence[CellRecord]) -> Answer:
    """It adds nothing unless several line-ups are `trained` from different seeds."""
    tables: dict[tuple[str, int], dict[int, Measurement]] = {}
    for measured, record in zip(answer.measured, records, strict=False):
        if (seed := _seed_of(record)) is not None:
            tables.setdefault((record.variant, record.players), {}).setdefault(seed, measured)
    spreads = [row for found in tables.values() for row in _spreads(list(found.values()))]
    if not spreads:
        return answer
    widest = max(spreads, key=lambda row: row["spread"])
    text = (
        f"{words.capital(words.spelled(widest['trainings']))} independent trainings differ by up "
        f"to {words.gap(widest['spread'], True)} in a seat's or a role's wins, where the luck of "
        f"the games allows {words.gap(widest['half_width'], True)} either way."
    )
    if widest["spread"] > 2 * widest["half_width"]:
        text += " So a smaller edge may be just one training's habit."
    basis = answer.document.basis
    document = replace(answer.document, basis=[*basis[:1], text, *basis[1:]])
    return replace(answer, document=document, data={**answer.data, "trainings": spreads})


def _seed_of(record: CellRecord) -> int | None:
    """Of the training, if plain `trained` has every seat."""
    player = record.strategies[0]
    is_plain = not (player.mistakes or player.never or player.always)
    if player.name != TRAINED or not is_plain or player.parameters["search"]:
        return None
    alone = all(other == player for other in record.strategies)
    return int(player.parameters["seed"]) if alone else None


def _spreads(cells: Sequence[Measurement]) -> list[Record]:
    if len(cells) < 2:
        return []
    rows = []
    for name in cells[0].estimates:
        key = key_of(name)
        if key.quantity == "win" and key.group != "strategy" and all(name in c for c in cells):
            values = [cell[name].value for cell in cells]
            rows.append(
                {
                    "variant": cells[0].cell.variant,
                    "players": cells[0].cell.players,
                    "metric": name,
                    "trainings": len(cells),
                    "spread": max(values) - min(values),
                    "half_width": max(cell[name].half_width for cell in cells),
                }
            )
    return rows
