"""Simple ways of playing. Each is a bot, which decides from one seat's view and moves, so none cheats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import cast

from companion.analysis.bots.registry import ready
from companion.core.commands import Field, Option
from companion.core.game import View, Words
from companion.games.brokers.rules.moves import DONE, Orders


def filled_at_random(option: Option, luck: Random) -> Words:
    def value(field: Field) -> object:
        choices = list(field.choices)
        if field.kind == "choices":
            return luck.sample(choices, luck.randint(1, min(len(choices), field.high or 1)))
        return luck.choice(choices)

    return option.fill({field.name: value(field) for field in option.fields})


def at_random(view: View, moves: Sequence[Words], luck: Random) -> Words:
    """An order for whoever is still free, each kind as likely as any, with declarations between."""
    options = cast(Orders, moves).options
    declarations = [option for option in options if option.group == "Declarations"]
    others = [option for option in options if option not in declarations]
    # A declaration uses nothing up, so only luck can put an end to them.
    for kind in (declarations, others) if luck.random() < 0.3 else (others,):
        if kind and (words := filled_at_random(luck.choice(kind), luck)) in moves:
            return words
    return DONE


def _strike(view: View, luck: Random, *prefix: str) -> Iterator[Words]:
    """Plot against anyone but a fellow scum: in the capital if they were seen there, else anywhere."""
    friends = next(
        (each["members"] for each in view["threads"] if each["key"] == "scum"), [view["you"]["name"]]
    )
    marks = [name for name, player in view["players"].items() if player["alive"] and name not in friends]
    seen = [name for name in marks if view["players"][name]["seen_in_capital"]]
    if marks:
        place = "capital" if seen else luck.choice(_places(view))
        yield (*prefix, "assassinate", luck.choice(seen or marks), "at", place)


def _places(view: View) -> list[str]:
    return ["capital", *(name for name, castle in view["castles"].items() if castle["holder"])]


@dataclass(frozen=True)
class _Stated:
    """Sends the first order that it wants and still may, until there is none."""

    plots: bool = False
    runs: bool = False
    votes: bool = False

    def __call__(self, view: View, moves: Sequence[Words], luck: Random) -> Words:
        return next((words for words in self._wanted(view, luck) if words in moves), DONE)

    def _wanted(self, view: View, luck: Random) -> Iterator[Words]:
        me = view["you"]
        if me["alignment"] == "scum" and not any(order["by"] == "The operative" for order in view["orders"]):
            yield from _strike(view, luck, "operative")
        if self.plots and me["role"] == "broker" and me["followers"]:
            yield from _strike(view, luck)
        elsewhere = [place for place in _places(view) if place != me["location"]]
        if self.runs and me["role"] != "official" and elsewhere:
            yield "travel-hidden", luck.choice(elsewhere)
        if self.votes and me["name"] not in view["votes"]:
            others = [
                name for name, player in view["players"].items() if player["alive"] and name != me["name"]
            ]
            yield "vote", next(iter(view["votes"].values()), None) or luck.choice(others)


BOTS = ready(
    {
        "vigilante": _Stated(plots=True),
        "passive": _Stated(),
        "fugitive": _Stated(plots=True, runs=True),
        "mob": _Stated(votes=True),
        "random": at_random,
    }
)
#: How each plays, in words.
POLICIES = {
    "vigilante": "Nobody travels. Each week the operative and every Power Broker plot against a random "
    "player who is not known to be on their side.",
    "passive": "Town does nothing. Each week the operative strikes at a random townsperson.",
    "fugitive": "As vigilante, but Nobles and Power Brokers move in secret every week. Plots go first for "
    "those seen in the capital, and otherwise guess.",
    "mob": "As passive, but voting is on, and everyone follows the week’s first vote, which is random.",
    "random": "Every player, follower and journey gets a random order from those on offer, whatever "
    "their side.",
}
