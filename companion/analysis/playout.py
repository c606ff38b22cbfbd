"""A one-file game as bots play it: with no log, and with a view only for a bot that reads it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple, Protocol, runtime_checkable

from companion.analysis.driver import MAX_MOVES, answer_of
from companion.analysis.rollouts import RolloutChance, Stream, Streams
from companion.core.errors import Refusal
from companion.core.game import Bot
from companion.rules.faults import blamed
from companion.rules.game import SeatView
from companion.rules.listing import Move, Together, find_move
from companion.rules.machine import Machine, Observation, Payoffs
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
        self.players = [_player(bot) for bot in seated]
        self.rules = {name: rule.function for name, rule in machine.blueprint.moves.items()}
        self.keeps_trail = machine.blueprint.keeps_trail and any(map(_recalls, seated))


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
        machine, streams = lineup.machine, Streams(key)
        self.lineup, self._key, self.trail = lineup, key, list(trail)
        self.chance = RolloutChance(streams)
        #: Decides the bots' choices.
        self.random: Stream = streams[_CHOICES]
        #: What bots keep from one move to the next.
        self.memory: dict[Any, Any] = {}
        self.moves_made = 0
        self.state = machine.state(position or machine.blank)
        if position is None:
            position, said = machine.set_up(self.state, self.chance)
            machine.fill(self.state, position)
            if lineup.keeps_trail:
                self.trail.append(Trace((), said, position))
        self.position = position

    def luck(self, seat: int) -> Random:
        if (luck := self.memory.get((Random, seat))) is None:
            luck = self.memory[Random, seat] = Random(f"{self._key}:{seat}")
        return luck

    def view(self, seat: int, moves: Sequence[Move]) -> SeatView:
        machine, trail, length = self.lineup.machine, self.trail, len(self.trail)
        view = SeatView(
            machine.view(self.position, seat), players=[*self.lineup.names], played_by={}, result=None
        )
        view.seat, view.tables = seat, machine.tables
        view.is_simultaneous = machine.blueprint.moves[moves[0].name].together
        if self.lineup.keeps_trail:
            view.recall = partial(observations, machine, seat, lambda since: trail[since:length])
        return view

    def observations(self, seat: int, since: int) -> tuple[Observation, ...]:
        return observations(self.lineup.machine, seat, lambda start: self.trail[start:], since)

    def choice(self, seat: int, moves: Sequence[Move]) -> Move:
        """What the bot in a seat makes of these moves, which may be fewer than are open."""
        if player := self.lineup.players[seat]:
            return player(self, seat, moves)
        return moves[int(self.random() * len(moves))]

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
    ) -> Payoffs | None:
        """Play to a result, or to a `limit` on the moves. `forced` is the next move, by seat.

        This is the inner loop of all simulating. The state is packed and filled after each move, which
        costs little, and leaves the next rule just what it would find at the table.
        """
        lineup, machine, state, chance, random = (
            self.lineup,
            self.lineup.machine,
            self.state,
            self.chance,
            self.random,
        )
        players, rules, keeps_trail, tables = lineup.players, lineup.rules, lineup.keeps_trail, machine.tables
        result, listed, pack, fill = type(state).result, machine.lister.moves, machine.packed, machine.fill
        seats = range(machine.players)
        for made in range(limit or MAX_MOVES):
            try:
                given = result(state, tables)
            except Exception as error:
                raise blamed(error, result) from None
            if given is not None:
                self.moves_made += made
                return machine.payoffs(given)
            if (seat := self.position[0]) not in seats or not (moves := listed(state)):
                moves = machine.moves_of(state)  # This explains the mistake.
            if type(move := moves[0]) is Together:
                move = self._picks(move, forced or {}, record)
                arguments: Any = move.by_seat(len(seats), chance)
            else:
                if forced:
                    move = forced[seat]
                elif player := players[seat]:
                    move = player(self, seat, moves)
                elif len(moves) > 1:
                    move = moves[int(random() * len(moves))]
                if record is not None:
                    record.append(Decision(seat, moves, move, self.position, len(self.trail)))
                arguments = move.arguments
            forced, rule = None, rules[move.name]
            if keeps_trail:
                position = self._traced(move)
            else:
                try:
                    rule(state, tables, chance, *arguments)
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

    def _traced(self, move: Move) -> Packed:
        position, said = self.lineup.machine.apply(self.state, move, self.chance)
        picks = tuple(move.picks.items()) if isinstance(move, Together) else ()
        self.trail.append(Trace(tuple(move), said, position, picks))
        return position
