"""Companion from a built wheel, with no checkout in sight."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.browser import press

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def outside(installed, tmp_path, monkeypatch):
    """Run Python in another folder, where the wheel's copy comes before the checkout's."""
    monkeypatch.setenv("PYTHONPATH", str(installed))
    monkeypatch.chdir(tmp_path)
    return lambda *words: subprocess.run(
        [sys.executable, *words], check=True, capture_output=True
    ).stdout.decode()


def files(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def test_the_wheel_holds_the_package_and_its_data_and_nothing_else(installed):
    data = {
        Path("data", kind, path)
        for kind in ("tables", "notebooks", "dashboards")
        for path in files(ROOT / kind)
    }
    assert files(installed / "companion") == files(ROOT / "companion") | data
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["companion"]


def test_the_installed_copy_plays_from_its_own_tables(installed, outside):
    found = outside("-c", "from companion.core.files import bundled; print(bundled('tables'))")
    assert Path(found.strip()) == (installed / "companion" / "data" / "tables").resolve()
    outside("-m", "companion", "new", "gossip", "save")
    outside("-m", "companion", "do", "save", "end-round")
    assert json.loads(outside("-m", "companion", "show", "save", "--json"))["view"]["round"] == 2


def test_the_installed_copy_plays_and_solves_a_game_in_one_file(installed, outside):
    Path("mine.py").write_bytes((installed / "companion/data/notebooks/own-game/games/pig.py").read_bytes())
    outside("-m", "companion", "new", "./mine.py", "save")
    assert "Ilse rolls 4" in outside("-m", "companion", "do", "save", "roll", "--dice", "4")
    assert json.loads(outside("-m", "companion", "solve", "shut_the_box", "--json"))["exact"]


def test_the_package_that_authors_copy_passes_its_tests_and_is_on_the_command_line(
    installed, outside, monkeypatch
):
    shutil.copytree(installed / "companion/data/notebooks/own-game", "mine")
    assert " passed" in outside("-m", "pytest", "-q", "mine/test_bluff.py")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(installed), "mine"]))
    monkeypatch.setenv("COMPANION_PACKAGES", "bluff")
    outside("-m", "companion", "new", "bluff", "save")
    assert "Ada dares and" in outside("-m", "companion", "do", "save", "dare", "ada")


@pytest.mark.browser
def test_the_installed_copy_serves_its_own_dashboards(installed, outside, serve, visit):
    server = serve()
    voilas = psutil.Process(server.process.pid).children()
    assert [str(installed.resolve()) in " ".join(child.cmdline()) for child in voilas] == [True, True]
    page = visit(server.gm_link)
    press(page, "Try the example: Court Gossip")
    expect(page.locator(".masthead")).to_contain_text("Round 1")
