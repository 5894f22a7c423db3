"""The Question/Action square."""

from simbalance.games.egyptians import story
from simbalance.games.egyptians.components import Grade, Profile
from simbalance.games.egyptians.movement import advance, overshoots, retreat
from simbalance.games.egyptians.pharaoh_deck import draw_pharaoh_card
from simbalance.games.egyptians.pyramids import offer_entombing, offer_raid
from simbalance.games.egyptians.state import State, Step
from simbalance.kit import narrate

GRADES = len(Grade)


def draw_question_card(state: State) -> int:
    row = state.question_deck.draw(state.question_shuffle)
    state.question_deck.put_underneath(row)
    narrate(story.action_card, state, row)
    seat, rules = state.active, state.rules
    card, amount = rules.question_deck[row].card, rules.question_deck[row].amount
    if card == "question":
        if state.role[seat] != Profile.CHILD:
            return pick_question(state)
        return Step.ANSWER if rules.child_answers else Step.END
    if card == "draw":
        for _ in range(amount):
            draw_pharaoh_card(state)
    elif card == "tomb_raider":
        return offer_raid(state)
    elif card == "forward" and not overshoots(state, amount):
        goes_somewhere = amount % len(rules.squares) != 0
        triggers = rules.card_move_triggers and goes_somewhere
        return advance(state, amount, Step.SQUARE if triggers else Step.END)
    elif card == "back":
        return retreat(state, amount, Step.SQUARE if rules.card_move_triggers else Step.END)
    elif card == "miss_turn":
        state.turns_to_miss[seat] += amount
    elif card == "entomb":
        return offer_entombing(state)
    elif card == "put_under" and state.hand[seat].size:
        return Step.PUT_UNDER
    return Step.END


def fitting_grade(state: State, seat: int) -> int:
    """The `Grade` that suits the seat's profile."""
    if state.role[seat] == Profile.CHILD:
        return Grade.EASY
    return Grade.MEDIUM if state.role[seat] == Profile.JUNIOR else Grade.HARD


def pick_question(state: State) -> int:
    pick = state.rules.question_pick
    if pick == "asker":
        state.seat = state.next_seat(state.active)  # play passes to the left
        return Step.GRADE
    if pick == "by_profile":
        grade = fitting_grade(state, state.active)
    elif pick == "random":
        grade = state.answers.below(GRADES)
    else:
        grade = Grade.EASY if pick == "easy" else Grade.MEDIUM if pick == "medium" else Grade.HARD
    return ask(state, grade)


def ask(state: State, grade: int) -> int:
    seat = state.seat = state.active
    state.questions_asked[seat] += 1
    right = state.answers.chance(state.rules.chances[state.role[seat]][grade])
    narrate(story.answered, state, grade, right)
    if not right:
        return Step.END
    state.questions_answered[seat] += 1
    return advance(state, 1, Step.SQUARE if state.rules.bonus_step_triggers else Step.END)
