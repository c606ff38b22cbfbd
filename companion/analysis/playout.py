"""A one-file game as bots play it: with no log, and with a view only for a bot that reads it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import floor
from random import Random
from typing import Any, NamedTuple, Protocol, runtime_checkable

from companion.analysis.driver import MAX_MOVES, answer_of
from companion.analysis.rollouts import RolloutChance, Stream, Streams
from companion.analysis.standings import Result
from companion.core.errors import Refusal
from companion.core.game import Bot
from companion.rules.faults import blamed
from companion.rules.game import SeatView
from companion.rules.listing import Move, Together, find_move
from companion.rules.machine import Machine, Observation
from companion.rules.packed_rules import observations
from companion.rules.packing import Packed
from companion.rules.state import Trace

CALLS_RULES = True
#: A label that no rule would give a roll.
_CHOICES = "\0"
#: Chooses among a seat's moves. `None` stands for one that chooses at random, which needs no call.
Player = Callable[["Playout", int, Sequence[Move]], Move] | None


@runtime_checkable
class QuickBot(Protocol):
    """A bot of ours that can do without a view. It is trusted to read only what its seat sees."""

    #: Whether it asks for its seat's observations.
    recalls: bool

    def choose(self, playout: "Playout", seat: int, moves: Sequence[Move]) -> Move: ...


class Decision(NamedTuple):
    seat: int
    offered: Sequence[Move]
    made: Move
    position: Packed
    #: How long the trail was.
    step: int


class Lineup:
    """Bots in the seats of one game. Seats take them in order, and then again."""

    def __init__(self, machine: Machine, bots: Sequence[Any], names: Sequence[str] = ()) -> None:
        self.machine, self.names = machine, list(names or machine.names)
        seated = [bots[seat % len(bots)] for seat in range(machine.players)]
        self.seats = frozenset(range(machine.players))
        self.players = [_player(bot) for bot in seated]
        self.rules = {name: rule.function for name, rule in machine.blueprint.moves.items()}
        self.keeps_trail = machine.blueprint.keeps_trail and any(map(_recalls, seated))
        result = machine.blueprint.rules.result
        #: What each move needs. Looking them up for each game would slow a short one.
        self.at_hand = machine.tables, result, machine.lister.moves, machine.packed, machine.fill
        self._results: dict[tuple[Any, ...], Result] = {}

    def result(self, given: Any) -> Result:
        """What the rules' `result` gave, as floats."""
        try:
            return self._results[tuple(given)]
        except (KeyError, TypeError):
            found = tuple(map(float, self.machine.payoffs(given)))
            return self._results.setdefault(tuple(given), found)


def at_random(view: Any, moves: Sequence[Any], luck: Random) -> Any:
    return luck.choice(moves)


def _recalls(bot: Any) -> bool:
    return bot.recalls if isinstance(bot, QuickBot) else bot is not at_random


def _player(bot: Any) -> Player:
    if bot is at_random:
        return None
    return bot.choose if isinstance(bot, QuickBot) else partial(_asking, bot)


def _asking(bot: Bot, playout: "Playout", seat: int, moves: Sequence[Move]) -> Move:
    words = answer_of(bot, playout.view(seat, moves), list(moves), playout.luck(seat))
    try:
        return find_move(words, moves)
    except Refusal as refusal:
        raise Refusal(
            f"The bot for {playout.lineup.names[seat]} chose “{' '.join(words)}”. {refusal}"
        ) from None


class Playout:
    """One game, from its setup or from a `position`. `key` fixes all of its luck, the bots' too."""

    def __init__(
        self, lineup: Lineup, key: str, position: Packed | None = None, trail: Sequence[Trace] = ()
    ) -> None:
        self.lineup, self._streams = lineup, Streams(key)
        self.chance, self.state = RolloutChance(self._streams), lineup.machine.state()
        self.begin(key, position, trail)

    def begin(self, key: str, position: Packed | None = None, trail: Sequence[Trace] = ()) -> None:
        """Turn to another game. Where games are short, that is much quicker than making a new playout."""
        machine, streams = self.lineup.machine, self._streams
        streams.clear()
        streams.key, self.trail, self.moves_made = key, [*trail], 0
        #: Decides the bots' choices.
        self.random: Stream = streams[_CHOICES]
        #: What bots keep from one move to the next.
        self.memory: dict[Any, Any] = {}
        state, fill = self.state, machine.fill
        if position is None:
            fill(state, machine.blank)
            position, said = machine.run(machine.setup, state, self.chance)
            if self.lineup.keeps_trail:
                self.trail.append(Trace((), said, position))
        fill(state, position)
        self.position = position

    def luck(self, seat: int) -> Random:
        if (luck := self.memory.get((Random, seat))) is None:
            luck = self.memory[Random, seat] = Random(f"{self._streams.key}:{seat}")
        return luck

    def view(self, seat: int, moves: Sequence[Move]) -> SeatView:
        machine, trail, length = self.lineup.machine, self.trail, len(self.trail)
        fields = machine.view(self.position, seat)
        view = SeatView.of(machine, fields, seat, self.lineup.names, lambda since: trail[since:length])
        view.is_simultaneous = machine.blueprint.moves[moves[0].name].together
        return view

    def observations(self, seat: int, since: int) -> tuple[Observation, ...]:
        return observations(self.lineup.machine, seat, lambda start: self.trail[start:], since)

    def choice(self, seat: int, moves: Sequence[Move]) -> Move:
        """What the bot in a seat makes of these moves, which may be fewer than are open."""
        if player := self.lineup.players[seat]:
            return player(self, seat, moves)
        return moves[floor(self.random() * len(moves))]

    def _picks(self, together: Together, forced: Mapping[int, Move], record: Any) -> Together:
        picks = {}
        for seat, moves in together.offers.items():
            # A seat whose move is forced uses up its luck all the same, so that the others meet theirs.
            picks[seat] = forced.get(seat, self.choice(seat, moves))
            if record is not None:
                record.append(Decision(seat, moves, picks[seat], self.position, len(self.trail)))
        self.moves_made += len(picks) - 1
        together.picks = picks  # It was listed for this game alone.
        return together

    def finish(
        self,
        record: list[Decision] | None = None,
        forced: Mapping[int, Move] | None = None,
        limit: int | None = None,
    ) -> Result | None:
        """Play to a result, or to a `limit` on the moves. `forced` is the next move, by seat.

        This is the inner loop of all simulating. The state is packed and filled after each move, which
        costs little, and leaves the next rule just what it would find at the table.
        """
        lineup, state, chance = self.lineup, self.state, self.chance
        machine, random, position = lineup.machine, self.random, self.position
        tables, result, listed, pack, fill = lineup.at_hand
        for made in range(limit or MAX_MOVES):
            try:
                given = result(state, tables)
            except Exception as error:
                raise blamed(error, result) from None
            if given is not None:
                self.moves_made += made
                return lineup.result(given)
            if (seat := position[0]) not in lineup.seats or not (moves := listed(state)):
                moves = machine.moves_of(state)  # This explains the mistake.
            if type(move := moves[0]) is Together:
                move = self._picks(move, forced or {}, record)
                arguments: Any = move.by_seat(machine.players, chance)
            else:
                if forced:
                    move = forced[seat]
                elif player := lineup.players[seat]:
                    move = player(self, seat, moves)
                elif len(moves) > 1:
                    move = moves[floor(random() * len(moves))]
                if record is not None:
                    record.append(Decision(seat, moves, move, position, len(self.trail)))
                arguments = move.arguments
            forced, rule = None, lineup.rules[move.name]
            if lineup.keeps_trail:
                position, said = machine.run(rule, state, chance, arguments)
                picks = tuple(move.picks.items()) if type(move) is Together else ()
                self.trail.append(Trace(tuple(move), said, position, picks))
            else:
                try:
                    # Python makes a call without a star much quicker.
                    rule(state, tables, chance, *arguments) if arguments else rule(state, tables, chance)
                except (Exception, SystemExit) as error:
                    raise blamed(error, rule) from None
                try:
                    position = pack(state)
                except (TypeError, AttributeError):
                    position = machine.pack(state, rule)  # So does this.
            self.position = position
            fill(state, position)
        if limit:
            return None
        raise machine.endless(f"it had not ended after {MAX_MOVES:,} moves")
