"""What is refused, what stalls, and that whatever is accepted can be played."""

from typing import Literal, get_args, get_origin

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import simbalance
from simbalance.engine.model import lookahead
from simbalance.engine.model.records import clone
from simbalance.errors import InputError
from simbalance.games.egyptians import GAME, Card, Profile, Rules
from simbalance.games.egyptians.components import Action
from simbalance.kit import Playthrough
from tests.games.egyptians.scene import only
from tests.games.egyptians.tables import play, table

TYPE_NAMES = [card.name.lower() for card in Card]
NO_START_CARDS = {"profiles": "adult", "adult_start_card": "never"}


def pharaoh_deck(*copies):
    return [{"card": name, "copies": n} for name, n in zip(TYPE_NAMES, copies, strict=True)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"board": "SQZP"}, 'square 2 is "Z"'),
        ({"board": "S"}, "2 to 200 squares, not 1"),
        ({"board": "S" + "P" * 200}, "2 to 200 squares, not 201"),
        ({"board": "PSQ"}, "begins with S"),
        ({"board": "SPS"}, "no other S"),
        ({"copies_per_type": 1}, "the deal to 4 players takes 12"),
        ({"pharaoh_deck": pharaoh_deck(*[26] * 6)}, "156 cards; the limit is 150"),
        ({"pharaoh_deck": pharaoh_deck(*[5] * 6), "copies_per_type": 4}, "only one of them"),
        ({"question_deck": []}, "question_deck is empty"),
        ({"question_deck": [{"card": "draw", "copies": 126}] * 2}, "252 cards; the limit is 250"),
        ({"question_deck": only("tomb_raider", 2)}, "has no amount"),
        ({"profiles": ["child", "adult"]}, "lists 2 players, but 4 are playing"),
        ({"pharaoh_deck": pharaoh_deck(8, 0, 8, 8, 8, 8)}, "nobody can win.* no priest"),
        ({"board": "SOBX"}, "nobody can win, as no card can be entombed"),
        ({"board": "SQ", "question_deck": only("draw")}, "no card can be entombed"),
        ({"board": "SPB", **NO_START_CARDS}, "nobody can win.* at most 3 of the 6"),
        ({"board": "SPX", "cards_per_lap": 0, "opening_hand": 1}, "at most 4 of the 6"),
        (
            {"copies_per_type": 1, "opening_hand": 1, "deck_reset_when": "last_card_taken"},
            "last card is always pooled",
        ),
    ],
)
def test_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        Rules(**changes).check(4)


@pytest.mark.parametrize(
    "changes",
    [
        {"board": "SQ", "question_deck": only("entomb")},
        {"board": "spo oo", "question_deck": []},
        {"board": "SPX", **NO_START_CARDS},
        {
            "board": "SPPPPQ",
            "question_deck": only("tomb_raider"),
            "raid_count": 6,
            **NO_START_CARDS,
        },
        {"board": "SPQ", "question_deck": only("draw"), **NO_START_CARDS},
        {"board": "SP", "opening_hand": 6, **NO_START_CARDS},
        {"board": "SP", "profiles": ["child", *["adult"] * 3], "adult_start_card": "never"},
        {"board": "S" + "P" * 199},
    ],
)
def test_settings_on_the_edge_of_refusal_can_be_won(changes):
    assert play(table(["gambler"] * 4, **changes), 100)["finished"].any()


def test_duplicates_without_raiders_can_bury_a_type_for_good():
    buried = table(["random"] * 2, board="SP", entomb_duplicates=True, copies_per_type=2)
    columns = play(buried, 200)
    assert 0 < columns["finished"].mean() < 1
    assert (columns["rounds"][~columns["finished"]] == 1000).all()


def run(tmp_path, **options):
    return simbalance.run("egyptians", games=200, out=tmp_path / "run", report=False, **options)


def test_a_stall_is_the_first_finding(tmp_path):
    result = run(tmp_path, strategies=["default:never=entomb"], max_rounds=100)
    assert set(result.games["outcome"]) == {"unfinished"}
    assert "did not finish" in result.findings[0]


def test_an_unwinnable_game_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="nobody can win"):
        run(tmp_path, settings={"board": "SOO"})


def test_profiles_keep_their_seats_while_strategies_rotate(tmp_path):
    family = {"profiles": ["child", "adult", "adult"]}
    result = run(tmp_path, players=3, strategies=["gambler", "default"], settings=family)
    assert set(result.seats.select("seat", "role").rows()) == {
        (1, "child"),
        (2, "adult"),
        (3, "adult"),
    }
    assert result.seats.select("seat", "strategy").n_unique() == 6
    assert "win.role.child" in result.estimates["metric"]


def test_both_decks_from_csv_files_as_people_type_them(tmp_path):
    pharaoh, questions = tmp_path / "pharaoh.csv", tmp_path / "questions.csv"
    pharaoh.write_text(
        "Card,Copies\nSoldier,5\nPriest,5\nArtisan,5\nSupplies,5\nEntertainment,5\n"
        "Ra’s Blessing,2\nSoldier,\n",
        encoding="utf-8",
    )
    questions.write_text("Card;Copies;Amount\nQuestion;20;\nTomb raider;2;\nForward;3;4\n")
    typed = run(
        tmp_path, settings={"pharaoh_deck": f"@{pharaoh}", "question_deck": f"@{questions}"}
    )
    rows = [
        {"card": "question", "copies": 20},
        {"card": "tomb_raider", "copies": 2},
        {"card": "forward", "copies": 3, "amount": 4},
    ]
    same = table(["default"] * 4, pharaoh_deck=pharaoh_deck(6, 5, 5, 5, 5, 2), question_deck=rows)
    assert list(typed.games["turns"]) == list(play(same, 200)["turns"])


def any_value(name, kind):
    if kind is bool:
        return st.booleans()
    if get_origin(kind) is Literal:
        return st.sampled_from(get_args(kind))
    low, high = Rules.bounds(name).low, Rules.bounds(name).high
    if kind is int:
        return st.integers(low, min(high, 4)) | st.integers(low, high)
    return st.lists(st.floats(low, high), min_size=3, max_size=3)


@st.composite
def question_rows(draw):
    card = draw(st.sampled_from(get_args(Action)))
    has_amount = card in ("forward", "back", "draw", "miss_turn")
    amount = draw(st.integers(1, 4) | st.integers(1, 200)) if has_amount else 1
    return {"card": card, "copies": draw(st.integers(0, 20)), "amount": amount}


TABLES = {
    "board": (st.text("QQPPBXRO", min_size=1, max_size=199)).map(lambda rest: "S" + rest),
    "profiles": st.lists(st.sampled_from([p.name for p in Profile]), min_size=4, max_size=4),
    "question_deck": st.lists(question_rows(), min_size=1, max_size=32),
}
SIMPLE = {
    name: any_value(name, field.annotation)
    for name, field in Rules.model_fields.items()
    if name not in (*TABLES, "pharaoh_deck", "copies_per_type")
}
DECKS = st.fixed_dictionaries({"copies_per_type": any_value("copies_per_type", int)}) | (
    st.lists(st.integers(1, 25), min_size=6, max_size=6).map(
        lambda copies: {"pharaoh_deck": pharaoh_deck(*copies)}
    )
)
STRATEGIES = st.sampled_from(["random", "default", "cautious", "gambler", "shrewd"])


@settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.fixed_dictionaries(SIMPLE | TABLES), DECKS, st.lists(STRATEGIES, min_size=2, max_size=4))
def test_any_accepted_settings_play_without_a_fault(changes, deck, lineup):
    changes["profiles"] = changes["profiles"][: len(lineup)]
    try:
        Rules(**changes, **deck).check(len(lineup))
    except ValueError:
        assume(False)
    seated = table(lineup, max_rounds=40, **changes, **deck)
    columns = play(seated, 2)
    assert (columns["win"].sum(axis=1) == columns["finished"]).all()
    assert (columns["rounds"][~columns["finished"]] == 40).all()

    game = Playthrough(seated)
    while not game.ended and game.steps < 400:
        if game.steps % 20 == 0:
            seat, world = game.steps // 20 % len(lineup), clone(game.state)
            game.call(lookahead.imagine, world, seat, clone(world.dice))
            assert GAME.visible(world, seat) == GAME.visible(game.state, seat)
            GAME.invariants(world)
            GAME.invariants(game.state)
            assert len(game.names()) == len(game.moves())
        game.step()


def test_a_profile_for_each_seat_settles_the_player_count(tmp_path):
    family = {"profiles": "child,adult,adult"}
    result = simbalance.length("egyptians", settings=family, games=20, out=tmp_path, report=False)
    assert set(result.games["players"]) == {3}
