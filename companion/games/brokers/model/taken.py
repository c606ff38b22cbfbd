"""What the moderator has taken from a forum. It is kept in the GM's log, so Undo forgets it too."""

from pydantic import AwareDatetime, Field

from companion.core.game import Record


class TakenPost(Record):
    """A post, by its forum's id and time, or by as much as a byline gave of its number, day and time."""

    author: str = ""
    id: str = Field("", pattern=r"^(.+ [0-9]{1,20})?$")
    time: AwareDatetime | None = None
    number: str = ""
    day: str = ""
    clock: str = ""
    #: Each order that was sent or that the moderator left out, in a form that does not depend on the wording.
    orders: list[tuple[str, bool]] = Field(default_factory=list)
    week: int = 0


class Taking(Record):
    """One paste, as the moderator confirmed it."""

    posts: list[TakenPost]
    #: Each sender, and the words of their order.
    orders: list[tuple[str, tuple[str, ...]]] = Field(default_factory=list)
