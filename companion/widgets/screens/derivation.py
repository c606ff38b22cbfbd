"""A game's deriving notebook as a page to read, from the outputs that it ships with."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import htpy as h
from markupsafe import Markup

from companion.core.files import bundled
from companion.widgets.kit import parts
from companion.widgets.kit.page import Panel

#: Marks a cell whose output is a widget, which needs a kernel.
_LIVE = "nbval-ignore-output"
_MATH_SIZE = 18
#: On a narrow screen a formula shrinks this far, and then scrolls.
_LEAST_SCALE = 0.7
#: A browser would break the line between a formula and the punctuation after it.
_FORMULA_AND_STOP = re.compile(r'<span role="img".*?</span>[.,:;]?')


def notebook_of(game: str) -> Path:
    return bundled("notebooks") / game / "odds.ipynb"


class Derivation(Panel):
    def __init__(self, game: str) -> None:
        self._game = game

    def render(self) -> h.Node:
        self.use_stylesheet("derivation.css")
        note = [
            "This page is worked out for the standard tables. For its sliders and your own numbers, open ",
            h.b[f"notebooks/{self._game}/odds.ipynb"],
            " in the lab, which starts with ",
            h.code["python3 start.py lab"],
            ".",
        ]
        return h.article(".card.plain.derivation")[parts.notice(note), _page(notebook_of(self._game))]


@cache
def _page(notebook: Path) -> Markup:
    """Only a notebook that ships with Companion comes here, so its HTML is trusted."""
    cells = json.loads(notebook.read_bytes())["cells"]
    return Markup(h.fragment[(_cell(cell) for cell in cells)])


def _cell(cell: dict[str, Any]) -> h.Node:
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        return _markdown(source)
    if _LIVE in cell["metadata"].get("tags", ()):
        return parts.empty("The sliders are here when you run this notebook in the lab.")
    code = parts.fold("The code", h.pre[source], key=f"code:{cell['id']}")
    return [code, [_output(output) for output in cell["outputs"]]]


def _output(output: dict[str, Any]) -> h.Node:
    if output["output_type"] == "stream":
        return h.p(".printed")[output["text"]]
    shown = {kind: "".join(content) for kind, content in output["data"].items()}
    if "image/png" in shown:
        return h.img(src=f"data:image/png;base64,{shown['image/png']}", alt="Chart")
    if "text/latex" in shown:
        formula = shown["text/latex"].strip("$").removeprefix(r"\displaystyle")
        return h.div(".math.block")[_typeset(formula, {"display_mode": True})]
    return h.div(".rows")[Markup(shown["text/html"])]


def _markdown(text: str) -> Markup:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark").use(dollarmath_plugin, renderer=_typeset)
    # A link leads to another notebook, which only the lab can open.
    for tag in ("link_open", "link_close"):
        parser.add_render_rule(tag, lambda *_: "")
    return Markup(_FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', parser.render(text)))


def _typeset(tex: str, options: dict[str, Any]) -> Markup:
    """As outlines. MathML would need a font for mathematics, which many computers lack."""
    from ziamath.zmath import Latex

    formula = Latex(tex, size=_MATH_SIZE, inline=not options["display_mode"], color="currentColor")
    width, _ = formula.getsize()
    style = f"vertical-align:{formula.getyofst():.1f}px;min-width:{_LEAST_SCALE * width:.0f}px"
    return Markup(h.span(role="img", aria_label=tex, style=style)[Markup(formula.svg())])
