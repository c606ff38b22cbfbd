"""`Cards`: the cards of a sheet, as a dial of a game."""

import hashlib
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, Self

from pydantic_core import core_schema

from companion.core.errors import Refusal, TableError
from companion.core.faces import PICTURE_SUFFIXES, Face, colours_of, picture_address
from companion.core.names import find
from companion.core.sheets import attribute_of, read_bytes
from companion.core.words import spoken
from companion.rules.card_sheets import CardSheet, Cells

#: The global by which a game's code reaches the files of its own version.
BESIDE = "__beside__"
#: For each part of a face, the columns that may hold it. The first that the sheet has is taken.
_TEXT = ("text", "rules", "effect", "ability", "description")
_COST = ("cost", "price")
_KIND = ("kind", "type", "suit")
_COLOUR = ("colour", "color")
_UNDRAWN = ("name", "image", "id", "note", "notes", "comment", "comments", "remarks")


class Card(str):
    """One row of a sheet. It equals its name, and its columns are its attributes.

    >>> played: Card | None = None  # a field that holds one
    """

    def __getattr__(self, column: str) -> Any:
        known = ", ".join(vars(self))
        raise AttributeError(f"a card has no column “{column}”. The sheet has: {known}", name=column)

    def __setattr__(self, column: str, value: object) -> NoReturn:
        raise Refusal(f"a rule changes the {column} of {self}, and so of every copy. Keep that in a field.")

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.str_schema()


class Cards(Mapping[str, Card]):
    """The cards of a CSV or xlsx file beside the game's own. Iterating gives one of each.

    `tab` picks a worksheet. The columns in `text` are never numbers, and those in `undrawn` are on no face.

    >>> _ = Path("dishes.csv").write_text("name,copies,points\\nPie,8,2\\nSwan,3,5")
    >>> Cards(Path.cwd() / "dishes.csv")["Swan"].points
    5
    """

    #: In a save: the cards that edits have taken out of the sheet. Any that are in play stay what they were.
    retired: "Cards | None" = None
    #: Where its pictures are.
    _folder: Path | None = None

    def __init__(
        self, file: str | Path, *, tab: str = "", text: Sequence[str] = (), undrawn: Sequence[str] = ()
    ):
        names = sys._getframe(1).f_globals
        home = Path(names.get("__file__") or "x").resolve().parent
        self.file, self.tab, self._as_text, self._undrawn = Path(file).name, tab, _keys(text), _keys(undrawn)
        if beside := names.get(BESIDE):
            data, path = beside.sheet(Path(file))
        else:
            data = read_bytes(path := home / file)
        self._folder = path.parent
        self._take(CardSheet.read(data, self.file, tab))
        for column in (*self._as_text, *self._undrawn):
            find(column, self.sheet.headings, f"column of {self.file}")
        if not (beside and beside.is_copy):  # A save must open, whatever has become of a picture.
            self.check_pictures()

    @classmethod
    def plain(cls, sheet: CardSheet) -> Self:
        """The cards of a sheet that no rule reckons with and no folder holds: all text, and no pictures."""
        cards = cls.__new__(cls)
        cards.file, cards.tab, cards._as_text, cards._undrawn = sheet.file, "", list(sheet.headings), []
        cards._take(sheet)
        return cards

    def _take(self, sheet: CardSheet) -> None:
        columns = {column: sheet.values(column, self._as_text) for column in sheet.headings}
        self.sheet, self._cards = sheet, dict[str, Card]()
        for line, cells in sheet.rows.items():
            card = self._cards[cells["name"]] = Card(cells["name"])
            vars(card).update({key: values[line] for key, values in columns.items()})
            vars(card)["copies"] = int(cells[sheet.copies])

    def under(self, text: str, retired: str = "") -> Self:
        """The same dial, with the sheet that a save or a variant has for it."""
        if text == self.sheet.text and not retired:
            return self
        vars(other := copy(self)).pop("faces", None)
        other._take(CardSheet.read(text.encode(), self.file))
        other.retired = self.under(retired) if retired else None
        return other

    def __getitem__(self, name: str) -> Card:
        if name not in self._cards:
            raise KeyError(f"{self.file} has no card called “{name}”")
        return self._cards[name]

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards.values())

    def __len__(self) -> int:
        return len(self._cards)

    def __hash__(self) -> int:
        return len(self._cards)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Cards) and self.sheet.text == other.sheet.text)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        """A solution is kept under the text of its tables, so this differs wherever the cards do."""
        return (
            f"<{len(self)} cards of {self.file}, {hashlib.sha256(self.sheet.text.encode()).hexdigest()[:24]}>"
        )

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.is_instance_schema(cls)

    def _picture(self, cells: Cells) -> Path | None:
        """A sheet may come from someone else's save, so it reaches no file outside its folder."""
        if not self._folder:
            return None
        path = (self._folder / cells.get("image", "").replace("\\", "/")).resolve()
        is_picture = path.suffix.casefold() in PICTURE_SUFFIXES and path.is_relative_to(
            self._folder.resolve()
        )
        return path if is_picture and path.is_file() else None

    def check_pictures(self, *, opened: bool = False) -> None:
        for line, cells in self.sheet.rows.items():
            if (path := self._picture(cells)) and opened:
                picture_address(path)
            if cells.get("image") and not path:
                problem = f"there is no PNG, JPEG, GIF or WebP file “{cells['image'][:80]}” beside the sheet"
                raise TableError(problem, file=self.file, row=f"{line}, column image")

    @cached_property
    def faces(self) -> Mapping[str, Face]:
        headings = {key: title for key, title in self.sheet.headings.items() if key not in self._undrawn}
        text, cost, kind, colour = (
            next((column for column in columns if column in headings), "")
            for columns in (_TEXT, _COST, _KIND, _COLOUR)
        )
        placed = (text, cost, kind, colour, self.sheet.copies, *_UNDRAWN)
        groups = {name: cells.get(colour or kind or "name", "") for name, cells in self.sheet.cards.items()}
        colours = colours_of(list(groups.values()))

        def face(card: Card, cells: Cells) -> Face:
            said = cells.get(text, "")
            stats = [
                _stat(title, "" if getattr(card, key) is True else cells[key])
                for key, title in headings.items()
                if cells.get(key) and getattr(card, key) is not False
                if key not in placed and f"{{{key}}}" not in said.casefold()
            ]
            said = re.sub(r"\{(\w+)\}", lambda slot: cells.get(slot[1].casefold(), slot[0]), said)
            cost_and_kind = cells.get(cost, ""), cells.get(kind, "")
            return Face(
                str(card),
                said,
                *cost_and_kind,
                stats,
                colours[groups[card]],
                self._picture(cells),
                card.copies,
            )

        return {name: face(self[name], cells) for name, cells in self.sheet.cards.items()}


def _stat(heading: str, cell: str) -> tuple[str, str]:
    """A 2 under “+Cards” is “Cards +2”."""
    sign = "+" if heading.startswith("+") and cell[:1].isdigit() else ""
    return spoken(heading.removeprefix("+")), sign + cell


def _keys(columns: Sequence[str]) -> list[str]:
    return [attribute_of(name) for name in ([columns] if isinstance(columns, str) else columns)]


def sheets_of(tables: Any) -> dict[str, Cards]:
    """The dials that are cards, by name."""
    return {name: value for name, value in tables if isinstance(value, Cards)}


def faces_of(tables: Any, *, retired: bool = False) -> dict[str, Face]:
    """By name. With `retired`, of every card that may be on the table."""
    sheets = [
        each for cards in sheets_of(tables).values() for each in (cards, retired and cards.retired) if each
    ]
    return {name: face for cards in sheets for name, face in cards.faces.items()}


def cards_of(tables: Any) -> dict[str, Card]:
    """Every card of a game. A card is known by its name alone, so two sheets cannot share one."""
    found: dict[str, Card] = {}
    for cards in sheets_of(tables).values():
        for line, cells in cards.sheet.rows.items():
            if vars(found.setdefault(name := cells["name"], cards[name])) != vars(cards[name]):
                problem = f"another sheet has a card called “{name}”, so this one needs another name"
                raise TableError(problem, file=cards.file, row=f"{line}, column name")
    retired = (card for cards in sheets_of(tables).values() for card in cards.retired or ())
    return {str(card): card for card in retired} | found
