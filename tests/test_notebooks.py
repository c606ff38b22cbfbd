"""What nbval cannot see: a notebook's shape, its links, its sliders, and tables other than the standard."""

import re

import pytest

from companion import Session
from companion.core.dials import with_dials
from companion.core.files import bundled, table_files
from companion.play import catalog
from companion.server.lab import prepare
from tests.support.notebooks import cells, run_in_lab

ROOT = bundled("notebooks")
START = ROOT / "start.ipynb"
NOTEBOOKS = sorted(ROOT.glob("*/*.ipynb"))
EDITS = {
    "gossip": {
        "strength.dice": 3,
        "strength.sides": 4,
        "severity.minor": 1,
        "raid.bonus": 4,
        "doubled.rolls": 3,
        "auction.delay": 3,
        "number.thresholds": [1, 3, 5, 7],
    },
    "reign": {"temperament.sting": 1, "erosion.flat": 1, "clock.beats": 60, "needs.decay.security": "2.5"},
    "brokers": {"scum.count": 4, "roles.broker.count": 3, "roles.noble.count": 7},
    "silvereye": {"run.first_target": 300, "run.target_growth": "1.5", "run.hand_size": 9, "run.discards": 3},
}
#: `interact` shows a failure in its own output, where no test would notice it.
EVERY_END = """
import ipywidgets
import matplotlib.pyplot as plt


def to_every_end(function, **controls):
    start = ipywidgets.interactive(lambda **_: None, **controls).kwargs_widgets
    for control in start:
        for end in getattr(control, "options", None) or (control.min, control.max):
            function(**{control.description: end})
            print("Slid", control.description)


def show_labelled():
    for axes in (axes for number in plt.get_fignums() for axes in plt.figure(number).axes):
        assert axes.get_title("left")
        assert not axes.axison or (axes.get_xlabel() and axes.get_ylabel()), axes.get_title("left")
        print("Labelled", axes.get_title("left"))
    plt.close("all")


ipywidgets.interact, plt.show = to_every_end, show_labelled
"""


def name(notebook):
    return notebook.relative_to(ROOT).as_posix()


def links(notebook):
    targets = re.findall(r"\]\(([^)#]+)\)", "\n".join(cells(notebook, "markdown")))
    return {(notebook.parent / target).resolve() for target in targets}


def derived_with(dials, game, lab):
    prepare(lab)
    for file, text in with_dials(table_files(catalog.game(game)), dials).items():
        (lab / "tables" / game / file).write_text(text, encoding="utf-8")
    sources = [source for source in cells(ROOT / game / "odds.ipynb", "code") if "interact(" not in source]
    return run_in_lab(lab, game, sources)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name)
def test_a_notebook_opens_with_its_question_and_ends_with_its_answer(notebook):
    words = cells(notebook, "markdown")
    assert re.match(r"# .+\?\n", words[0])
    assert re.match(r"##? The answer\n\n.+", words[-1])
    assert all(target.is_file() for target in links(notebook))


def test_the_start_page_leads_to_every_notebook():
    assert {target for target in links(START) if target.suffix == ".ipynb"} == set(NOTEBOOKS)
    assert all(target.is_file() for target in links(START))


@pytest.mark.slow
@pytest.mark.parametrize("game", EDITS)
def test_a_derivation_agrees_with_the_game_at_both_ends_of_every_slider(game, tmp_path):
    printed = run_in_lab(tmp_path, game, [EVERY_END, *cells(ROOT / game / "odds.ipynb", "code")])
    assert printed.count("Slid") >= 12


@pytest.mark.slow
@pytest.mark.parametrize("game", EDITS)
def test_a_derivation_follows_edited_tables_and_still_agrees_with_the_game(game, tmp_path):
    followed = {"gossip": "3d4", "reign": "won on beat 60", "brokers": "N = 15", "silvereye": "U = 43"}
    assert followed[game] in derived_with(EDITS[game], game, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dials", "verdict"),
    [
        ({"start.meters.treasury": 400}, "The Treasury has 110 to spare"),
        ({"start.meters.treasury": 20}, "The bills cannot be paid."),
        ({"erosion.flat": 7}, "The king's trust runs out."),
    ],
)
def test_the_reign_derivation_names_what_runs_out(dials, verdict, tmp_path):
    printed = derived_with(dials, "reign", tmp_path)
    assert verdict in printed
    assert not re.search(r"\bnan\b", printed)


@pytest.mark.slow
def test_the_gossip_guide_gives_no_odds_for_attacks_that_are_already_rolled(tmp_path):
    with Session.create(tmp_path / "court.companion", "gossip", seed=1) as game:
        game.do("attacks")
    source = cells(ROOT / "gossip" / "run.ipynb", "code")[-1]
    printed = run_in_lab(tmp_path, "gossip", [source.replace('SAVE = ""', f"SAVE = {str(game.path)!r}")])
    assert "End the round" in printed
    assert "%" not in printed


@pytest.mark.slow
@pytest.mark.parametrize("game", EDITS)
def test_every_figure_of_a_balance_notebook_is_labelled(game, tmp_path):
    sources = cells(ROOT / game / "balance.ipynb", "code")
    printed = run_in_lab(tmp_path, game, [EVERY_END, *sources])
    assert printed.count("Labelled") == "".join(sources).count("chart(") > 0
