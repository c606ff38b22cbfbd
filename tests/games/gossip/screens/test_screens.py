import re

from companion.core.commands import Command
from companion.games.gossip.screens.dashboard import Dashboard
from companion.games.gossip.screens.ledger import graph
from companion.testing import Screen
from tests.games.gossip.court import DICE, edited
from tests.support.cli import companion


def tap(screen, *faces):
    for die, face in enumerate(faces, 1):
        screen.press(f"Die {die} shows {face}")
    return screen


def test_the_gm_steps_through_an_attack_with_real_dice(session):
    gm, ada = Screen.console(session), Screen.board(session, "Ada")
    assert "1 attack 1/3 (33.3%)" in gm.press("Roll for Ada").text
    assert "= 2 → 1 attack" in tap(gm, 3).text
    gm.press("Raid").press("Korrin")
    assert "Attack succeeds 2/3 (66.7%)" in gm.text
    assert "Severe 5/18 (27.8%)" in tap(gm, 3).text
    assert "Korrin was raided" not in ada.text
    assert "9 − DI 5 = 4 → Severe" in tap(gm, 4, 5).text
    assert "1 rumour held back" in gm.press("Done").text
    assert "Korrin was raided" not in ada.text
    tap(gm.press("Roll for Ben"), 1)
    for shown in ("Ada's Tin Mine on Korrin was raided", "You lost to a raid on Korrin", "1 of 3 exposed"):
        assert shown in ada.text
    assert "Round 1: 1 attack on you, and you lost 1. Exposed: Korrin." in ada.text
    gm.press("Done").press("Enter losses").press("Enter losses", damage="200 MS")
    assert "damage: 200 MS" in ada.text


def test_resolving_everyone_and_ending_the_round_take_real_dice(session):
    gm = Screen.console(session).press("Resolve everyone")
    assert "Number of attacks on Ben" in tap(gm, 1).text
    assert "2 of 2 rolled" in tap(gm, 1).press("Done").text
    assert "Number of attacks on Ada" in gm.press("End round 1").press("End round 2").press("Yes").text


def test_one_click_resolves_everyone(session):
    gm = Screen.console(session).press("Roll by roll").press("Resolve everyone")
    assert "2 of 2 rolled" in gm.text
    assert "Round 2" in gm.press("End round 1").text


def test_every_trigger_has_a_form_that_publishes(session):
    gm = Screen.console(session)
    forms = {
        "Successful raid": {"location": "Korrin"},
        "Rich Planet changes hands": {"player": "Ben", "location": "Ophir"},
        "Extravagant bid": {"player": "Ben", "place": "Nova", "bid": "900", "liquid": "100"},
        "Assassination": {"player": "Ada", "name": "Orlo", "role": "elector"},
        "Warmaster falls in battle": {
            "player": "Ada",
            "role": "warmaster",
            "attack": "raid",
            "involvement": "leading",
        },
        "Troops to Kaitain": {"player": "Ada"},
        "Liquidation": {"player": "Ada", "amount": "7000"},
        "Crushing battle": {"player": "Ada", "result": "loss", "attack": "seizure"},
    }
    for count, (label, values) in enumerate(forms.items(), 1):
        assert gm.press(label).press("Start the rumour", **values).error is None
        tap(gm, 6, 6).press("Done")
        assert len(session.log("public", kinds=["rumour"])) == count


def test_a_player_plants_a_rumour_and_the_gm_rewords_it(session):
    gm, ben = Screen.console(session), Screen.board(session, "Ben")
    assert "Waiting for the GM" in ben.press("Send to the GM", text="Lyonesse is for sale").text
    for screen in (ben, gm.press("Plant a rumour")):
        assert "Word is that ‹location› was raided." in screen.text
    assert "would confirm the guess" in gm.text
    gm.press("Reword").press("Publish", text="A palace is for sale")
    assert "A palace is for sale" in Screen.board(session, "public").text


def test_the_gm_edits_the_roster_on_screen(session):
    gm = Screen.console(session).press("Roster").press("Post a legion on Korrin")
    gm.press("Edit Korrin").press("Save location", militia="2")
    gm.press("Edit Ada").press("Save player", combat="4")
    gm.press("Add a player").press("Add a player", player="Cy", homeworld="Nod")
    assert gm.error is None
    assert session.view("Ada")["you"]["locations"]["Korrin"]["defence"]["raid"] == 6 + 2 + 2
    assert list(session.view("Cy")["you"]["locations"]) == ["Nod"]


def test_the_gm_closes_an_auction_on_screen(session):
    session.do("attacks Ada", dice=[3, 5, 1, 2])
    session.do("set round 3")
    assert "Up for auction: the Tin Mine on Korrin" in Screen.board(session, "Ben").text
    Screen.console(session).press("Enter the winning bid").press("Close the auction", player="Ben", bid="500")
    assert "Korrin" in session.view("Ben")["you"]["locations"]


def test_the_ledger_links_each_location_to_whoever_knows_of_it(session):
    session.do("rumour raid location=Korrin", dice=DICE["minor"])
    session.do("reveal Ophir to=Ben")
    edges = graph(session.view()["ledger"]).edges(data="how")
    told = {(place, who, how) for (_, place), (_, who), how in edges if how != "holds"}
    assert told == {("Korrin", "Everyone", "public"), ("Ophir", "Ben", "private")}
    assert len(Screen.console(session).press("Who knows what").soup.select(".gossip-ledger path")) == 5 + 2


def test_the_dashboard_follows_its_sliders_and_tables():
    dashboard = Screen(Dashboard)
    assert "Severe 5/18 (27.8%)" in dashboard.text
    assert "Severe 1/12 (8.3%)" in dashboard.change("intrigue", "4").text
    assert "Attacked leaves out" not in dashboard.text
    assert "Add a location" in dashboard.change("locations", "1").text
    for shown in ("Attacked 44.0%", "No attacks 1/2", "Attacked leaves out the 6.0% chance"):
        assert shown in dashboard.text
    harsher = edited("gossip.toml", "severe = 4", "severe = 3")
    assert "Severe 5/12 (41.7%)" in Screen(lambda: Dashboard(harsher)).text


def test_a_round_from_the_command_line(session):
    assert (
        companion(
            "do", session.path, "--dice", "4,5", "rumour", "raid", "player=Ada", "location=Lyonesse"
        ).code
        == 0
    )
    assert companion("do", session.path, "attacks").code == 0
    assert companion("do", session.path, "end-round").code == 0
    shown = companion("show", session.path, "--seat", "Ben", "--json").json
    assert "The whole court knows that Ada's Palace on Ada's Homeworld was raided." in shown["log"]
    assert shown["view"]["round"] == 2
    assert "Lyonesse" not in str(shown)


def test_emptying_an_input_of_the_edit_form_erases_that_value(session):
    gm = Screen.console(session).press("Roster").press("Edit Ophir")
    assert gm.press("Save location", asset="", income="").error is None
    ophir = session.view()["players"]["Ada"]["locations"]["Ophir"]
    assert (ophir["asset"], ophir["income"], ophir["liquid"]) == ("", None, 1000)
    assert session.log("Ada")[-1].text == "Ophir: Asset is now blank, Income is now blank."
    gm.press("Edit Ophir").press("Save location", legions="1")
    assert session.log("Ada")[-1].text == "Ophir: Legions is now 1."


def test_no_form_is_refused_in_command_syntax(session):
    gm, refusals = Screen.console(session), []
    for option in session.options():
        if option.group == "Rumours":
            picks = {f.name: next(iter(f.choices)) for f in option.fields if f.choices and not f.optional}
            for values in ({}, picks):
                gm = Screen.console(session).press(option.label).press("Start the rumour", **values)
                refusals.append(gm.error or "")
    assert "The location is needed." in refusals
    assert not re.search(r"\w=", " ".join(refusals))


def test_the_gm_is_asked_to_mend_the_roster_after_a_seizure(session):
    session.do("rumour crushing attack=seizure result=victory location=Korrin", dice=DICE["none"])
    gm = Screen.console(session)
    assert "Has Ada lost a location?" in gm.text
    gm.press("Transfer a location").press("Transfer a location", player="Ben")
    assert "Korrin" in session.view("Ben")["you"]["locations"]
    assert "Has Ada lost a location?" not in gm.text


def test_a_long_bulletin_says_that_there_is_more_and_shows_it(session):
    session.do_all([Command(("plant", f"Tale {n}.")) for n in range(101)])
    board = Screen.board(session, "public")
    assert "Only the latest 100 are shown" in board.text
    assert "Tale 0." not in board.text
    assert "Tale 0." in board.press("Show older ones").text
    assert "Only the latest" not in board.text


def test_each_rounds_bulletin_is_copied_ready_to_post(session):
    def copied():
        return [button["data-copy"] for button in gm.buttons("Copy as")]

    session.do("plant [b]Lyonesse[/b] *burns*")
    session.do("attacks Ada", dice=[3, 5, 1, 2])
    session.do("note A secret")
    session.do("set round 3")
    gm = Screen.console(session).press("Bulletin")
    assert copied() == [
        "## Court bulletin: round 1\n\n**Rumours**\n\n- \\[b\\]Ada's Homeworld\\[/b\\] \\*burns\\*\n",
        "[b]Court bulletin: round 1[/b]\n\n[b]Rumours[/b]\n[list]\n"
        "[*][\u200bb]Ada's Homeworld[\u200b/b] *burns*\n[/list]\n",
    ]
    gm.change("bulletin-round", "3")
    assert copied()[0].endswith("round 3\n\n**Auctions**\n\n- Up for auction: the Tin Mine on Korrin.\n")


def test_an_open_edit_form_does_not_write_back_what_has_changed_since(session):
    gm = Screen.console(session).press("Roster").press("Edit Ada")
    session.do("edit-player Ada combat=5")
    gm.press("Save player", intrigue="4")
    assert session.log("Ada")[-1].text == "Ada: Intrigue is now 4."
