"""A turn, from step to step: the choices at each, and which rule takes over."""

from simbalance.games.egyptians import exchanges, movement, pharaoh_deck, pyramids, questions, story
from simbalance.games.egyptians.components import TYPES, Square
from simbalance.games.egyptians.hidden import deal_hidden
from simbalance.games.egyptians.moves import (
    FIRST_CARD,
    NO,
    YES,
    card_of,
    challenge_move,
    grade_move,
    grade_of,
    raid_move,
    rival_of,
    stake_of,
)
from simbalance.games.egyptians.progress import square_under, stage
from simbalance.games.egyptians.state import Stage, State, Step
from simbalance.kit import AUTO, Moves, narrate

# What a player can be denied or made to do, and the step at which each is on offer.
OPTIONS = ("throw_again", "barter", "battle", "entomb")
OPTION_STEPS = (Step.SIX.value, Step.BARTER.value, Step.BATTLE.value, Step.ENTOMB.value)


def setup(state: State) -> None:
    pharaoh_deck.deal(state)
    for row in range(len(state.rules.question_deck)):
        state.question_deck.add(row, state.rules.question_deck[row].copies)


def legal_moves(state: State, moves: Moves) -> None:
    step = state.step
    if step == Step.TURN or step == Step.SETTLE:
        moves.add(AUTO)
    elif step == Step.STAKE or step == Step.PUT_UNDER:
        moves.add_bits(FIRST_CARD, state.hand[state.seat].types, TYPES)
    elif step == Step.ENTOMB:
        moves.add(NO)
        moves.add_bits(FIRST_CARD, pyramids.entombable_types(state, state.seat), TYPES)
    elif step == Step.BARTER or step == Step.BATTLE:
        moves.add(NO)
        for rival in range(state.players):
            for cards in range(1, exchanges.largest_stake(state, rival) + 1):
                moves.add(challenge_move(rival, cards))
    elif step == Step.RAID:
        for rival in range(state.players):
            if pyramids.can_be_raided(state, rival):
                moves.add(raid_move(rival))
    elif step == Step.GRADE:
        for grade in range(questions.GRADES):
            moves.add(grade_move(grade))
    else:
        moves.add(NO)
        moves.add(YES)


def apply(state: State, move: int) -> None:
    if state.cards_hidden:
        deal_hidden(state)
    step = _make_move(state, move)
    while Step.THROW <= step < Step.END:
        if step == Step.THROW:
            step = movement.throw(state)
        elif step == Step.SQUARE:
            step = _resolve_square(state)
        elif step == Step.PAY_START:
            step = movement.pay_start(state)
        else:
            step = movement.throw_for_ra(state)
    if step == Step.END and not state.over:
        state.next_turn()
        step = Step.TURN
    state.step = step


def _make_move(state: State, move: int) -> int:
    step = state.step
    if step == Step.TURN:
        return _begin_turn(state)
    if step == Step.SIX:
        return movement.after_six(state, move == YES)
    if step == Step.START_CARD:
        return movement.take_start_card(state, move == YES)
    if move == NO:
        return Step.END
    if step == Step.STAKE:
        return exchanges.add_to_stake(state, card_of(move))
    if step == Step.BARTER or step == Step.BATTLE:
        return exchanges.challenge(state, rival_of(move), stake_of(move))
    if step == Step.CONSENT:
        return exchanges.gather_stakes(state)
    if step == Step.SETTLE:
        return exchanges.settle(state)
    if step == Step.ENTOMB:
        return pyramids.entomb(state, card_of(move))
    if step == Step.RAID:
        return pyramids.raid(state, rival_of(move))
    if step == Step.ANSWER:
        return questions.pick_question(state)
    if step == Step.GRADE:
        return questions.ask(state, grade_of(move))
    return pharaoh_deck.put_under(state, card_of(move))


def _begin_turn(state: State) -> int:
    seat = state.active
    if seat == 0:
        furthest = 0
        for other in range(state.players):
            furthest = max(furthest, stage(state, other))
        state.rounds[furthest] += 1
    state.turns[seat][stage(state, seat)] += 1
    state.throws = state.sixes = state.effects = 0
    if state.turns_to_miss[seat]:
        state.turns_to_miss[seat] -= 1
        narrate(story.does, state, "misses this turn")
        return Step.END
    return Step.RA if stage(state, seat) == Stage.WAITING else Step.THROW


def _resolve_square(state: State) -> int:
    if state.effects == state.rules.max_effects_per_turn:
        return Step.END
    state.effects += 1
    square = square_under(state, state.active)
    if square == Square.QUESTION:
        return questions.draw_question_card(state)
    if square == Square.PYRAMID:
        return pyramids.offer_entombing(state)
    if square == Square.BARTER:
        return exchanges.offer_challenge(state, Step.BARTER)
    if square == Square.BATTLE:
        return exchanges.offer_challenge(state, Step.BATTLE)
    if square == Square.ROLL_AGAIN:
        return movement.roll_again(state)
    return Step.END


def mid_action(state: State) -> bool:
    """Whether a barter or a battle has been called and is not yet settled."""
    return state.step == Step.CONSENT or state.step == Step.STAKE or state.step == Step.SETTLE


def uses_option(state: State, move: int, option: int) -> bool:
    return state.step == OPTION_STEPS[option] and move != NO
