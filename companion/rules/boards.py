"""`Grid` and `Track`: boards that draw themselves, and whose cells and spaces can be tapped."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Generic, NamedTuple, TypeVar

from companion.core.errors import Refusal

T = TypeVar("T")
MAX_SIDE, MAX_SPACES = len(ascii_uppercase), 500
_STRAIGHT = ((-1, 0), (0, -1), (0, 1), (1, 0))
_DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class Cell(NamedTuple):
    """A place on a grid, counted from 0 at the top left. It is written as in a spreadsheet.

    >>> str(Cell(2, 1))
    'B3'
    """

    row: int
    column: int

    def __str__(self) -> str:
        return f"{ascii_uppercase[self.column]}{self.row + 1}"


@dataclass
class Grid(Generic[T]):
    """Rows of cells. Each is empty, or holds a seat's piece, a card or a word. A `Grid[int]` holds numbers.

    >>> board = Grid(3, 3)
    >>> board[1, 1] = "X"
    >>> len(board.empty()), board.find("X"), [str(cell) for cell in board.neighbours((0, 0))]
    (8, [Cell(row=1, column=1)], ['B1', 'A2'])
    """

    rows: int
    columns: int
    #: Row after row.
    contents: list[T | None] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.columns <= MAX_SIDE):
            raise ValueError(f"a grid has from 1 to {MAX_SIDE} rows and columns")
        self.contents = list(self.contents) or [None] * (self.rows * self.columns)
        if len(self.contents) != self.rows * self.columns:
            raise ValueError(f"this grid has {self.rows * self.columns} cells, not {len(self.contents)}")

    def _index(self, cell: tuple[int, int]) -> int:
        if cell not in self:
            raise Refusal(f"{cell!r} is no (row, column) of a grid of {self.rows} by {self.columns}.")
        return cell[0] * self.columns + cell[1]

    def __contains__(self, cell: object) -> bool:
        return isinstance(cell, tuple) and 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def __getitem__(self, cell: tuple[int, int]) -> T | None:
        return self.contents[self._index(cell)]

    def __setitem__(self, cell: tuple[int, int], piece: T | None) -> None:
        self.contents[self._index(cell)] = piece

    def __iter__(self) -> Iterator[Cell]:
        return (Cell(row, column) for row in range(self.rows) for column in range(self.columns))

    def __hash__(self) -> int:
        return hash((self.rows, *self.contents))

    def find(self, piece: T | None) -> list[Cell]:
        """The cells that hold this."""
        return [Cell(*divmod(at, self.columns)) for at, held in enumerate(self.contents) if held == piece]

    def empty(self) -> list[Cell]:
        return self.find(None)

    def around(self, cell: tuple[int, int], steps: Iterable[tuple[int, int]]) -> list[Cell]:
        """The cells that lie so many rows and columns away, as far as the grid has them."""
        reached = (Cell(cell[0] + down, cell[1] + right) for down, right in sorted(set(steps)))
        return [other for other in reached if other in self]

    def neighbours(self, cell: tuple[int, int], *, diagonal: bool = False) -> list[Cell]:
        return self.around(cell, _STRAIGHT + _DIAGONAL if diagonal else _STRAIGHT)

    def run(self, cell: tuple[int, int]) -> int:
        """The length of the longest line of equal pieces through a cell: across, down or diagonal."""

        def beyond(down: int, right: int) -> int:
            count, at = 0, (cell[0] + down, cell[1] + right)
            while at in self and self[at] == self[cell]:
                count, at = count + 1, (at[0] + down, at[1] + right)
            return count

        if self[cell] is None:
            return 0
        return 1 + max(beyond(*way) + beyond(-way[0], -way[1]) for way in ((0, 1), (1, 0), (1, 1), (1, -1)))


@dataclass
class Track:
    """So many spaces in a row from 0, or a name for each. Its pieces, seats or words, start on the first.

    >>> road = Track(10, ["Hare", "Tortoise"])
    >>> road.move("Hare", 12), road["Tortoise"], road.at(9)
    (9, 0, ['Hare'])
    """

    spaces: int | list[str]
    pieces: list[int | str]
    #: Whether the first space follows the last. Otherwise a piece stops at either end.
    loop: bool = False
    #: The space of each piece.
    places: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.spaces = self.spaces if isinstance(self.spaces, int) else list(self.spaces)
        self.pieces = list(self.pieces)
        self.places = list(self.places) or [0] * len(self.pieces)
        if not 1 <= len(self) <= MAX_SPACES:
            raise ValueError(f"a track has from 1 to {MAX_SPACES} spaces")
        if len(self.places) != len(self.pieces) or not all(0 <= at < len(self) for at in self.places):
            raise ValueError(f"each piece needs a space from 0 to {self.last}")

    def __len__(self) -> int:
        return self.spaces if isinstance(self.spaces, int) else len(self.spaces)

    @property
    def last(self) -> int:
        return len(self) - 1

    def _index(self, piece: Any) -> int:
        if piece not in self.pieces:
            raise Refusal(f"this track has no piece {piece!r}.")
        return self.pieces.index(piece)

    def __getitem__(self, piece: int | str) -> int:
        return self.places[self._index(piece)]

    def __setitem__(self, piece: int | str, space: int) -> None:
        self.places[self._index(piece)] = space % len(self) if self.loop else max(0, min(space, self.last))

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __hash__(self) -> int:
        return hash((len(self), *self.places))

    def move(self, piece: int | str, steps: int) -> int:
        """Give the space that it comes to."""
        self[piece] += steps
        return self[piece]

    def at(self, space: int) -> list[int | str]:
        return [piece for piece, place in zip(self.pieces, self.places, strict=True) if place == space]
