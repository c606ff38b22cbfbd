"""Physical dice that were entered for a step whose dialog a reload, or a trip elsewhere, has closed."""

from collections.abc import Callable
from functools import partial

import htpy as h
from pydantic import BaseModel, ValidationError

from companion.core.commands import Command
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current

_KEY = "unfinished-roll"


class UnfinishedRoll(BaseModel, defer_build=True):
    """It goes through the browser, and is taken up again only on the GM's pages."""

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

    def remember(self) -> None:
        current().memory[_KEY] = self.model_dump_json()


def forget() -> None:
    current().memory.pop(_KEY, None)


def offer(take_up: Callable[[UnfinishedRoll], object]) -> h.Node:
    try:
        roll = UnfinishedRoll.model_validate_json(current().memory.get(_KEY, ""))
    except ValidationError:
        return None
    faces = ", ".join(map(str, roll.faces))
    return parts.card(
        "A step is half rolled",
        h.p[f"Nothing of it is saved yet. You had entered {faces}, and had come to: {roll.label}."],
        parts.row(
            controls.button("Go on rolling", partial(take_up, roll), tone="primary"),
            controls.button("Throw these dice away", forget),
        ),
        mood="warn",
    )
