"""A variant is written whole, and that of a one-file game holds only what was turned."""

import subprocess
import sys
import tomllib

import pytest

from companion import CompanionError, compare
from companion.analysis.trial import Trial
from companion.core.files import table_files
from companion.play import catalog
from companion.saves import Session
from companion.widgets.screens.table_sets import TableSets
from tests.support.cli import companion

GAME = """
from companion import Rules, move

class Fight(Rules.Tables):
    hit: int = 4
    armour: int = 1
    {spare}

class Duel(Rules, players=1):
    class Tables(Rules.Tables):
        goal: int = 3
        rounds: int = {rounds}
        prices: dict[str, int] = dict(axe=2, bow=3)
        fight: Fight = Fight(armour=2)
        {spare}

    over: bool = False

    @move
    def end(self, tables, chance):
        self.over = True

    def result(self, tables):
        return [1] if self.over else None
"""


def duel(folder, **parts):
    folder.mkdir()
    (folder / "duel.py").write_text(GAME.format(**parts), encoding="utf-8")
    return folder / "duel.py"


def test_a_variant_outlives_the_dials_that_it_did_not_turn(tmp_path):
    first = duel(tmp_path / "first", spare="spare: int = 0", rounds=5)
    variant = Trial.of(first, dials={"goal": 9, "fight.hit": 6}).save(tmp_path / "variant")
    later = duel(tmp_path / "later", spare="", rounds=7)
    companion("new", later, tmp_path / "save", "--tables", variant, "--set", "prices.bow=8")
    with Session(tmp_path / "save") as session:
        assert session.position().tables.model_dump() == {
            "goal": 9,
            "rounds": 7,
            "prices": {"axe": 2, "bow": 8},
            "fight": {"hit": 6, "armour": 2},
        }


def test_a_variant_that_holds_every_dial_is_read_as_it_stands(tmp_path):
    game = catalog.game(duel(tmp_path / "game", spare="", rounds=5))
    text = "goal = 9  # slow\nrounds = 4\n\n[prices]\naxe = 2\n\n[fight]\nhit = 4\narmour = 2\n"
    (tmp_path / "rules.toml").write_text(text, encoding="utf-8")
    assert table_files(game, tmp_path)["rules.toml"] == text


def test_a_variant_with_no_edit_is_the_standard(tmp_path):
    variant = Trial.of("pig").save(tmp_path / "same")
    assert tomllib.loads((variant / "rules.toml").read_text(encoding="utf-8")) == {}
    assert compare("pig", None, variant, names=["moves"], n=1).changed == {}


DIES_AFTER_ONE_FILE = """
import os, pathlib, sys
from companion.analysis.trial import Trial

trial = Trial.of("silvereye", dials={"run.first_target": 900, "hands.H03.base": 77})
write = pathlib.Path.write_bytes
pathlib.Path.write_bytes = lambda path, data: (write(path, data), os._exit(9))
trial.save(sys.argv[1])
"""


def test_a_kill_leaves_no_half_of_a_variant(data_folder):
    folder = data_folder / "variants" / "silvereye" / "Hard"
    assert subprocess.run([sys.executable, "-c", DIES_AFTER_ONE_FILE, folder], check=False).returncode == 9
    assert not folder.exists()
    assert list(TableSets(catalog.game("silvereye")).labels) == ["standard"]


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CompanionError, match="The variant was not saved in"):
        Trial.of("pig").save(tmp_path / "file" / "variant")
