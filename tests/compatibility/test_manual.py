"""The imports and commands that the manual and notebooks of release 18570c7 show."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import companion
import companion.widgets
from tests.support.cli import companion as run
from tests.support.notebooks import run_in_lab

#: A lab overwrites nothing, so its owner still has these.
NOTEBOOKS = json.loads(Path(__file__).with_name("notebook_cells.json").read_bytes())
IMPORTS = """
from companion import Rules, compare, dice, measures, move, simulate, solve, tune
from companion.analysis.enumeration import chance_of, outcomes
from companion.analysis.notebook import Table, chart
from companion.core.numbers import decimal_text, percent
from companion.games import brokers, gossip, reign, silvereye
from companion.games.brokers.simulate import POLICIES
from companion.games.gossip.claims import claims
from companion.games.reign import odds, policies, simulate
from companion.games.reign.claims import claims
from companion.games.reign.odds import graphs, supply
from companion.games.reign.simulate import lab
from companion.games.silvereye import simulate
from companion.games.silvereye.claims import claims
from companion.games.silvereye.model.cards import STANDARD_DECK
from companion.games.silvereye.odds import algebra
from companion.play import catalog
from companion.saves import Session, export
from companion.testing import GameContract
from companion.widgets import board, console, odds_dashboard, play
from companion.widgets.entry import served_board, served_console
from companion.widgets.kit import charts, controls, parts
from companion.widgets.screens.onefile.board import Board
from companion.widgets.screens.onefile.console import Console
from companion.widgets.seat import forms
from companion.widgets.seat.panel import SeatPanel
"""
COMMANDS = """
adopt
backup
check
claims --tables
compare --measure --set -o
convert -o
deadline --for
dials --tables
do --as --dice --preview
export --format --seat
lab --no-browser --port
measures --measure --set --tables
new --players --seed --set --tables
news --format --seat
odds --at-least --dialect --json --preset
presets --remove --save
recap --seat --session
redo --preview --yes
roll --dialect --preset --table --unique -n
seats --reissue
serve --lan --no-browser --port --public-url
show --seat --times
simulate --bots --policy --seed --tables -n
solve --at --json --set
tune --target --vary -o
undo --mine --preview --yes
"""


@pytest.mark.parametrize("line", IMPORTS.strip().splitlines())
def test_an_import_works(line):
    exec(line, names := {})
    assert set(line.partition(" import ")[2].split(", ")) <= names.keys()


@pytest.mark.parametrize("line", COMMANDS.strip().splitlines())
def test_a_command_takes_its_options(line):
    command, *options = line.split()
    shown = run(command, "--help")
    assert shown.code == 0
    assert set(options) <= set(shown.out.replace(",", " ").split())


@pytest.mark.slow
@pytest.mark.parametrize("notebook", NOTEBOOKS)
def test_a_released_notebook_runs(notebook, tmp_path):
    assert "The end" in run_in_lab(
        tmp_path, Path(notebook).parent, [*NOTEBOOKS[notebook], "print('The end')"]
    )


@pytest.mark.parametrize("face", [companion, companion.widgets])
def test_every_name_that_a_face_lists_is_there(face):
    assert set(dir(face)) == set(face.__all__)
    assert [name for name in dir(face) if not hasattr(face, name)] == []


def test_importing_the_faces_loads_none_of_their_names():
    script = "import sys, companion.widgets; print(*sorted(m for m in sys.modules if 'companion.' in m))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert loaded.stdout.split() == ["companion.core", "companion.core.lazy", "companion.widgets"]
