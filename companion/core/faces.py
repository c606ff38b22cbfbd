"""A card's face. Phones, the console and the printed page all draw it from here."""

import base64
import io
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import htpy as h

from companion.core.errors import TableError

STYLESHEET = Path(__file__).with_name("faces.css")
#: White text on each of them meets WCAG AA.
COLOURS = {
    "blue": "#24609b",
    "red": "#ab2f3c",
    "green": "#26693f",
    "purple": "#643fa3",
    "orange": "#a84d0c",
    "teal": "#0f6b70",
    "pink": "#a3357a",
    "yellow": "#82650a",
    "brown": "#6d4a2f",
    "grey": "#5b5f68",
    "black": "#26242b",
}
_SYNONYMS = {"gray": "grey", "silver": "grey", "white": "grey", "gold": "yellow", "violet": "purple"}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
#: 300 dots an inch across a card.
_PIXELS = 750
_MAX_PIXELS = 50_000_000


class Face(NamedTuple):
    name: str
    #: A line break begins a paragraph.
    text: str = ""
    cost: str = ""
    kind: str = ""
    #: Labels and values, such as `("Points", "5")`.
    stats: Sequence[tuple[str, str]] = ()
    colour: str = COLOURS["purple"]
    picture: Path | None = None
    copies: int = 1

    @property
    def description(self) -> str:
        """All that it says, for those who cannot see it."""
        said = [self.cost and f"cost {self.cost}", self.kind, *map(" ".join, self.stats), self.text]
        return ", ".join(filter(None, said))

    def contents(self, picture: h.Node = None) -> h.Node:
        """What goes inside an element of the class `face`."""
        return [
            h.span(".face-top")[
                h.b(style=f"--letters:{max(map(len, self.name.split()), default=1)}")[self.name],
                self.cost and h.span(".face-cost", title="Cost")[self.cost],
            ],
            self.kind and h.span(".face-kind")[self.kind],
            picture,
            h.span(".face-text")[[h.span[line] for line in self.text.splitlines()]],
            h.span(".face-stats")[[h.span[label, " ", h.b[value]] for label, value in self.stats]],
        ]


def colours_of(groups: Sequence[str]) -> Mapping[str, str]:
    """A colour for each suit or kind. One that is named after a colour gets it."""
    names = {group: _SYNONYMS.get(group.casefold(), group.casefold()) for group in groups}
    spare = [colour for name, colour in COLOURS.items() if name not in names.values()] or [COLOURS["grey"]]
    others = [group for group, name in names.items() if name not in COLOURS]
    return {
        group: COLOURS.get(name) or spare[others.index(group) % len(spare)] for group, name in names.items()
    }


def picture_address(path: Path) -> str:
    """A picture as a data address: no larger than a card needs, and without what a camera wrote in it."""
    from PIL import Image

    try:
        return _shrunk(path, path.stat().st_mtime_ns)
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        problem = (
            f"this is not a PNG, JPEG, GIF or WebP picture of up to {_MAX_PIXELS // 10**6} million pixels"
        )
        raise TableError(problem, file=path.name) from None


@lru_cache(maxsize=64)
def _shrunk(path: Path, modified: int) -> str:
    from PIL import Image, ImageOps

    with Image.open(path, formats=PICTURE_FORMATS) as image:
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError(path)
        image.thumbnail((_PIXELS, _PIXELS))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.info.clear()
    upright.save(file := io.BytesIO(), "WEBP", quality=88)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
