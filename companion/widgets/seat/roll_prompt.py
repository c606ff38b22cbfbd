"""Stepping through a command roll by roll: the odds before each, and the arithmetic after it."""

from collections.abc import Callable, Sequence
from functools import partial

import htpy as h
from pydantic import BaseModel

from companion.core.chance import Request, Roll, RollNeeded
from companion.core.commands import Command
from companion.core.faces import Face
from companion.core.physical_dice import thrown_faces
from companion.rules.card_sheets import MAX_CARDS
from companion.saves.session import Result
from companion.widgets.kit import charts, controls, faces, parts
from companion.widgets.kit.page import bring_into_view, current

#: Beyond these, faces are typed rather than tapped.
_TAPPED_DICE, _TAPPED_SIDES = 4, 20
#: A face that is no plain number is hard to type, so more of those are tapped.
_TAPPED_NAMED_DICE = 20
#: More cards than this are offered by name, without their text.
_FACES_IN_FULL = 12
#: The most cards in a menu.
_LISTED = 500
_COMMON_DICE = (4, 6, 8, 10, 12, 20)
_AS_THROWN = {
    10: "A d10’s 0 is 10.",
    100: "Give percentile dice as thrown, such as 70 3, or as one number. 00 0 is 100.",
}
_UNFINISHED = "unfinished-roll"


class UnfinishedRoll(BaseModel, defer_build=True):
    """It goes through the browser, where a player may have changed any of it."""

    commands: list[Command]
    #: The revision on which the step was begun.
    seen: int
    #: The draft that it was sent from, which goes once the step is saved.
    form: str = ""
    #: The faces of each roll so far. `None` is a die that was left to the screen.
    answers: list[list[int | None]] = []
    #: The faces tapped for the next roll, by die.
    tapped: dict[int, int] = {}
    #: What the next roll is for.
    label: str = ""

    @property
    def faces(self) -> list[int]:
        earlier = [face for answer in self.answers for face in answer if face is not None]
        return earlier + [face for _, face in sorted(self.tapped.items())]


def forget_unfinished() -> None:
    current().memory.write(_UNFINISHED, None)


def offer_unfinished(take_up: Callable[[UnfinishedRoll], object]) -> h.Node:
    """For the dice of a step whose dialog a reload, or a trip elsewhere, has closed."""
    if not (roll := current().memory.read(_UNFINISHED, UnfinishedRoll)):
        return None
    faces = ", ".join(map(str, roll.faces))
    return parts.card(
        "A step is half rolled",
        h.p[f"Nothing of it is saved yet. You had entered {faces}, and had come to: {roll.label}."],
        parts.row(
            controls.button("Go on rolling", partial(take_up, roll), tone="primary"),
            controls.button("Throw these dice away", forget_unfinished),
        ),
        mood="warn",
    )


class RollPrompt:
    """Runs the command again with each new answer. Nothing is saved until it needs no more."""

    _title = "Roll by roll"

    def __init__(
        self,
        commit: Callable[[Sequence[int | None], bool], Result],
        roll: UnfinishedRoll,
        cards: Sequence[Face] = (),
    ) -> None:
        self._commit, self._roll, self._cards = commit, roll, cards

    def begin(self) -> None:
        """Ask for the next roll. A step that needs none is saved at once."""
        if not self._try(self._roll.answers):
            controls.open_dialog(self._title, self._render)

    def _try(self, answers: list[list[int | None]], then_seeded: bool = False) -> Result | None:
        try:
            return self._commit([face for answer in answers for face in answer], then_seeded)
        except RollNeeded as needed:
            self._needed, self._roll.answers, self._roll.label = needed, answers, needed.request.label
        return None

    def _attempt(self, answers: list[list[int | None]], then_seeded: bool = False) -> None:
        self._roll.tapped = {}
        if result := self._try(answers, then_seeded):
            self._finish(result)

    def _finish(self, result: Result) -> None:
        controls.open_dialog("Rolled and saved", partial(_outcome, result))

    def _answer(self, faces: list[int | None]) -> None:
        self._attempt([*self._roll.answers, faces])

    def _tap(self, needed: RollNeeded, die: int, face: int) -> None:
        if needed is self._needed:
            tapped = self._roll.tapped
            tapped[die] = face
            if len(tapped) == needed.request.count:
                self._answer([tapped[index] for index in sorted(tapped)])

    def _type(self, values: controls.Values) -> None:
        words = str(values.get("faces", "")).replace(",", " ").split()
        self._answer(list(thrown_faces(words, self._needed.request)))

    def _render(self) -> h.Node:
        request, made = self._needed.request, self._needed.rolls
        cards = self._card_faces(request)
        odds = {} if cards else request.odds()
        answers = self._roll.answers
        back = partial(self._attempt, answers[:-1]) if answers else None
        if entered := bool(self._roll.faces):
            current().memory.write(_UNFINISHED, self._roll)
        return [
            h.div(".stack", data_key="latest")[rolls_made(made[-1:])] if made else None,
            h.div(".well.stack", data_key="next", data_unsaved=entered)[
                parts.row(
                    h.h3(".roll-label")[request.label], not cards and parts.badge(request.notation, "accent")
                ),
                charts.odds_bars(odds) if 0 < len(odds) <= 16 else None,
                cards or self._faces(request),
            ],
            h.div(".row", data_key="buttons")[
                self._on_screen(request),
                controls.button("Back one roll", back, tone="quiet"),
            ],
            len(made) > 1
            and parts.fold(f"Earlier rolls ({len(made) - 1})", rolls_made(made[:-1]), key="earlier"),
        ]

    def _card_faces(self, request: Request) -> h.Node:
        """For a draw of cards that have faces: one of each that is left."""
        if not (self._cards and request.face and request.count == 1 and request.sides <= MAX_CARDS):
            return None
        names = [request.face(place) for place in range(1, request.sides + 1)]
        if not set(names) <= {card.name for card in self._cards}:
            return None

        def drawn(card: Face) -> h.Node:
            tap = partial(self._tap, self._needed, 0, names.index(card.name) + 1)
            press = controls.pressable(tap, repeat=True) | {"aria-label": card.name}
            return faces.face(card, faces.copies(names.count(card.name)), press=press)

        left = [card for card in self._cards if card.name in names]
        if is_many := len(left) > _FACES_IN_FULL:
            left.sort(key=lambda card: card.name)
        return [
            h.span(".label")["Tap the card that you drew"],
            h.div(class_=["faces", {"brief": is_many}])[[drawn(card) for card in left]],
            parts.fold("Use a list or a die", self._typed(request)),
        ]

    def _on_screen(self, request: Request) -> h.Node:
        """The dice that have been tapped stand."""
        faces = [self._roll.tapped.get(die) for die in range(request.count)]
        answers = [*self._roll.answers, faces] if self._roll.tapped else self._roll.answers
        return [
            controls.button("Roll on screen", partial(self._answer, faces), tone="primary"),
            controls.button("Roll all the rest", partial(self._attempt, answers, True)),
        ]

    def _drawn(self, request: Request) -> h.Node:
        """Nobody knows which face of a d52 their card is. A plain d100 is real dice."""
        name = request.face or (_outcome_of(request) if request.sides != 100 else None)
        if not name or request.count != 1 or request.sides > _LISTED:
            return None
        faces = {name(face): str(face) for face in range(1, request.sides + 1)}
        cards = {"": "Choose…"} | {face: card for card, face in faces.items()}
        key = f"drawn:{len(self._roll.answers)}"
        return controls.select(key, "What you drew", cards, on_change=self._choose)

    def _choose(self, face: str) -> None:
        if face:
            self._answer([int(face)])

    def _typed(self, request: Request) -> h.Node:
        label, help = f"Your {request.notation}: the face of each die", _AS_THROWN.get(request.sides, "")
        if request.face:
            label = f"Or throw a plain {request.notation}: the number on each die"
            help = f"1 stands for {request.face(1)}, and {request.sides} for {request.face(request.sides)}."
        key = f"faces:{len(self._roll.answers)}:{request.label}"
        entry = controls.text("faces", label, help=help)
        return [self._drawn(request), controls.form(key, entry, controls.submit("Use these", self._type))]

    def _face(self, request: Request, die: int, place: int) -> h.Node:
        press = controls.pressable(partial(self._tap, self._needed, die, place))
        tapped = str(self._roll.tapped.get(die) == place).lower()
        shown = request.face(place) if request.face else str(place)
        label = shown if _is_card(request) else f"Die {die + 1} shows {shown}"
        button = h.button(".die", press, aria_label=label, aria_pressed=tapped)[shown]
        return h.div(".named-face")[button, h.small[f"or roll {place}"]] if request.face else button

    def _faces(self, request: Request) -> h.Node:
        most = _TAPPED_NAMED_DICE if request.face else _TAPPED_DICE
        if request.count > most or request.sides > _TAPPED_SIDES:
            return self._typed(request)
        places = range(1, request.sides + 1)
        rows = [parts.row([self._face(request, die, n) for n in places]) for die in range(request.count)]
        outcome = None if request.face else _outcome_of(request)
        legend = outcome and " · ".join(f"{n} {outcome(n)}" for n in places)
        prompt = (
            "Tap what your die shows" if request.count == 1 else "Tap what your dice show, one in each row"
        )
        if _is_card(request):
            prompt = f"Tap what you drew, or roll a d{request.sides} for it"
        larger = next(sides for sides in _COMMON_DICE if sides >= request.sides)
        advice = f"No d{request.sides}? Throw a d{larger}, and throw again above {request.sides}."
        notes = [legend, advice if larger != request.sides else None, _AS_THROWN.get(larger)]
        return [h.span(".label")[prompt], rows, [h.small[note] for note in notes if note]]


class OwnDicePrompt(RollPrompt):
    """For a player. No die is left to the screen, since going back would then show them their next roll."""

    _title = "Your own dice"

    def begin(self) -> None:
        self._roll.answers = [answer for answer in self._roll.answers if None not in answer]
        super().begin()

    def _on_screen(self, request: Request) -> h.Node:
        return parts.muted("Whoever sees this roll also sees that it came from your own dice.")

    def _finish(self, result: Result) -> None:
        controls.close_dialog()
        bring_into_view("results")


def drawing_unseen(
    commit: Callable[[Sequence[int | None], bool], Result], thrown: list[int | None], then_seeded: bool
) -> Result:
    """Ask only for plain dice. To ask for a draw would list the pile, so the seed makes those."""
    faces: list[int | None] = []
    while True:
        try:
            return commit(faces, then_seeded and not thrown)
        except RollNeeded as needed:
            request = needed.request
            if request.read:
                faces += [None] * request.count
            elif thrown:
                faces += thrown[: request.count]
                del thrown[: request.count]
            else:
                raise RollNeeded(request, [made for made in needed.rolls if made.physical]) from None


def _outcome_of(request: Request) -> Callable[[int], str] | None:
    """What each face means, where one die settles the matter with no arithmetic."""
    if request.count != 1 or not (read := request.read) or read(1).working:
        return None
    return lambda face: read(face).outcome


def _is_card(request: Request) -> bool:
    return bool(request.face and _outcome_of(request))


def rolls_made(rolls: Sequence[Roll]) -> h.Node:
    def line(roll: Roll) -> h.Node:
        request = roll.request
        meaning: h.Node = None if request.face else roll.total
        if request.read:
            reading = request.read(roll.total)
            meaning = [reading.working and f"{reading.working} → ", h.b[reading.outcome]]
        shown = [] if _is_card(request) else map(request.face or str, roll.faces[:20])
        faces = [h.span(".die.small")[face] for face in shown]
        return h.li[h.span(".row")[faces], h.span[h.small[request.label], h.br, meaning]]

    return h.ul(".rolls")[[line(roll) for roll in rolls]]


def _outcome(result: Result) -> h.Node:
    return [
        rolls_made(result.rolls[-4:]),
        parts.outcome(result.events),
        parts.row(controls.button("Done", controls.close_dialog, tone="primary")),
    ]
