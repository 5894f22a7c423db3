"""Many compiled games: invariants, columns, and how well the strategies play."""

from dataclasses import replace

import numpy as np
import pytest

import simbalance
from simbalance.games.ankh import GAME, Card, God, Guardian, Power, Rules
from simbalance.games.ankh.counters import Effect, Ending, Source
from simbalance.games.ankh.flow import apply
from simbalance.games.ankh.invariants import check_invariants
from simbalance.kit import Playthrough
from tests.games.ankh.scene import Scene
from tests.games.ankh.tables import play, table
from tests.games.ankh.test_referee import VARIANTS

PLAYERS = (2, 3, 4, 5)
EFFECTS = [
    f"{prefix}_{member.name.lower()}"
    for prefix, members in {
        "used": Effect,
        "points": Source,
        "played": Card,
        "power": Power,
        "in_play": Guardian,
        "ending": Ending,
    }.items()
    for member in members
]


def checked_apply(state, move):
    apply(state, move)
    check_invariants(state)


def unseen_effects(runs):
    return [name for name in EFFECTS if not any(columns[name].any() for columns in runs)]


@pytest.mark.trial
def test_a_million_random_games_break_no_invariant():
    checked, seen = replace(GAME, apply=checked_apply), []
    for variant, (settings, _) in enumerate(VARIANTS):
        for players in PLAYERS:
            for part in range(5):
                seed = 100 * variant + 10 * players + part
                columns = play(table(["random"] * players, checked, seed, **settings), 12_500)
                seen.append({name: columns[name].any(keepdims=True) for name in EFFECTS})
    assert unseen_effects(seen) == []


@pytest.mark.parametrize("players", PLAYERS)
def test_invariants_hold_in_careless_play(players):
    for block in range(3):
        game = Playthrough(table(["default"] * players, mistakes=0.4, pharaoh=True), block)
        while not game.ended:
            game.step()
            check_invariants(game.state)
        assert game.state.over


def extreme_settings(rng):
    """A third of the numbers at the least or the most that is allowed."""
    settings = {"pharaoh": True, "longest_caravan": int(rng.integers(1, 9))}
    for name, field in Rules.model_fields.items():
        if field.annotation in (int, list[int]) and rng.random() < 1 / 3:
            bounds = Rules.bounds(name)
            picked = rng.choice([bounds.low, bounds.high], np.shape(field.default))
            settings[name] = picked.tolist()
    return settings


def test_extreme_settings_are_refused_or_played_to_the_end():
    rng, played = np.random.default_rng(0), 0
    while played < 40:
        players, settings = int(rng.integers(2, 6)), extreme_settings(rng)
        try:
            Rules(**settings).check(players)
        except ValueError:
            continue
        columns = play(table(["default"] * players, mistakes=0.3, **settings), 20)
        assert (sum(columns[f"ending_{each.name.lower()}"] for each in Ending) == 1).all()
        played += 1


def test_the_invariants_notice_a_broken_position():
    state = Scene().state
    state.followers[0] = -1
    with pytest.raises(AssertionError, match="overspent"):
        check_invariants(state)


def test_every_effect_is_seen():
    runs = [play(table([name] * 4, pharaoh=True), 1000) for name in ("random", "default")]
    assert unseen_effects(runs) == []


def test_the_columns_tell_one_story():
    columns = play(table(["default"] * 4, mistakes=0.2), 1000)
    points = sum(columns[f"points_{source.name.lower()}"] for source in Source)
    assert (points == columns["score"]).all()
    assert (sum(columns[f"ending_{each.name.lower()}"] for each in Ending) == 1).all()
    won = columns["win_share"] > 0
    assert (won.any(axis=1) != columns["ending_all_forgotten"]).all()
    assert (columns["merged"].sum(axis=1) == 2 * columns["merge_due"]).all()
    assert (won.sum(axis=1) == 2).tolist() == columns["trailing_won"].astype(bool).tolist()
    assert not (won & (columns["forgotten"] == 1)).any()


def test_the_gods_setting_gives_the_roles():
    roles = {
        tuple(Playthrough(table(["random"] * 2, gods=["ra", "isis"]), 0, seating).state.role)
        for seating in range(2)
    }
    assert roles == {(God.RA, God.ISIS), (God.ISIS, God.RA)}


def share_of_first(columns):
    return np.mean(columns["win_share"][columns["place"] == 0])


@pytest.mark.parametrize("pharaoh", [False, True])
def test_default_beats_random(pharaoh):
    assert share_of_first(play(table(["default", "random"], pharaoh=pharaoh), 1000)) >= 0.95


@pytest.mark.parametrize("name", ["greedy", "rollout", "mcts"])
def test_the_general_strategies_beat_random_play(name, tmp_path):
    search = "" if name == "greedy" else ":iterations=48,playout=random"
    options = {"players": 2, "games": 40, "report": False, "out": tmp_path}
    result = simbalance.run("ankh", strategies=[f"one={name}{search}", "random"], **options)
    wins = dict(result.estimates.select("metric", "estimate").rows())
    assert wins["outcome.unfinished"] == 0
    assert wins["win.strategy.one"] > wins["win.strategy.random"]


@pytest.mark.parametrize("players", PLAYERS)
def test_default_players_are_seldom_all_forgotten(players):
    assert play(table(["default"] * players), 500)["ending_all_forgotten"].mean() < 0.10


@pytest.mark.trial
@pytest.mark.parametrize(
    ("style", "signs"),
    [
        ("warlord", ["battles_won", "power_commanding", "points_glorious"]),
        ("builder", ["monuments_built", "points_majority"]),
        ("devout", ["power_revered", "points_magnanimous"]),
    ],
)
def test_each_style_is_competent_and_plays_in_its_own_way(style, signs):
    assert share_of_first(play(table([style, "random"]), 500)) >= 0.95
    columns = play(table([style, "default", "default"]), 2000)
    own = columns["place"] == 0
    for sign in signs:
        assert columns[sign][own].mean() > columns[sign][~own].mean(), sign
