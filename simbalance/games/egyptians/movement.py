"""Throwing and moving: sixes, Roll Again, passing Start, the exact finish and the final 1."""

from simbalance.games.egyptians import story
from simbalance.games.egyptians.components import Profile
from simbalance.games.egyptians.pharaoh_deck import draw_pharaoh_card
from simbalance.games.egyptians.progress import squares_to_start
from simbalance.games.egyptians.state import State, Step
from simbalance.kit import narrate

MOST_THROWS = 3


def throw(state: State) -> int:
    rules = state.rules
    die = state.dice.roll()
    narrate(story.does, state, f"throws {die}")
    state.throws += 1
    state.sixes += die == 6
    inert = state.complete[state.active] and not rules.homing_squares_active
    may_throw_again = die == 6 and state.throws < MOST_THROWS and not inert
    if overshoots(state, die):
        narrate("That would overshoot Start, so the camel stays.")
        return Step.THROW if may_throw_again and rules.blocked_six_rethrows else Step.END
    if may_throw_again:
        return advance(state, die, Step.SIX)
    resolves = state.throws < MOST_THROWS or rules.resolve_after_last_throw
    return advance(state, die, Step.SQUARE if resolves and not inert else Step.END)


def stopping_resolves(state: State) -> bool:
    """Whether the square takes effect if the player stops after this 6."""
    return state.sixes < 2 or state.rules.resolve_after_second_six


def after_six(state: State, again: bool) -> int:
    if again:
        return Step.THROW
    return Step.SQUARE if stopping_resolves(state) else Step.END


def roll_again(state: State) -> int:
    state.sixes = 0
    if state.rules.roll_again_resets_throws:
        state.throws = 0
    allowed = state.throws < MOST_THROWS and state.effects < state.rules.max_effects_per_turn
    return Step.THROW if allowed else Step.END


def overshoots(state: State, squares: int) -> bool:
    """Whether the move would carry a complete set past Start, and so is not made."""
    seat = state.active
    return (
        state.complete[seat]
        and state.rules.exact_finish
        and squares > squares_to_start(state, seat)
    )


def advance(state: State, squares: int, then: int) -> int:
    """Move forward. `then` is the step that follows, unless this is the finish."""
    seat, rules = state.active, state.rules
    if state.complete[seat] and squares >= squares_to_start(state, seat):
        _complete_lap(state)
        return _finish(state)
    passes = int(state.paid_on_leaving[seat])
    state.paid_on_leaving[seat] = False
    position = state.position[seat] + squares
    while position >= len(rules.squares):  # on a short board, one move can go round twice
        position -= len(rules.squares)
        if not _complete_lap(state):
            continue
        if position == 0 and not rules.start_landing_pays:
            state.paid_on_leaving[seat] = True
        else:
            passes += 1
    state.position[seat] = position
    narrate(story.camel_moved, state)
    state.cards_due = passes * rules.cards_per_lap
    state.after_move = then
    return Step.PAY_START if state.cards_due else then


def retreat(state: State, squares: int, then: int) -> int:
    """Move back. `then` is the step that follows, unless the camel ends where it began."""
    seat, before = state.active, state.position[state.active]
    position = before - squares
    if not state.rules.back_crosses_start:
        position = max(position, 1)
    while position < 0:
        position += len(state.rules.squares)
        state.unpaid_passes[seat] += 1
    if position == 0 and state.complete[seat]:
        return _finish(state)
    state.position[seat] = position
    narrate(story.camel_moved, state)
    return then if position != before else Step.END


def pay_start(state: State) -> int:
    """Hand over the next card that is due for passing Start."""
    if state.role[state.active] < Profile.ADULT:
        return take_start_card(state, True)
    if state.rules.adult_start_card == "optional":
        return Step.START_CARD
    return take_start_card(state, False)


def take_start_card(state: State, taken: bool) -> int:
    if taken:
        draw_pharaoh_card(state)
    state.cards_due -= 1
    return Step.PAY_START if state.cards_due else state.after_move


def throw_for_ra(state: State) -> int:
    die = state.dice.roll()
    narrate(story.does, state, f"throws {die} for Ra")
    if die <= state.rules.ra_throw_at_most:
        state.win(state.active)
    return Step.END


def _complete_lap(state: State) -> bool:
    """Count an arrival on Start, unless it only makes up for having gone back over it."""
    seat = state.active
    if state.unpaid_passes[seat]:
        state.unpaid_passes[seat] -= 1
        return False
    state.laps[seat] += 1
    return True


def _finish(state: State) -> int:
    state.position[state.active] = 0
    narrate(story.does, state, "reaches Start with a complete set")
    return Step.RA if state.rules.ra_throw_same_turn else Step.END
