"""Deleting a game for good takes all of that game, and nothing of any other."""

import shutil

import pytest

from companion.saves import Session, library
from companion.saves.copies import SpareCopy, copies_folder
from tests.support.cli import companion


@pytest.fixture
def save():
    """A game in which Ada has joined."""
    with Session.create(library.new_path("Night"), "freeplay", seed=1) as session:
        session.do("join Ada")
    return session.path


def new_game(path):
    Session.create(path, "freeplay", seed=1).close()
    return path


@pytest.mark.parametrize("fate", ["stays", "renamed", "deleted by hand"])
def test_an_earlier_game_of_the_same_name_can_still_be_brought_back(save, fate):
    save.unlink()
    second = new_game(save)
    if fate == "renamed":
        second = save.rename(save.with_stem("Second"))
    elif fate == "deleted by hand":
        save.unlink()
    assert companion("delete", second, "--yes").code == 0
    (first,) = copies_folder().glob("saves/*/*.companion")
    assert companion("delete", second, "--yes").code == 2
    assert companion("restore", save, "--from", first).code == 0
    assert "Ada" in companion("seats", save, "--json").json


def test_a_game_that_was_overwritten_outlasts_the_one_that_overwrote_it(save, tmp_path):
    shutil.copyfile(new_game(tmp_path / "other"), save)
    assert f"Kept {SpareCopy(save).path}" in companion("delete", save, "--yes").out
    assert companion("restore", save).code == 0
    assert "Ada" in companion("seats", save, "--json").json
