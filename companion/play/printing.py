"""A game's cards and rules as one page, which a browser prints."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import htpy as h
from markupsafe import Markup

from companion.core.errors import Refusal
from companion.core.faces import STYLESHEET, Face, picture_address
from companion.core.game import AnyGame
from companion.core.names import find


class Paper(NamedTuple):
    name: str
    width: float
    height: float


#: All lengths are in millimetres.
PAPERS = {"a4": Paper("A4", 210, 297), "letter": Paper("Letter", 215.9, 279.4)}
_WIDTH, _HEIGHT, _ACROSS, _DOWN = 63, 88, 3, 3
#: The room for text on a card, inside its margin, and what a picture takes of that.
_TEXT_WIDTH, _TEXT_HEIGHT, _PICTURE_HEIGHT = 54, 81, 36
#: Type sizes, from the largest.
_SIZES = [tenths / 10 for tenths in range(46, 15, -1)]
#: As shares of the type size: a letter's width, with its part of a line's unused end, and a line's height.
_LETTER, _LINE = 0.56, 1.22


def printed_page(game: AnyGame, tables: Any, paper: str = "a4") -> str:
    size, title = PAPERS[find(paper, PAPERS, "paper")], game.title_under(tables)
    faces = game.faces(tables)
    if not (cards := [face for face in faces for _ in range(face.copies)]):
        raise Refusal(f"{title} has no cards to print.")
    # Each picture is in the page once, however many copies show it.
    pictures = list(dict.fromkeys(face.picture for face in cards if face.picture))
    styles = [
        STYLESHEET.read_text(encoding="utf-8"),
        Path(__file__).with_suffix(".css").read_text(encoding="utf-8"),
        f"@page {{ size: {size.width}mm {size.height}mm; }}",
        f":root {{ --width: {size.width}mm; --height: {size.height}mm; }}",
        *(
            f'.picture-{at} {{ content: url("{picture_address(path)}"); }}'
            for at, path in enumerate(pictures)
        ),
    ]
    count = _ACROSS * _DOWN
    sheets = [_sheet(cards[at : at + count], size, pictures) for at in range(0, len(cards), count)]
    head = h.head[h.meta(charset="utf-8"), h.title[title], h.style[Markup("\n".join(styles))]]
    return str(h.html(lang="en")[head, h.body[sheets, _rules(title, game.rules_sheet(tables), faces)]])


def _sheet(cards: Sequence[Face], paper: Paper, pictures: Sequence[Path]) -> h.Node:
    left, top = (paper.width - _ACROSS * _WIDTH) / 2, (paper.height - _DOWN * _HEIGHT) / 2

    def card(at: int, face: Face) -> h.Node:
        row, column = divmod(at, _ACROSS)
        picture = h.img(f".picture-{pictures.index(face.picture)}", alt="") if face.picture else None
        drawn = h.div(".face", style=f"--colour:{face.colour};font-size:{_type_size(face)}mm")
        place = _box(left + column * _WIDTH, top + row * _HEIGHT, _WIDTH, _HEIGHT)
        return h.div(".cut", style=place)[drawn[face.contents(picture)]]

    marks = [
        h.line(x1=f"{x1:g}", y1=f"{y1:g}", x2=f"{x2:g}", y2=f"{y2:g}") for x1, y1, x2, y2 in _marks(left, top)
    ]
    overlay = h.svg(".marks", viewBox=f"0 0 {paper.width} {paper.height}", aria_hidden="true")[marks]
    return h.section(".sheet")[[card(*each) for each in enumerate(cards)], overlay]


def _box(left: float, top: float, width: float, height: float) -> str:
    return f"left:{left:g}mm;top:{top:g}mm;width:{width}mm;height:{height}mm"


def _marks(left: float, top: float) -> Iterator[tuple[float, float, float, float]]:
    """A cross at each corner, whose arms reach into the margin: the first cut takes the outer marks away."""
    for row in range(_DOWN + 1):
        for column in range(_ACROSS + 1):
            x, y = left + column * _WIDTH, top + row * _HEIGHT
            yield x - (6 if column == 0 else 1.5), y, x + (6 if column == _ACROSS else 1.5), y
            yield x, y - (6 if row == 0 else 1.5), x, y + (6 if row == _DOWN else 1.5)


def _type_size(face: Face) -> float:
    """The largest in which all of a face is sure to fit. The page has no script that could measure it."""

    def height(size: float) -> float:
        def lines(text: str, scale: float = 1) -> int:
            return ceil(sum(map(_breadth, text)) * _LETTER * scale * size / _TEXT_WIDTH)

        stats = "   ".join(map(" ".join, face.stats))
        rows = 1.2 * lines(f"{face.name}   {face.cost}", 1.3) + lines(face.kind) + 1.2 * lines(stats, 1.1)
        paragraphs = face.text.splitlines()
        return size * (_LINE * (rows + sum(map(lines, paragraphs))) + 0.35 * len(paragraphs) + 2.4)

    room = _TEXT_HEIGHT - _PICTURE_HEIGHT * bool(face.picture)
    return next((size for size in _SIZES if height(size) <= room), _SIZES[-1])


def _breadth(letter: str) -> float:
    """Against a usual letter."""
    return 2 if letter >= "\u2e80" else 1.7 if letter in "MWmw" else 1.3 if letter.isupper() else 1


def _rules(title: str, sections: Sequence[tuple[str, Sequence[str]]], faces: Sequence[Face]) -> h.Node:
    listed = [h.li[f"{face.copies} × {face.name}"] for face in faces if face.copies]
    return h.section(".rules")[
        h.h1[title],
        [[heading and h.h2[heading], [h.p[text] for text in paragraphs]] for heading, paragraphs in sections],
        h.h2[f"The cards ({sum(face.copies for face in faces)})"],
        h.ul[listed],
    ]
