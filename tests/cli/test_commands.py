import shutil

import pytest

from companion.core.files import bundled
from companion.play import catalog
from tests.support.cli import companion


@pytest.fixture
def save(bluff):
    return bluff.path


@pytest.fixture
def tables(tmp_path):
    return shutil.copytree(bundled("tables"), tmp_path / "tables")


def test_a_game_is_played_previewed_undone_and_redone(save):
    assert "nothing was saved" in companion("do", save, "--preview", "dare", "Ada").out
    played = companion("do", save, "--dice", "6,6,2", "dare", "ada").out
    assert "2d6 rolled 6 + 6 = 12" in played
    shown = companion("show", save, "--seat", "ben", "--json").json
    assert (shown["game"], shown["view"]["scores"]["Ada"], shown["log"][-1]) == (
        "bluff",
        1,
        "Ada dares and scores.",
    )
    assert "Everyone may already have seen" in companion("undo", save).out
    assert "Ada 0" in companion("show", save).out
    assert companion("redo", save, "--json").json == {"redone": "dare ada"}
    assert "Ada dares and scores." in companion("export", save, "--seat", "public", "--format", "bbcode").out


def test_acting_as_a_player_shows_only_what_they_learn(save):
    assert "rolled" not in companion("do", save, "--as", "Ada", "dare", "Ada").out


def test_seats_lists_links_and_reissues_one(save):
    before = companion("seats", save, "--json").json
    assert list(before) == ["public", "Ada", "Ben", "Cy"]
    assert f"/?seat={before['Ben']}" in companion("seats", save).out
    after = companion("seats", save, "--reissue", "Ben", "--json").json
    assert [seat for seat in before if before[seat] != after[seat]] == ["Ben"]


def test_a_note_may_hold_negative_numbers_and_cannot_steer_the_terminal(save):
    assert companion("do", save, "note", "-5", "\x1b[2J").out == "Note: -5 \ufffd[2J\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("do {} dare Zed", "no player called “Zed”"),
        ("do {} --as Zed dare Ada", "no seat called “Zed”"),
        ("do {} --dice 4,five dare Ada", "'five' is not a whole number"),
        ("do {} --dice 4,7,1 dare Ada", "d6 cannot show 7"),
        ("do {} --dice 4 dare Ada", "More dice are needed"),
        ("do {} --previw note x", "no option --previw"),
        ("do {} set luck 3", "no value to set called “luck”"),
        ("undo {}", "nothing to undo"),
        ("export {} --format pdf", "no format called “pdf”"),
        ("new bluff {}", "already exists"),
        ("new chess {}2", "no game called “chess”"),
        ("new bluff {}2 --set speed=3", "no dial called “speed”"),
        ("new bluff {}2 --players missing.csv", "missing.csv: cannot be read"),
        ("new bluff {}2 --tables nowhere", "nowhere: cannot be read as a folder"),
        ("show {}2", "no save at"),
        ("simulate reign --policy lazy", "no policy called “lazy”"),
        ("simulate reign -n 0", "at least 1"),
        ("simulate reign -n many", "-n"),
        ("claims freeplay", "has no “claims”"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_a_refusal_exits_with_2_says_why_once_and_changes_nothing(save, words, cause):
    before = {path: path.read_bytes() for path in save.parent.iterdir()}
    run = companion(*(word.format(save) for word in words.split()))
    assert (run.code, run.out) == (2, "")
    assert cause in run.err
    assert len(run.err.splitlines()) == 1
    assert {path: path.read_bytes() for path in save.parent.iterdir()} == before


def test_the_bundled_tables_pass_their_check():
    checked = " ".join(report["checked"] for report in companion("check", bundled("tables"), "--json").json)
    assert all(catalog.game(name).title in checked for name in catalog.PACKAGES)


def test_check_names_the_file_row_and_field_from_any_level(tables):
    roster = tables / "gossip" / "roster.csv"
    lines = roster.read_text(encoding="utf-8").splitlines()
    cells = lines[1].split(",")
    cells[lines[0].split(",").index("diplomacy")] = "lots"
    roster.write_text("\n".join([lines[0], ",".join(cells), *lines[2:]]), encoding="utf-8")
    alone = shutil.copy(roster, tables.parent / "friends.csv")
    for path in (tables, tables / "gossip", roster, alone):
        run = companion("check", path)
        assert run.code == 2
        assert ".csv, row 2, field diplomacy" in run.err


def test_the_lab_is_laid_out_in_the_data_folder_by_default(data_folder, monkeypatch):
    launched = []
    monkeypatch.setattr("companion.server.lab.launch", lambda folder, extra: launched.append(folder))
    assert [companion("lab").code for _ in range(2)] == [0, 0]
    assert launched == [data_folder / "lab"] * 2
    assert (data_folder / "lab" / "tables" / "gossip" / "roster.csv").is_file()


def test_check_knows_a_save(save):
    assert "a save of Bluff" in companion("check", save).out


def test_claims_cover_every_game_that_makes_them(tables):
    claims = companion("claims", "--json").json
    assert {claim["game"] for claim in claims} == {"gossip", "reign", "brokers", "silvereye"}
    assert {claim["verdict"] for claim in claims} == {"holds", "approximate", "false"}
    gossip = [claim for claim in claims if claim["game"] == "gossip"]
    assert companion("claims", "--tables", tables / "gossip", "--json").json == gossip


@pytest.mark.parametrize("game", catalog.having("simulate"))
def test_a_simulation_is_an_estimate_that_its_seed_repeats(game):
    first, second = (companion("simulate", game, "-n", 4, "--seed", 3, "--json").json for _ in range(2))
    assert first.pop("seconds") > 0 < second.pop("seconds")
    assert first == second
    assert first["interval"][0] <= first["wins"] / first["n"] <= first["interval"][1]


def test_a_new_game_refuses_a_value_that_is_set_twice(tmp_path):
    run = companion("new", "pig", tmp_path / "save", "--set", "goal=10", "--set", "goal=20")
    assert (run.code, run.err.strip()) == (2, "goal is set twice, to 10 and to 20.")
