"""Party sheets, encounters and rosters as people lay them out."""

import pytest

from companion.core.errors import CompanionError
from companion.core.sheets import parse_sheet
from companion.evening import party
from companion.saves import Session
from tests.dice.helpers import lines

COURT = "player,combat,diplomacy,intrigue,location,asset,homeworld,legions"


def members(text):
    return {each.name: each.cells for each in party.members(parse_sheet(lines(text).encode(), "party.csv"))}


def create(tmp_path, game, text):
    (roster := tmp_path / "roster.csv").write_text(lines(text), encoding="utf-8")
    return Session.create(tmp_path / "a.companion", game, players=roster)


@pytest.mark.parametrize(
    "text",
    [
        "```csv / player,HP,Grit / Wren,7,3 / Tam,10,1 / ```",
        "~~~ / player;HP;Grit / Wren;7;3 / Tam;10;1 / ~~~",
        "Hero Name,HP,Grit / Wren,7,3 / Tam,10,1",
        "Our names / HP,PC,Grit / 7,Wren,3 / 10,Tam,1",
        ",HP,Grit / Wren,7,3 / Tam,10,1",
        ",Wren,Tam / HP,7,10 / Grit,3,1",
        "player,Wren,Tam / HP,7,10 / Grit,3,1",
        "The party / Stat;Wren;Tam / HP;7;10 / Grit;3;1",
        ",Name,Wren,Tam / ,HP,7,10 / ,Grit,3,1",
    ],
)
def test_layouts_of_one_party(text):
    assert members(text) == {"Wren": {"HP": "7", "Grit": "3"}, "Tam": {"HP": "10", "Grit": "1"}}


def test_players_in_columns_are_told_by_their_cells_too():
    assert members("name,Wren,Tam / Grit,3,1 / Bow,d6,d8")["Tam"] == {"Grit": "1", "Bow": "d8"}
    assert list(members("name,Grit,Bow / Luck,3,d6 / Tam,1,d8")) == ["Luck", "Tam"]


@pytest.mark.parametrize(("cells", "expected"), [("10,", "10 of 10"), ("10,-", "10 of 10"), (",4", "4")])
def test_a_bar_with_one_cell_empty(cells, expected):
    assert members(f"name,Max HP,Current HP / Wren,12,7 / Tam,{cells}")["Tam"] == {"HP": expected}


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ('player,Gold / Wren,"2,400"', "2400"),
        ("player;Gold / Wren;2.400", "2400"),
        ("player\tGold / Wren\t-1,002,400", "-1002400"),
        ("player;Gold / Wren;2\u202f400 of 10\u202f000", "2400 of 10000"),
    ],
)
def test_thousands(tmp_path, session, text, reading):
    session.do(["party", lines(text)])
    with create(tmp_path, "freeplay", text) as created:
        for each in (session, created):
            (gold,) = each.position().evening().trackers
            assert gold.reading.replace("−", "-") == reading


def test_a_point_among_commas_is_no_mark_of_thousands():
    assert members("player,Gold / Wren,2.400")["Wren"] == {"Gold": "2.400"}


def test_a_comma_among_semicolons_is_no_mark_of_thousands():
    assert members("player;Gold / Wren;2,400")["Wren"] == {"Gold": "2,400"}


def test_an_income_in_a_roster_with_semicolons(tmp_path):
    text = f"{COURT},income / Oswin,2,4,3,Fenby,Mill,yes,1,1.400 / Ada,2,4,3,Holm,Mill,yes,1,5"
    with create(tmp_path, "gossip", text.replace(",", ";")) as session:
        assert '"income":1400' in session.position().state.model_dump_json()


def test_foes_are_read_as_a_party_is(session):
    session.do(["encounter", "read", lines('Monster Name,Orc,Imp / Max HP,9,4 / HP,5, / XP,"1,100",5')])
    ((orc, imp),) = session.position().evening().prepared.encounters.values()
    assert (orc.cells, imp.cells) == ({"HP": "5 of 9", "XP": "1100"}, {"HP": "4 of 4", "XP": "5"})


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("gossip", f"{COURT} / Oswin.,2,4,3,Brackwater,Mill,yes,1 / Oswin,2,4,3,Fenby,Orchard,no,0"),
        ("brokers", "player,role / Oswin.,random / Oswin,random / Ada,random"),
        ("freeplay", "player / Oswin. / Oswin"),
    ],
)
def test_names_that_only_punctuation_parts_are_asked_about(tmp_path, game, text):
    with pytest.raises(CompanionError, match=r"are “Oswin\.” and “Oswin” one\?"):
        create(tmp_path, game, text)


@pytest.mark.parametrize(
    "words",
    [
        ["encounter", "read", "encounter,foe,HP\nAmbush,Orc,5\nAmbush.,Imp,3"],
        ["encounter", "read", "foe,HP\nOrc,5\nOrc*,3"],
        ["party", "player,HP\nOswin!,5"],
    ],
)
def test_twins_in_a_sheet_that_is_read_later(session, words):
    session.do("join Oswin")
    with pytest.raises(CompanionError, match=r"one\? If so"):
        session.do(words)
