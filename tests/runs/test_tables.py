import csv
import io
from typing import Literal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from simbalance.errors import InputError
from simbalance.kit import Settings, setting
from simbalance.runs.tables.reading import read_table
from simbalance.runs.text import LARGEST_FILE, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class Card(Settings):
    name: str = setting(..., "Its name")
    gold_cost: int = setting(..., "Its price", low=-5, high=5000)
    kind: Literal["beast", "item"] = setting("item", "Its kind")
    weight: float = setting(1.0, "How often it comes up")
    rare: bool = setting(False, "Whether it is rare")
    levels: list[int] = setting([], "Its strength at each level")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "cards.csv"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, Card)

    return read


cards = st.fixed_dictionaries(
    {
        "name": st.text("abcÉß’€ ,;\"'\n", min_size=1).map(str.strip).filter(bool),
        "gold_cost": st.integers(-5, 5000),
        "kind": st.sampled_from(["beast", "item"]),
        "weight": st.integers(-99_999, 99_999).map(lambda cents: cents / 100),
        "rare": st.booleans(),
        "levels": st.lists(st.integers(0, 9), max_size=3),
    }
)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(
    deck=st.lists(cards, min_size=1, max_size=5),
    columns=st.permutations([*Card.model_fields, "notes"]),
    dialect=st.sampled_from([",.", ",,", ";,", ";.", "\t.", "\t,", "|."]),
    encoding=st.sampled_from(ENCODINGS),
    newline=st.sampled_from(["\n", "\r\n"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    title=st.sampled_from([[], [["My cards, draft 3; name"], []]]),
    gaps=st.booleans(),
)
def test_a_table_reads_the_same_however_it_was_saved(
    read, deck, columns, dialect, encoding, newline, case, title, gaps
):
    delimiter, mark = dialect
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=newline)
    writer.writerows([*title, [case(name.replace("_", " ")) for name in columns]])
    for card in deck:
        cells = card | {
            "kind": case(card["kind"]),
            "weight": str(card["weight"]).replace(".", mark),
            "rare": case(str(card["rare"])),
            "levels": ", ".join(map(str, card["levels"])),
            "notes": "1,5",
        }
        writer.writerows([[cells[name] for name in columns], *[[""] * len(columns)] * gaps])
    assert read(text.getvalue().encode(encoding)) == deck


@seed(2)
@settings(max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=30) | st.text('01,.;e-% "\n', max_size=30).map(str.encode))
def test_a_damaged_table_is_read_or_refused_by_name(read, junk):
    try:
        rows = read(b"name,gold cost,weight\nElf,1,2\nOrc," + junk)
    except InputError as error:
        assert "cards.csv" in str(error)
    else:
        assert (rows[0]["name"], rows[0]["gold_cost"], rows[0]["weight"]) == ("Elf", 1, 2)


@pytest.mark.parametrize(
    ("text", "cost", "weight"),
    [
        ('name,gold_cost,weight\nElf,"1,200",1.250', 1200, 1.25),
        ("name;gold_cost;weight\nElf;1.200;2,5", 1200, 2.5),
        ("name;gold_cost;weight\nElf;1\u202f200;0,125", 1200, 0.125),
        ("name;gold_cost;weight\nElf;3,0;1,250", 3, 1.25),
        ("sep=;\nname;Gold cost (coins);weight\nElf;−2;12,5 %", -2, 0.125),
        ('name, Gold (cost), weight\n"Elf" , +1E3 ,', 1000, 1.0),
        ("name;gold_cost;weight\nElf;$3;2,5 €", 3, 2.5),
        ("name,gold_cost,weight\nElf,-£ 2,–", -2, 1.0),
        ("Name,GoldCost,Weight\nElf,2,n/a", 2, 1.0),
        ("name,gold_cost\nname,gold_cost\nElf,4", 4, 1.0),
    ],
)
def test_numbers_as_people_type_them(read, text, cost, weight):
    [card] = read(text)
    assert (card["gold_cost"], card["weight"]) == (cost, weight)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Cards\n\nname,gold_cost\nElf,two", 'row 4, column "gold_cost", holds "two".*digits'),
        ("name,gold_cost\nElf,2.5", "not a whole number"),
        ("name,gold_cost\nElf,100%", "not a whole number"),
        ("name,gold_cost\nElf,6000", "row 2.*nearest valid value is 5000"),
        ("name,gold_cost\nElf,", 'row 2, column "gold_cost", is empty'),
        ("name,gold_cost,kind\nElf,1,spell", "column \"kind\".*'beast' or 'item'"),
        ("name,gold_cost,rare\nElf,1,maybe", "yes or no"),
        ("name;gold_cost;weight\nElf;1;1,250", "could mean 1.25 or 1250. Write 1250 or 1,2500"),
        ("name,gold_cost\nElf,1.000", "could mean 1 or 1000"),
        ("name,gold_cost,wieght\nElf,1,2", 'no column "weight", but there is "wieght"'),
        ("name,gold_cost,card weight\nElf,1,2", 'but there is "card weight"'),
        ("name,price\nElf,1", 'row 1: there is no column "gold_cost"'),
        ("name,gold_cost,NAME\nElf,1,Orc", 'two columns are called "name"'),
        ("name,gold_cost,weight\nElf,1,2,5", "row 2 has more cells"),
        ('gold_cost,name\n1,"Elf\n2,Orc', "row 2: a quotation mark"),
        ("name,Elf,Orc\ngold_cost,1,2\nweight,3,4", "a column for each card"),
        ("name,gold_cost\nElf,N/A", 'holds "N/A": the game has no default'),
        ("name,gold_cost\nElf,$3*", "not a number.*validator"),
        ("name,gold_cost\n#REF!,1", "formula has failed"),
        ("name,gold_cost\nElf,1\nImp,\nOrc,2", 'row 3, column "gold_cost", is empty'),
        ("name,gold_cost\nŤuk,1".encode("cp1250"), "Save it as UTF-8"),
        ("name,gold_cost\n", "no rows"),
        ("Elf,1", "no row that names the columns. Add one: name, gold_cost"),
        (b"PK\x03\x04abc", "Save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\x01\x02", "not a text file"),
    ],
)
def test_a_bad_table_gets_its_place_and_its_cure(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_in_any_encoding_and_with_any_line_ends(tmp_path, encoding):
    (tmp_path / "a").write_bytes("é = 1\r\n€\rc\n".encode(encoding))
    assert read_text(tmp_path / "a") == "é = 1\n€\nc\n"


def test_a_missing_or_huge_file_or_a_folder_is_refused(tmp_path):
    (tmp_path / "huge").write_bytes(b"a" * (LARGEST_FILE + 1))
    for name, message in (("gone", "no file"), ("huge", "over the limit"), (".", "a folder")):
        with pytest.raises(InputError, match=message):
            read_text(tmp_path / name)


@pytest.mark.parametrize(
    ("heading", "cell", "missing"), [("odds", "2.5", "weight"), ("type", "Beast", "kind")]
)
def test_a_column_under_another_name_is_not_replaced_by_its_default(read, heading, cell, missing):
    with pytest.raises(InputError, match=f'no column "{missing}", but "{heading}" could be meant'):
        read(f"name,gold_cost,{heading}\nAxe,1,{cell}\n")
    assert read("name,gold_cost,notes\nAxe,1,too good?\n")[0]["weight"] == 1
