import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest

from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.evening import commands, views
from companion.evening.model import Evening


def do(evening, line):
    """Through JSON, as in a save."""
    events = commands.DECLARED.bind(evening, [], Command(tuple(line.split())))(chance=SeededChance(1))
    assert Evening.model_validate_json(evening.model_dump_json(exclude_defaults=True)) == evening
    return [event.text for event in events if event.visible_to("public")]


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
    luck, plain, rich = random.Random(seed), Evening(), Evening()
    for _ in range(150):
        name, score, deed = luck.choice("ABCD"), luck.randint(1, 4), luck.random()
        if deed < 0.2:
            do(rich, f"turn add Hidden{name} {score} hidden=yes")
        elif deed < 0.25 and f"Hidden{name}" in rich.foes:
            do(rich, luck.choice([f"turn remove Hidden{name}", f"mark Hidden{name} Slow rounds=1"]))
        elif deed < 0.4:
            assert do(plain, line := f"turn add {name} {score}") == do(rich, line)
        elif deed < 0.55 and name in plain.foes:
            line = luck.choice([f"turn remove {name}", f"turn reveal {name}", f"mark {name} Slow rounds=2"])
            assert do(plain, line) == do(rich, line)
        elif rich.foes and (told := do(rich, "turn next")):
            assert do(plain, "turn next") == told
        assert views.view(plain, "public") == views.view(rich, "public")


@pytest.mark.parametrize("seed", range(60))
def test_everyone_acts_once_a_round_whatever_is_edited(seed):
    luck, evening = random.Random(seed), Evening()
    turns, since = Counter(), {}
    for number in range(5):
        do(evening, f"foe F{number} order={luck.randint(1, 3)} hidden={luck.choice(['yes', 'no'])}")
        since[f"F{number}"] = 0
    for step in range(200):
        name, now = luck.choice(list(evening.foes)), views.view(evening, "gm").round
        edits = [f"turn add {name} {luck.randint(1, 3)}", f"turn hide {name}", f"turn show {name}"]
        edits += [f"turn first {luck.choice(['highest', 'lowest'])}"]
        if (deed := luck.random()) < 0.4:
            with suppress(Refusal):  # It is hidden, or in sight, already.
                do(evening, luck.choice(edits))
        elif deed < 0.44:
            do(evening, f"foe N{step} order={luck.randint(1, 3)} hidden={luck.choice(['yes', 'no'])}")
            since[f"N{step}"] = now
        elif deed < 0.47 and len(evening.foes) > 2:
            do(evening, f"turn remove {name}")
            del since[name]
        else:
            do(evening, "turn next")
            seen = views.view(evening, "gm")
            (acting,) = (turn.name for turn in seen.order if turn.current)
            turns[seen.round, acting] += 1
    last = views.view(evening, "gm").round
    assert (set(turns.values()), last > 4) == ({1}, True)
    for name, joined in since.items():
        assert [turns[number, name] for number in range(joined + 1, last)] == [1] * (last - joined - 1)


def acting(session, turns):
    return [(session.do("turn next"), current(session))[1] for _ in range(turns)]


def test_to_leave_and_come_back_gives_no_second_turn(session):
    for words in ("add Ilse 9", "add Ogre 5", "next", "remove Ilse", "add Ilse 1"):
        session.do(f"turn {words}")
    assert (acting(session, 3), known(session).round) == (["Ogre", "Ogre", "Ilse"], 2)


def test_fractions_break_ties_and_the_lowest_can_go_first(session):
    for words in ("add A 16", "add B 16.2", "add C 12+4/100", "add D 12", "add E d1+11.5"):
        session.do(f"turn {words}")
    session.do("ask Ilse d1+11+1/10 order=yes"), session.do("roll d1+11+1/10", seat="Ilse")
    scores = {turn.name: turn.reading for turn in known(session).order}
    assert list(scores.values()) == ["16.2", "16", "12.5", "12.1", "12.04", "12"]
    assert known(session).order[0].score == Fraction(81, 5)
    session.do("turn first lowest")
    assert acting(session, 3) == ["D", "C", "Ilse"]


@pytest.mark.parametrize(
    ("stored", "following"),
    [
        ('"at":[-9,1],"round":2', "HBA"),
        ('"at":[-9,1],"round":2,"aside":[3]', "BAH"),
        ('"at":[-5,2],"round":2', "AHB"),
    ],
)
def test_an_order_of_the_last_release_goes_on_where_it_was(stored, following):
    entrants = '{"name":"A","score":9,"serial":1},{"name":"B","score":5,"serial":2},'
    entrants += '{"name":"H","score":7,"serial":3,"hidden":true}'
    evening = Evening.model_validate_json(f'{{"order":{{"entrants":[{entrants}],{stored},"serials":3}}}}')
    for name in following:
        do(evening, "turn next")
        assert [turn.name for turn in views.view(evening, "gm").order if turn.current] == [name]
