"""A reign to try things on, with no save behind it."""

import shlex

from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.events import GM
from companion.core.files import table_files
from companion.games import reign
from companion.games.reign.game import GAME
from companion.games.reign.rules.single import opening

FILES = table_files(GAME)
TABLES = reign.load_tables()
#: Needs that never drain, so that a test of something else is not interrupted.
CALM = TABLES.tuned({f"needs.decay.{need}": 0 for need in ("provisions", "security", "splendour")}).tuned(
    {"palace.neglect": 0}
)


def edited(name, old, new):
    assert old in FILES[name]
    return {**FILES, name: FILES[name].replace(old, new, 1)}


def deck_of(*cards):
    """Table files whose deck is `(section, id, first choice, second choice)` rows of inline TOML."""
    text = "".join(
        f'[[{section}]]\nid = "{key}"\norigin = "house"\ntitle = "{key}"\ntext = ""\n'
        f'choice = [{{ label = "A", {first} }}, {{ label = "B", {second} }}]\n'
        for section, key, first, second in cards
    )
    return {**FILES, "deck.toml": text}


class Table:
    def __init__(self, tables=TABLES, tutorial=False, seed=1, **meters):
        self.tables, self.state, self.chance = tables, opening(tables, tutorial), SeededChance(seed)
        self.state.players = ["Ann", "Bo"]
        self.set(**meters)

    def set(self, **meters):
        for key, value in meters.items():
            GAME.override(self.tables, self.state, key.replace("_", "."), value)
        return self

    def do(self, *commands, seat=GM):
        self.events = []
        for words in commands:
            command = Command(tuple(shlex.split(words)), seat)
            GAME.check(self.tables, self.state, command)
            self.events += GAME.apply(self.tables, self.state, command, self.chance)
        return self

    def offer(self, effects, forced=False):
        return self.do(f"improvise title=Test choice1=A 'effects1={effects}' forced1={forced} choice2=B")

    def decide(self, effects, forced=False):
        return self.offer(effects, forced).do("choose 1")

    def __getitem__(self, key):
        view = GAME.view(self.tables, self.state, GM)
        return tuple(view[part] for part in key) if isinstance(key, tuple) else view[key]

    @property
    def card(self):
        return self["card"] and self["card"]["id"]

    @property
    def told(self):
        return " ".join(event.text for event in self.events)
