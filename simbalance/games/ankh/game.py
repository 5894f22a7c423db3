"""Ankh as the engine sees it."""

from simbalance.games.ankh.clues import clues
from simbalance.games.ankh.components import ACTIONS, CARDS, Action, Card, God, Guardian, Power
from simbalance.games.ankh.flow import apply, legal_moves
from simbalance.games.ankh.hidden import imagine, is_secret, visible
from simbalance.games.ankh.invariants import check_invariants
from simbalance.games.ankh.opening import setup
from simbalance.games.ankh.pieces import majorities
from simbalance.games.ankh.powers import would_earn
from simbalance.games.ankh.settings import Rules
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import PASS, Step, move_item
from simbalance.games.ankh.text import move_name, show
from simbalance.kit import Game, Roles, count_bits, each_bit

OPTIONS = [member.name.lower() for kind in (Action, Card, Power) for member in kind]
# A guardian is taken by choosing the Unlock action at a time when that earns it.
_FIRST_GUARDIAN_OPTION = len(OPTIONS)
OPTIONS += [f"earn_{guardian.name.lower()}" for guardian in Guardian]
# The steps that finish a choice begun at the step before.
_CONTINUATIONS = [
    Step.DESTINATION,
    Step.PUSH,
    Step.AIM,
    Step.SUMMON,
    Step.SUMMON_SITE,
    Step.SUN,
    Step.POWER,
    Step.KEEP_TOKEN,
    Step.SWAP_TOKENS,
    Step.ATTUNE_SITE,
    Step.BUILD_SITE,
    Step.UNDERWORLD_SITE,
]


def score(state: State, seat: int) -> int:
    return state.devotion[state.side_of[seat]]


def height_in_stack(state: State, seat: int) -> int:
    return state.arrival[state.side_of[seat]]


def team(state: State, seat: int) -> int:
    return state.side_of[seat]


def mid_action(state: State) -> bool:
    return state.step in _CONTINUATIONS


def _prospects(state: State, side: int) -> float:
    """Devotion, plus roughly what a Conflict would bring now, plus a little for what is in hand."""
    total = state.devotion[side] + 0.2 * state.followers[side] + state.unlocks[side]
    for region in range(state.regions):
        force = count_bits(state.force(side, region))
        if force > 0:
            total += force / count_bits(state.figures_in[region])
            total += majorities(state, side, state.monuments_in[region])
    return total + 0.5 * count_bits(state.held[side]) + 0.3 * count_bits(state.army[side])


def evaluate(state: State, seat: int) -> float:
    side, best_rival = state.side_of[seat], 0.0
    for other in each_bit(state.sides & ~(1 << side)):
        best_rival = max(best_rival, _prospects(state, other))
    # Own progress counts for more than a rival's, since a lead inside the red is worth nothing.
    return _prospects(state, side) - 0.5 * best_rival


def uses_option(state: State, move: int, option: int) -> bool:
    if move == PASS:
        return False
    if state.step == Step.ACTION and option >= _FIRST_GUARDIAN_OPTION:
        guardian = option - _FIRST_GUARDIAN_OPTION
        return move_item(move) == Action.UNLOCK and would_earn(state, state.side, guardian)
    if state.step == Step.ACTION:
        return option == move_item(move)
    if state.step == Step.CARD:
        return option == ACTIONS + move_item(move)
    return state.step == Step.POWER and option == ACTIONS + CARDS + move_item(move)


def caveat(rules: Rules) -> str:
    text = (
        "Ankh's rules were pieced together without the full rulebook or its FAQ. Sources disagree "
        "on eleven points, such as the lengths of the tracks; each is a setting."
    )
    if rules.scenario == "old_kingdom" and rules.custom_scenario is None:
        text += " The Old Kingdom set-ups rest on one source."
    if rules.pharaoh:
        text += (
            " Much of the Pharaoh expansion is a stand-in, so these results do not describe the "
            "published one: the political cards are invented, and the number of priests, the "
            "palace's layout and monuments, the pharaoh's start and the sphinxes are assumed."
        )
    return text


GAME = Game(
    name="ankh",
    title="Ankh: Gods of Egypt",
    summary="Gods fight for devotion on a map that they redraw; with the Pharaoh expansion",
    state=State,
    players=(2, 3, 4, 5),
    usual_players=3,
    games=10_000,
    roles=Roles(names=[god.name.lower() for god in God], in_play=lambda rules, players: rules.gods),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    tiebreak=height_in_stack,
    evaluate=evaluate,
    clues=clues,
    team=team,
    imagine=imagine,
    is_secret=is_secret,
    mid_action=mid_action,
    options=OPTIONS,
    uses_option=uses_option,
    move_name=move_name,
    show=show,
    visible=visible,
    invariants=check_invariants,
    caveat=caveat,
    variants=[{"pharaoh": True}, {"pharaoh": True, "sphinxes": True, "scenario": "old_kingdom"}],
    seconds_per_turn=120,
    pace_basis="a guess: two minutes a turn, with the Conflicts spread over the turns",
)
