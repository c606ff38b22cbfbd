"""Cards from a designer's sheet: reading it, its cells as dials, and editing it in mid-play."""

import shutil
from fractions import Fraction

import openpyxl
import pytest
from PIL import Image

from companion import Cards, CompanionError, Pile, Session, catalog, simulate, solve
from companion.core.files import load_tables
from companion.testing import Screen
from tests.support.cli import companion

CLEAN = "name,copies,cost,weight,text\nCrème,8,2,0.5,Plain\nEel,1,3,2,\n"


def read(tmp_path, written, encoding="utf-8", **options):
    (file := tmp_path / "cards.csv").write_bytes(written.encode(encoding))
    return Cards(file, **options)


def columns(cards):
    return [vars(card) for card in cards]


def test_a_card_equals_its_name_and_has_its_columns(tmp_path):
    cards = read(tmp_path, "Name,Victory Points,Title,Shield,id\nKing,+2,Sire,YES,7\nFool,–,,,8")
    assert (cards["King"], list(cards), len(Pile(cards))) == ("King", ["King", "Fool"], 2)
    assert columns(cards) == [
        {"name": "King", "victory_points": 2, "title": "Sire", "shield": True, "id": 7, "copies": 1},
        {"name": "Fool", "victory_points": 0, "title": "", "shield": False, "id": 8, "copies": 1},
    ]
    with pytest.raises(AttributeError, match=r"no column “cost”\. The sheet has: name, victory_points"):
        _ = cards["King"].cost


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("NAME;Copies;Cost;Weight;Text\r\nCrème;8;2;0,5;Plain\r\n;;;;\r\nEel;;3,0;2;\r\n", "cp1252"),
        ("name\tcopies\tcost\tweight\ttext\nCrème\t8\t2 €\t0,5\tPlain\nEel\t1\t3 €\t2\t\n", "utf-16"),
        (f"My game,,,,\n\n{CLEAN}Total,9,5,,\n", "utf-8-sig"),
        (f"```csv\n{CLEAN}```\n", "utf-8"),
        (",text,weight,cost,copies,name\n,Plain,5E-01,$2,8.0, Crème \n,,2,$3,1,Eel\n", "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    clean = columns(read(tmp_path, CLEAN))
    assert clean[0]["weight"] == Fraction(1, 2)
    assert columns(read(tmp_path, text, encoding)) == clean


def test_a_workbook_with_several_tabs_of_cards_is_asked_about(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Ideas for later"])
    for title, rows in {"Roles": [["Spy", 2]], "Loot": [["Gem", 3.0], ["Coin", 9]]}.items():
        sheet = book.create_sheet(title)
        for row in (["Draft 3"], ["Name", "Qty"], *rows):
            sheet.append(row)
    book.save(file := tmp_path / "game.xlsx")
    with pytest.raises(CompanionError, match="several tabs hold cards: Roles, Loot"):
        Cards(file)
    assert Pile(Cards(file, tab="loot")) == Pile(["Gem"] * 3 + ["Coin"] * 9)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Pie,many,2", "row 4, column copies: 'many' is not a whole number"),
        ("Pie,-1,2", "row 4, column copies: there cannot be -1"),
        ("Pie,5000,2", "row 4, column copies: a sheet has at most 2,000 cards"),
        ("Pie,1,five", "row 4, column points: “five” is not a number"),
        ('Pie,1,"1,000"', "row 4, column points: “1,000” could be two numbers"),
        ("Pie,1,#REF!", "row 4, column points: a formula has failed"),
        (",1,2", "row 4, column name: a name is needed"),
        ("eel,1,2", "row 4, field name: “eel” is already in row 2"),
    ],
)
def test_a_mistake_names_its_row_and_column(banquet, rows, cause):
    banquet.with_name("dishes.csv").write_text(f"name,copies,points\nEel,5,3\nSwan,3,5\n{rows}\n")
    run = companion("check", banquet)
    assert (run.code, f"dishes.csv, {cause}" in run.err) == (2, True), run.err


def test_ranks_may_be_letters_but_a_rule_that_adds_one_is_told_the_cell(tmp_path):
    cards = read(tmp_path, "name,rank\nTwo,2\nTen,10\nKing,K\nAce,A")
    assert [card.rank for card in cards] == [2, 10, "K", "A"]
    for reckoning in (lambda rank: 1 + rank, lambda rank: 2 * rank, lambda rank: rank > 3):
        with pytest.raises(CompanionError, match="row 4, column rank: “K” is not a number"):
            reckoning(cards["King"].rank)
    assert read(tmp_path, "name,hit\nA,1\nB,2\nC,1d6", text=["hit"])["A"].hit == "1"


def test_a_face_shows_what_the_sheet_says_and_follows_its_numbers(tmp_path):
    sheet = "name,Type,Cost,HP,heal,flying,secret,notes,text\nImp,Red,0,3,2,yes,9,too strong?,Heal {heal}."
    face = read(tmp_path, sheet, undrawn=["secret"]).faces["Imp"]
    assert face[:5] == ("Imp", "Heal 2.", "0", "Red", [("HP", "3"), ("Flying", "")])


def test_every_cell_is_a_dial_also_an_empty_one(banquet, start):
    banquet.with_name("dishes.csv").write_text(
        "id,Points,Name\n1,,Roast Swan\n" + "".join(f"{n},2,Pie {n}\n" for n in range(6))
    )
    session = start(banquet, **{"dishes.roast swan.points": 7, "dishes.Roast Swan.copies": 4})
    swan = session.position().tables.dishes["Roast Swan"]
    assert (swan.points, swan.copies) == (7, 4)
    refused = companion("new", banquet, "other", "--set", "dishes.Pie 3.copies=-2")
    assert "row 6, column copies" in refused.err


def test_a_tuned_sheet_is_saved_as_a_variant_and_a_whole_other_sheet_is_one_too(banquet, tmp_path):
    words = "--set", "dishes.Swan.points=9", "--measure", "payoff", "-n", 50, "-o", tmp_path / "dear"
    assert companion("compare", banquet, *words).code == 0
    game = catalog.game(banquet)
    assert load_tables(game, tmp_path / "dear").dishes["Swan"].points == 9
    (tmp_path / "other").mkdir()
    book = openpyxl.Workbook()
    for row in (["Name", "Copies", "Points"], ["Goose", 20, 4]):
        book.active.append(row)
    book.save(tmp_path / "other" / "Dishes.xlsx")
    assert list(load_tables(game, tmp_path / "other").dishes) == ["Goose"]


def test_a_solution_follows_a_cell(written):
    game = written("""
        deck: Pile
        won: int
        def setup(self, tables, chance):
            self.deck = Pile(tables.dishes)
        @move
        def take(self, tables, chance):
            self.won, self.over = sum(card.points for card in self.deck.draw(chance, 2)), True
        def result(self, tables):
            return [self.won, -self.won] if self.over else None
        """)
    assert solve(game).value[0] == 2 * Fraction(8 * 2 + 5 * 3 + 3 * 5, 16)
    assert solve(game, dials={"dishes.Swan.points": 6}).value[0] == 2 * Fraction(49, 16)


def test_an_edit_of_the_sheet_is_offered_and_keeps_what_the_save_set_or_holds(banquet, start):
    session = start(banquet, **{"dishes.Pie.points": 1})
    console, sheet = Screen.console(session), banquet.with_name("dishes.csv")
    sheet.write_text("name,copies,points\nPie,8,2\nSwan,3,five\nEel,5,3\n")
    assert "row 3, column points" in console.text
    sheet.write_text("name,copies,points,salt\nPie,8,2,1\nSwan,3,8,0\nCarp,5,3,2\n")
    assert session.position().tables.dishes["Swan"].points == 5
    assert "dishes.csv has been edited" in console.text
    assert "Swan has points 8" in console.press("Go on with the changed file").text
    with Session(session.path) as opened:
        dishes = opened.position().tables.dishes
        now = {str(card): (card.copies, card.points, card.salt) for card in dishes}
    assert now == {"Pie": (8, 1, 1), "Swan": (3, 8, 0), "Carp": (5, 3, 2)}
    session.undo()
    assert list(session.position().tables.dishes) == ["Pie", "Eel", "Swan"]


def test_a_renamed_card_is_so_in_play_and_a_deleted_one_lasts_until_the_next_game(banquet, start):
    session, sheet = start(banquet, **{"dishes.Pie.points": 1}), banquet.with_name("dishes.csv")
    session.do("set hands.0 Pie,Swan"), session.do("set hands.1 Swan,Pie")
    session.do("serve Pie", seat="Ilse")
    sheet.write_text(sheet.read_text().replace("Pie", "Tart").partition("Swan")[0])
    assert "Pie becomes Tart; Swan leaves the sheet" in companion("adopt", session.path, banquet).out
    assert "Everybody wants one" in Screen.board(session, "Marlow").text
    session.do("serve Swan", seat="Marlow")
    assert (session.view()["points"], session.view()["hands"]) == ([1, 5], [["Swan"], ["Tart"]])
    session.do("play-again")
    assert {*session.view()["kitchen"], *session.view()["hands"][0]} == {"Tart", "Eel"}


def test_a_save_follows_its_own_folder_and_not_a_copy(banquet, start, tmp_path):
    session = start(banquet)
    (other := tmp_path / "copy").mkdir()
    for name in ("banquet.py", "dishes.csv"):
        shutil.copy(tmp_path / name, other)
    twin = start(other / "banquet.py")
    (other / "dishes.csv").write_text("name,copies,points\nPie,9,1\n")
    assert ["has been edited" in Screen.console(each).text for each in (session, twin)] == [False, True]


def test_check_warns_of_a_name_that_only_the_rules_have(banquet):
    banquet.write_text(banquet.read_text().replace("== 1:", '== 1 and dish[seat] not in ("Eel", "Goose"):'))
    assert companion("check", banquet).out.splitlines()[1:] == [
        "  Warning: a rule compares a card with “Goose”, and no card has that name."
    ]


def test_copies_is_a_dial_under_any_heading(banquet, start):
    banquet.with_name("dishes.csv").write_text("Name,Qty,+Points\nPie,2,1\n")
    dishes = start(banquet, **{"dishes.Pie.copies": 7}).position().tables.dishes
    assert (len(Pile(dishes)), dishes["Pie"].points, dishes.faces["Pie"].stats) == (7, 1, [("Points", "+1")])


def test_a_save_goes_on_when_the_sheet_and_its_pictures_are_gone(banquet, start):
    Image.new("RGB", (2000, 1000), "red").save(picture := banquet.with_name("pie.png"))
    (sheet := banquet.with_name("dishes.csv")).write_text("name,copies,points,image\nPie,9,2,pie.png\n")
    session = start(banquet)
    phone = Screen.board(session, "Ilse")
    phone.page.handle({"type": "picture", "key": phone.soup.select_one(".face img")["data-picture"]})
    assert phone.page.outbox[-1]["address"].startswith("data:image/webp")
    sheet.unlink()
    assert Screen.board(session, "Ilse").soup.select(".face img")
    picture.unlink()
    with Session(session.path) as opened:
        assert Screen.board(opened, "Ilse").press("Serve Pie").error is None


@pytest.mark.parametrize("image", ["nowhere.png", "../outside.png", "dishes.csv"])
def test_a_picture_must_be_one_and_lie_beside_the_sheet(tmp_path, image):
    Image.new("RGB", (4, 4)).save(tmp_path / "outside.png")
    (folder := tmp_path / "game").mkdir()
    with pytest.raises(CompanionError, match="row 2, column image: there is no PNG"):
        read(folder, f"name,image\nPie,{image}")


def test_cards_outside_the_dials_are_refused(banquet):
    banquet.write_text(banquet.read_text() + '\nSPARE = Cards("dishes.csv")\n')
    assert "cards are a dial" in companion("check", banquet).err


def test_cards_reach_other_processes_and_a_cell_is_tuned(banquet):
    alone, shared = (simulate(banquet, "random", n=500, workers=workers) for workers in (1, 2))
    assert alone == shared
    words = "--vary", "dishes.Swan.points=0..8", "--target", "payoff=max", "-n", 100, "--json"
    assert companion("tune", banquet, *words).json["best"] == {"dishes.Swan.points": 8}
