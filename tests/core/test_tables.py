from fractions import Fraction

import pytest

from companion.core.errors import TableError
from companion.core.files import load_tables
from companion.core.sheets import Sheet
from companion.core.tables import Exact, Origin, Row, Whole, read_csv, read_players, read_toml


class Card(Row):
    id: str
    cost: Whole
    weight: Exact = Fraction(1)
    origin: Origin = "house"


class Deck(Row):
    card: list[Card]


def test_decimals_are_read_exactly():
    deck = read_toml({"deck.toml": '[[card]]\nid = "a"\ncost = 1\nweight = 0.45'}, "deck.toml", Deck)
    assert deck.card[0].weight == Fraction(9, 20)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('cost = "dear"', "deck.toml, row 2 of card (b), field cost: 'dear' is not a whole number"),
        ("cots = 1", "deck.toml, row 2 of card (b), field cots: there is no such field"),
        ("", "deck.toml, row 2 of card (b), field cost: a value is needed"),
        ("cost = 1\nweight = 1e999999", "field weight"),
        ("cost = ", "deck.toml: this is not valid TOML"),
    ],
)
def test_a_toml_error_names_file_row_and_field(second, message):
    with pytest.raises(TableError) as error:
        read_toml(
            {"deck.toml": f'[[card]]\nid = "a"\ncost = 1\n[[card]]\nid = "b"\n{second}'}, "deck.toml", Deck
        )
    assert message in str(error.value)


def test_a_csv_error_names_the_row_that_a_spreadsheet_shows():
    with pytest.raises(TableError, match=r"cards.csv, row 4, field origin: .*'rules' or 'house'.*mine"):
        read_csv({"cards.csv": "id,cost,origin\na,1,Rules\n\nb,2,mine\n"}, "cards.csv", Card)


@pytest.mark.parametrize(("name", "message"), [("ADA", "already in row 2"), ("GM", "built-in seat")])
def test_seat_names_are_distinct(name, message):
    with pytest.raises(TableError, match=f"row 3, field player: .*{message}"):
        read_players(Sheet.of("roster", [["player"], ["Ada"], [name]]))


def test_a_folder_overlays_the_standard_tables_and_a_misnamed_file_is_refused(bluff, tmp_path):
    (folder := tmp_path / "tables" / "bluff").mkdir(parents=True)
    (folder / "rules.toml").write_text('origin = "house"\nsides = 8\ntarget = 3')
    assert load_tables(bluff.game, folder).sides == load_tables(bluff.game, folder.parent).sides == 8
    (folder / "rulez.toml").write_text("")
    with pytest.raises(TableError, match=r"rulez\.toml: Bluff has no table of this name"):
        load_tables(bluff.game, folder)
