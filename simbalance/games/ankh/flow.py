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
from simbalance.kit import Effects, Moves, narrate


def legal_moves(state: State, moves: Moves) -> None:
    OFFERS.run(state.step, state, moves)


def apply(state: State, move: int) -> None:
    earlier = len(state.agenda)
    if move != PASS:
        CHOICES.run(state.step, state, move_item(move), move_hex(move))
    elif state.step == Step.ACTION:
        turn.end_turn(state)
    advance(state, earlier)


def advance(state: State, earlier: int) -> None:
    """Work through the agenda, up to the next decision."""
    moves = Moves()
    while not state.over:
        next_step(state, earlier)
        earlier = len(state.agenda)
        if state.step >= FIRST_AUTOMATIC:
            AUTOMATIC.run(state.step, state)
            continue
        if state.step >= FIRST_SKIPPABLE:
            legal_moves(state, moves)
            if len(moves) == 0:
                continue
        # Of a merged pair, whoever is taking the turn decides, but the higher god in a Conflict.
        own_turn = state.side_of[state.active] == state.side and not state.in_conflict
        state.seat = state.active if own_turn else state.side
        return


def _offer_tiebreaker(state: State, moves: Moves) -> None:
    moves.add(choice(state.side))
    moves.add(PASS)


def _aim(state: State, direction: int, place: int) -> None:
    state.aim[state.subject] = direction


def _raise_mummy(state: State, figure: int, place: int) -> None:
    state.used[Effect.MUMMY] += 1
    summoning.summon(state, figure, place)


def _make_radiant(state: State, figure: int, place: int) -> None:
    state.radiant |= 1 << figure


def _choose_card(state: State, card: int, place: int) -> None:
    state.cards[state.side] |= 1 << card


def _bid(state: State, followers: int, place: int) -> None:
    state.bid[state.side] = followers


def _place_priest(state: State, room: int, place: int) -> None:
    state.priests[state.side][room] += 1


def _reward_winner(state: State) -> None:
    narrate(story.battle_decided, state)
    if state.winner != NONE:
        battle.reward_winner(state, state.winner)
    aftermath.doom_losers(state)


# What may be chosen at each decision. `s` is the state.
OFFERS = Effects(
    {
        Step.ACTION: turn.offer_actions,
        Step.MOVE_FIGURE: lambda s, moves: movement.offer_figures(s, s.side, moves),
        Step.DESTINATION: lambda s, moves: movement.offer_destinations(s, s.subject, moves),
        Step.PUSH: lambda s, moves: movement.offer_pushes(s, s.subject, moves),
        Step.AIM: lambda s, moves: movement.offer_aims(moves),
        Step.SUMMON: lambda s, moves: summoning.offer_summons(s, s.side, moves),
        Step.SUMMON_SITE: lambda s, moves: summoning.offer_summon_sites(
            s, s.subject, s.summon_source, moves
        ),
        Step.SUN: lambda s, moves: summoning.offer_sun(s, s.subject, moves),
        Step.POWER: lambda s, moves: powers.offer_powers(s, s.side, moves),
        Step.CONTROL: lambda s, moves: turn.offer_monuments(s, s.side, moves),
        Step.CARAVAN: caravan.offer_lines,
        Step.KEEP_TOKEN: lambda s, moves: caravan.offer_parts(s, s.subject, moves),
        Step.SWAP_TOKENS: lambda s, moves: caravan.offer_swaps(s, s.subject, moves),
        Step.ATTUNE: lambda s, moves: battle.offer_attuned_figures(s, s.side, moves),
        Step.ATTUNE_SITE: lambda s, moves: battle.offer_obelisk_sites(s, s.subject, moves),
        Step.TWO_CARDS: lambda s, moves: cards.offer_two_cards(s, s.side, moves),
        Step.CARD: lambda s, moves: cards.offer_cards(s, s.side, moves),
        Step.BID: lambda s, moves: cards.offer_bids(s, s.side, moves),
        Step.BUILD: lambda s, moves: cards.offer_monument_types(s, s.side, moves),
        Step.BUILD_SITE: lambda s, moves: cards.offer_bare_land(s, s.subject, moves),
        Step.UNDERWORLD_SITE: lambda s, moves: cards.offer_bare_land(s, s.subject, moves),
        Step.TIEBREAKER: _offer_tiebreaker,
        Step.SACRIFICE: lambda s, moves: aftermath.offer_sacrifices(s, s.side, moves),
        Step.MUMMY_SITE: lambda s, moves: aftermath.offer_mummy_sites(s, s.subject, moves),
        Step.TRAP: lambda s, moves: aftermath.offer_prisoners(s, s.subject, moves),
        Step.WORSHIP: lambda s, moves: aftermath.offer_worship(s, s.side, moves),
        Step.UNDERWORLD: aftermath.offer_underworld_tokens,
        Step.INHERIT: lambda s, moves: fate.offer_guardians(s, s.side, s.subject, moves),
        Step.PLAY_POLITICAL: lambda s, moves: palace.offer_political_cards(s, s.side, moves),
        Step.PLACE_PRIEST: lambda s, moves: palace.offer_rooms(s, s.side, s.subject, moves),
        Step.MOVE_PRIEST: lambda s, moves: palace.offer_priest_moves(s, s.side, moves),
        Step.MOVE_PHARAOH: palace.offer_pharaoh_moves,
        Step.TAKE_POLITICAL: palace.offer_face_up_cards,
    }
)

# What each decision does with the item and the hex that its move names.
CHOICES = Effects(
    {
        Step.ACTION: lambda s, item, place: turn.take_action(s, s.side, item),
        Step.MOVE_FIGURE: lambda s, item, place: then(s, Step.DESTINATION, s.side, item),
        Step.DESTINATION: movement.move_figure,
        Step.PUSH: lambda s, item, place: movement.push(s, s.subject, item, place),
        Step.AIM: _aim,
        Step.SUMMON: lambda s, item, place: summoning.choose_recruit(s, s.side, item, place),
        Step.SUMMON_SITE: summoning.summon,
        Step.MUMMY_SITE: _raise_mummy,
        Step.SUN: _make_radiant,
        Step.POWER: lambda s, item, place: powers.unlock(s, s.side, item),
        Step.CONTROL: lambda s, item, place: turn.take_control(s, s.side, item),
        Step.CARAVAN: lambda s, item, place: caravan.place_line(s, s.side, choice(item, place)),
        Step.KEEP_TOKEN: lambda s, item, place: caravan.swap_tokens(s, s.region[place], item),
        Step.SWAP_TOKENS: lambda s, item, place: caravan.swap_tokens(s, s.region[place], item),
        Step.ATTUNE: lambda s, item, place: then(s, Step.ATTUNE_SITE, s.side, item),
        Step.ATTUNE_SITE: battle.attune,
        Step.TWO_CARDS: lambda s, item, place: cards.announce_two_cards(s, s.side),
        Step.CARD: _choose_card,
        Step.BID: _bid,
        Step.BUILD: lambda s, item, place: then(s, Step.BUILD_SITE, s.side, item),
        Step.BUILD_SITE: lambda s, item, place: cards.build(s, s.side, item, place),
        Step.TIEBREAKER: lambda s, item, place: battle.break_tie(s, s.side),
        Step.SACRIFICE: lambda s, item, place: aftermath.sacrifice(s, s.side, item),
        Step.TRAP: lambda s, item, place: aftermath.trap(s, s.side, s.subject, item),
        Step.WORSHIP: lambda s, item, place: aftermath.worship(s, s.side),
        Step.UNDERWORLD: lambda s, item, place: then(s, Step.UNDERWORLD_SITE, s.side, item),
        Step.UNDERWORLD_SITE: aftermath.open_underworld,
        Step.INHERIT: lambda s, item, place: fate.inherit(s, s.side, item),
        Step.PLAY_POLITICAL: lambda s, item, place: palace.play_political_card(s, s.side, item),
        Step.PLACE_PRIEST: _place_priest,
        Step.MOVE_PRIEST: lambda s, item, place: palace.move_priest(s, s.side, item),
        Step.MOVE_PHARAOH: lambda s, item, place: palace.move_pharaoh(s, place),
        Step.TAKE_POLITICAL: lambda s, item, place: palace.take_political_card(s, s.side, item),
    }
)

# The steps that the rules take by themselves.
AUTOMATIC = Effects(
    {
        Step.END_ACTION: lambda s: turn.end_action(s, s.side, s.subject != 0),
        Step.END_EVENT: turn.end_event,
        Step.SCORE_ROOM: lambda s: palace.score_room(s, s.subject),
        Step.RESOLVE_REGION: lambda s: conflict.resolve_region(s, s.subject),
        Step.ATTUNE_ROUND: battle.attune_round,
        Step.CHOOSE_CARDS: cards.choose_cards,
        Step.REVEAL: cards.reveal,
        Step.OPEN_AUCTION: cards.open_auction,
        Step.CLOSE_AUCTION: cards.close_auction,
        Step.BUILD_ROUND: cards.build_round,
        Step.COMPARE_STRENGTH: battle.compare_strength,
        Step.REWARD_WINNER: _reward_winner,
        Step.KILL_LOSERS: lambda s: aftermath.kill(s, s.doomed, curse_now=False),
        Step.CONSOLE_LOSERS: aftermath.console_losers,
        Step.CURSE: lambda s: aftermath.curse(s, s.side),
        Step.MIRACLES: aftermath.work_miracles,
        Step.END_BATTLE: aftermath.end_battle,
        Step.END_CONFLICT: fate.end_conflict,
        Step.END_MERGE: lambda s: fate.end_merge(s, s.side),
        Step.FORGET: fate.forget_gods,
    }
)
