"""Bots in the seats of a real game.

They answer within the step that gave them the turn. So they move once, however many pages are open, and undo
takes their answer back together with the move that it answered.
"""

from contextlib import suppress
from dataclasses import replace
from random import Random

from companion.analysis.bots.beliefs import sample_worlds
from companion.analysis.bots.registry import make_bots
from companion.analysis.bots.search import Search
from companion.core.chance import RollNeeded, SeededChance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, Event, private, secret
from companion.core.game import Bot, Words
from companion.play.position import Position
from companion.rules.faults import GameFileError, OffBook
from companion.rules.machine import MAX_MOVES
from companion.rules.packed_rules import PackedRules, observations, packed_rules


def answer(position: Position, command: Command, chance: SeededChance, seed: str) -> list[Event]:
    """Let the bots move until a person is to move, or the game is over."""
    game, tables, state = position.game, position.tables, position.state
    rules, players, events = packed_rules(game), len(state.players), list[Event]()
    if command.verb == "bot" and (named := command.args[-1]).casefold().startswith(("best", "learned")):
        make_bots(game, tables, players, named)  # Any wait or refusal comes now, and not in mid-game.
    dice = chance if state.bots_take_dice else chance.without_dice()
    for _ in range(MAX_MOVES):
        if not (seat := next((name for name in game.to_act(tables, state) if name in state.played_by), "")):
            return events
        try:
            luck = Random(f"{seed}:bot:{state.moves_made + MAX_MOVES * (state.game_number - 1)}")
            move = _choose(rules, position, seat, luck, events)
        except GameFileError as error:
            raise rules.discreet(error, command.seat) from None
        except Refusal as refusal:
            raise Refusal(f"The bot for {seat} cannot move, so the GM must change it. {refusal}") from None
        try:
            events += game.apply(tables, state, Command(tuple(move), seat), dice)
        except GameFileError as error:
            raise (error.in_full or error) if command.seat == GM else error from None
        except RollNeeded as needed:
            # The log is not written yet, so nothing else says whose roll this is.
            label = f"{needed.request.label}, for {seat}’s bot"
            raise RollNeeded(replace(needed.request, label=label), needed.rolls) from None
    raise rules.machine(tables, players).endless()


def _choose(
    rules: PackedRules, position: Position, seat: str, luck: Random, events: list[Event]
) -> Words | str:
    """A bot's move. Where `best` knows none, `search` moves, and `events` gains a line that says so."""
    game, tables, state = position.game, position.tables, position.state
    bot: Bot = make_bots(game, tables, len(state.players), [state.played_by[seat]])[0]
    try:
        if not isinstance(bot, Search):
            return bot(game.view(tables, state, seat), list(game.moves(tables, state, seat)), luck)
    except OffBook as reason:
        # An override is the GM's secret, and a person who plays alone against bots is the GM.
        text = f"{reason} So the bot for {seat} only thinks ahead."
        people = [name for name in state.players if name not in state.played_by]
        events.append(private(people[0], text, "bot") if len(people) == 1 else secret(text, "bot"))
    return _search(bot if isinstance(bot, Search) else Search(rules, tables), position, seat, luck)


def _search(bot: Search, position: Position, seat: str, luck: Random) -> Words:
    """It goes on from the worlds that it last sampled, so a long game makes it no slower."""
    game, tables, state = position.game, position.tables, position.state
    rules = bot.rules
    machine, worlds = rules.machine(tables, state.players), None
    if rules.blueprint.has_secrets:
        index, (since, written) = state.players.index(seat), state.imagined.get(seat, (0, []))
        seen = observations(machine, index, state.history(), since)
        worlds = sample_worlds(machine, index, seen, luck, [rules.codec.read(world) for world in written])
        with suppress(GameFileError):  # A sampled world may be one that no save can hold.
            state.imagined[seat] = state.trail_length, [rules.codec.write(world) for world in worlds]
    return bot(game.view(tables, state, seat), list(game.moves(tables, state, seat)), luck, worlds)
