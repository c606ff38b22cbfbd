"""Bots by name: those that can play any game, and a game's own."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from companion.core.errors import Refusal
from companion.core.game import AnyGame, Bot, View, Words
from companion.core.names import find
from companion.play import catalog

#: Prepares a bot for a game, its tables and its number of players. The bot must survive cloudpickle.
BotMaker = Callable[[AnyGame, Any, int], Bot]


def at_random(view: View, moves: Sequence[Words], luck: Random) -> Words:
    return luck.choice(moves)


def _search(game: Any, tables: Any, players: int) -> Bot:
    from companion.analysis.bots.search import Search

    return Search(game, tables, players)


def _best(game: Any, tables: Any, players: int) -> Bot:
    from companion.analysis.solve.book import Best, book_of

    return Best(game, tables, players, book_of(game, game.machine(tables, players)))


SHARED: dict[str, BotMaker] = {"random": lambda game, tables, players: at_random}
#: These imagine positions of their own, which only the rules of a one-file game allow.
ONE_FILE: dict[str, BotMaker] = {"search": _search, "best": _best}


def bot_makers(game: AnyGame) -> Mapping[str, BotMaker]:
    """A game's own bots come first, and take the place of a shared one with the same name."""
    own = {name: _ready(bot) for name, bot in getattr(game, "own_bots", dict)().items()}
    if module := catalog.part(game, "policies"):
        own |= getattr(module, "BOTS", {})
    shared = SHARED | ONE_FILE if hasattr(game, "machine") else SHARED
    return own | {name: maker for name, maker in shared.items() if name not in own}


def _ready(bot: Bot) -> BotMaker:
    return lambda game, tables, players: bot


def make_bots(game: AnyGame, tables: Any, players: int, bots: str | Sequence[str | Bot]) -> list[Bot]:
    """Bots from their names, such as `"best,random"`. One that is named twice is prepared once."""
    listed = [name.strip() for name in bots.split(",")] if isinstance(bots, str) else list(bots)
    if not 1 <= len(listed) <= max(players, 1):
        raise Refusal(f"{len(listed)} bots are named, but this game of {game.title} seats {players}.")
    makers = bot_makers(game)
    names = {bot: find(bot, makers, "bot") for bot in listed if isinstance(bot, str)}
    made = {name: makers[name](game, tables, players) for name in dict.fromkeys(names.values())}
    return [made[names[bot]] if isinstance(bot, str) else bot for bot in listed]
