"""What the odds dashboard has been asked, and the same as part of a page's address."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from companion.core.numbers import whole
from companion.dice.exact.grouping import VIEWS
from companion.dice.limits import EXPLODE_DEPTH, MAX_NUMBER, MAX_PROGRAM_LENGTH
from companion.dice.mechanics import USUAL_REACH, Preset
from companion.dice.notation.syntax import DIALECTS

MAX_EXPRESSIONS = 8
MAX_SLIDER_DEPTH = 20
_FIRST_VALUE = 3
_COMMENT = re.compile(r"""#[^"']*$""")
_GOES_ON = re.compile(r"([;,{]|\belse)\s*$", re.IGNORECASE)
_CARRIES_ON = re.compile(r"\s*(\}|(else|if|and|or)\b)", re.IGNORECASE)
_TEXTS = ("dialect", "view", "across", "down", "shown")


def expressions_in(text: str) -> list[str]:
    """One to a line, but a line that is plainly unfinished, or plainly continues one, is joined to it."""
    found: list[str] = []
    is_open = False
    for line in filter(str.strip, text.splitlines()):
        if found and (is_open or _CARRIES_ON.match(line)):
            found[-1] += f"\n{line.rstrip()}"
        else:
            found.append(line.strip())
        code = _COMMENT.sub("", line)
        is_open = bool(_GOES_ON.search(code)) if code.strip() else True
    return list(dict.fromkeys(found))


@dataclass
class Query:
    text: str = "3d6\n4d6kh3\n2d6+BONUS"
    dialect: str = ""
    depth: int = EXPLODE_DEPTH
    view: str = "exactly"
    #: By each parameter's name in lower case: its value, and the ends of its slider.
    sliders: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    #: The parameters that are swept, and what a heat map shows.
    across: str = ""
    down: str = ""
    shown: str = ""

    @classmethod
    def of(cls, preset: Preset) -> "Query":
        sliders = {name.casefold(): slider for name, slider in preset.parameters.items()}
        return cls(preset.expression, preset.dialect, sliders=sliders)

    @classmethod
    def at(cls, address: str) -> "Query":
        """An address can hold anything. Whatever makes no sense is left as usual."""
        given = dict(parse_qsl(address[: 10 * MAX_EXPRESSIONS * MAX_PROGRAM_LENGTH], keep_blank_values=True))
        query = cls(given.get("dice", cls.text))
        for name in _TEXTS:
            setattr(query, name, given.get(name, getattr(query, name)))
        query.dialect = query.dialect if query.dialect in DIALECTS else ""
        query.view = query.view if query.view in VIEWS else cls.view
        with suppress(ValueError):
            query.depth = max(0, min(whole(given.get("depth")), MAX_SLIDER_DEPTH))
        for item in given.get("set", "").split(","):
            name, *numbers = item.split(":")
            with suppress(ValueError):
                value, low, high = (max(-MAX_NUMBER, min(whole(text), MAX_NUMBER)) for text in numbers)
                query.sliders[name.casefold()] = value, min(low, value), max(high, value)
        return query

    @property
    def address(self) -> str:
        usual = Query()
        changed = {name: getattr(self, name) for name in (*_TEXTS, "depth")}
        changed = {name: value for name, value in changed.items() if value != getattr(usual, name)}
        if self.sliders:
            changed["set"] = ",".join(":".join(map(str, (key, *item))) for key, item in self.sliders.items())
        return urlencode({"dice": self.text, **changed}, safe=":,")

    @property
    def expressions(self) -> list[str]:
        return expressions_in(self.text)[:MAX_EXPRESSIONS]

    def slider(self, name: str) -> tuple[int, int, int]:
        return self.sliders.get(name.casefold(), (_FIRST_VALUE, *USUAL_REACH))

    def set(self, name: str, value: int) -> None:
        """A typed value outside the slider stretches it."""
        _, low, high = self.slider(name)
        reach = max(-MAX_NUMBER, min(2 * value, MAX_NUMBER))
        low, high = min(reach, value) if value < low else low, max(reach, value) if value > high else high
        self.sliders[name.casefold()] = value, low, high

    def narrow(self, name: str, low: int | None = None, high: int | None = None) -> None:
        """Move one end of a slider, which is also that of its sweep. The rest gives way if it must."""
        value, least, most = self.slider(name)
        if low is not None:
            least, most = low, max(low, most)
        if high is not None:
            least, most = min(least, high), high
        self.sliders[name.casefold()] = min(max(value, least), most), least, most

    def values(self, names: list[str]) -> dict[str, int]:
        return {name: self.slider(name)[0] for name in names}
