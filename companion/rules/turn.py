"""A one-file game at the table: who is awaited, what a command means, and what comes of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Command, Option
from companion.core.errors import Refusal
from companion.core.events import GM, Event, private, public
from companion.core.words import listed
from companion.rules import narration
from companion.rules.declaring import MoveRule
from companion.rules.faults import blamed
from companion.rules.forms import options_of
from companion.rules.giveaways import sealed_after
from companion.rules.listing import Move, Together, find_move, offers_of
from companion.rules.machine import Machine
from companion.rules.packed_rules import outlook
from companion.rules.state import State, Trace
from companion.rules.steps import Stage, Stepper


class Turn:
    """It holds for the state's present position, so a move uses it up."""

    def __init__(self, machine: Machine, state: State) -> None:
        self._machine, self._state = machine, state
        self.payoffs, self._moves = outlook(machine, state.position)
        self.together = self._moves[0] if self._moves and isinstance(self._moves[0], Together) else None

    @cached_property
    def waiting(self) -> Mapping[str, Sequence[Move]]:
        """The moves of each player who has yet to make one."""
        state = self._state
        offers = offers_of(state.position[0], self._moves)
        # An override or an edit may have closed every choice that was still awaited. Then any seat confirms.
        seats = [seat for seat in offers if seat not in self.picks] or offers
        return {state.players[seat]: offers[seat] for seat in seats}

    @cached_property
    def picks(self) -> dict[int, Move]:
        """What seats have chosen together so far, if it is still open to them."""
        found, state = {}, self._state
        for seat, words in state.chosen.items():
            if self.together and words[0] == self.together.name and seat in self.together.offers:
                rule, seen = (
                    self._machine.blueprint.moves[words[0]],
                    partial(self._as_seen_by, state.players[seat]),
                )
                with suppress(Refusal):
                    found[seat] = self._machine.lister.read(rule, seen, words, self.together.offers[seat])
        return found

    def _mover(self, seat: str) -> str:
        """The GM moves for a player, where only one can be meant."""
        return next(iter(self.waiting)) if seat == GM and len(self.waiting) == 1 else seat

    def moves(self, seat: str) -> Sequence[Move]:
        return self.waiting.get(self._mover(seat), ())

    def _as_seen_by(self, mover: str) -> Any:
        """The author's state, in which it is the mover's turn."""
        seen = self._machine.state(self._state.position)
        if mover != GM:
            seen.turn = self._machine.lister.seats[self._state.players.index(mover)]
        return seen

    def options(self, seat: str) -> Iterator[Option]:
        for name, rule in self._machine.blueprint.moves.items():
            moves = [move for move in self.moves(seat) if move.name == name]
            is_due = seat == GM and self.payoffs is None if rule.is_gms else self.moves(seat)
            if moves or (is_due and not rule.is_listed):
                try:
                    yield from self._options(rule, moves, GM if rule.is_gms else self._mover(seat))
                except Exception as error:
                    raise blamed(error, rule.function) from None

    def _options(self, rule: MoveRule, moves: Sequence[Move], mover: str) -> list[Option]:
        seen, tables = self._as_seen_by(mover), self._machine.tables
        if not moves or rule.has_named_parameters or rule.offer.label != "":
            return list(options_of(rule, seen, tables, {}))
        help = rule.help(seen, tables, {})
        return [Option(move.label, tuple(move), group=move.title, help=help) for move in moves]

    def stages(self, seat: str, taps: Sequence[str]) -> list[Stage]:
        """How each of a seat's moves begins. Or where some taps lead, of which the first names a move."""
        found = []
        for name, rule in self._machine.blueprint.moves.items():
            is_due = self.payoffs is None if seat == GM else seat in self.waiting
            is_theirs = rule.is_gms == (seat == GM) and (
                not rule.is_listed or rule.together == bool(self.together)
            )
            if is_due and is_theirs and name in (taps[:1] or [name]):
                try:
                    found.append(Stepper(rule, self._as_seen_by(seat), self._machine.tables).after(taps[1:]))
                except Exception as error:
                    raise blamed(error, rule.function) from None
        return [stage for stage in found if stage]

    def read(self, rule: MoveRule, command: Command) -> tuple[str, Move]:
        """Who makes the move that a command means, and the move."""
        if self.payoffs is not None:
            raise Refusal(f"The game is over. {narration.ending(self._state.players, self.payoffs)}.")
        if rule.is_gms and command.seat != GM:
            raise Refusal(f"Only the GM can use “{command.verb}”.")
        mover = GM if rule.is_gms else self._mover(command.seat)
        if not rule.is_gms and mover not in self.waiting:
            if not self.together:
                raise Refusal(f"It is {listed(self.waiting)}’s turn.")
            if mover == GM:
                raise Refusal(
                    f"Say whose choice this is (--as PLAYER): {listed(self.waiting)} have yet to choose."
                )
            raise Refusal(f"{mover} has nothing to choose now.")
        offered = self.waiting.get(mover, ())
        if rule.is_listed and rule.together != bool(self.together):
            return mover, find_move(command.words, offered)
        return mover, self._machine.lister.read(
            rule, partial(self._as_seen_by, mover), command.words, offered
        )

    def make(self, mover: str, move: Move, chance: Chance) -> list[Event]:
        """Where seats choose together, this notes one choice, and the rule runs with the last."""
        state = self._state
        state.moves_made += 1
        if not (self.together and move.name == self.together.name):
            return self._run(mover, move, chance)
        picks = self.picks | {state.players.index(mover): move}
        if len(picks) < len(self.together.offers):
            state.chosen = {seat: tuple(pick) for seat, pick in picks.items()}
            return [narration.chose(self._machine, mover, move)]
        joint = self.together.picking(dict(sorted(picks.items())))
        return [narration.chose(self._machine, mover, move), *self._run(mover, joint, chance)]

    def _run(self, mover: str, move: Move, chance: Chance) -> list[Event]:
        machine, state, rule = self._machine, self._state, self._machine.blueprint.moves[move.name]
        rolled, sealed = narration.RollMark(chance), sealed_after(machine, state.position, move, state.sealed)
        position, said = machine.play(state.position, move, chance)
        rolls = rolled.since(rule.function)
        picks = tuple(move.picks.items()) if isinstance(move, Together) else ()
        state.sealed, state.chosen = sealed, {} if rule.is_listed else state.chosen
        ending = arrive(machine, state, Trace(tuple(move), said, position, picks))
        return [*narration.moved(machine, state.players, mover, move, said, rolls), *ending]


def arrive(machine: Machine, state: State, step: Trace) -> list[Event]:
    """Take the state to a step's position. Announce a result, and any choice that is no longer open."""
    machine.check_size(step.position)
    state.position = step.position
    turn = Turn(machine, state)
    machine.check_constants()
    if machine.blueprint.keeps_trail:
        state.trail.append(step)
    lapsed = [state.players[seat] for seat in state.chosen if seat not in turn.picks]
    state.chosen = {seat: state.chosen[seat] for seat in state.chosen if seat in turn.picks}
    if turn.payoffs is not None:
        return [public(f"{narration.ending(state.players, turn.payoffs)}.", "result")]
    return [
        private(name, f"{name}’s choice is no longer open, and does not count.", "move") for name in lapsed
    ]
