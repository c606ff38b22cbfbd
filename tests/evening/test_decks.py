import random
from collections import Counter
from contextlib import suppress

import pytest

from companion.core.errors import Refusal
from companion.testing import Screen
from tests.evening.test_turns import acting, current, known
from tests.support.cli import companion


def hand(session, seat):
    return known(session, seat).cards_of(seat)


def test_a_hand_is_its_holders_until_a_card_is_shown_or_played(session):
    session.do("deck Fate standard"), session.do("deal Fate Ilse,Odile 5")
    shown, played, discarded, *kept = companion("show", session.path, "--seat", "Ilse", "--json").json["hand"]
    ilse, odile = Screen.board(session, "Ilse"), Screen.board(session, "Odile")
    ilse.press(shown).press("Show it").press(played).press("Play it").press(discarded).press("Discard it")
    assert hand(session, "Ilse") == [shown, *kept]
    seen = odile.page.html + odile.text + str(session.log("Odile"))
    assert [card in seen for card in (shown, played, discarded, *kept)] == [True, True, False, False, False]
    session.do("rename Ilse Elsa"), session.do("remove Odile")
    assert (hand(session, "Elsa"), len(known(session).decks[0].discards)) == ([shown, *kept], 6)
    with pytest.raises(Refusal, match="no card in this hand"):
        session.do(["card", "play", played], seat="Elsa")


@pytest.mark.parametrize("seed", range(3))
def test_no_card_is_ever_in_two_places(session, seed):
    luck = random.Random(seed)
    session.do(["deck", "Bag", "Name;Copies\nRed;6\nBlue;4\nBlack;1\n"])
    lines = [
        "deal Bag Ilse,gm 1",
        "deck Bag draw",
        "deck Bag sweep",
        "deck Bag shuffle",
        "turn deal Bag",
        "turn clear",
    ]
    for _ in range(60):
        with suppress(Refusal):
            card = f"card {luck.choice(['play', 'discard', 'show'])} {luck.choice(['Red', 'Blue'])}"
            session.do(card, seat="Ilse") if luck.random() < 0.3 else session.do(luck.choice(lines))
        (deck,) = session.position().evening().decks
        out = Counter(
            [*deck.places, *deck.discards, *(card for cards in deck.hands.values() for card in cards)]
        )
        assert out <= Counter(Red=6, Blue=4, Black=1)
        assert out.total() + known(session).decks[0].left == 11


def test_too_few_cards_are_refused_and_none_is_dealt(session):
    session.do("deck Fate standard jokers=2")
    with pytest.raises(Refusal, match="54 cards left, and that takes 56"):
        session.do("deal Fate public 14")
    assert known(session).decks[0].left == 54


def test_cards_as_places_go_by_the_sheets_order(session):
    session.do(["deck", "Speed", "name\nSwift\nQuick\nSteady\nSlow\nLast\n"])
    session.do("foe Rat hidden=yes"), session.do("turn deal Speed")
    assert [turn.reading for turn in known(session).order] == ["Swift", "Quick", "Steady", "Slow", "Last"]
    assert len(known(session, "public").order) == 4


def test_a_deal_as_a_round_opens_gives_the_best_card_the_first_turn(session):
    session.do("deck Fate standard"), session.do("turn deal Fate")
    for _ in range(3):
        session.do("turn next"), session.do("turn deal Fate")
        order = known(session).order
        assert [current(session), *acting(session, 3)] == [turn.name for turn in order]
    session.do("foe Rat order=d20"), session.do("turn deal Fate to=Ilse")
    assert (known(session).round, len({turn.card for turn in known(session).order} - {""})) == (3, 5)


def test_places_can_be_shuffled_back_each_round_swapped_and_kept_through_a_gathering(session):
    session.do(["deck", "Init", "name\n1\n2\n3\n4\n5\n"]), session.do("turn deal Init")
    with pytest.raises(Refusal, match="Shuffle and deal"):
        session.do("turn deal Init")
    session.do("turn deal Init shuffle=yes")
    first, *_, last = known(session).order
    session.do(["turn", "add", first.name, last.card]), session.do(["turn", "add", last.name, first.card])
    assert [turn.name for turn in known(session).order[::3]] == [last.name, first.name]
    session.do("deck Init reset"), session.do("foe Rat order=d20")
    assert [turn.card for turn in known(session).order] == list("12345")


def test_a_table_of_ranges_makes_a_bag_with_a_token_for_each_number(session):
    session.do(["shelf", "add", "d6 Bag\n1-3 Red\n4-5 Blue\n6 Black"])
    Screen.console(session).press("Roll tables").press("Make a deck of it")
    session.do("deal Bag Ilse 6")
    assert Counter(hand(session, "Ilse")) == Counter(Red=3, Blue=2, Black=1)


def test_rows_that_were_dealt_from_a_table_are_not_drawn_again(session):
    session.do(["shelf", "add", "d4 Omens\n1 A\n2 B\n3 C\n4 D"]), session.do("draw Omens n=2 replace=no")
    Screen.console(session).press("Draw from Omens").press("Draw from Omens")
    assert sorted(entry.data["result"] for entry in session.log(kinds=["draw"])) == list("ABCD")
    assert session.do("draw Omens replace=yes").events


def test_a_large_deck_is_stored_once(session):
    rows = "".join(f"Card {n},{random.Random(n).randbytes(40).hex()}\n" for n in range(1000))
    session.do(["deck", "Big", f"name,text\n{rows}"])
    stored = session.position().tray_json
    session.do("deal Big Ilse 2")
    assert (session.position().tray_json, len(session.position().evening_json) < 200) == (stored, True)
