"""The two usual arenas: one for a game in one file, and one for any game that is played by commands."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from numbers import Real
from random import Random
from typing import Any

from companion.analysis.balance.arena import OneByOne, Options, Played, Point
from companion.analysis.balance.choices import Choice, choices_of
from companion.analysis.bots.search import Search
from companion.analysis.driver import chance_for, play_out
from companion.analysis.effort import seconds_for
from companion.analysis.playout import Decision, Lineup, Playout, QuickBot, at_random
from companion.analysis.simulator import Simulator
from companion.analysis.standings import Result
from companion.core.game import Words
from companion.play.match import Match
from companion.rules.boards import Track
from companion.rules.listing import Move
from companion.rules.narration import by_seat
from companion.rules.packed_rules import PackedRules
from companion.rules.packing import Packed

#: Of a game that is played by commands, no more moves are weighed in one position.
_MOST_OPTIONS = 60
#: What NumPy and the counting add to a move of a one-file game.
_SECONDS_A_MOVE = 1.5e-5


def _half_time(record: Sequence[Decision]) -> Decision:
    """The start of the round nearest to the middle, so that no seat has had a turn more."""
    first, middle = record[0].seat, len(record) // 2
    rounds = [at for at in range(1, len(record)) if record[at].seat == first != record[at - 1].seat]
    nearest = min(rounds, key=lambda at: abs(at - middle), default=middle)
    return record[nearest if abs(nearest - middle) <= len(record) / 5 else middle]


class PlayoutArena(OneByOne):
    def __init__(self, rules: PackedRules, tables: Any, players: int, bots: Sequence[Any], seed: int) -> None:
        self._rules, self._tables, self._bots, self.seed = rules, tables, bots, seed
        self.names = rules.machine(tables, players).names
        #: Each move's choices, and its words as one text.
        self._known: dict[Move, tuple[tuple[Choice, ...], str]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lineup"} | {"_known": {}}

    @cached_property
    def _lineup(self) -> Lineup:
        return Lineup(self._rules.machine(self._tables, len(self.names)), self._bots)

    def seconds(self) -> float:
        """A search would take too long to count, so its work is reckoned from that of random play."""
        searches = [bot for bot in self._bots if isinstance(bot, Search)]
        lineup = Lineup(self._lineup.machine, [at_random if bot in searches else bot for bot in self._bots])
        lengths: list[int] = []

        def play() -> None:
            lengths.clear()
            while sum(lengths) < 300:
                (playout := Playout(lineup, str(len(lengths)))).finish()
                lengths.append(playout.moves_made or 1)

        seconds, length = seconds_for(play) / len(lengths), sum(lengths) / len(lengths)
        searching = sum(bot.rollout_moves(length / 2) for bot in searches) / len(self._bots)
        return seconds * (1 + searching) + _SECONDS_A_MOVE * length

    def _about(self, move: Move) -> tuple[tuple[Choice, ...], str]:
        if (known := self._known.get(move)) is None:
            known = self._known[move] = choices_of(self._rules.blueprint, move), str(move)
        return known

    def play(self, number: int, forking: bool) -> tuple[Played, list[Point]]:
        playout, record = Playout(self._lineup, f"{self.seed}:{number}"), list[Decision]()
        payoffs, about = playout.finish(record) or (), self._about
        points = [
            Point(one.seat, {move: about(move)[0] for move in one.offered}, one.made, (one, playout.trail))
            for one in record
            if len(one.offered) > 1
        ]
        last = self._tallies(playout.position)
        half = self._tallies(_half_time(record).position) if record else {}
        tallies = {name: (half[name], last[name]) for name in half if name in last}
        moves = [about(one.made)[1] for one in record]
        return Played(payoffs, len(record), bytes(one.seat for one in record), moves, tallies), points

    def _tallies(self, position: Packed) -> dict[str, Result]:
        machine, found = self._lineup.machine, {}
        for name, value in machine.fields(position).items():
            if isinstance(value, Track) and value.pieces == list(range(machine.players)):
                found[name] = tuple(map(float, value.places))
            elif by_seat(machine.blueprint, name, value, machine.players) and all(
                isinstance(each, Real) for each in value
            ):
                found[name] = tuple(map(float, value))
        return found

    def results(self, first: int, count: int) -> list[Result]:
        playouts = (Playout(self._lineup, f"{self.seed}:{number}") for number in range(first, first + count))
        return [playout.finish() or () for playout in playouts]

    def _from(self, point: Point, key: str) -> Playout:
        decision, trail = point.place
        return Playout(self._lineup, key, decision.position, trail[: decision.step])

    def prefer(self, point: Point, moves: Sequence[Any], luck: Random) -> Any:
        """An author's bot may count on having all its moves to choose from."""
        if len(moves) > 1 and isinstance(self._bots[0], QuickBot):
            return self._from(point, str(luck.getrandbits(62))).choice(point.seat, moves)
        return luck.choice(moves)

    def play_on(self, point: Point, move: Any, key: str) -> Result:
        return self._from(point, key).finish(forced={point.seat: move}) or ()


class MatchArena(OneByOne):
    """A game with very many moves says which of them to weigh, by overriding `options`."""

    def __init__(self, simulator: Simulator[Any]) -> None:
        self._simulator, self.seed, self.tables = simulator, simulator.seed, simulator.tables

    @cached_property
    def names(self) -> Sequence[str]:  # type: ignore[override]
        match = self._simulator.match(0)
        return list(match.result or match.seats)

    def seconds(self) -> float:
        return seconds_for(lambda: self._simulator.match(0))

    def options(self, match: Match, seat: str, made: Words) -> Options:
        """They include the move that is about to be made, unless there is nothing here to weigh."""
        moves = [*map(tuple, islice(match.moves(seat), _MOST_OPTIONS)), made]
        return {
            words: (Choice(" ".join(words), words[0] if words[1:] else "", " ".join(words[1:])),)
            for words in moves
        }

    def length(self, match: Match) -> int:
        return len(match.steps)

    def _payoffs(self, match: Match) -> Result:
        return tuple(map(float, match.result.values())) if match.result else (0.0,) * len(self.names)

    def _seat(self, name: str) -> int:
        return self.names.index(name) if name in self.names else 0

    def play(self, number: int, forking: bool) -> tuple[Played, list[Point]]:
        match, points = self._simulator.begin(number), []

        def watch(seat: str, made: Words) -> None:
            if seat not in self.names and len(self.names) != 1:
                return  # The GM's chores, in a game that pays its players.
            if len(options := self.options(match, seat, made)) > 1:
                place = replace(match, state=match.state.model_copy(deep=True), steps=[]) if forking else None
                points.append(Point(self._seat(seat), options, made, (place, seat)))

        self._play_out(match, f"{self.seed}:{number}", watch)
        seats = [self._seat(command.seat) for command, _ in match.steps]
        moves = [" ".join(command.words) for command, _ in match.steps]
        return Played(self._payoffs(match), self.length(match), seats, moves), points

    def _play_out(self, match: Match, key: str, watch: Any = None) -> Match:
        return play_out(match, self._simulator.seated, key, until=self._simulator.is_cut_short, watch=watch)

    def results(self, first: int, count: int) -> list[Result]:
        return [self._payoffs(self._simulator.match(number)) for number in range(first, first + count)]

    def play_on(self, point: Point, move: Any, key: str) -> Result:
        place, seat = point.place
        match = replace(
            place, state=place.state.model_copy(deep=True), chance=chance_for(self.seed, int(key)), steps=[]
        )
        match.do(seat, *move)
        return self._payoffs(self._play_out(match, key))
