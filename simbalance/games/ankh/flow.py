"""Joins the parts: for each step, what may be chosen and which rule carries it out."""

from simbalance.games.ankh import (
    aftermath,
    battle,
    caravan,
    cards,
    conflict,
    fate,
    movement,
    palace,
    powers,
    story,
    summoning,
    turn,
)
from simbalance.games.ankh.agenda import next_step, then
from simbalance.games.ankh.components import NONE
from simbalance.games.ankh.counters import Effect
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import (
    FIRST_AUTOMATIC,
    FIRST_SKIPPABLE,
    PASS,
    Step,
    choice,
    move_hex,
    move_item,
)
from simbalance.kit import Moves, narrate


def legal_moves(state: State, moves: Moves) -> None:
    step, side, subject = state.step, state.side, state.subject
    if step == Step.ACTION:
        turn.offer_actions(state, moves)
    elif step == Step.MOVE_FIGURE:
        movement.offer_figures(state, side, moves)
    elif step == Step.DESTINATION:
        movement.offer_destinations(state, subject, moves)
    elif step == Step.PUSH:
        movement.offer_pushes(state, subject, moves)
    elif step == Step.AIM:
        movement.offer_aims(moves)
    elif step == Step.SUMMON:
        summoning.offer_summons(state, side, moves)
    elif step == Step.SUMMON_SITE:
        summoning.offer_summon_sites(state, subject, state.summon_source, moves)
    elif step == Step.SUN:
        summoning.offer_sun(state, subject, moves)
    elif step == Step.POWER:
        powers.offer_powers(state, side, moves)
    elif step == Step.CONTROL:
        turn.offer_monuments(state, side, moves)
    elif step == Step.CARAVAN:
        caravan.offer_lines(state, moves)
    elif step == Step.KEEP_TOKEN:
        caravan.offer_parts(state, subject, moves)
    elif step == Step.SWAP_TOKENS:
        caravan.offer_swaps(state, subject, moves)
    elif step >= Step.PLAY_POLITICAL:
        _offer_in_palace(state, moves)
    else:
        _offer_in_conflict(state, moves)


def _offer_in_conflict(state: State, moves: Moves) -> None:
    step, side, subject = state.step, state.side, state.subject
    if step == Step.ATTUNE:
        battle.offer_attuned_figures(state, side, moves)
    elif step == Step.ATTUNE_SITE:
        battle.offer_obelisk_sites(state, subject, moves)
    elif step == Step.TWO_CARDS:
        cards.offer_two_cards(state, side, moves)
    elif step == Step.CARD:
        cards.offer_cards(state, side, moves)
    elif step == Step.BID:
        cards.offer_bids(state, side, moves)
    elif step == Step.BUILD:
        cards.offer_monument_types(state, side, moves)
    elif step == Step.BUILD_SITE or step == Step.UNDERWORLD_SITE:
        cards.offer_bare_land(state, subject, moves)
    elif step == Step.TIEBREAKER:
        moves.add(choice(side))
        moves.add(PASS)
    elif step == Step.SACRIFICE:
        aftermath.offer_sacrifices(state, side, moves)
    elif step == Step.MUMMY_SITE:
        aftermath.offer_mummy_sites(state, subject, moves)
    elif step == Step.TRAP:
        aftermath.offer_prisoners(state, subject, moves)
    elif step == Step.WORSHIP:
        aftermath.offer_worship(state, side, moves)
    elif step == Step.UNDERWORLD:
        aftermath.offer_underworld_tokens(state, moves)
    elif step == Step.INHERIT:
        fate.offer_guardians(state, side, subject, moves)


def _offer_in_palace(state: State, moves: Moves) -> None:
    step, side = state.step, state.side
    if step == Step.PLAY_POLITICAL:
        palace.offer_political_cards(state, side, moves)
    elif step == Step.PLACE_PRIEST:
        palace.offer_rooms(state, side, state.subject, moves)
    elif step == Step.MOVE_PRIEST:
        palace.offer_priest_moves(state, side, moves)
    elif step == Step.MOVE_PHARAOH:
        palace.offer_pharaoh_moves(state, moves)
    elif step == Step.TAKE_POLITICAL:
        palace.offer_face_up_cards(state, moves)


def apply(state: State, move: int) -> None:
    earlier = len(state.agenda)
    if move != PASS:
        _carry_out(state, move)
    elif state.step == Step.ACTION:
        turn.end_turn(state)
    advance(state, earlier)


def _carry_out(state: State, move: int) -> None:
    step, side = state.step, state.side
    item, place = move_item(move), move_hex(move)
    if step == Step.ACTION:
        turn.take_action(state, side, item)
    elif step == Step.MOVE_FIGURE:
        then(state, Step.DESTINATION, side, item)
    elif step == Step.DESTINATION:
        movement.move_figure(state, item, place)
    elif step == Step.PUSH:
        movement.push(state, state.subject, item, place)
    elif step == Step.AIM:
        state.aim[state.subject] = item
    elif step == Step.SUMMON:
        summoning.choose_recruit(state, side, item, place)
    elif step == Step.SUMMON_SITE or step == Step.MUMMY_SITE:
        state.used[Effect.MUMMY] += step == Step.MUMMY_SITE
        summoning.summon(state, item, place)
    elif step == Step.SUN:
        state.radiant |= 1 << item
    elif step == Step.POWER:
        powers.unlock(state, side, item)
    elif step == Step.CONTROL:
        turn.take_control(state, side, item)
    elif step == Step.CARAVAN:
        caravan.place_line(state, side, move)
    elif step == Step.KEEP_TOKEN or step == Step.SWAP_TOKENS:
        caravan.swap_tokens(state, state.region[place], item)
    elif step >= Step.PLAY_POLITICAL:
        _carry_out_in_palace(state, item, place)
    else:
        _carry_out_in_conflict(state, item, place)


def _carry_out_in_conflict(state: State, item: int, place: int) -> None:
    step, side = state.step, state.side
    if step == Step.ATTUNE:
        then(state, Step.ATTUNE_SITE, side, item)
    elif step == Step.ATTUNE_SITE:
        battle.attune(state, item, place)
    elif step == Step.TWO_CARDS:
        cards.announce_two_cards(state, side)
    elif step == Step.CARD:
        state.cards[side] |= 1 << item
    elif step == Step.BID:
        state.bid[side] = item
    elif step == Step.BUILD:
        then(state, Step.BUILD_SITE, side, item)
    elif step == Step.BUILD_SITE:
        cards.build(state, side, item, place)
    elif step == Step.TIEBREAKER:
        battle.break_tie(state, side)
    elif step == Step.SACRIFICE:
        aftermath.sacrifice(state, side, item)
    elif step == Step.TRAP:
        aftermath.trap(state, side, state.subject, item)
    elif step == Step.WORSHIP:
        aftermath.worship(state, side)
    elif step == Step.UNDERWORLD:
        then(state, Step.UNDERWORLD_SITE, side, item)
    elif step == Step.UNDERWORLD_SITE:
        aftermath.open_underworld(state, item, place)
    elif step == Step.INHERIT:
        fate.inherit(state, side, item)


def _carry_out_in_palace(state: State, item: int, place: int) -> None:
    step, side = state.step, state.side
    if step == Step.PLAY_POLITICAL:
        palace.play_political_card(state, side, item)
    elif step == Step.PLACE_PRIEST:
        state.priests[side][item] += 1
    elif step == Step.MOVE_PRIEST:
        palace.move_priest(state, side, item)
    elif step == Step.MOVE_PHARAOH:
        palace.move_pharaoh(state, place)
    elif step == Step.TAKE_POLITICAL:
        palace.take_political_card(state, side, item)


def advance(state: State, earlier: int) -> None:
    """Work through the agenda, up to the next decision."""
    moves = Moves()
    while not state.over:
        next_step(state, earlier)
        earlier = len(state.agenda)
        if state.step >= FIRST_AUTOMATIC:
            _proceed(state)
            continue
        if state.step >= FIRST_SKIPPABLE:
            legal_moves(state, moves)
            if len(moves) == 0:
                continue
        # Of a merged pair, whoever is taking the turn decides, but the higher god in a Conflict.
        own_turn = state.side_of[state.active] == state.side and not state.in_conflict
        state.seat = state.active if own_turn else state.side
        return


def _proceed(state: State) -> None:
    step, side, subject = state.step, state.side, state.subject
    if step == Step.END_ACTION:
        turn.end_action(state, side, subject != 0)
    elif step == Step.END_EVENT:
        turn.end_event(state)
    elif step == Step.SCORE_ROOM:
        palace.score_room(state, subject)
    elif step == Step.RESOLVE_REGION:
        conflict.resolve_region(state, subject)
    elif step == Step.ATTUNE_ROUND:
        battle.attune_round(state)
    elif step == Step.CHOOSE_CARDS:
        cards.choose_cards(state)
    elif step == Step.REVEAL:
        cards.reveal(state)
    elif step == Step.OPEN_AUCTION:
        cards.open_auction(state)
    elif step == Step.CLOSE_AUCTION:
        cards.close_auction(state)
    elif step == Step.BUILD_ROUND:
        cards.build_round(state)
    elif step == Step.COMPARE_STRENGTH:
        battle.compare_strength(state)
    elif step == Step.REWARD_WINNER:
        narrate(story.battle_decided, state)
        if state.winner != NONE:
            battle.reward_winner(state, state.winner)
        aftermath.doom_losers(state)
    elif step == Step.KILL_LOSERS:
        aftermath.kill(state, state.doomed, curse_now=False)
    elif step == Step.CONSOLE_LOSERS:
        aftermath.console_losers(state)
    elif step == Step.CURSE:
        aftermath.curse(state, side)
    elif step == Step.MIRACLES:
        aftermath.work_miracles(state)
    elif step == Step.END_BATTLE:
        aftermath.end_battle(state)
    elif step == Step.END_CONFLICT:
        fate.end_conflict(state)
    elif step == Step.END_MERGE:
        fate.end_merge(state, side)
    elif step == Step.FORGET:
        fate.forget_gods(state)
