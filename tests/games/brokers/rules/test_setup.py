"""Rosters, tables, and the moderator's own commands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.chance import SeededChance
from companion.core.errors import CompanionError, Refusal, TableError
from companion.core.game import Setup
from companion.core.sheets import parse_delimited
from companion.games.brokers.game import GAME
from companion.saves import Session
from tests.games.brokers.table import FILES, HOSTAGE, TABLES, Table, edited, roster
from tests.support.cli import companion

FIVE = "player,role,alignment\nAnn,noble,\nBo,broker,\nCy,official,\nDi,official,\nEd,official,\n"


def deal(text, seed=0, **settings):
    return GAME.start(TABLES, Setup(parse_delimited(text, "r.csv"), settings), SeededChance(seed))[0]


def test_three_of_fourteen_are_dealt_scum_by_the_seed():
    deals = {tuple(deal(FILES["roster.csv"], seed).living_scum()) for seed in range(40)}
    assert {len(scum) for scum in deals} == {3}
    assert {seat for scum in deals for seat in scum} == set(range(14))


def test_other_rosters_get_their_share_of_scum_or_the_number_asked_for():
    assert len(deal(FIVE).living_scum()) == 1
    assert len(deal(FIVE, scum=2).living_scum()) == 2


def test_given_alignments_are_kept_and_full_titles_are_read():
    text = FIVE.replace("Bo,broker,", "Bo,Power Broker,SCUM").replace(
        "Cy,official,", "Cy,Court Official,town"
    )
    dealt = [deal(text, seed, scum=2).living_scum() for seed in range(10)]
    assert all(1 in scum and 2 not in scum for scum in dealt)


def test_random_roles_fill_the_tables_counts():
    state = deal("player,role\nAnn,noble\n" + "".join(f"P{number},random\n" for number in range(13)))
    assert sorted(player.role[0] for player in state.players) == list("bbbbnnnnnooooo")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FIVE.replace("broker", "baker"), "row 3, field role"),
        (FIVE.replace("Cy", "ann"), "already in row 2"),
        (FIVE.replace("Ann", "Capital"), "name of a place"),
        (FIVE.replace(",\n", ",town\n"), "everyone town"),
        (FIVE.replace("official,", "official,scum"), "won already"),
        ("player,role\nAnn,noble\n", "3 to 100 players"),
        ("player\nAnn\n", "headed role"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(text, cause):
    with pytest.raises(CompanionError, match=cause):
        deal(text)


@given(
    st.lists(
        st.lists(st.sampled_from(["noble", "random", "scum", "town", ""]) | st.text(max_size=4), max_size=3)
    )
)
def test_any_roster_gives_a_game_or_our_own_error(rows):
    try:
        players = deal(FIVE + "\n".join(map(",".join, rows))).players
    except CompanionError:
        return
    assert players[0].name == "Ann"


def test_a_game_without_nobles_or_brokers_still_runs():
    players = parse_delimited("player,role,alignment\nA,official,scum\nB,official,town\nC,official,town", "r")
    game = Table("A operative assassinate B at capital", players=players)
    assert "operative kidnap" not in Table(players=players).options("A")
    assert game.play("lockdown").view()["winner"] == "scum"


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("actions.csv", "journey,fast", "journey,quick", "row 2, field speed"),
        ("actions.csv", "\nvote,", "\nkill,", "already in row"),
        ("actions.csv", "masterless,weekly,burst", "masterless,weekly,slow", "public burst"),
        ("roles.csv", "Noble,5,2,1", "Noble,5,2,3", "at most 2 followers"),
        ("rules.toml", "count = 3", "count = 7", "fewer than half"),
        ("rules.toml", '"1/4"', '"5/4"', "between 0 and 1"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(name, old, new, cause):
    with pytest.raises(TableError, match=f"{name}.*{cause}"):
        edited(name, old, new)


@pytest.mark.parametrize("quote", ['"', ""])
def test_names_may_hold_spaces_and_keywords_whether_quoted_or_not(quote):
    game = Table(players=roster(N1="Man at Arms", O1="Man", N2="O’Neil"))
    game.play(f'B2 kidnap {quote}man at arms{quote} at {quote}Man at Arms{quote} to "o\'neil"')
    assert (
        game.view()["orders"][0]["text"] == "kidnap Man at Arms from Man at Arms’s castle to O’Neil’s castle"
    )


def test_the_moderator_sees_who_has_not_sent_orders():
    game = Table("O1 investigate-plots; O2 pass; B2 say brokers hello")
    assert {"O1", "O2", "B2"} & set(game.view()["waiting"]) == {"B2"}
    assert len(game.play("lockdown").view()["waiting"]) == 14


def test_a_replacement_inherits_the_castle_the_orders_and_the_log(tmp_path):
    with Session.create(tmp_path / "game", "brokers", players=roster()) as session:
        session.do("say scum our secret", seat="B1")
        session.do("travel N5 hidden", seat="B2")
        old_link = session.tokens()["N5"]
        session.do("replace N5 with Lady Grey")
        session.do("lockdown")
        assert session.seat_of(old_link) is None
        assert session.view()["players"]["B2"]["location"] == "Lady Grey"
        assert any("our secret" in entry.text for entry in session.log("Lady Grey"))
        with pytest.raises(Refusal, match="already been used"):
            session.do("replace O1 with n5")


def test_a_removed_player_counts_as_dead_and_loses_the_seat():
    game = Table(f"{HOSTAGE} remove N1")
    assert (game["N1"]["alive"], game["O1"]["location"]) == (False, "capital")
    assert "N1" not in GAME.seats(game.at.state)
    assert "no player called “N1”" in game.refusal("remove N1")


def test_the_moderator_can_end_a_game_early():
    assert "Nobody wins" in Table("end-game nobody").heard()


def test_overriding_the_week_moves_the_calendar_with_it():
    assert Table("B2 assassinate O1 at capital; set week 7").view()["orders"][0]["due"] == 9


def test_a_script_can_drive_a_game_from_the_command_line(tmp_path):
    save, players = tmp_path / "game.db", tmp_path / "players.csv"
    players.write_text(FIVE.replace("Ed,official,", "Ed,official,scum"))
    assert companion("new", "brokers", save, "--players", players, "--seed", 1).code == 0
    for seat, order in [("Ann", "travel Ann hidden"), ("Ed", "assassinate Bo at capital by operative")]:
        assert companion("do", save, "--as", seat, *order.split()).code == 0
    assert companion("do", save, "--as", "Cy", "lockdown").code == 2
    assert companion("do", save, "lockdown").code == 0
    view = companion("show", save, "--json").json["view"]
    assert view["week"] == 2
    assert view["players"]["Ann"].items() >= {"alive": True, "location": "Ann", "guard": False}.items()
    assert view["players"]["Bo"]["followers"] == 0
