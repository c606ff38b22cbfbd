import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.games import reign
from companion.games.reign.game import GAME
from companion.games.reign.model.state import Reign
from tests.games.reign.courts import TABLES, Table, deck_of
from tests.support.cli import companion


def test_players_vote_and_may_change_their_minds_but_the_gm_decides():
    table = Table(tutorial=True).do("vote 1", "vote 2", seat="Ann").do("vote 2", seat="Bo")
    assert [choice["votes"] for choice in table["card"]["choices"]] == [[], ["Ann", "Bo"]]
    assert "0 of 2 voted for it" in table.do("choose 1").told
    assert table.state.votes == {}


@pytest.mark.parametrize(
    ("seat", "words", "cause"),
    [
        ("Ann", "choose 1", "the GM decides"),
        ("gm", "vote 1", "Players vote"),
        ("public", "vote 1", "only watch"),
        ("Ann", "vote 3", "no choice called “3”. Choose from: 1, 2"),
        ("gm", "choose 0", "no choice called “0”"),
        ("gm", "choose", "The choice is needed"),
        ("gm", "chose 1", "Did you mean choose"),
        ("gm", "order security 10 merchant-grain", "no supplier of Security"),
        ("gm", "order security none", "no standing order"),
        ("gm", "improvise title=T choice1=A choice2=B 'effects1=prestig +1'", "Did you mean prestige"),
        ("gm", "improvise title=T choice1=A choice2=B effects1=prestige", "a meter and an amount"),
        (
            "gm",
            "improvise title=T choice1=A choice2=B effects1=treasury-1 effects2=treasury-2",
            "always legal",
        ),
        ("gm", "improvise title=T choice1=A choice2=B effects3=trust+1", "Choice 3 needs a label"),
    ],
)
def test_a_refusal_names_its_cause(seat, words, cause):
    with pytest.raises(Refusal, match=cause):
        Table(tutorial=True).do(words, seat=seat)


def test_an_improvised_card_survives_a_reload_and_takes_labels_for_meters():
    table = Table().offer("King’s Trust +5; clergy control 7, Splendour −4")
    table.state = Reign.model_validate_json(table.state.model_dump_json())
    assert table.do("choose 1")["trust", "splendour"] == (51, 50)
    assert table["control"]["clergy"] == 21


def test_the_queue_is_bounded():
    with pytest.raises(Refusal, match="12 cards are waiting"):
        Table().do(*["deal whale"] * 13)


def test_setting_trust_ends_a_reign_and_takes_it_up_again():
    table = Table(trust=0)
    assert table["status"] == "lost"
    assert table.set(trust=9).do("advance")["status", "beat"] == ("playing", 1)


def test_the_family_variant_takes_its_own_names():
    table = Table(reign.load_tables("family")).do("seat Kitchen aunts", "source paid sitter")
    assert table["rooms"]["inner-2"]["occupant"] == "nobility"
    assert "Childcare +36" in table.told


def test_tables_that_lack_the_open_card_cannot_be_adopted():
    other = GAME.load_tables(deck_of(("card", "only", "effects = {}", "effects = {}")))
    with pytest.raises(Refusal, match="whale is open"):
        GAME.adopt(other, Table().do("deal whale").state)
    with pytest.raises(Refusal, match="has passed"):
        GAME.adopt(TABLES.tuned({"clock.beats": 30}), Table(beat=30).state)


VERBS = ["choose", "advance", "run", "source", "seat", "furnish", "order", "deal", "improvise", "vote"]
WORDS = ["1", "inner-1", "clergy", "security", "none", "church-men", "title=a", "choice1=b", "choice2=c"]
word = st.one_of(st.sampled_from(WORDS), st.text(max_size=12), st.text(max_size=12).map("effects1={}".format))


@given(st.sampled_from(VERBS), st.lists(word, max_size=5), st.booleans())
def test_any_words_give_a_result_or_a_refusal(verb, words, tutorial):
    table, command = Table(tutorial=tutorial), Command((verb, *words))
    before = table.state.model_dump()
    try:
        GAME.check(TABLES, table.state, command)
    except Refusal:
        assert table.state.model_dump() == before
    else:
        assert table.state.model_dump() == before
        assert GAME.apply(TABLES, table.state, command, table.chance)


def test_the_command_line(tmp_path):
    save = tmp_path / "court.companion"
    assert companion("new", "reign", save, "--set", "tutorial=false").code == 0
    for words in ("advance 7", "set control.clergy 40"):
        assert companion("do", save, *words.split()).code == 0
    view = companion("show", save, "--json").json["view"]
    assert (view["beat"], view["status"], view["card"], view["splendour"]) == (7, "playing", None, "46/5")
    assert view["control"] == {"nobility": "63/5", "clergy": 40, "merchants": "43/5"}
    assert companion("do", save, "choose", "1").code == 2

    words = ("simulate", "reign", "-n", 12, "--seed", 4, "--policy", "random", "--json")
    assert companion(*words).json["breakdowns"] == companion(*words, "--stepwise").json["breakdowns"]


def test_a_need_or_control_can_be_set_to_a_fraction_as_the_view_writes_it(tmp_path):
    save = tmp_path / "court.companion"
    companion("new", "reign", save)
    assert companion("do", save, "set", "splendour", "46/5").code == 0
    assert "was 9.2 and is set to 12.5" in companion("do", save, "set", "splendour", "12.5").out
    assert companion("do", save, "set", "control.clergy", "69.8").code == 0
    for key, value in [*(("splendour", bad) for bad in ("1/3", "100.1", "x", "1/0")), ("trust", "4.5")]:
        assert companion("do", save, "set", key, value).code == 2
    view = companion("show", save, "--json").json["view"]
    assert (view["splendour"], view["control"]["clergy"], view["trust"]) == ("25/2", "349/5", 48)


def test_a_trust_override_is_in_no_players_account_of_the_ending():
    table = Table().set(trust=90).set(trust=0)
    assert "The GM’s ruling" in table["verdict"]
    for seat in ("Ann", "public"):
        seen = GAME.view(table.tables, table.state, seat)
        assert (seen["verdict"], seen["trust_gained"], seen["trust_lost"]) == (
            "King’s Trust ran out on beat 0.",
            {},
            {},
        )
    [told] = GAME.override(TABLES, Table().state, "trust", 0)
    assert "ruling" not in told.text


def test_a_standing_order_silences_the_shabby_warning_only_if_it_buys_in_time():
    level = TABLES.floor("splendour") + 2
    assert "near shabby" in Table(splendour=level).do("order splendour 1 plain-and-pious")["warnings"]
    assert (
        "near shabby" not in Table(splendour=level).do(f"order splendour {level} plain-and-pious")["warnings"]
    )
