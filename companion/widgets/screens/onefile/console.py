"""The GM's screen: the table, who plays each seat, and what each move is worth."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from math import isnan
from typing import Any

import htpy as h

from companion.core.chance import RollNeeded, ScriptedChance
from companion.core.errors import CompanionError
from companion.core.events import GM
from companion.core.numbers import percent
from companion.rules.machine import Move, spoken
from companion.rules.seating import NO_BOT, REAL_DICE, SCREEN_DICE
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.screens.onefile.board import Board
from companion.widgets.seat.desk import Desk

_BOTS = {
    NO_BOT: "A person",
    "random": "Bot: moves at random",
    "search": "Bot: thinks ahead",
    "best": "Bot: plays perfectly",
}
#: Work that is done within this many seconds is waited for, and shows no progress.
_BRIEF = 0.5
_MOVES_RANKED = 20


class _Work:
    """Solving, on a thread of its own, so that the game goes on meanwhile."""

    def __init__(self, purpose: object, work: Callable[[Callable[[str], None]], Any]) -> None:
        self.purpose, self.progress, self.done = purpose, "Starting", False
        self.answer: Any = None
        self.error: Exception | None = None
        thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        thread.start()
        thread.join(_BRIEF)

    def _run(self, work: Callable[[Callable[[str], None]], Any]) -> None:
        try:
            self.answer = work(partial(setattr, self, "progress"))
        except Exception as error:
            self.error = error
        self.done = True

    def problem(self) -> str:
        if self.error and not isinstance(self.error, CompanionError):
            raise self.error
        # A screen has no use for advice on the command line.
        return str(getattr(self.error, "reason", self.error)).replace(" with --set", "") if self.error else ""


class Console(Board):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._advising, self._chosen_reader = False, ""
        self._advice: _Work | None = None
        #: The solving that must end before these seats go to the `best` bot.
        self._seating: _Work | None = None
        self._waiting: set[str] = set()
        self._drawn: object = None
        self.keep("onefile", "_advising", "_chosen_reader")

    def looking_as(self) -> str:
        """Someone who plays alone against bots does not want to see their cards."""
        rules = self.game.blueprint
        if not rules.has_secrets and not any(rule.secret for rule in rules.moves.values()):
            return GM
        if self._chosen_reader in (GM, *self.desk.players):
            return self._chosen_reader
        people = [name for name in self.desk.players if name not in self.desk.view["played_by"]]
        return people[0] if len(people) == 1 else GM

    def tick(self) -> bool:
        self._seat_waiting()
        state = [(work.progress, work.done) for work in (self._advice, self._seating) if work]
        changed, self._drawn = state != self._drawn, state
        return changed

    def _book(self, report: Callable[[str], None]) -> Any:
        from companion.analysis.solve.book import book_of

        return book_of(self.game, self.machine, report)

    def _seat(self, player: str, bot: str) -> None:
        self._waiting.discard(player)
        if bot != "best" or bot in self.game.blueprint.bots:
            self.desk.do(["bot", player, bot])
            return
        self._waiting.add(player)
        if not self._seating or self._seating.done:
            self._seating = _Work(None, self._book)
        self._seat_waiting()

    def _seat_waiting(self) -> None:
        if self._seating and self._seating.done:
            work, players, self._seating, self._waiting = self._seating, sorted(self._waiting), None, set()
            if problem := work.problem():
                raise CompanionError(f"{problem} The bot that thinks ahead can still play it.")
            for player in players:
                self.desk.do(["bot", player, "best"])

    def setting_up(self) -> h.Node:
        # Whoever enters a real deal sees all of it.
        if self.desk.state.moves_made or self.looking_as() != GM:
            return None
        try:
            self.machine.start(ScriptedChance([]))
        except RollNeeded:
            return parts.row(self.desk.button("Set up with real dice or cards", ["setup"], ask=True))
        return None

    def _bots_dice(self) -> h.Node:
        def choose(real: bool) -> None:
            self.desk.do(["bot", REAL_DICE if real else SCREEN_DICE])

        if not (self.desk.roll_by_roll and self.desk.view["played_by"]):
            return None
        real = self.desk.state.bots_take_dice
        return controls.checkbox("bots-dice", "Ask for the bots’ dice too", real, on_change=choose)

    def seating(self) -> h.Node:
        names = {
            name: _BOTS.get(name) or f"Bot: {spoken(name).lower()}"
            for name in (NO_BOT, *self.game.bot_names())
        }
        bots, players = self.desk.view["played_by"], self.desk.players
        menus = [
            controls.select(
                f"bot-{seat}",
                f"{player} is played by",
                names,
                "best" if player in self._waiting else bots.get(player, NO_BOT),
                on_change=partial(self._seat, player),
            )
            for seat, player in enumerate(players)
        ]
        if self.game.blueprint.has_secrets or self.looking_as() != GM or self._chosen_reader:
            readers = {GM: "The GM (all secrets)"} | {name: name for name in players}
            choose = partial(setattr, self, "_chosen_reader")
            menus.append(
                controls.select("reader", "See the table as", readers, self.looking_as(), on_change=choose)
            )
        return parts.card(
            "Who plays",
            h.div(".fields")[menus, self._bots_dice()],
            parts.notice(f"Solving the game for the bot. {self._seating.progress}.")
            if self._seating
            else None,
            h.small["A bot answers at once. Undo takes back your move and its answer."],
        )

    def advice(self, moves: Sequence[Move]) -> h.Node:
        if not moves:
            return None
        switch = partial(setattr, self, "_advising", not self._advising)
        toggle = controls.button("Hide" if self._advising else "Show", switch, name="What each move is worth")
        body = current().guarded(partial(self._ranked, moves)) if self._advising else None
        return parts.card("What each move is worth", body, aside=toggle)

    def _ranked(self, moves: Sequence[Move]) -> h.Node:
        mover, machine = self.desk.players[self.desk.view["turn"]], self.machine
        view: Any = self.desk.view_of(mover)
        purpose = machine, dict(view), view.sightings

        def work(report: Callable[[str], None]) -> Any:
            from companion.analysis.solve.book import advice

            return advice(machine, self._book(report), view, moves)

        if self._seating:
            return parts.notice(f"Solving the game. {self._seating.progress}.")
        last = self._advice
        is_hopeless = last and last.error and last.purpose[0] is machine  # type: ignore[index]
        if not last or (last.done and last.purpose != purpose and not is_hopeless):
            last = self._advice = _Work(purpose, work)
        if problem := last.problem():
            return parts.notice(problem, "warn")
        if not last.done or last.purpose != purpose:
            return parts.notice(f"Solving the game. {last.progress}.")
        if last.answer is None:
            return parts.muted("An override or an edit has taken the game where play never leads.")
        return _worths(mover, moves, *last.answer)


def _worths(mover: str, moves: Sequence[Move], shares: Sequence[float], worths: Sequence[float]) -> h.Node:
    def row(move: Move, share: float, worth: float) -> list[h.Node]:
        mark = "best" if share > 1 - 1e-6 else f"{percent(share, 0)} of the time"
        shown = "–" if isnan(worth) else f"{worth:z.4f}".replace("-", "−")
        return [[move.label, " ", share > 1e-6 and parts.badge(mark, "good")], shown]

    ranked = sorted(zip(moves, shares, worths, strict=True), key=lambda item: (-item[1], -item[2]))
    unknown = any(map(isnan, worths))
    return parts.stack(
        parts.table(["Move", "Worth"], [row(*item) for item in ranked[:_MOVES_RANKED]], numeric=[1]),
        h.small[
            f"The payoff that {mover} can expect, from what they know, if all play their best from here.",
            unknown and " A rival’s best play never leads here, so there is no figure.",
            len(ranked) > _MOVES_RANKED and f" These are the best {_MOVES_RANKED} of {len(ranked):,} moves.",
        ],
    )
