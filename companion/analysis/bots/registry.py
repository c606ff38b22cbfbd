"""Bots by name: a game's own, and those that can play any game."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from companion.analysis.playout import at_random
from companion.analysis.progress import Reporter, quiet
from companion.core.errors import Refusal
from companion.core.game import AnyGame, Bot
from companion.play import catalog
from companion.rules.packed_rules import SHARED_BOTS, PackedRules, find_bot

#: Names with commas between, such as `"best,random"`, or a list of names and functions.
Bots = str | Sequence[str | Bot]
#: Prepares a bot for a game, its tables and its number of players. The bot must survive cloudpickle.
#: It is a `Bot`, or whatever the game's own way of playing a batch takes.
BotMaker = Callable[[AnyGame, Any, int], Any]


def ready(bots: Mapping[str, object]) -> dict[str, BotMaker]:
    """The makers of bots that need no preparing."""
    return {name: partial(lambda bot, game, tables, players: bot, bot) for name, bot in bots.items()}


def _shared(name: str, game: AnyGame, tables: Any, players: int, **more: Any) -> Any:
    """A shared bot that thinks is the module of its name, which is loaded only when the bot is to play."""
    if name == "random":
        return at_random
    return import_module(f"{__package__}.{name}").make(game, tables, players, **more)


def bot_makers(game: AnyGame) -> Mapping[str, BotMaker]:
    """Every bot that can play a game. Its own come first, and take the place of others of their name."""
    if module := catalog.part(game, "simulate"):
        declared: Mapping[str, BotMaker] = module.BOTS
        return declared
    own = ready(game.own_bots())
    # The others try out positions of their own, which only packed rules allow.
    shared = SHARED_BOTS if game.capability(PackedRules) else ["random"]
    return own | {name: partial(_shared, name) for name in shared if name not in own}


def each_of(bots: Bots) -> list[str | Bot]:
    return [name.strip() for name in bots.split(",")] if isinstance(bots, str) else list(bots)


def written(bots: Bots) -> str:
    if isinstance(bots, str):
        return bots
    return ",".join(bot if isinstance(bot, str) else getattr(bot, "__name__", "a bot") for bot in bots)


def make_bots(game: AnyGame, tables: Any, players: int, bots: Bots, report: Reporter = quiet) -> list[Any]:
    """A bot that is named twice is prepared once. `report` hears how far that has come."""
    listed = each_of(bots)
    if not 1 <= len(listed) <= max(players, 1):
        raise Refusal(f"{len(listed)} bots are named, but this game of {game.title} seats {players}.")
    makers = bot_makers(game)
    names = {bot: find_bot(bot, makers) for bot in listed if isinstance(bot, str)}

    def make(name: str, budget: int | None) -> Any:
        if game.capability(PackedRules) and name not in game.own_bots():
            return _shared(name, game, tables, players, report=report, **{"budget": budget} if budget else {})
        if budget:
            raise Refusal(f"This game’s own “{name}” takes no budget.")
        return makers[name](game, tables, players)

    made = {named: make(*named) for named in dict.fromkeys(names.values())}
    return [made[names[bot]] if isinstance(bot, str) else bot for bot in listed]
