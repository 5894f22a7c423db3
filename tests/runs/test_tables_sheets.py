"""Sheets as designers keep them: with headings, totals, gaps and notations, in many formats."""

import io
import json
import re
import zipfile
from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import BeforeValidator, field_validator, model_validator

from simbalance.errors import InputError
from simbalance.kit import Settings, setting
from simbalance.runs.tables.reading import read_table


class Card(Settings):
    name: str = setting(..., "Its name")
    cost: int = setting(0, "Its price")
    copies: int = setting(1, "How many")


class Price(Settings):
    wood: int = setting(0, "Wood to pay")
    ore: int = setting(0, "Ore to pay")


HEAD = "name,cost,copies\n"
HUT_AND_GOAT = [("Hut", 2, 4), ("Goat", 1, 3)]


@pytest.fixture
def read(tmp_path, monkeypatch, capsys):
    """Gives the rows as tuples, and the notice."""
    monkeypatch.chdir(tmp_path)

    def read(content, name="cards.csv", row=Card):
        file = Path(name.partition("#")[0])
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        # A class of its own, as each load of a game has, so that no earlier reading is reused.
        rows = read_table(Path(name), type(row.__name__, (row,), {"__module__": __name__}), "deck")
        return [tuple(values.values()) for values in rows], capsys.readouterr().err

    return read


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("Homes,,\nHut,2,4\n,,\nBeasts,,\nGoat,1,3", 'notes: row 2 "Homes", row 5 "Beasts"'),
        ("Homes\nHut,2,4\nBeasts\nGoat,1,3", 'notes: row 2 "Homes", row 4 "Beasts"'),
        ("Hut,2,4\n\nBeasts,,\nGoat,1,3", 'notes: row 4 "Beasts"'),
        ("Hut,2,4\n-- Beasts --,,\nGoat,1,3", 'notes: row 3 "-- Beasts --"'),
        ("# in gold, not wood, as of May, 2nd\nHut,2,4\nGoat,1,3", 'notes: row 2 "# in gold"'),
        ("Hut,2,4\n// Ox,5,1\nGoat,1,3", 'notes: row 3 "// Ox"'),
        ("Hut,2,4\nGoat,1,3\n\nSource: third playtest", "notes: row 5"),
        ("Hut,2,4\nGoat,1,3\nTotal cards,,7", 'totals: row 4 "Total cards"'),
        ("Hut,2,4\nGoat,1,3\nTOTAL:,3,7", "totals: row 4"),
        ("Hut,2,4\nGoat,1,3\nTotal,,9", "totals: row 4"),
        ("Hut,2,4\nGoat,1,3\n,,7", "totals: row 4"),
        ("Hut,2,4\nGoat,1,3\n,Total,7", "totals: row 4"),
        ("Hut,2,4\nHomes total,,4\nGoat,1,3\nSubtotal,1,3\nSumme,3,7", "row 3.*row 5.*row 6"),
    ],
)
def test_headings_notes_and_totals_are_passed_over_by_name(read, body, told):
    rows, notice = read(HEAD + body)
    assert rows == HUT_AND_GOAT
    assert "cards.csv: read 2 kinds, 7 cards in all." in notice
    assert re.search(f"Passed over as .*{told}", notice)


@pytest.mark.parametrize(
    ("body", "card", "doubted"),
    [
        ("Hut,2,4\nTent,,\nGoat,1,3", ("Tent", 0, 1), True),
        ("Tent,,\nHut,2,4\nGoat,1,3", ("Tent", 0, 1), True),
        ("Hut,2,4\n\nTent,,\n\nGoat,1,3", ("Tent", 0, 1), True),
        ("Hut,2,4\nGoat,1,3\nTotal,5,2", ("Total", 5, 2), True),
        ("Hut,2,4\nGoat,1,3\nTotal War,3,1", ("Total War", 3, 1), True),
        ("Hut,2,4\nGoat,1,3\nEverything,3,7", ("Everything", 3, 7), True),
        ("Hut,2,4\n#Ox,5,1\nGoat,1,3", ("#Ox", 5, 1), True),
        ("Hut,2,4\nGoat,1,3\nTotal War,5,1", ("Total War", 5, 1), False),
        ("Hut,2,4\nTotal War,,4\nGoat,1,3", ("Total War", 0, 4), True),
        ("Hut,2,4\nMean Dog,,4\nGoat,1,3", ("Mean Dog", 0, 4), False),
        ("Hut,2,4\n#1 Fan,5,1\nGoat,1,3", ("#1 Fan", 5, 1), False),
        ("Hut,2,4\n\nTent,-,-\nGoat,1,3", ("Tent", 0, 1), False),
        ("Hut,2,4\n,5,2\nGoat,1,3", ("card 2", 5, 2), False),
        ('Hut,2,4\n " Ox, "" , " ," 5 ",1\nGoat,1,3', (' Ox, " , ', 5, 1), False),
        ("Hut,2,4\nN/A,5,1\nGoat,1,3", ("N/A", 5, 1), False),
    ],
)
def test_a_card_that_only_looks_odd_stays_a_card(read, body, card, doubted):
    rows, notice = read(HEAD + body)
    assert sorted(rows) == sorted([*HUT_AND_GOAT, card])
    assert ("perhaps headings" in notice) == doubted
    assert "Passed over" not in notice


def test_a_free_card_is_kept_and_a_remark_in_the_margin_is_not(read):
    rows, notice = read("name,wood,ore,notes\nHut,1,\nTent,,\n,,,ask Jo\nForge,,2", row=Price)
    assert rows == [(1, 0), (0, 0), (0, 2)]
    assert 'notes: row 4 "ask Jo"' in notice


def test_columns_under_their_usual_other_names(read):
    rows, notice = read("id,Card name,Price,Qty\n1,Hut,2,4\n2,Goat,1,3\n3,,,")
    assert rows == HUT_AND_GOAT
    assert 'The column "Qty" gave copies' in notice
    assert read("cost,copies\n2,4\n1,3")[0] == [("card 1", 2, 4), ("card 2", 1, 3)]


def test_a_count_that_is_not_read_is_named(read):
    _, notice = read("wood,ore,Qty\n1,0,4\n0,2,3", row=Price)
    assert '"Qty" looks like a count, of 7 in all, but is not read' in notice
    assert "looks like" not in read("#,wood,ore\n1,1,0\n2,0,2\n3,1,1", row=Price)[1]
    with pytest.raises(InputError, match='no column "copies", but "Amount" could be meant'):
        read("name,cost,Amount\nHut,2,4")


def test_another_code_page_gets_a_notice(read):
    assert 'If "Æubr" is garbled, save it as CSV UTF-8' in read(b"name\n\xc6ubr")[1]
    assert "garbled" not in read("name\nŻubr")[1]


def test_a_tab_separated_cell_may_begin_with_a_quotation_mark(read):
    assert read('name\tcost\n"Old" Hut\t2')[0] == [('"Old" Hut', 2, 1)]


def test_no_value_is_the_default_or_else_none(read):
    class Row(Settings):
        cost: int | None = setting(..., "Its price")
        sign: Literal["+", "-"] = setting("+", "Its sign")
        rare: bool = setting(True, "Whether it is rare")
        tags: list[str] = setting([], "Its tags")

    assert read("cost,sign,rare,tags\n-,-,N/A,-", row=Row)[0] == [(None, "-", True, [])]


def mana(text):
    """The cost "2W 1B" is two white and one black. A plain number is of any colour."""
    if not isinstance(text, str):
        return text
    amounts = {"W": 0, "B": 0, "": 0}
    for part in text.split():
        amounts[part.lstrip("0123456789")] += int(part.rstrip("WBG"))
    return list(amounts.values())


class Decorated(Settings):
    cost: list[int] = setting(..., "White, black and any")
    _mana = field_validator("cost", mode="before")(mana)


class Marked(Settings):
    cost: Annotated[list[int], BeforeValidator(mana)] = setting(..., "White, black and any")


class Whole(Settings):
    cost: list[int] = setting(..., "White, black and any")

    @model_validator(mode="before")
    @classmethod
    def _mana(cls, values):
        return values | {"cost": mana(values["cost"])}


@pytest.mark.parametrize("row", [Decorated, Marked, Whole])
def test_a_validator_of_the_games_own_reads_its_notation(read, row):
    assert read("cost\n2W 1B\n3\n", row=row)[0] == [([2, 1, 0],), ([0, 0, 3],)]
    with pytest.raises(InputError, match=r"cards.csv, row 3.*KeyError: 'G'"):
        read("cost\n2W\n1G\n", row=row)


def test_a_validator_must_accept_its_own_result(read):
    class Row(Settings):
        cost: Annotated[int, BeforeValidator(lambda text: text.count("o"))] = setting(..., "Pips")

    with pytest.raises(InputError, match="fails on its own result"):
        read("cost\nooo", row=Row)


RECORDS = [{"Name": "Hut", "Cost": "$2", "Qty": 4}, {"Name": "Goat", "Cost": 1.0, "Qty": "3"}]
BY_COLUMN = {"name": ["Hut", "Goat"], "cost": [2, 1], "copies": [4, 3], "art": [None, "g.png"]}


@pytest.mark.parametrize("name", ["cards.json", "cards.YML"])
@pytest.mark.parametrize(
    "data",
    [
        RECORDS,
        [*RECORDS, {"Name": "Total", "Cost": None, "Qty": 7}],
        BY_COLUMN,
        {key: dict(enumerate(cells)) for key, cells in BY_COLUMN.items()},
        dict(enumerate(RECORDS)),
        {"Hut": {"cost": 2, "copies": 4}, "Goat": {"cost": 1, "copies": 3}},
        {"name": "Farmyard", "version": 2, "cards": RECORDS},
        {"old": [{"name": "Ox", "cost": 1, "copies": 1}], "deck": BY_COLUMN},
        [["name", "cost", "copies"], *HUT_AND_GOAT],
        {"columns": ["name", "cost", "copies"], "index": [0, 1], "data": HUT_AND_GOAT},
    ],
)
def test_json_and_yaml_in_any_shape(read, data, name):
    assert read(json.dumps(data), name)[0] == HUT_AND_GOAT


def test_yaml_and_toml_as_they_are_typed(read):
    text = "- &base\n  name: No\n  cost: 010\n- <<: *base\n  name: 1:30\n  copies: ~\n"
    assert read(text, "cards.yaml")[0] == [("No", 10, 1), ("1:30", 10, 1)]
    assert read('[[card]]\nName = "Hut"\ncost = 2', "cards.toml")[0] == [("Hut", 2, 1)]


def test_json_that_is_just_what_the_game_takes_is_left_as_it_is(read):
    records = [{"name": "Tent"}, {"name": " # "}, {"name": "", "cost": 2, "copies": 5}]
    assert read(json.dumps(records), "a.json")[0] == [("Tent", 0, 1), (" # ", 0, 1), ("", 2, 5)]
    assert read('[{}, {"ore": 1}]', "a.json", Price)[0] == [(0, 0), (0, 1)]
    assert read('{"name": "Hut"}', "a.json")[0] == [("Hut", 0, 1)]
    assert read("[]", "a.json")[0] == []


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{"name": ["Hut", "Ox"], "cost": [2]}', '"name" has 2 cells, but "cost" has 1'),
        ("a.json", '{"Hut": {"cost": 1}, "Hut": {"cost": 2}}', '"Hut" is given twice'),
        ("a.yml", "Hut: {cost: 1}\nHut: {cost: 2}", '"Hut" is given twice'),
        ("a.json", '[{"name": "Hut"}, {"name": "Ox", "cots": 2}]', 'but there is "cots"'),
        ("a.json", '[{"name": "Hut", "cost": 1}, {"name": "Ox", "cots": 2}]', 'row 2.*"cots"'),
        ("a.json", '[{"name": "Hut", "cost": 2.5}]', 'row 1, column "cost".*not a whole number'),
        ("a.json", '[{"name": "Hut"}, "Ox"]', 'row 2 is "Ox"'),
        ("a.json", "7", "holds no table"),
        ("a.yml", "- name: [Hut", "cannot be read.*line"),
        ("a.yml", "[" * 500, "nested too deeply"),
        ("a.yml", "- !!python/name:os.getcwd", "cannot be read"),
        ("a.csv#Deck", "name\nHut", 'no sheet "Deck"'),
    ],
)
def test_bad_records_get_their_true_cause(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def xlsx(sheets, merged=""):
    """Each table begins at B3. A cell given as bytes is the rest of its XML."""

    def cell(place, value):
        if isinstance(value, bytes):
            return f'<c r="{place}"{value.decode()}</c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value!r}</v></c>'

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts, listed, links = {}, "", ""
    for index, (name, rows) in enumerate(sheets.items(), 1):
        data = "".join(
            f'<row r="{number}">'
            + "".join(cell(f"{'BCDE'[at]}{number}", value) for at, value in enumerate(row))
            + "</row>"
            for number, row in enumerate(rows, 3)
        )
        merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
        parts[f"xl/worksheets/{index}.xml"] = (
            f"<worksheet><sheetData>{data}</sheetData>{merges}</worksheet>"
        )
        listed += f'<sheet name="{name}" sheetId="{index}" r:id="r{index}"/>'
        links += (
            f'<Relationship Id="r{index}" Type="{office}/worksheet" '
            f'Target="worksheets/{index}.xml"/>'
        )
    return zipped(
        parts
        | {
            "_rels/.rels": f'<Relationships><Relationship Id="r" Type="{office}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
            "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        }
    )


def ods(sheets):
    """Each table begins at A3."""

    def cell(value):
        if isinstance(value, bytes):
            return f"<table:table-cell {value.decode()}</table:table-cell>"
        if value is None:
            return "<table:table-cell/>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value!r}"'
        return cell(f"office:value-type={kind}><text:p>{value}</text:p>".encode())

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(
            f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
            for row in [[None], [None], *rows]
        )
        + "</table:table>"
        for name, rows in sheets.items()
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:spreadsheet>{tables}</office:spreadsheet>",
        }
    )


COLUMNS = ["Name", "Cost", "Copies"]


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_a_workbooks_sheet_is_found_or_named(read, workbook):
    name = f"book.{workbook.__name__}"
    cards = [COLUMNS, ["Hut", 1.9999999999999998, 4], [1984, None, "3"], ["Total", None, 7]]
    book = workbook({"Empty": [], "Team": [["Name"], ["Jo"]], "Draft 2": cards})
    rows, notice = read(book, name)
    assert rows == [("Hut", 2, 4), ("1984", 0, 3)]
    assert f"{name}#Draft 2: read 2 kinds" in notice
    assert 'totals: row 6 "Total"' in notice
    assert read(book, f"{name}#team")[0] == [("Jo", 0, 1)]
    with pytest.raises(InputError, match=r'no sheet "Draft 3". Did you mean "Draft 2"'):
        read(book, f"{name}#Draft 3")

    other = [COLUMNS, ["Ox", 5, 1]]
    assert read(workbook({"Old": cards, "Deck": other}), name)[0] == [("Ox", 5, 1)]
    with pytest.raises(InputError, match=f'several sheets: "Old", "New".*{name}#Old'):
        read(workbook({"Old": cards, "New": other}), name)


@pytest.mark.parametrize(
    ("workbook", "cell", "message"),
    [
        (xlsx, b' t="e"><f>1/0</f><v>#DIV/0!</v>', '"#DIV/0!": its formula has failed'),
        (xlsx, b' t="e"><v>#N/A</v>', '"#N/A": its formula has failed'),
        (xlsx, b"><f>1+2</f><v />", "has not been calculated"),
        (
            ods,
            b'office:value-type="string" office:string-value="" calcext:value-type="error">'
            b"<text:p>#REF!</text:p>",
            '"#REF!": its formula has failed',
        ),
    ],
)
def test_a_formula_without_a_value_is_not_taken_for_an_empty_cell(read, workbook, cell, message):
    with pytest.raises(InputError, match=f'#Cards, row 4, column "cost".*{message}'):
        read(workbook({"Cards": [COLUMNS, ["Hut", cell, 4]]}), f"book.{workbook.__name__}")


def test_formulas_and_merged_cells_give_what_the_spreadsheet_shows(read):
    empty = b' t="str"><f>""</f><v></v>'
    cards = [COLUMNS, ["Hut", b"><f>1+1</f><v>2</v>", 4], ["Shed", None, empty], ["Ox", None, 2]]
    rows, _ = read(xlsx({"Cards": cards}, merged="C4:C5"), "book.xlsx")
    assert rows == [("Hut", 2, 4), ("Shed", 2, 1), ("Ox", 0, 2)]


@pytest.mark.parametrize("count", [1_000, 1_001, 20_000])
@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.yml"])
def test_the_limit_on_rows(read, name, count):
    text = HEAD + "Hut,2,4\n" * count + ",,\n" * 50_000
    if name != "a.csv":
        text = json.dumps([{"name": "Hut", "cost": 2}] * count)
    if count == 1_000:
        assert len(read(text, name)[0]) == 1_000
    else:
        with pytest.raises(InputError, match="more than 1,000 rows"):
            read(text, name)


def test_a_long_table_is_refused_before_the_rest_of_it_is_read(read):
    with pytest.raises(InputError, match="more than 1,000 rows"):
        read(HEAD + "Hut,2,4\n" * 5_000 + '"never closed')
    with pytest.raises(InputError, match="more than 1,000 rows"):
        read("- name: Hut\n" * 5_000 + "[never closed", "a.yml")
