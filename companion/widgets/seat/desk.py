"""A seat's way into a game: what it may read, and how it acts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import htpy as h

from companion.core.commands import Command, Option
from companion.core.errors import CompanionError, LostSave, Refusal, StaleRevision
from companion.core.events import GM, PUBLIC, Entry, Event
from companion.core.game import AnyGame, View
from companion.evening import views
from companion.saves.pace import Pace
from companion.saves.recaps import Recap
from companion.saves.session import Result, Session
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.kit.people import People, renames
from companion.widgets.seat import roll_prompt
from companion.widgets.seat.roll_prompt import OwnDicePrompt, RollPrompt, UnfinishedRoll

if TYPE_CHECKING:
    from companion.dice.shelving import Tray

NO_SEAT = "This link no longer opens a seat. Ask the GM for a new one."


class Desk:
    """A player's desk reads and acts as that seat alone. The GM's may pass `seat=` to do so for another.

    A desk belongs to a person, so `seat` changes when they are renamed.
    """

    def __init__(self, session: Session, seat: str, admitted: Callable[[], bool] = lambda: True) -> None:
        self._session, self._admitted = session, admitted
        self._at = session.position()
        self.seat = self._at.seat(seat)
        self._person = session.people()[self.seat]
        #: Whether the GM is asked for each roll.
        self.roll_by_roll = False
        #: A GM who plays a seat against bots is shown of a step only what that seat may know.
        self.looking_as = self.seat
        self._has_prompted = False
        self._revision = self._drawn = -1
        self.refresh()

    def refresh(self) -> bool:
        """Catch up with the save, and say whether it had changed."""
        # Read in this order, a step that lands in between makes the revision too old, never too new.
        if (revision := self._session.revision) == self._revision and self._session.game is self._at.game:
            return False
        self._at = self._session.position()
        self.seat = self._held() or self.seat
        self._people = {name: n for name, n in self._session.people().items() if name not in (GM, PUBLIC)}
        self._revision = revision
        self._views: dict[str, View] = {}
        #: The trackers, turn order and saved rolls that this seat knows.
        self.evening = views.view(self._at.evening(), self.seat)
        return True

    def _held(self) -> str | None:
        return next((name for name, person in self._session.people().items() if person == self._person), None)

    def admitted(self) -> bool:
        """Whether this person still has a seat, and came by a link that still opens it."""
        return self._held() is not None and self._admitted()

    def present_seat(self) -> str:
        """This person's seat at this moment, whatever was last drawn."""
        self.refresh()
        if not self.admitted():
            raise Refusal(NO_SEAT)
        return self.seat

    def trouble(self) -> LostSave | None:
        """Why the save cannot be read, if it cannot."""
        if trouble := self._session.trouble():
            return trouble
        try:
            self._session.position()
        except LostSave as error:
            return error
        return None

    def begin_frame(self) -> None:
        self.refresh()
        self._drawn = self._revision
        current().showing(self._revision, self._people)

    def is_ahead_of_page(self) -> bool:
        """Whether the save has changed since the last frame, whoever has refreshed this desk meanwhile."""
        self.refresh()
        return self._revision != self._drawn

    def following(self, *words: str) -> Callable[[], tuple[str, ...]]:
        """Hold words for later, as an open dialog does.

        A player in them, alone or after `=`, comes back under the name that they have by then. If they have
        left, that is a `Refusal`.
        """
        return partial(self._as_now, words, self._people)

    def _as_now(self, words: Sequence[str], then: People) -> tuple[str, ...]:
        changed = renames(then, self._people)

        def follow(word: str) -> str:
            name = word if word in then else word.partition("=")[2]
            if changed.get(name) == "":
                raise Refusal(f"{name} has left the game.")
            return word.removesuffix(name) + changed.get(name, name)

        return tuple(map(follow, words))

    def _as(self, seat: str | None) -> str:
        if seat not in (None, self.seat) and self.seat != GM:
            raise Refusal("A seat can act and look only as itself.")
        return seat or self.seat

    @property
    def game(self) -> AnyGame:
        return self._at.game

    @property
    def tables(self) -> Any:
        return self._at.tables

    @property
    def players(self) -> list[str]:
        return self._at.players

    @property
    def audiences(self) -> dict[str, str]:
        """Everyone and then each player, as the choices of a menu."""
        return {PUBLIC: "Everyone"} | {name: name for name in self.players}

    @property
    def seating_verbs(self) -> Collection[str]:
        """A game that cannot rename and remove players means something else by “join”."""
        return self.game.verbs if {"rename", "remove"} <= set(self.game.verbs) else ()

    @property
    def title(self) -> str:
        return self._at.title

    @property
    def status(self) -> str:
        return self._at.status

    @property
    def view(self) -> View:
        """The game's view for this seat, with its fractions still exact."""
        return self.view_of(self.seat)

    def view_of(self, seat: str) -> View:
        if self._as(seat) not in self._views:
            self._views[seat] = self._at.game.view(self._at.tables, self._at.state, seat)
        return self._views[seat]

    @property
    def state(self) -> Any:
        """The whole state, for the GM's analyses. Do not change it."""
        self._as(GM)
        return self._at.state

    @property
    def tray(self) -> "Tray":
        self._as(GM)
        return self._at.tray()

    def options(self, seat: str | None = None) -> Sequence[Option]:
        return self._at.game.options(self._at.tables, self._at.state, self._as(seat))

    def moves(self, seat: str | None = None) -> list[Any]:
        return list(self._at.game.moves(self._at.tables, self._at.state, self._as(seat)))

    def stages(self, taps: Sequence[str], seat: str | None = None) -> Sequence[Any]:
        with self._told_in_full():
            return self._at.game.stages(self._at.tables, self._at.state, self._as(seat), taps)

    def log(self, *kinds: str, last: int | None = 50, seat: str | None = None) -> list[Entry]:
        """The latest entries, oldest first: of these kinds, or of all."""
        return self._session.log(self._as(seat), last=last, kinds=kinds)

    def disclosed(self) -> list[Entry]:
        return self._session.disclosed()

    def picture(self, key: str) -> str:
        return self._session.picture(self.present_seat(), key)

    def recap(self, number: int, seat: str | None = None) -> Recap:
        self.present_seat()
        return self._session.recaps.of(self._as(seat), number)

    def nudge(self, words: Sequence[str]) -> None:
        """Carry out a shared command that means the same whatever came just before, as quick taps do."""
        seat = self.present_seat()
        self._session.do_all([self.command(words)], writer=seat)
        self.refresh()

    def shared(self, words: Sequence[str]) -> list[str]:
        """The words for a command of the tray or the tools, whose verb may also be a move of the game."""
        return self._at.shared(words, self.seat)

    def command(self, words: Sequence[str]) -> Command:
        """A shared command of this seat's."""
        return Command(tuple(self.shared(words)), self.seat)

    def check(self, words: Sequence[str], *, seat: str | None = None) -> None:
        with self._told_in_full():
            self._at.check(Command(tuple(words), self._as(seat)))

    @contextmanager
    def _told_in_full(self) -> Iterator[None]:
        """The GM hears all of an error, even while acting for a player."""
        try:
            yield
        except CompanionError as error:
            if self.seat == GM and error.in_full:
                raise error.in_full from None
            raise

    def refusal(self, words: Sequence[str], *, seat: str | None = None) -> str | None:
        """Why a command would be refused, if it would."""
        try:
            self.check(words, seat=seat)
        except Refusal as error:
            return str(error)
        return None

    def button(
        self,
        label: h.Node,
        words: Sequence[str],
        *,
        seat: str | None = None,
        tone: controls.Tone = "plain",
        confirm: str = "",
        ask: bool | None = None,
        then: Callable[[Sequence[Event]], object] | None = None,
    ) -> h.Renderable:
        """A button for one command: disabled, with the reason as its hint, while the rules refuse it."""
        if reason := self.refusal(words, seat=seat):
            return controls.button(label, None, tone=tone, hint=reason)
        act: Callable[[], None] = partial(self.do, words, seat=seat, ask=ask, then=then)
        if confirm:
            act = partial(controls.confirm, "Are you sure?", confirm, "Yes, do it", act)
        return controls.button(label, act, tone=tone)

    def do(
        self,
        words: Sequence[str],
        *,
        seat: str | None = None,
        ask: bool | None = None,
        then: Callable[[Sequence[Event]], object] | None = None,
    ) -> None:
        """Carry out a command. `then` gets the events that this seat may see, once it is saved.

        `ask` overrules the GM's choice of being asked for each roll. Called from `tick`, it never asks, and
        does not make anyone's press stale.
        """
        self.do_all([Command(tuple(words), self._as(seat))], ask=ask, then=then)

    def do_all(
        self,
        commands: Sequence[Command],
        *,
        ask: bool | None = None,
        then: Callable[[Sequence[Event]], object] | None = None,
    ) -> None:
        """Carry out several commands, each with its own seat: all of them, or on a refusal none."""
        page = current()
        seen, form, clear = page.seen, page.form, page.hold_form()
        self.present_seat()
        followed = (self._as_now([each.seat, *each.words], page.people_then) for each in commands)
        commands = [Command(tuple(words), self._as(seat)) for seat, *words in followed]

        def commit(dice: Sequence[int | None] | None, then_seeded: bool = False) -> Result:
            writer = None if seen is None else self.seat
            with self._told_in_full():
                result = self._session.do_all(
                    commands, dice=dice, then_seeded=then_seeded, seen=seen, writer=writer
                )
            self.refresh()
            clear()
            if then:
                then([event for event in result.events if event.visible_to(self.seat)])
            return result

        if self.seat == GM and seen is not None and (self.roll_by_roll if ask is None else ask):
            self._prompt(commit, UnfinishedRoll(commands=list(commands), seen=seen, form=form))
        else:
            commit(None)

    def _prompt(self, commit: Callable[[Sequence[int | None], bool], Result], roll: UnfinishedRoll) -> None:
        def as_seen(dice: Sequence[int | None], then_seeded: bool) -> Result:
            if self.looking_as == GM:
                return commit(dice, then_seeded)
            result = roll_prompt.drawing_unseen(commit, list(dice), then_seeded)
            events = tuple(event for event in result.events if event.visible_to(self.looking_as))
            return Result(events, tuple(made for made in result.rolls if made.physical))

        RollPrompt(as_seen, roll, self.game.faces(self.tables)).begin()
        self._has_prompted = True

    def ask_for_own_dice(self, words: Sequence[str]) -> None:
        """Have a player enter the faces for a roll that the GM has asked for. These words follow `roll`."""
        self._own_dice(UnfinishedRoll(commands=[Command(tuple(words))], seen=self._revision))

    def _own_dice(self, roll: UnfinishedRoll) -> None:
        def commit(dice: Sequence[int | None], _: bool) -> Result:
            # After a reload the words come from the browser, so they can never make up a whole command.
            seat, words = self.present_seat(), [word for each in roll.commands for word in each.words]
            return self._session.do_all([self.command(["roll", *words, "asked=yes"])], dice=dice, writer=seat)

        OwnDicePrompt(commit, roll).begin()
        self._has_prompted = True

    def unfinished_roll(self) -> h.Node:
        """The offer to go on with dice that were entered on this page before a reload."""
        if self._has_prompted:
            roll_prompt.forget_unfinished()  # An open dialog is drawn later, and remembers its dice anew.
        return roll_prompt.offer_unfinished(self._take_up if self.seat == GM else self._own_dice)

    def _take_up(self, roll: UnfinishedRoll) -> None:
        def commit(dice: Sequence[int | None], then_seeded: bool) -> Result:
            result = self._session.do_all(roll.commands, dice=dice, then_seeded=then_seeded, seen=roll.seen)
            if roll.form:
                current().discard(roll.form)
            return result

        self._as(GM)
        self._prompt(commit, roll)

    @property
    def pace(self) -> Pace:
        """The game's real-time clock, which all of the GM's pages share."""
        self._as(GM)
        return self._session.pace

    def keep_pace(self, words: Sequence[str], seconds: float) -> None:
        """Carry out a command if the clock says that it is due. Raises `RollNeeded` if it wants real dice."""

        def step() -> None:
            dice: list[int] | None = [] if self.pace.asks else None
            self._session.do_all([Command(tuple(words))], dice=dice, seen=self._revision, writer=None)

        # A step that this page has not seen yet may have changed what is to be done.
        with suppress(StaleRevision):
            self.pace.keep(seconds, step)

    def preview(self, words: Sequence[str], *, seat: str | None = None) -> Result:
        """What a command would do with the seed's rolls. For the GM alone, since it shows the future."""
        self._as(GM)
        return self._session.preview(words, seat=self._as(seat))

    def show_preview(self, words: Sequence[str], *, seat: str | None = None) -> None:
        result = self.preview(words, seat=seat)
        body = [
            parts.muted("Nothing is saved yet. Dice rolled on screen will fall exactly like this."),
            parts.outcome(result.events) if result.events else parts.empty("Nothing would be logged."),
        ]
        controls.confirm("Preview", body, "Do it", partial(self.do, words, seat=seat, ask=False))
