"""What a run records of a game's teams and score, and how knocked-out seats rank."""

import json

import pytest

import simbalance
from simbalance.kit import Game, GameState, PerSeat, Roles, Settings, Stream, setting

SEATS, ROLES, TRAITOR = range(3)


class Rules(Settings):
    sides: int = setting(SEATS, "What decides the teams")
    out_at: list[int] = setting([0, 0, 0, 0], "The move that puts each seat out", max_length=4)


class State(GameState):
    rules: Rules
    luck: Stream
    moves: int
    side: PerSeat[int]


def setup(state):
    for seat in range(state.players):
        state.side[seat] = min(state.role[seat] if state.rules.sides == ROLES else seat, 1)


def apply(state, move):
    state.moves += 1  # all within one turn
    for seat in range(state.players):
        if state.rules.out_at[seat] == state.moves:
            state.eliminate(seat)
    if state.moves == 3:
        if state.rules.sides == TRAITOR and state.luck.chance(0.1):
            state.side[3] = 0
        state.win(0)


GAME = Game(
    name="hunt",
    state=State,
    players=(4,),
    setup=setup,
    apply=apply,
    score=lambda state, seat: seat,
    team=lambda state, seat: seat if state.rules.out_at[1] else state.side[seat],
    roles=Roles(names=["fox", "hound", "horse", "rider"]),
    score_name="health left",
    score_matters=False,
)


def play(folder, game=GAME, **settings):
    options = {"games": 24, "strategies": "random", "report": False, "jobs": 1}
    result = simbalance.run(game, settings=settings, out=folder, **options)
    return result, json.loads((folder / "manifest.json").read_text())["cells"][0]


@pytest.mark.parametrize(
    ("sides", "teams", "role_teams"),
    [
        (SEATS, [0, 1, 1, 1], None),
        (ROLES, None, {"fox": 0, "hound": 1, "horse": 1, "rider": 1}),
        (TRAITOR, None, None),
    ],
)
def test_the_sides_are_recorded_where_they_never_change(tmp_path, sides, teams, role_teams):
    for _ in ("played", "found stored"):
        _, cell = play(tmp_path, sides=sides)
        assert (cell["teams"], cell["role_teams"]) == (teams, role_teams)
    facts = [cell["game"][key] for key in ("has_teams", "score_name", "score_matters")]
    assert facts == [True, "health left", False]


def test_a_game_without_teams_has_no_sides(tmp_path):
    _, cell = play(tmp_path, "pig")
    assert (cell["game"]["has_teams"], cell["teams"], cell["role_teams"]) == (False, None, None)


@pytest.mark.parametrize(
    ("out_at", "ranks"),
    [([0, 3, 2, 1], [1, 2, 3, 4]), ([0, 2, 2, 1], [1, 3, 2, 4]), ([0, 2, 0, 1], [1, 3, 2, 4])],
    ids=["one by one", "two at once, by score", "a survivor"],
)
def test_seats_rank_in_the_order_in_which_they_went_out(tmp_path, out_at, ranks):
    result, _ = play(tmp_path, out_at=out_at)
    assert result.seats["rank"].to_list() == ranks * 24
