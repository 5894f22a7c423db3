"""Moves and positions in words."""

from simbalance.games.egyptians.components import Card, Grade, Profile, Square
from simbalance.games.egyptians.moves import NO, card_of, grade_of, rival_of, stake_of
from simbalance.games.egyptians.progress import square_under, stage
from simbalance.games.egyptians.state import Stage, State, Step
from simbalance.games.egyptians.story import listed, word

NO_AND_YES = {
    Step.SIX: ("stop", "throw again"),
    Step.START_CARD: ("leave the card", "take the card"),
    Step.ANSWER: ("decline", "answer"),
    Step.CONSENT: ("refuse", "agree"),
}


def move_name(state: State, move: int) -> str:
    step = Step(state.step)
    if step in NO_AND_YES:
        return NO_AND_YES[step][move]
    if move == NO:
        return "pass"
    if step in (Step.BARTER, Step.BATTLE):
        return f"{word(step)} seat {rival_of(move) + 1} for {stake_of(move)}"
    if step == Step.RAID:
        return f"raid seat {rival_of(move) + 1}"
    if step == Step.GRADE:
        return f"ask {word(Grade(grade_of(move)))}"
    return f"{word(step)} {word(Card(card_of(move)))}"


def show(state: State) -> str:
    lines = []
    for seat in range(state.players):
        doing = "at Ra" if state.has_won(seat) else word(Stage(stage(state, seat)))
        parts = [
            f"seat {seat + 1} ({word(Profile(state.role[seat]))}), {doing}",
            f"square {state.position[seat]} ({word(Square(square_under(state, seat)))})",
            f"pyramid: {listed(state.pyramid[seat])}",
            f"hand: {listed(state.hand[seat])}",
        ]
        if state.stake[seat].size:
            parts.append(f"stake: {listed(state.stake[seat])}")
        if state.turns_to_miss[seat]:
            parts.append(f"turns to miss: {state.turns_to_miss[seat]}")
        lines.append("; ".join(parts))
    return "\n".join([*lines, f"Pharaoh deck: {state.pharaoh_deck.size} left"])
