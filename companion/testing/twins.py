"""Pairs of games of a one-file game that differ only in what its `Own` and `Hidden` fields conceal."""

import json
import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from companion.analysis.bots.beliefs import sample_worlds
from companion.core.errors import Refusal
from companion.core.events import PUBLIC
from companion.rules.packed_rules import PackedRules, observations
from companion.saves import Session
from companion.testing.secrecy import New, Secret, snapshot

_STEPS_TO_A_CHOICE = 30


def seeded_twins(packed: PackedRules, new: New) -> Iterator[Secret]:
    """Games with other luck and other secret moves, for as long as some seat has seen the same in both."""
    rules = packed.blueprint.moves

    def seen(session: Session, seat: str) -> object:
        at = session.position()
        machine = packed.machine(at.tables, at.players)
        if seat != PUBLIC:
            return observations(machine, at.players.index(seat), at.state.history())
        return [
            (
                machine.seen(step.position, None),
                None if step.words and rules[step.words[0]].secret else (step.words, step.said.text),
                step.said.heard_by(None),
            )
            for step in at.state.history()(0)
        ]

    def step(session: Session, seed: int, number: int) -> None:
        at = session.position()
        for seat in at.game.to_act(at.tables, at.state):
            moves = list(at.game.moves(at.tables, at.state, seat))
            words = random.Random(number).choice(moves)
            if (rule := rules[words[0]]).secret or rule.together:
                words = random.Random(f"{seed}:{number}:{seat}").choice(moves)
            session.do(words, seat=seat)

    sessions = [new(seed) for seed in range(4)]
    seats = [PUBLIC, *sessions[0].position().players]
    for number in range(4):
        for first, second in combinations(sessions, 2):
            outsiders = [seat for seat in seats if seen(first, seat) == seen(second, seat)]
            same_end = first.view()["result"] == second.view()["result"]
            if outsiders and same_end and snapshot(first) != snapshot(second):
                yield first, second, outsiders
        for seed, session in enumerate(sessions):
            step(session, seed, number)


def choosing_twins(new: New) -> Iterator[Secret]:
    """While seats choose together: a game in which one has chosen, and one in which nobody has."""
    first, second = new(), new()
    for number in range(_STEPS_TO_A_CHOICE):
        at = first.position()
        if not (waiting := at.game.to_act(at.tables, at.state)):
            return
        words = random.Random(number).choice(list(at.game.moves(at.tables, at.state, waiting[0])))
        first.do(words, seat=waiting[0])
        if waiting[1:]:
            yield first, second, [PUBLIC, *(name for name in at.players if name != waiting[0])]
            return
        second.do(words, seat=waiting[0])


def redealt_twins(packed: PackedRules, new: New) -> Iterator[Secret]:
    """With a large deck no two seeds deal a seat the same hand, so here the GM redeals all the rest."""
    first = new()
    at = first.position()
    machine, real = packed.machine(at.tables, at.players), packed.codec.write(at.state.position)
    for seat, player in enumerate(at.players):
        worlds = sample_worlds(
            machine, seat, observations(machine, seat, at.state.history()), random.Random(0)
        )
        if not (world := next((world for world in worlds if world != at.state.position), None)):
            continue
        second = new()
        # The rules may not go on from a deal that is half made.
        with suppress(Refusal):
            for name, value in packed.codec.write(world).items():
                if value != real[name]:
                    second.do(
                        at.shared(["set", name, value if isinstance(value, str) else json.dumps(value)])
                    )
            if first.view()["result"] == second.view()["result"]:
                yield first, second, [PUBLIC, player]
