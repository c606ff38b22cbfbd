"""The GM's screen: the table, who plays each seat, and what each move is worth."""

from collections.abc import Sequence
from functools import partial
from math import isnan
from typing import Any

import htpy as h

from companion.core.chance import RollNeeded, ScriptedChance
from companion.core.errors import CompanionError
from companion.core.events import GM
from companion.core.numbers import percent
from companion.core.words import spoken
from companion.rules.bot_seats import NO_BOT, REAL_DICE, SCREEN_DICE
from companion.rules.game import PLAY_AGAIN
from companion.rules.listing import Move
from companion.widgets.kit import controls, faces, parts
from companion.widgets.kit.background import BackgroundTask, Progress
from companion.widgets.kit.page import current
from companion.widgets.screens.onefile.board import Board
from companion.widgets.seat.desk import Desk

_SLOW_TO_START = ("learned", "best")
_BOTS = {
    NO_BOT: "A person",
    "random": "Bot: moves at random",
    "search": "Bot: thinks ahead",
    "learned": "Bot: teaches itself",
    "best": "Bot: plays perfectly",
}
#: Work that is done within this many seconds is waited for, and shows no progress.
_BRIEF = 0.5
_MOVES_RANKED = 20


class Console(Board):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._advising, self._chosen_reader, self._chosen_mover = False, "", ""
        self._advice: BackgroundTask[Any] | None = None
        #: The machine and the knowledge that the advice is for.
        self._advised: tuple[object, object] = None, None
        #: A bot that is solving the game or teaching itself, and the bot that each seat is waiting for.
        self._seating: BackgroundTask[Any] | None = None
        self._preparing, self._waiting = "", dict[str, str]()
        self.keep("onefile", "_advising", "_chosen_reader")

    def _has_secrets(self) -> bool:
        rules = self.rules.blueprint
        return rules.keeps_trail or any(rule.secret for rule in rules.moves.values())

    def looking_as(self) -> str:
        """Someone who plays alone against bots does not want to see their cards."""
        if not self._has_secrets():
            return GM
        if self._chosen_reader in (GM, *self.desk.players):
            return self._chosen_reader
        people = [name for name in self.desk.players if name not in self.desk.view["played_by"]]
        return people[0] if len(people) == 1 else GM

    def _awaited(self) -> list[str]:
        return [name for name in self.desk.players if self.desk.moves(name)]

    def mover(self, reader: str) -> str:
        if reader != GM:
            return reader
        waiting = self._awaited()
        return self._chosen_mover if self._chosen_mover in waiting else next(iter(waiting), GM)

    def choosers(self, view: Any, reader: str) -> h.Node:
        if reader != GM or not view.is_simultaneous:
            return None
        mover = self.mover(reader)
        buttons = [
            controls.button(
                name,
                partial(setattr, self, "_chosen_mover", name),
                pressed=name == mover,
                name=f"Choose for {name}",
            )
            for name in self._awaited()
        ]
        return parts.row(h.span(".label")["Yet to choose"], buttons)

    def _can_play_again(self) -> bool:
        return "play_again" not in self.rules.blueprint.moves

    def playing_again(self) -> h.Node:
        return self._can_play_again() and self.desk.button("Play again", [PLAY_AGAIN], tone="primary")

    def _starting_over(self) -> h.Node:
        if not self._can_play_again() or self.desk.view["result"] is not None:
            return None
        warning = "This game ends unfinished, and a new one begins on the same links. Undo takes that back."
        return parts.row(self.desk.button("Start over", [PLAY_AGAIN], confirm=warning))

    def tick(self) -> bool:
        news = [task.tick() for task in (self._advice, self._seating) if task]
        return self._seat_waiting() or any(news)

    def _book(self, report: Progress) -> Any:
        from companion.analysis.bots.best import book_of

        return book_of(self.game, self.machine, report)

    def _seat(self, player: str, bot: str) -> None:
        self._waiting.pop(player, None)
        if bot not in _SLOW_TO_START or bot in self.rules.blueprint.bots:
            self.desk.do(["bot", player, bot])
            return
        self._waiting[player] = bot
        self._seat_waiting()

    def _seat_waiting(self) -> bool:
        """Prepare one bot at a time, and seat it when it is ready. Say whether there is news."""
        from companion.analysis.bots.registry import make_bots

        if self._waiting and not self._seating:
            self._preparing = next(iter(self._waiting.values()))
            work = partial(make_bots, self.game, self.desk.tables, len(self.desk.players), self._preparing)
            self._seating = BackgroundTask(work, wait=_BRIEF)
        if not self._seating or self._seating.running:
            return False
        error, bot, self._seating = self._seating.error, self._preparing, None
        players = [player for player, wanted in sorted(self._waiting.items()) if wanted == bot]
        self._waiting = {player: wanted for player, wanted in self._waiting.items() if wanted != bot}
        if error:
            raise CompanionError(f"{_reason(error)} The bot that thinks ahead can still play it.")
        for player in players:
            self.desk.do(["bot", player, bot])
        return True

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
            for name in (NO_BOT, *self.rules.bot_names())
        }
        bots, players = self.desk.view["played_by"], self.desk.players
        menus = [
            controls.select(
                f"bot-{seat}",
                f"{player} is played by",
                names,
                self._waiting.get(player) or bots.get(player, NO_BOT).partition(":")[0],
                on_change=partial(self._seat, player),
            )
            for seat, player in enumerate(players)
        ]
        if self._has_secrets():
            readers = {GM: "The GM (all secrets)"} | {name: name for name in players}
            choose = partial(setattr, self, "_chosen_reader")
            menus.append(
                controls.select("reader", "See the table as", readers, self.looking_as(), on_change=choose)
            )
        seats = parts.card(
            "Who plays",
            h.div(".fields")[menus, self._bots_dice()],
            parts.notice(f"{self._seating.progress or 'The bot is getting ready'}…")
            if self._seating
            else None,
            h.small["A bot answers at once. Undo takes back your move and its answer."],
            self._starting_over(),
        )
        return [seats, faces.printing(self.game, self.desk.tables)]

    def advice(self, moves: Sequence[Move]) -> h.Node:
        if not moves:
            return None
        switch = partial(setattr, self, "_advising", not self._advising)
        toggle = controls.button("Hide" if self._advising else "Show", switch, name="What each move is worth")
        body = current().guarded(partial(self._ranked, moves)) if self._advising else None
        return parts.card("What each move is worth", body, aside=toggle)

    def _ranked(self, moves: Sequence[Move]) -> h.Node:
        reader, machine = self.looking_as(), self.machine
        mover = self.mover(reader)
        view: Any = self.desk.view_of(mover)
        wanted = machine, (dict(view), view.observations)

        def work(report: Progress) -> Any:
            from companion.analysis.bots.best import advice

            return advice(machine, self._book(report), view, moves)

        if self._seating:
            return _solving(self._seating)
        task = self._advice
        is_hopeless = task and task.error and self._advised[0] is machine
        if not task or not (task.running or self._advised == wanted or is_hopeless):
            task = self._advice = BackgroundTask(work, wait=_BRIEF)
            self._advised = wanted
        is_ready = not task.running and self._advised == wanted
        if task.error:
            return parts.notice(_reason(task.error), "warn")
        if not is_ready:
            return _solving(task)
        if task.result is None:
            return parts.muted("An override or an edit has taken the game where play never leads.")
        return _worths(mover, moves, *task.result)


def _solving(task: BackgroundTask[Any]) -> h.Node:
    return parts.notice(f"Solving the game. {task.progress or 'Starting'}.")


def _reason(error: CompanionError) -> str:
    """A screen has no use for advice on the command line."""
    return str(getattr(error, "reason", error)).replace(" with --set", "")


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
