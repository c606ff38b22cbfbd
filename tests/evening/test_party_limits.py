"""The largest party and sheet, and what reading a party again leaves in place."""

import pytest

from companion.core.errors import CompanionError, TableError
from companion.core.sheets import parse_delimited
from companion.core.tables import Row, read_toml


def sheet(players, columns, cell):
    rows = [["player", *(f"Stat {at}" for at in range(columns))]]
    rows += ([f"Player {at}", *[cell] * columns] for at in range(players))
    return "\n".join(map(",".join, rows))


def test_the_largest_party_gets_its_trackers(session):
    session.do(["party", sheet(96, 99, "3")])
    assert len(session.position().evening().trackers) == 96 * 60


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ((101, 1, "3"), "at most 100 players"),
        ((90, 140, "3"), "12,000 filled cells"),
        ((90, 9, "+".join(["1d6"] * 20)), "50,000 characters of dice"),
        ((1, 1001, "3"), "1,000 columns"),
    ],
)
def test_a_larger_one_is_refused(session, shape, cause):
    with pytest.raises(CompanionError, match=cause):
        session.do(["party", sheet(*shape)])


def test_reading_a_party_again_moves_no_tracker(session):
    session.do("track Alarm 1 to=public"), session.do("track HP 5 to=Ilse"), session.do("track Doom 2")
    session.do(["party", "player,Doom,HP,Gold\ngm,3,,\nIlse,,6,9\n"])
    kept = [(each.name, each.value) for each in session.position().evening().trackers]
    assert kept == [("Alarm", 1), ("HP", 6), ("Doom", 3), ("Gold", 9)]


def test_empty_cells_far_to_the_right_are_no_columns():
    assert parse_delimited("player\nAda" + "," * 5000, "a.csv", ",").records(["player"]) == [
        (2, {"player": "Ada"})
    ]


@pytest.mark.parametrize("text", ["a." * 60 + "a = 1", '"a,".' * 60 + "a = 1", "#" * 500_001], ids=range(3))
def test_toml_that_would_fill_the_memory_is_refused(text):
    with pytest.raises(TableError, match="a TOML file has at most"):
        read_toml({"a.toml": text}, "a.toml", Row)
