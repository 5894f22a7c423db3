"""Entombing cards, and tomb raids."""

from simbalance.games.egyptians import story
from simbalance.games.egyptians.state import ALL_TYPES, State, Step
from simbalance.kit import narrate


def entombable_types(state: State, seat: int) -> int:
    """A bit for each type in hand that may go into the seat's pyramid."""
    barred = 0 if state.rules.entomb_duplicates else state.pyramid[seat].types
    return state.hand[seat].types & ~barred


def offer_entombing(state: State) -> int:
    return Step.ENTOMB if entombable_types(state, state.active) else Step.END


def entomb(state: State, card: int) -> int:
    seat = state.active
    state.hand[seat].remove(card)
    state.pyramid[seat].add(card)
    state.complete[seat] = state.pyramid[seat].types == ALL_TYPES
    narrate(story.does, state, "entombs a card")
    if state.complete[seat]:
        narrate(story.does, state, "has a complete set, and heads for Start")
    return Step.END


def can_be_raided(state: State, rival: int) -> bool:
    """Whether the active player may name this seat as the victim."""
    if rival == state.active or state.pyramid[rival].size == 0:
        return False
    if not state.complete[rival] or state.rules.raid_finished_set == "reopens":
        return True
    return state.rules.raid_finished_set == "immune_on_start" and state.position[rival] != 0


def offer_raid(state: State) -> int:
    for rival in range(state.players):
        if state.rules.raid_count and can_be_raided(state, rival):
            return Step.RAID
    return Step.END


def raid(state: State, victim: int) -> int:
    raider, tomb = state.active, state.pyramid[victim]
    state.raids[raider] += 1
    for _ in range(min(state.rules.raid_count, tomb.size)):
        card = tomb.take_blind(state.blind)
        state.hand[raider].add(card)
        narrate(story.does, state, f"takes a card from the pyramid of seat {victim + 1}")
        narrate(story.card_seen, raider, card, only=raider)
        if (
            state.rules.raid_destination == "pyramid"
            and entombable_types(state, raider) >> card & 1
        ):
            entomb(state, card)
    if state.complete[victim] and tomb.types != ALL_TYPES:
        state.complete[victim] = False
        state.sets_reopened += 1
        narrate(f"The set of seat {victim + 1} is no longer complete.")
    return Step.END
