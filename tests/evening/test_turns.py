import random
from types import SimpleNamespace

import pytest

from companion.core.errors import Refusal
from companion.evening import turns, views
from companion.evening.model import Order


def holding(order):
    return SimpleNamespace(order=order)


def known(session, seat="gm"):
    return views.view(session.position().evening(), seat)


def current(session, seat="gm"):
    return next((turn.name for turn in known(session, seat).order if turn.current), None)


def test_the_order_is_rolled_with_each_players_trackers_and_stepped_through(session):
    for bonus, name in enumerate(session.position().players):
        session.do(f"track DEX {bonus} to={name}")
    session.do("turn roll d20+DEX", dice=[5, 17, 3, 9])
    session.do("turn add Ogre 12")
    seen = []
    for _ in range(6):
        session.do("turn next")
        seen.append(current(session, "public"))
    assert seen == ["Marlow", "Tancred", "Ogre", "Ilse", "Odile", "Marlow"]
    assert known(session).round == 2
    session.do("turn remove Marlow")
    session.do("turn next")
    assert (current(session), known(session).round) == ("Tancred", 2)


def test_a_hidden_player_alone_sees_their_turn(session):
    for words in ("add Ilse 9", "add Marlow 5 hidden=yes", "next", "next"):
        session.do(f"turn {words}")
    assert [current(session, seat) for seat in ("gm", "Marlow", "Ilse")] == ["Marlow", "Marlow", "Ilse"]
    session.do("turn show Marlow")
    assert current(session, "Ilse") == "Marlow"


def test_a_player_places_only_themselves(session):
    session.do("turn add ilse 14", seat="Ilse")
    assert [(turn.name, turn.score) for turn in known(session).order] == [("Ilse", 14)]
    for words in ("turn add Marlow 1", "turn next", "turn clear"):
        with pytest.raises(Refusal, match=r"only add themselves|Only the GM"):
            session.do(words, seat="Ilse")
    with pytest.raises(Refusal, match="needs a number"):
        session.do("turn add Ogre d20>3")


@pytest.mark.parametrize("seed", range(20))
def test_hidden_entries_never_change_what_the_public_sees(seed):
    luck, plain, rich = random.Random(seed), Order(), Order()
    for _ in range(150):
        name, score, deed = luck.choice("ABCD"), luck.randint(1, 4), luck.random()
        if deed < 0.2:
            turns.enter(rich, f"Hidden {name}", score, [], hidden=True)
        elif deed < 0.35:
            assert turns.enter(plain, name, score, [], hidden=False) == turns.enter(
                rich, name, score, [], hidden=False
            )
        elif deed < 0.45 and turns.entrant_named(plain, name):
            turns.remove(holding(plain), [], turns.entrant_named(plain, name))
            luck.choice([turns.remove, turns.hide])(holding(rich), [], turns.entrant_named(rich, name))
        elif rich.entrants and (events := turns.advance(holding(rich), []))[0].audience:
            assert turns.advance(holding(plain), []) == events
        assert (turns.known(plain, "public"), plain.round) == (turns.known(rich, "public"), rich.round)
