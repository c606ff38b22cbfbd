"""The HTML that a server sends by itself: the frame of every page, and the notices that say why not."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import htpy as h
from markupsafe import Markup

TEMPLATE = Path(__file__).with_name("template")
_STYLE = """
body { margin: 0; }
#starting { font: 18px/1.5 system-ui, sans-serif; max-width: 26em; margin: 18vh auto; padding: 0 20px; }
#starting h1 { font-family: Georgia, serif; }
#starting strong { display: block; font: 700 2.6em/1.4 Georgia, serif; color: light-dark(#573a9e, #bfa9ff); }
#starting button { display: block; width: 100%; min-height: 52px; margin: 8px 0; font: inherit; }
"""


@cache
def _script(name: str) -> Markup:
    return Markup((TEMPLATE / name).read_text(encoding="utf-8"))


def _document(words: h.Node, script: h.Node, **marks: str) -> str:
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.meta(name="color-scheme", content="light dark"),
        h.title["Companion"],
        h.link(rel="icon", href="data:,"),
        h.style[Markup(_STYLE)],
    ]
    return str(h.html(lang="en")[head, h.body(marks)[h.div("#starting", role="status")[words], script]])


def frame(config: dict[str, Any]) -> str:
    """A page before it has a kernel, for which its script then asks. `config` holds no user's text."""
    scripts = [
        h.script("#jupyter-config-data", type="application/json")[Markup(json.dumps(config))],
        h.script(type="module")[_script("retry.js"), _script("page.js")],
    ]
    words = [h.p["Opening the game…"], h.noscript["Companion needs JavaScript."]]
    return _document(words, scripts, **{"data-voila": "voila"})


def notice(title: str, advice: str, retry_seconds: int) -> str:
    """A page that reloads until there is something better to show."""
    script = h.script[
        _script("retry.js"), _script("seats.js"), f"returnToSeat(); startAgain({retry_seconds});"
    ]
    return _document([h.h1[title], h.p[advice]], script)


def joining() -> str:
    words = [h.p["Looking for free seats…"], h.noscript["Companion needs JavaScript."]]
    return _document(words, h.script(type="module")[_script("seats.js"), _script("join.js")])
