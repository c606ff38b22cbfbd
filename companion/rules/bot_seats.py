"""The command `bot`: which seats the bots play, and whose dice they roll."""

from collections.abc import Sequence

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, Event, public
from companion.core.names import find
from companion.rules.packed_rules import find_bot
from companion.rules.state import State

#: What takes a seat back from a bot.
NO_BOT = "none"
REAL_DICE, SCREEN_DICE = "dice=real", "dice=screen"


def check(state: State, command: Command, bots: Sequence[str]) -> None:
    apply(state.model_copy(update={"played_by": {}}), command, bots)


def apply(state: State, command: Command, bots: Sequence[str]) -> Event:
    if command.seat != GM:
        raise Refusal("Only the GM can give a seat to a bot.")
    if (words := " ".join(command.args).casefold()) in (REAL_DICE, SCREEN_DICE):
        state.bots_take_dice = words == REAL_DICE
        return public("Bots take real dice." if state.bots_take_dice else "Bots roll on screen.", "bot")
    names = [*bots, NO_BOT]
    if len(command.args) < 2:
        raise Refusal(
            f"This is written: bot PLAYER NAME, where NAME is one of {', '.join(names)}. "
            f"To say how bots roll: bot {REAL_DICE}, or bot {SCREEN_DICE}."
        )
    player = find(" ".join(command.args[:-1]), state.players, "player")
    bot, budget = find_bot(command.args[-1], names)
    if bot == NO_BOT:
        state.played_by.pop(player, None)
        return public(f"{player} is played by a person.", "bot")
    state.played_by[player] = bot = f"{bot}:{budget}" if budget else bot
    return public(f"{player} is played by the bot “{bot}”.", "bot")
