import pytest

from companion.core.errors import Refusal
from companion.dice.shelving import Tray
from companion.dice.tables.shelf import Shelf
from companion.saves import Session
from tests.dice.helpers import lines, results

BIRDS = lines("d4 Birds / 1 Owl / 2-3 Wren / 4 Rook")
# As the first version stored it. Never edit this; add another.
FIRST_FORMAT = """{"tables":[{"name":"Sky","die":"2d6","rows":[
{"spans":[[null,6]],"text":"Rain","details":[["","Cold"]],"link":""},
{"spans":[[7,7],[8,null]],"text":"Gust","details":[],"link":"abc"}],
"description":"","replacement":true,"aliases":[],"source":"sky","die_inferred":false,"notes":[]},
{"name":"Wind","die":"1d2;1d2","rows":[{"spans":[[11,22]],"text":"Gale","details":[],"link":""}],
"description":"","replacement":false,"aliases":["abc"],"source":"","die_inferred":true,"notes":["x"]}],
"drawn":{"Wind":[0]}}"""


def hearers(session):
    kinds = ["roll", "draw"]
    return {seat for seat in ("gm", "public", "Ilse", "Marlow") if session.log(seat, kinds=kinds)}


@pytest.mark.parametrize(
    ("seat", "words", "heard"),
    [
        ("gm", "roll 2d6", "gm public Ilse Marlow"),
        ("gm", "roll 2d6 to=gm", "gm"),
        ("gm", "roll 2d6 to=secret", "gm"),
        ("gm", "roll 2d6 to=ilse", "gm Ilse"),
        ("Ilse", "roll 2d6", "gm public Ilse Marlow"),
        ("Ilse", "roll 2d6 to=gm", "gm Ilse"),
        ("gm", "draw birds", "gm public Ilse Marlow"),
        ("gm", "draw birds to=gm", "gm"),
        ("gm", "draw birds to=Marlow", "gm Marlow"),
    ],
)
def test_who_hears_of_a_roll(session, seat, words, heard):
    session.do(["shelf", "add", BIRDS])
    session.do(words, seat=seat)
    with Session(session.path) as reloaded:
        assert hearers(reloaded) == set(heard.split())
        assert not reloaded.log("Ilse", kinds=["shelf"])


@pytest.mark.parametrize(
    ("seat", "words", "cause"),
    [
        ("public", "roll d6", "only watches"),
        ("Ilse", "roll d6 to=Marlow", "for the GM alone"),
        ("Ilse", "draw birds", "Only the GM"),
        ("Ilse", "shelf remove birds", "Only the GM"),
        ("gm", "roll d6 to=Nobody", "no seat called"),
        ("gm", "roll 2000d6", "the tray holds 1,000"),
        ("gm", "roll d6+X", "no value"),
        ("gm", "draw bards", "Did you mean Birds"),
        ("gm", "draw birds n=4 replace=no", "has been drawn"),
        ("gm", "shelf add 'd6\n4-Jan,Spy\n6-May,Envoy'", "dates"),
        ("gm", "shelf reset birds", "No row"),
    ],
)
def test_refusals_change_nothing(session, seat, words, cause):
    session.do(["shelf", "add", BIRDS])
    before = session.revision
    with pytest.raises(Refusal, match=cause):
        session.do(words, seat=seat)
    assert session.revision == before


def test_physical_dice_and_parameters(session):
    (event,) = session.do("roll 2d6 - DI >= 4 di=5 for=a rumour", dice=[4, 5]).events
    assert event.text == "The GM rolls for a rumour: 2d6 [4, 5] − DI 5 ≥ 4 → yes"
    session.do(["shelf", "add", BIRDS])
    drawn = session.do("draw Birds modifier=2", dice=[2])
    assert drawn.events[0].text == "Birds (1d4 [2] +2 = 4): Rook"
    assert {text: str(p) for text, p in drawn.rolls[0].request.odds().items()} == {
        "Wren": "1/4",
        "Rook": "3/4",
    }


def test_drawn_rows_stay_out_until_put_back_or_undone(session):
    session.do(["shelf", "add", BIRDS])
    drawn = [session.do("draw Birds replace=no").events[0].data["result"] for _ in range(3)]
    assert sorted(drawn) == ["Owl", "Rook", "Wren"]
    session.undo()
    assert session.do("draw Birds replace=no").events[0].data["result"] == drawn[-1]
    session.do("shelf reset Birds")
    assert session.position().tray().drawn == {}


def test_the_same_file_renews_its_tables_and_anything_else_is_kept_beside_them(session):
    for name in ("birds.txt", "birds.txt", "more.txt", ""):
        session.do(["shelf", "add", BIRDS, f"name={name}"])
    assert [table.name for table in session.position().tray().tables] == ["Birds", "Birds (2)", "Birds (3)"]
    session.do("shelf remove Birds (2)")
    assert [table.source for table in session.position().tray().tables] == ["birds", ""]


def test_tables_added_apart_can_call_each_other_but_not_for_ever(session):
    session.do(["shelf", "add", lines("d2 Sky / 1-2 Roll on Birds")])
    with pytest.raises(Refusal, match="cycle"):
        session.do(["shelf", "add", lines("d2 Birds / 1-2 Roll on Sky")])
    session.do(["shelf", "add", BIRDS])
    (event,) = session.do("draw Sky", dice=[1, 4]).events
    assert event.text == "Sky (1d2 [1] = 1): Rook"


def test_the_first_stored_format_stays_readable():
    tray = Tray.model_validate_json(FIRST_FORMAT)
    assert results(Shelf(tray.tables)["Sky"]) == {"Rain": "5/12", "Gale": "7/12"}
    assert tray.drawn == {"Wind": [0]}


def test_a_draw_adds_to_the_save_what_it_changed_and_not_the_shelf(session):
    session.do(["shelf", "add", "\n".join(f"{at} Result {at * 7919}" for at in range(1, 1001)), "name=Long"])
    session.do("draw Long replace=no n=50")
    before = session.path.stat().st_size
    for _ in range(10):
        session.do("draw Long replace=no")
    assert (session.path.stat().st_size - before) / 10 < 5000
    assert len(session.position().tray().drawn["Long"]) == 60
