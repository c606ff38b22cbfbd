import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.errors import TableError
from companion.core.sheets import MAX_FILE_BYTES, parse_sheet

CLEAN = 'player,home world,legions\nZoë,"Vega, Prime",2\nO’Neil,Arrak,0\n'
EXPECTED = [
    {"player": "Zoë", "home_world": "Vega, Prime", "legions": "2"},
    {"player": "O’Neil", "home_world": "Arrak", "legions": "0"},
]
SEMICOLONS = "player;home world;legions\nZoë;Vega, Prime;2\nO’Neil;Arrak;0\n"


def records(data):
    return [row for _, row in parse_sheet(data, "roster").records(["player", "legions"], ["home_world"])]


def workbook(*pages):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n", "\n\n", "\n,,\n", ",,\n")),
        SEMICOLONS.encode(),
        SEMICOLONS.replace(";", "\t").encode(),
        SEMICOLONS.replace(";", " ; ").encode(),
        f"sep=;\n{SEMICOLONS}".encode(),
        f"Our campaign, year two\n\n{SEMICOLONS}".encode(),
        CLEAN.replace("player,home world,legions", " PLAYER ,Home-World,Legions").encode(),
        CLEAN.replace("Zoë", "Zoe\u0308").encode(),
        workbook(
            [["Notes"]],
            [
                ["Roster"],
                [],
                ["Player", "Home World", "Legions"],
                ["Zoë", "Vega, Prime", 2.0],
                ["O’Neil", "Arrak", 0],
            ],
        ),
    ],
    ids=lambda data: "xlsx" if data.startswith(b"PK") else ascii(data[:45]),
)
def test_files_as_people_save_them_read_like_clean_ones(data):
    assert records(data) == EXPECTED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"player,home world\nA,B\n", "row 1: no column is headed legions"),
        (b"player,legions,Legions\nA,1,2\n", "field legions: two columns"),
        (b"player,legions\nA,1\n\nB,Vega,2\nC,1\n", "row 4: there are more cells than headings"),
        (b'player,legions\nA,"1\nB,2\n', "row 2: a quotation mark"),
        (b"PK\x03\x04 not really", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0 old", "save it as xlsx"),
        (b"\x89PNG\x00\x00\x81", "not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(TableError, match=message):
        records(data)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(TableError, match="limit of 2 MB"):
        records(b"x" * (MAX_FILE_BYTES + 1))


@given(
    st.binary(max_size=60) | st.text('player,legions;"\n\r\t 1é', max_size=60).map(str.encode), st.booleans()
)
def test_any_bytes_give_rows_or_our_own_error(data, headed):
    try:
        rows = records(b"player,legions\n" * headed + data)
    except TableError as error:
        message = str(error)
    else:
        message = "roster" if all(rows) else "an empty record"
    assert message.startswith("roster")
