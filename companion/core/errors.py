"""The errors that a user is meant to read. Anything else that escapes is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class CompanionError(Exception):
    """Something was refused and nothing changed. The message names the cause.

    >>> from companion.core.names import find
    >>> try:
    ...     find("Bo", ["Ada"], "player")
    ... except CompanionError as error:
    ...     print(error)
    There is no player called “Bo”. Choose from: Ada.
    """

    #: Where details have been kept from a player: the error that has them.
    in_full: "CompanionError | None" = None


class Refusal(CompanionError):
    """A command or argument that the rules do not allow."""


@contextmanager
def refusing(what: str) -> Iterator[None]:
    """Refuse with the `ValueError` of a reader such as `whole` or `clean_name`, after what it was reading."""
    try:
        yield
    except ValueError as error:
        raise Refusal(f"{what}: {error}.") from None


class TableError(CompanionError):
    """A table, roster or other file of the user's that cannot be used."""

    def __init__(
        self, problem: str, *, file: str = "", row: int | str | None = None, field: str = ""
    ) -> None:
        self.problem, self.file, self.row, self.field = problem, file, row, field
        super().__init__(problem)

    def __str__(self) -> str:
        places = [
            self.file,
            "" if self.row is None else f"row {self.row}",
            self.field and f"field {self.field}",
        ]
        place = ", ".join(filter(None, places))
        return f"{place}: {self.problem}" if place else self.problem


class SaveError(CompanionError):
    """A save that cannot be created, read or written."""


class LostSave(SaveError):
    """A save that is damaged, overwritten or gone. A screen shows the `problem`, and a button."""

    def __init__(self, path: Path, problem: str, detail: str = "") -> None:
        self.path, self.problem, self.detail = path, problem, detail
        super().__init__(path, problem, detail)

    def __str__(self) -> str:
        detail = self.detail and f" In detail: {self.detail}."
        return f'{self.problem}{detail}\nTo bring the game back: companion restore "{self.path}"'


class ChangedRules(SaveError):
    """A save whose game file has changed or gone. It may go on with the `present` file."""

    def __init__(self, problem: str, advice: str, present: str) -> None:
        self.problem, self.present = problem, present
        super().__init__(f"{problem} The save is as it was.\n{advice}")


class StaleRevision(Refusal):
    """The writer had not seen the latest step, as after a double click or in an old tab."""
