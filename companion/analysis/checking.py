"""Looking for mistakes in a game's file, for `companion check`."""

import linecache
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from companion.core.chance import SeededChance
from companion.core.files import load_tables
from companion.core.game import AnyGame
from companion.rules.cards import Card, cards_of
from companion.rules.giveaways import sealed_after
from companion.rules.machine import MAX_MOVES
from companion.rules.mentions import mentions_in
from companion.rules.packed_rules import PackedRules
from companion.rules.replaying import check_steady

_GAMES, _MOVES = 200, 20_000


def check_by_playing(game: AnyGame) -> list[str]:
    """Play at random with the fewest and the most players. Raise at a mistake, and return any warnings."""
    if not (rules := game.capability(PackedRules)):
        return []
    game.warnings(tables := load_tables(game))  # It refuses a broken picture.
    with _comparisons(cards := cards_of(tables)) as compared:
        unmade = _play(rules, tables)
    quoted = mentions_in("".join(linecache.getlines(rules.blueprint.file)).encode()).paths
    strays = [text for text in quoted if text in compared and text not in cards and text[:1].isupper()]
    return [
        *(f"random play never made the move “{name}”." for name in unmade),
        *(f"a rule compares a card with “{text}”, and no card has that name." for text in strays),
    ]


@contextmanager
def _comparisons(cards: Mapping[str, Card]) -> Iterator[set[str]]:
    """All the text that these cards are compared with. Only for a while, as noting it is slow."""
    compared = set[str]()

    class Noting(Card):
        __hash__ = Card.__hash__

        def __eq__(self, other: object) -> bool:
            compared.add(other if type(other) is str else "")
            return str.__eq__(self, other)

        def __ne__(self, other: object) -> bool:
            return self.__eq__(other) is not True

    try:
        for card in cards.values():
            object.__setattr__(card, "__class__", Noting)
        yield compared
    finally:
        for card in cards.values():
            object.__setattr__(card, "__class__", Card)


def _play(rules: PackedRules, tables: Any) -> list[str]:
    """Give the moves that were never made."""
    luck, made = Random(0), set[str]()
    counts, chance = rules.blueprint.rules.player_counts, SeededChance(0)
    for players in dict.fromkeys((counts[0], counts[-1])):
        machine, moves_made = rules.machine(tables, players), 0
        check_steady(machine)
        for _ in range(_GAMES):
            position, _ = machine.start(chance)
            sealed = False
            for _ in range(MAX_MOVES):
                machine.check_size(position)
                rules.codec.write(position)
                if machine.result(position) is not None:
                    break
                move = luck.choice(machine.moves(position))
                sealed = sealed_after(machine, position, move, sealed)
                position, _ = machine.play(position, move, chance)
                made.add(move.name)
                moves_made += 1
            else:
                raise machine.endless()
            machine.check_untouched()
            if moves_made > _MOVES:
                break
    return [name for name, rule in rules.blueprint.moves.items() if rule.is_listed and name not in made]
