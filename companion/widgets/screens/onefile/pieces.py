"""A field's value as it lies on the table: cards, backs, boards, tokens and numbers."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, NamedTuple

import htpy as h

from companion.core.faces import COLOURS, Face
from companion.core.numbers import signed
from companion.rules.base import Seat
from companion.rules.boards import MAX_SIDE, Cell, Grid, Track
from companion.rules.piles import Backs, Pile
from companion.rules.wording import entries_of, items_of, text_of
from companion.widgets.kit import faces

_PIECES_SHOWN = 120
_SEAT_COLOURS = list(COLOURS.values())
#: A field, and the seat whose entry of it this is, if it has one for each.
Place = tuple[str, int | None]
#: Something to tap: a place, and a card, a cell or a space in it.
Spot = tuple[Place, Hashable]
#: The place of the players themselves.
SEATS: Place = ("", None)
#: What a field held before the latest step, where that is not known.
UNKNOWN: Any = object()


class Target(NamedTuple):
    """A spot that can be tapped."""

    attributes: Mapping[str, Any]
    #: `open` for the choice that is due, `picked` for one that is made, `other` for what might replace that.
    state: str
    #: How many of its copies are picked.
    picked: int = 0


def is_hand(field: str) -> bool:
    return "hand" in field


def as_grid(value: Any) -> Grid[Any] | None:
    """A grid, also if it is written as a list of equal rows."""
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        cells = [cell for row in value for cell in row]
        is_flat = all(items_of(cell) is None and entries_of(cell) is None for cell in cells)
        if is_flat and {len(row) for row in value} in [{width} for width in range(2, MAX_SIDE + 1)]:
            return Grid(len(value), len(value[0]), cells) if 1 < len(value) <= MAX_SIDE else None
    return value if isinstance(value, Grid) else None


class Pieces:
    def __init__(
        self,
        players: Sequence[str],
        cards: Mapping[str, Face],
        targets: Mapping[Spot, Target],
        numbered: Collection[str],
    ) -> None:
        """`numbered` holds `column` or `row` if moves name those by number, as a grid's edge then does."""
        self._numbered = numbered
        #: The spots that have been drawn so far.
        self.drawn: set[Spot] = set()
        self._players, self.cards, self.targets = players, cards, targets

    def has_targets(self, place: Place) -> bool:
        return any(at == place for at, _ in self.targets)

    def _target(self, spot: Spot) -> Target | None:
        self.drawn.add(spot)
        return self.targets.get(spot)

    def is_card(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.cards

    def token(self, seat: int) -> h.Node:
        """A player's colour, with as much of their name as tells them apart."""
        name = self._players[seat]
        initials = [each[:1] for each in self._players]
        mark = name[:1] if initials.count(name[:1]) == 1 else f"{name[:1]}{seat + 1}"
        style = f"--colour:{_SEAT_COLOURS[seat % len(_SEAT_COLOURS)]}"
        return h.span(".token", style=style, role="img", aria_label=name, title=name)[mark]

    def spot(self, spot: Spot, classes: Sequence[str], *children: h.Node, **attributes: Any) -> h.Node:
        """A button, if this can be tapped now."""
        if (target := self._target(spot)) and target.attributes:
            return h.button(dict(target.attributes), class_=[*classes, target.state], **attributes)[children]
        return h.span(class_=list(classes), **attributes)[children]

    def draw(self, place: Place, value: Any, was: Any = UNKNOWN) -> h.Node:
        """What differs from what it `was` is marked."""
        changed = was is not UNKNOWN and was != value
        if isinstance(value, Backs):
            back = h.span(class_=["back", {"none": not value}], role="img", aria_label=text_of(value))
            return h.span(".figure")[back[int(value)], _difference(value, was)]
        if isinstance(value, Track):
            return self._track(place, value, was if isinstance(was, Track) else value)
        if (grid := as_grid(value)) and (grid is value or not any(map(self.is_card, grid.contents))):
            return self._grid(place, grid, as_grid(was) or grid, is_labelled=grid is value)
        if isinstance(value, Seat) and value < len(self._players):
            return h.span(class_=["figure", {"changed": changed}])[
                self.token(value), h.b[self._players[value]]
            ]
        if (entries := entries_of(value)) is not None:
            before = (entries_of(was) if was is not UNKNOWN else None) or {}
            return self._entries(place, entries, before)
        if (items := [value] if self.is_card(value) else items_of(value)) is not None:
            old = items if was is UNKNOWN else items_of(was) or [was]
            return self._row(place, items, old, stacked=isinstance(value, Pile))
        text, difference = text_of(value), _difference(value, was)
        shown = h.strong(class_={"long": len(text) > 12, "changed": changed and not difference})[text]
        return h.span(".figure")[shown, difference]

    def _entries(self, place: Place, entries: Mapping[Any, Any], before: Mapping[Any, Any]) -> h.Node:
        def entry(key: Any, item: Any) -> h.Node:
            changed = ["changed"] * (key in before and before[key] != item)
            if self.is_card(key) and type(item) is int:  # A market may be kept as counts by card.
                return self._card(place, key, item, changed)
            if isinstance(item, Pile | Backs | Grid | Track) or self.is_card(item):
                return h.span(".held")[
                    h.small[text_of(key)], self.draw(place, item, before.get(key, UNKNOWN))
                ]
            return h.span(class_=["piece", *changed])[h.small[text_of(key)], text_of(item)]

        return _pieces([entry(*each) for each in list(entries.items())[:_PIECES_SHOWN]], len(entries))

    def _row(self, place: Place, items: Sequence[Any], old: Sequence[Any], *, stacked: bool) -> h.Node:
        if items and all(isinstance(item, list | Pile | Backs) for item in items):
            earlier = [*old, *[UNKNOWN] * len(items)]
            rows = [self.draw(place, *each) for each in zip(items[:_PIECES_SHOWN], earlier, strict=False)]
            return h.div(".rows")[rows]
        counts = list(Counter(items).items()) if stacked else [(item, 1) for item in items]
        if stacked and all(self.is_card(card) for card, _ in counts):
            order = {name: at for at, name in enumerate(self.cards)}
            counts.sort(key=lambda each: order[each[0]])

        def piece(at: int, item: Any, count: int) -> h.Node:
            so_far = count if stacked else items[: at + 1].count(item)
            changed = ["changed"] * (so_far > old.count(item))
            if self.is_card(item):
                return self._card(place, item, count, changed)
            if isinstance(item, Seat) and item < len(self._players):
                return h.span(class_=["piece", *changed])[self.token(item), self._players[item]]
            key = item if isinstance(item, Hashable) else None
            return self.spot((place, key), ["piece", *changed], text_of(item), self._count(place, key, count))

        return _pieces([piece(at, *each) for at, each in enumerate(counts[:_PIECES_SHOWN])], len(counts))

    def _count(self, place: Place, item: Hashable, count: int) -> h.Node:
        target = self.targets.get((place, item))
        if target and target.picked:
            return h.span(".copies")[f"✓ {target.picked} of {count}" if count > 1 else "✓"]
        return faces.copies(count)

    def _card(self, place: Place, name: str, count: int, classes: Sequence[str]) -> h.Node:
        target = self._target((place, name))
        classes = [*classes, *([target.state] if target else [])]
        press = target.attributes if target else None
        return faces.face(self.cards[name], self._count(place, name, count), classes=classes, press=press)

    def _piece(self, piece: Any) -> h.Node:
        """On a board, where there is little room."""
        if isinstance(piece, Seat):
            return self.token(piece)
        if self.is_card(piece):
            card = self.cards[piece]
            return h.span(".tag", style=f"--colour:{card.colour}", title=card.description)[card.name]
        text = "" if piece in (None, "") else text_of(piece)
        return h.span(".tag")[text] if len(text) > 2 else text

    def _grid(self, place: Place, grid: Grid[Any], was: Grid[Any], *, is_labelled: bool) -> h.Node:
        def edge(line: str, at: int, label: str) -> h.Node:
            arrow = (place, (line, at)) in self.targets and h.span["▼" if line == "column" else "▶"]
            shown = str(at) if line in self._numbered else is_labelled and not self._numbered and label
            return self.spot((place, (line, at)), ["edge"], shown, arrow)

        def cell(at: Cell) -> h.Node:
            changed = ["changed"] * (at in was and was[at] != grid[at])
            return self.spot((place, at), ["cell", *changed], self._piece(grid[at]), title=str(at))

        columns = range(grid.columns)
        top = [edge("column", at, ascii_uppercase[at]) for at in columns]
        rows = [
            [edge("row", row, str(row + 1)), [cell(Cell(row, column)) for column in columns]]
            for row in range(grid.rows)
        ]
        return h.div(".board", style=f"--columns:{grid.columns};--rows:{grid.rows}")[h.span, top, rows]

    def _track(self, place: Place, track: Track, was: Track) -> h.Node:
        def space(at: int) -> h.Node:
            here, label = track.at(at), at if isinstance(track.spaces, int) else track.spaces[at]
            changed = ["changed"] * any(piece not in was.at(at) for piece in here)
            return self.spot((place, at), ["space", *changed], h.small[label], map(self._piece, here))

        return h.div(class_=["spaces", {"named": not isinstance(track.spaces, int)}])[
            [space(at) for at in track]
        ]


def _pieces(drawn: Sequence[h.Node], count: int) -> h.Node:
    more = count - len(drawn)
    return h.div(".faces", style=f"--count:{count}")[
        drawn or h.span(".muted")["none"], more > 0 and f"and {more} more"
    ]


def _difference(value: Any, was: Any) -> h.Node:
    are_numbers = all(type(each) in (int, Backs, Fraction) for each in (value, was))
    return are_numbers and value != was and h.span(".difference")[signed(value - was)]
