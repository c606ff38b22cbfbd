import pytest

from companion.core.errors import Refusal
from tests.support.cli import companion


def test_a_tracker_is_the_gms_public_or_one_players(session):
    for words in (
        "track Doom 2 of=6",
        "track Lamp oil 5 to=public",
        "track HP 9 of=12 to=ilse",
        "track hp by=-3",
    ):
        assert companion("do", session.path, *words.split()).code == 0

    def shown(seat):
        return companion("show", session.path, "--seat", seat, "--json").json["trackers"]

    assert shown("gm") == {"Doom": 2, "Lamp oil": 5, "HP": 6}
    assert shown("Ilse") == {"Lamp oil": 5, "HP": 6}
    assert shown("Marlow") == shown("public") == {"Lamp oil": 5}
    assert "HP: 6 of 12 (Ilse)" in companion("export", session.path, "--seat", "Ilse").out
    session.undo()
    assert shown("Ilse")["HP"] == 9


def test_namesakes_are_told_apart_and_never_guessed_between(session):
    session.do("track HP 9 to=Ilse")
    session.do("track HP 14", seat="Marlow")
    with pytest.raises(Refusal, match="Ilse, Marlow each have HP"):
        session.do("track HP by=-1")
    session.do("track HP by=-1 to=Marlow")
    session.do("track 'HP (Ilse)' by=-2")
    assert "add to=Ilse" in session.do("track HP 30").events[0].text
    assert session.trackers() == {"HP (Ilse)": 7, "HP (Marlow)": 13, "HP": 30}
    assert session.trackers("Ilse") == {"HP": 7}


def test_a_change_stops_at_either_end_and_says_so(session):
    session.do("track HP 4 of=12")
    assert "does not go to -5" in session.do("track HP by=-9").events[0].text
    session.do("track HP by=99")
    assert session.trackers() == {"HP": 12}


def test_revealing_a_tracker_tells_nothing_of_its_past(session):
    for words in ("track Doom 2", "track Food 3 to=public", "track Doom 5 to=public", "track Doom 6"):
        session.do(words)
    assert [entry.text for entry in session.log("Ilse")[-2:]] == ["Doom is 5.", "Doom is 6 (was 5)."]
    assert list(session.trackers("Ilse")) == ["Food", "Doom"]
    session.do("track Doom to=gm")
    assert session.trackers("Ilse") == {"Food": 3}
    assert session.trackers()["Doom"] == 6


@pytest.mark.parametrize(
    ("seat", "words", "cause"),
    [
        ("gm", "track", "track NAME VALUE"),
        ("gm", "track Doom", "track NAME VALUE"),
        ("gm", "track Doom lots", "not a whole number"),
        ("gm", "track Doom 1.5 of=4", "not a whole number"),
        ("gm", "track Food +1", r"by=\+1"),
        ("gm", "track Food 2 by=1", "not both"),
        ("gm", "track Doom 7 of=6", "from 0 to 6"),
        ("gm", "track Doom 1 as=clock", "needs the most"),
        ("gm", "track Doom 1 of=99 as=clock", "at most 24"),
        ("gm", "track Fod by=1", "Did you mean Food"),
        ("gm", "track Doom 1 to=Ilsa", "Did you mean Ilse"),
        ("Ilse", "track Food by=1", "Only the GM"),
        ("Ilse", "track Food 9", "Only the GM"),
        ("Ilse", "track Gold 1 to=Marlow", "their own"),
        ("public", "track Gold 1", "only watches"),
    ],
)
def test_what_is_refused(session, seat, words, cause):
    session.do("track Food 3 to=public")
    with pytest.raises(Refusal, match=cause):
        session.do(words, seat=seat)
