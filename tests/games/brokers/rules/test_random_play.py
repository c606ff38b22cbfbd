"""Whole seeded games under random legal play."""

import csv
import io
import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM
from companion.games.brokers.claims import claims
from companion.games.brokers.game import GAME
from companion.games.brokers.model.state import CAPITAL, State
from companion.testing.random_play import random_words
from tests.games.brokers.table import ALLIANCE, COUP, FILES, NAMES, TABLES, Table, edited

#: What an option's form cannot rule out: the same suspect twice, and a party that is full in secret.
UNAVOIDABLE = ("names the same player twice", "can take no more followers")


def check_invariants(state):
    assert State.model_validate_json(state.model_dump_json()) == state
    followers = [follower.id for player in state.players for follower in player.followers]
    assert len(followers) == len(set(followers))
    for seat, player in enumerate(state.players):
        assert len(player.followers) <= 2
        if not player.alive:
            assert not any((player.followers, player.guard, player.hostage, player.office))
            assert seat not in followers
            continue
        assert state.is_open(player.location)
        if player.hostage:
            assert state.holder(player.location) not in (None, seat)
            assert not player.guard
        if (liege := state.liege(seat)) is not None:
            assert not player.followers
            assert player.location == (CAPITAL if state.is_arrested(seat) else state.players[liege].location)
        assert (seat in followers) == (liege is not None)
    for order in state.pending():
        assert state.winner or state.week < order.due <= state.week + 2
        if order.actor != "operative":
            assert state.players[order.leader].alive
            assert not state.players[order.leader].hostage
    assert len(state.this_week.spent) == len(set(state.this_week.spent))
    scum, living = len(state.living_scum()), len(state.living())
    assert state.winner == ("town" if not scum else "scum" if 2 * scum >= living else None)


def play(seed, script="", tables=TABLES):
    game, luck, chance = (
        Table(script, tables=tables, voting=seed % 3 == 0),
        random.Random(seed),
        SeededChance(seed),
    )
    state, used = game.at.state, set()
    while not state.winner:
        dead = set(range(14)) - set(state.living())
        for seat in luck.choices(state.names(state.living()), k=16):
            if options := GAME.options(tables, state, seat):
                try:
                    words = random_words(luck.choice(options), luck)
                    game.at.apply(Command(words, seat), chance)
                except Refusal as error:
                    assert any(cause in str(error) for cause in UNAVOIDABLE), words  # noqa: PT017
                else:
                    used |= set(words) & set(TABLES.actions)
        check_invariants(state)
        if not state.winner:
            due = sum(order.due == state.week + 1 or bool(order.cancelled) for order in state.orders)
            events = game.at.apply(Command(("lockdown",)), chance)
            assert sum(event.kind == "step" for event in events) >= due
            check_invariants(state)
        assert dead.isdisjoint(state.living())
        assert state.week < 400
    return state, used


def test_random_games_end_keep_the_invariants_and_reach_every_action():
    generous = edited("rules.toml", 'chance = "1/4"', 'chance = "1"')
    games = [play(seed, COUP * (seed % 2), generous if seed > 7 else TABLES) for seed in range(14)]
    assert set().union(*(used for _, used in games)) == set(TABLES.actions)
    assert {state.winner for state, _ in games} == {"town", "scum"}


def test_a_seed_fixes_the_game():
    assert play(2) == play(2)


WORDS = [*TABLES.actions, *NAMES[::3], "travel", "hidden", "at", "to", "by", "operative", "order", "capital"]
WORDS += ["say", "whisper", "scum", "replace", "with", "remove", "end-game", "pass", "unvote", ",", "and", ""]


@pytest.mark.parametrize("seat", [GM, "B1", "N1", "O1"])
@given(words=st.lists(st.sampled_from(WORDS) | st.text(max_size=5), min_size=1, max_size=7))
def test_any_words_give_a_result_or_a_refusal(seat, words):
    game = Table(f"{COUP} {ALLIANCE} O1 pledge B1")
    with suppress(Refusal):
        game.at.apply(Command(tuple(words), seat), SeededChance(0))
    assert not game.at.state.winner or words[0] == "end-game"


def shuffled_tables(luck):
    """The standard tables with the rules of a few actions rewritten at random."""
    rows = list(csv.DictReader(io.StringIO(FILES["actions.csv"])))
    anybody = ["noble", "broker", "official", "noble-follower", "broker-follower", "operative", "anyone"]
    for row in luck.sample([row for row in rows if row["id"] not in ("support-coup", "pledge", "vote")], 12):
        row["who"] = " ".join(luck.sample(anybody, 2))
        row["uses"] = luck.choice(["action", "journey", "weekly", "nothing"])
        row["speed"] = luck.choice(["burst", "fast", "slow"])
        row["visibility"] = luck.choice(["public", "hidden"] + ["next-week"] * (row["speed"] != "burst"))
    text = io.StringIO()
    csv.writer(text).writerows([list(rows[0]), *(row.values() for row in rows)])
    return GAME.load_tables(FILES | {"actions.csv": text.getvalue()})


@pytest.mark.parametrize("seed", range(6))
def test_edited_tables_and_the_moderators_corrections_keep_the_invariants(seed):
    luck, chance = random.Random(seed), SeededChance(seed)
    game = Table(f"{COUP} O1 pledge B3; O2 pledge N3", voting=True)
    game.at.tables = tables = shuffled_tables(luck) if seed % 3 else TABLES
    state = game.at.state
    for step in range(200):
        seat = luck.choice(state.names(state.living()))
        with suppress(Refusal):
            if state.winner:
                break
            if step % 15 == 14:
                game.at.apply(Command(("lockdown",)), chance)
            elif step % 3 == 0:
                item = luck.choice(GAME.overrides(tables, state)[1:])
                value = luck.choice(list(item.choices) or ["0", "1", "1"])
                game.at.apply(Command(("set", item.name, value)), chance)
            elif options := GAME.options(tables, state, seat):
                game.at.apply(Command(random_words(luck.choice(options), luck), seat), chance)
        check_invariants(state)
        assert game.view(seat)["week"] == state.week
    assert len(claims(tables)) == len(claims(TABLES))
