"""Which save a link belongs to."""

import shutil

import pytest

from companion.core.errors import LostSave
from companion.saves import Session, admitting, library, link_index
from tests.support.cli import companion


@pytest.fixture
def original():
    with Session.create(library.new_path("Night"), "freeplay") as session:
        yield session


@pytest.mark.parametrize("name", ["A", "Night copy"])
def test_a_copy_never_takes_the_links_and_gets_its_own(original, name):
    tokens = original.tokens()
    copy = shutil.copy(original.path, original.path.with_stem(name))
    companion("do", copy, "join", "Ada")
    assert admitting.save_of(tokens["Ilse"]) == original.path
    assert companion("seats", original.path, "--json").json == tokens
    own = companion("seats", copy, "--json").json
    assert not set(own.values()) & set(tokens.values())
    assert admitting.save_of(own["Ilse"]) == copy


def test_the_links_of_a_game_that_is_put_away_do_not_pass_to_its_copy(original):
    token = original.tokens()["Ilse"]
    shutil.copy(original.path, original.path.with_stem("A"))
    library.archive(original.path)
    assert admitting.seat_of(token) is None


def test_links_follow_a_save_that_is_renamed(original):
    token = original.tokens()["Ilse"]
    assert admitting.seat_of(token) == "Ilse"
    renamed = original.path.rename(original.path.with_stem("Campaign"))
    assert admitting.save_of(token) == renamed


def test_a_link_is_looked_up_without_reading_saves_that_have_not_changed(original, monkeypatch):
    for _ in range(4):
        Session.create(library.new_path("Other"), "freeplay").close()
    assert admitting.save_of("a guess") is None
    link_index._index.cache_clear()  # As in a new page's kernel.
    read, real = [], link_index.links_in
    monkeypatch.setattr(link_index, "links_in", lambda path: read.append(path) or real(path))
    old, new = original.tokens()["Ilse"], original.reissue("Ilse")
    assert (admitting.seat_of(old), admitting.seat_of(new)) == (None, "Ilse")
    assert read == [original.path]


@pytest.mark.parametrize("fate", ["deleted", "renamed"])
def test_links_never_pass_to_a_copy_that_is_behind(original, fate):
    tokens = original.tokens()
    stale = shutil.copy(original.path, original.path.with_stem("A copy"))
    companion("show", stale)
    original.do("join Ada")
    if fate == "deleted":
        original.path.unlink()
        with pytest.raises(LostSave):
            admitting.seat_of(tokens["Ilse"])
    else:
        renamed = original.path.rename(original.path.with_stem("Renamed"))
        assert companion("seats", renamed, "--json").json["Ilse"] == tokens["Ilse"]
        assert admitting.save_of(tokens["Ilse"]) == renamed
    assert companion("seats", stale, "--json").json["Ilse"] != tokens["Ilse"]


@pytest.mark.parametrize("way", ["restore", "by hand"])
def test_going_back_to_a_backup_brings_back_no_link_that_was_replaced(original, way):
    backup = companion("backup", original.path, "--json").json["backup"]
    old, new = original.tokens()["Ilse"], original.reissue("Ilse")
    original.do("join Ada")
    if way == "restore":
        companion("restore", original.path, "--from", backup)
    else:
        shutil.copyfile(backup, original.path)
        companion("do", original.path, "note", "going on")
    assert "Ada" not in original.tokens()
    assert (admitting.seat_of(old), admitting.seat_of(new), original.trouble()) == (None, "Ilse", None)


def test_earlier_copies_follow_a_renamed_save_and_are_not_deleted_with_its_copy(original):
    backup = companion("backup", original.path, "--json").json["backup"]
    original.do("join Ada")
    companion("restore", original.path, "--from", backup)
    renamed = original.path.rename(original.path.with_stem("Renamed"))
    companion("show", renamed)
    duplicate = shutil.copy(renamed, renamed.with_stem("A duplicate"))
    assert companion("delete", duplicate, "--yes").code == 0
    (earlier,) = library.earlier(renamed)
    assert earlier.latest == "Ada joins the table."
    assert companion("delete", renamed, "--yes").code == 0
    assert not earlier.path.exists()
