import pytest

from companion.core.errors import Refusal
from companion.core.sheets import parse_sheet
from companion.evening import views
from companion.evening.encounters import encounter_sheet
from companion.evening.party import party_sheet, party_words, sheet_words
from companion.saves import Session
from companion.testing import Screen
from tests.evening.test_turns import acting, known
from tests.support.cli import companion

GOBLINS = "foe Goblin count=3 HP=7 AC=15 Attack=d20+STR STR=4 Damage=d6+2 order=d20+2"


def shown(session, seat="gm"):
    return companion("show", session.path, "--seat", seat, "--json").json


def read(session, text):
    return session.do(["encounter", "read", *sheet_words(parse_sheet(text.encode(), "Cave.csv"))]).events


def test_foes_come_numbered_with_trackers_that_are_the_gms_alone(session):
    session.do(GOBLINS, dice=[3, 18, 10])
    assert [(turn["name"], turn["score"]) for turn in shown(session, "Ilse")["order"]] == [
        ("Goblin 2", 20),
        ("Goblin 3", 12),
        ("Goblin 1", 5),
    ]
    assert (session.trackers()["HP (Goblin 1)"], session.trackers("Ilse")) == (7, {})
    assert session.do("roll Attack 'foe=Goblin 2'", dice=[9]).events[0].data["total"] == 13
    session.do("track HP by=-4 'to=Goblin 1,Goblin 3'"), session.do("mark 'Goblin 1' Prone")
    assert [session.trackers()[f"HP (Goblin {n})"] for n in (1, 2, 3)] == [3, 7, 3]
    assert [entry.kind for entry in session.log("Ilse")[1:]] == ["turn"]
    session.do("turn reveal 'Goblin 1'")
    seen = shown(session, "Ilse")
    assert (seen["trackers"], seen["marks"]) == ({"HP (Goblin 1)": 3}, {"Goblin 1": ["Prone"]})
    with pytest.raises(Refusal, match="Only the GM"):
        session.do("track 'HP (Goblin 1)' by=-3", seat="Ilse")
    session.do("foe goblin"), session.do("turn remove 'Goblin 1'")
    assert list(session.position().evening().foes) == ["Goblin 2", "Goblin 3", "goblin 4"]
    assert ("HP (Goblin 1)" in session.trackers(), shown(session)["marks"]) == (False, {})


def test_a_foe_at_0_is_skipped_and_a_player_is_not(session):
    for line in (
        "foe Rat HP=2 order=9",
        "turn add Ilse 5",
        "track HP 0 of=9 to=Ilse",
        "foe Bat HP=2 order=1",
    ):
        session.do(line)
    session.do("track HP by=-5 to=Rat")
    assert acting(session, 3) == ["Ilse", "Bat", "Ilse"]
    session.do("track HP fill=yes to=Rat,Ilse")
    assert (acting(session, 2), session.trackers("Ilse")) == (["Bat", "Rat"], {"HP": 9})


@pytest.mark.parametrize(
    "taking", ["join Lurker", "rename Ilse lurker", ["party", "player,Luck\nLurker,1\n"]]
)
def test_a_player_who_takes_a_foes_name_gets_nothing_of_it(session, taking):
    session.do("foe Lurker HP=30 Bite=d6 hidden=yes"), session.do("mark Lurker Hungry"), session.do(taking)
    seen = shown(session, "Lurker")
    assert not {"HP", "Bite", "Hungry"} & {
        *seen["trackers"],
        *seen.get("saved_rolls", ()),
        *str(seen).split("'"),
    }
    assert session.trackers()["HP (Lurker′)"] == 30


def test_no_refusal_names_a_hidden_foe_to_a_player(session):
    session.do("foe Lurker HP=30 Bite=d6 hidden=yes")
    for line in ("track HP 1 to=Lurke", "track HP 1 from=Lurke", "roll Bite foe=Lurke", "mark Lurke X"):
        with pytest.raises(Refusal) as refusal:
            session.do(line, seat="Ilse")
        assert "Lurker" not in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("foe Imp count=101", "at most 100"),
        ("foe Imp HP=2d6", "needs a number"),
        ("foe Imp Attack=+4", r"as in d20\+4"),
        ("foe Imp HP=many", "Imp’s HP"),
        ("foe Imp HP=3 hp=4", "given twice"),
        ("foe Imp order=d20+DEX", "gives DEX"),
        ("foe gm", "built-in seat"),
        ("track HP by=-1 to=Ilse,Nobody", "no player or foe called"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(session, line, message):
    with pytest.raises(Refusal, match=message):
        session.do(line)
    assert not session.can_undo()


def test_a_condition_lasts_whole_turns_of_its_bearer_and_betrays_no_hidden_turn(session):
    for line in ("turn add Ilse 9", "foe Shade order=7 hidden=yes", "foe Rat order=5", "turn next"):
        session.do(line)
    session.do("mark Ilse,Rat Slow rounds=1")
    seen = []
    for _ in range(5):
        session.do("turn next")
        seen.append(
            tuple("".join(mark.owner[0] for mark in known(session, seat).marks) for seat in ("gm", "Odile"))
        )
    assert seen == [("IR", "I"), ("IR", "I"), ("I", "I"), ("", "I"), ("", "")]


def test_a_bar_goes_below_0_where_it_is_told_to(session):
    session.do("track HP 3 of=9 least=-10 to=Ilse"), session.do("track HP -2 of=9 to=Odile")
    session.do("track HP by=-20 to=Ilse,Odile")
    assert session.trackers() == {"HP (Ilse)": -10, "HP (Odile)": -2}


def test_an_encounter_is_secret_until_it_is_brought_in_with_initiative(session):
    session.do("keep Initiative d20+5", seat="Ilse")
    before = session.log("Ilse")
    session.do(f"encounter add Ambush {GOBLINS[4:]}"), session.do("encounter add ambush Boss HP=20 order=30")
    assert (session.log("Ilse"), known(session).order) == (before, [])
    session.do("encounter start Ambush", dice=[1, 2, 3, 10, 9, 8, 7])
    assert [turn.score for turn in known(session).order] == [30, 15, 9, 8, 7, 5, 4, 3]
    session.do("turn next"), session.do("encounter start Ambush")
    assert (len(known(session).order), known(session).round) == (12, 1)
    session.do(["track", "HP", "0", f"to={','.join(session.position().evening().foes)}"])
    session.do("encounter start Ambush")
    assert (len(known(session).order), known(session).round) == (8, 0)


def test_a_sheet_of_encounters_reads_as_people_type_it(session):
    text = "My foes\n\nEncounter;Name;Qty;Max HP;HP;Init;Notes\nFord;Orc;2;15;9;d20;Angry\n"
    text += ";Wolf;;;11;12\nInn;Thug\n"
    assert read(session, text)[-1].text.endswith("the text under Notes.")
    prepared = session.position().evening().prepared.encounters
    rows = {
        name: [(row.name, row.count, row.order, row.cells) for row in rows] for name, rows in prepared.items()
    }
    assert rows == {
        "Ford": [("Orc", 2, "d20", {"HP": "9 of 15"}), ("Wolf", 1, "12", {"HP": "11"})],
        "Inn": [("Thug", 1, "", {})],
    }
    with pytest.raises(Refusal, match=r"row 2: Attack needs.*\nrow 3: Bat’s AC.*\nrow 3: Attack needs"):
        read(session, "name,AC,To Hit\nRat,1,+2\nBat,high,+3\n")


def test_a_bestiarys_cells_are_read(session):
    read(
        session,
        "Name,Hit Points,Armor Class,Damage\n"
        "Orc,13 (2d8+4),15 (shield),5 (1d6+2) cut plus 3 (d6) fire.\nRat,2.0,9,d4 fire\n",
    )
    rows = session.position().evening().prepared.encounters["Cave"]
    assert [list(row.cells.values()) for row in rows] == [["13", "15", "1d6+2+d6"], ["2", "9", "d4"]]


def test_a_trackers_name_in_damage_is_no_kind_of_damage(session):
    session.do("foe Orc STR=3 'Damage=d1 + STR'")
    assert session.do("roll Damage foe=Orc").events[0].data["total"] == 4


def test_hp_and_hit_points_are_one_and_a_foe_without_either_shows_its_clock(session):
    session.do("foe Bones 'Hit Points=13'"), session.do("track HP 9 to=Ilse")
    Screen.console(session).press("Tick Bones").press("Tick Ilse").press("Take away", amount="5")
    session.do("foe Watch 'Resolve=1 of 4 clock' Tier=2"), session.do("turn reveal Watch")
    assert session.trackers("Ilse") == {"HP": 4, "Resolve (Watch)": 1}
    assert session.trackers()["Hit Points (Bones)"] == 8


def test_a_hidden_foe_never_rolls_openly_from_the_screen(session):
    session.do("foe Rat Bite=d4"), session.do("foe Wight Drain=d6 hidden=yes")
    gm = Screen.console(session).press("– Rat").press("Roll openly").press("Bite").press("Close")
    gm.press("Wight hidden").press("Drain")
    assert [entry.scope for entry in session.log(kinds=["roll"])] == ["public", "gm"]


def test_a_request_for_initiative_stands_in_for_a_roll_and_ends_with_its_purpose(session):
    session.do("encounter add Den Rat order=3"), session.do("ask Ilse,Odile order=yes")
    session.do("encounter start Den")
    assert {turn.name for turn in known(session).order} == {"Rat", "Marlow", "Tancred"}
    session.do("turn add Ilse 4")
    assert [each.roll.owner for each in known(session).requests] == ["Odile"]
    session.do("turn clear")
    assert known(session).requests == []


def test_an_open_foes_number_betrays_no_hidden_one(session):
    session.do("foe Guard count=2 HP=9 hidden=yes"), session.do("foe Guard count=2 HP=5")
    assert [turn.name for turn in known(session, "Ilse").order] == ["Guard 1", "Guard 2"]
    assert [session.trackers()[f"HP (Guard {n})"] for n in range(1, 5)] == [5, 5, 9, 9]


def test_each_player_rolls_their_own_initiative_unless_dice_are_named(session):
    session.do(["party", "player,Init\nIlse,2d6\nMarlow,+3\nOdile,+1\n"])
    session.do(["party", "player,Init\nOdile,d4\n"])
    session.do("turn roll", dice=[6, 6, 10, 4, 7])
    assert [(turn.name[0], turn.score) for turn in known(session).order] == [
        ("M", 13),
        ("I", 12),
        ("T", 7),
        ("O", 4),
    ]
    assert session.trackers("Odile") == {}
    session.do("ask public order=yes")
    assert [each.roll.expression for each in known(session).requests] == ["2d6", "d20+Init", "d4", "d20"]


def test_the_party_and_the_encounters_read_back_the_same(session, tmp_path):
    for line in (
        "rename Odile '=Od, the Bold'",
        "track Doom 1 of=6 as=clock",
        "track Food -3 to=public",
        "keep Omen d6+Doom",
    ):
        session.do(line)
    own = [
        "track HP -2 of=9 least=-9",
        "track 'Max HP' 4",
        "track Name 1",
        "track Ki 2 of=3 as=number",
        "track Hit 1",
    ]
    own += [
        "keep Hit d20+stat+X stat=Ki X=2 to=gm",
        "keep Flat Ki+2",
        "keep Pool '3d6>4' dialect=roll20",
        "keep Bane -d4",
    ]
    for line in own:
        session.do(line, seat="Ilse")
    session.do("track hp 5", seat="Marlow")
    (
        session.do(f"encounter add '+Ambush' {GOBLINS[4:]} Bane=-d4"),
        session.do("encounter add Den Wolf HP=3/9 hidden=yes"),
    )
    at = session.position()
    old = at.evening()
    party = parse_sheet(party_sheet(old, at.players).encode(), "party.csv")
    with Session.create(tmp_path / "next", "freeplay", players=party) as following:
        read(following, encounter_sheet(old)), following.do(["party", *party_words(party)])
        new = following.position().evening()
        assert (following.position().players, following.log(kinds=["party"])) == (at.players, [])
        for part in ("trackers", "rolls"):
            assert sorted(getattr(new, part), key=repr) == sorted(getattr(old, part), key=repr)
        assert new.prepared == old.prepared
    assert "\n'=Od" in companion("sheet", session.path, "party").out.replace('"', "")


def test_a_second_request_waits_beside_the_first(session):
    session.do("ask Ilse,Odile d20 order=yes"), session.do("ask Ilse d20+1 for=Sneak")
    session.do("roll d20+1", seat="Ilse", dice=[3]), session.do("roll d20", seat="Ilse", dice=[17])
    answers = [(each.roll.owner, each.topic, each.answer) for each in known(session).requests]
    assert answers == [("Ilse", "turn order", "17"), ("Odile", "turn order", None), ("Ilse", "Sneak", "4")]
    assert [turn.score for turn in views.view(session.position().evening(), "gm").order] == [17]
