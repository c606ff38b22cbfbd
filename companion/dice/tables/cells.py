"""What the text of a row asks for: dice, other tables, or another roll on its own."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from companion.dice.notation.binding import bind_stored
from companion.dice.notation.syntax import DiceError
from companion.dice.notation.terms import gives_names, has_dice
from companion.dice.tables import effort
from companion.dice.tables.model import Dialect


@dataclass(frozen=True)
class Inline:
    expression: str
    dialect: Dialect = ""


@dataclass(frozen=True)
class RollOn:
    """A roll on another table. `times` is an expression."""

    table: str
    times: str = "1"
    #: The heading of the one column that is wanted, or `ANY_CELL`.
    column: str = ""


@dataclass(frozen=True)
class Again:
    times: int
    #: Whether a row that has come up already is rolled again.
    distinct: bool = False


@dataclass(frozen=True)
class Missing:
    """A link to a table that is not there. It stays as its label."""

    target: str
    label: str


@dataclass(frozen=True)
class OneOf:
    """One of several cells, each as likely."""

    cells: tuple[tuple["Piece", ...], ...]


Piece = str | Inline | RollOn | Again | Missing | OneOf
#: The name of the table that a link's target means, if there is one.
Finder = Callable[[str], str | None]
#: Between a row's own words and the result of the roll that they ask for.
ARROW = " → "
#: In place of a column, Dice Roller's way to ask for any one cell of a row.
ANY_CELL = "xy"

_BARE_DICE = r"\d{0,3}d(?:\d{1,4}|%)(?:k[hl]\d{1,2})?"
_MARKUP = re.compile(
    r"`dice(?:-mod|\+|-)?: ?(?P<obsidian>[^`]{1,300})`"
    r"|\[\[ ?(?P<count>\d{0,3})t\[(?P<roll20>[^\[\]]{1,200})\] ?\]\]"
    r"|\[\[(?:/[a-z]{1,10} )?(?P<bracketed>[^\[\]]{1,300})\]\](?:\{[^{}]{0,200}\})?"
    r"|@(?P<kind>[A-Z]\w{1,20})\[(?P<document>[^\[\]]{1,300})\](?:\{(?P<label>[^{}]{0,200})\})?"
    rf"|(?<![\w/#=-])(?<!\d[.,])(?P<bare>{_BARE_DICE}(?: ?[-+−] ?(?:{_BARE_DICE}|\d{{1,4}})(?![\w-]))*"
    r"(?: ?[x×*] ?\d{1,6}(?:,000)*)?)(?!\w)"
)
_OBSIDIAN_LINK = re.compile(
    r"(?P<times>[\dd+]{0,12}) ?(?:\[\[(?P<target>[^\[\]]+)\]\]|\[[^\[\]]*\]\((?P<address>.+)\))"
    r"(?:\|(?P<column>.*))?"
)
_COUNTS = {"once": 1, "twice": 2, "thrice": 3, "two": 2, "three": 3, "four": 4, "five": 5}
_TIMES = r"(?:once|twice|thrice|(?:two|three|four|five|[1-9]) (?:more )?times)"
_AGAIN = re.compile(
    r"(?:^|(?<=[.;,:!] )|(?<=\band )|(?<=\bthen )|(?<=\bplus ))"
    rf"(?:re-?roll(?: {_TIMES})?|roll(?: again(?: {_TIMES})?| {_TIMES}(?: more| again)?))"
    r"(?: on this (?:table|chart|list))?"
    r"(?:[,;]? \(?(?:and )?"
    r"(?:ignor|re-?roll|combin|disregard|(?:keep|us|tak|apply)\w* (?:both|all))[^.]{0,120})?[.!]?$",
    re.IGNORECASE,
)
_AGAIN_THEN_MORE = re.compile(
    rf"roll {_TIMES}(?: more| again)?(?: on this table)?[.;,] both\b", re.IGNORECASE
)
_DISTINCT = re.compile(r"\b(?:ignor|re-?roll|disregard)\w* (?:\w+ ){0,4}(?:duplicate|repeat)", re.IGNORECASE)
#: How a row that rolls again says that its results must differ.
NO_DUPLICATES = ", rerolling duplicates"
_ROLL_ON = re.compile(
    rf"\broll(?: again)?(?: (?P<times>{_TIMES})| (?P<dice>\d?d\d{{1,2}}) times| (?:an? )?\d?d[\d%]{{1,4}})?"
    r" on (?:the )?",
    re.IGNORECASE,
)
_TRAILING_TABLE = re.compile(r"( table)?[.!]?", re.IGNORECASE)
_DIE_LETTER = re.compile(r"d[\d%F{(\[]")
#: Every kind of markup has one of these, which are much quicker to look for.
_ANY_MARKUP = re.compile(r"`dice|\[|d[\d%]")
_MARK_WORK, _PARSING_WORK, _PHRASE_WORK = 12, 10, 150


def _count(words: str) -> int:
    found = re.search(rf"\b({'|'.join(_COUNTS)}|[1-9](?= (more )?times))\b", words.lower())
    return 1 if not found else _COUNTS.get(found[0]) or int(found[0])


@lru_cache(maxsize=1024)
def _is_dice(expression: str, dialect: Dialect = "") -> bool:
    try:
        term = bind_stored(expression, dialect=dialect)
        return has_dice(term) and not gives_names(term)
    except DiceError:
        return False


def pay_for(text: str) -> None:
    """Spend what `read_cell` will take over these cells. Dice that have been seen need no parsing."""
    effort.spend(_PHRASE_WORK * len(_ROLL_ON.findall(text)) + text.count("["))
    seen = set()
    for mark in _marks(text):
        is_new_dice = mark[0] not in seen and _DIE_LETTER.search(mark[0])
        effort.spend(_MARK_WORK + (_PARSING_WORK * len(mark[0]) if is_new_dice else 0))
        seen.add(mark[0])


def read_cell(text: str, find: Finder, dialect: Dialect = "") -> list[Piece]:
    """`dialect` is that of dice in double brackets. Neighbouring pieces of plain text are not merged."""
    if "roll" not in text.lower():
        return _marked_up(text, find, dialect)
    if again := _AGAIN.search(text):
        times = _count(re.split(r"[,;(]| and ", again[0])[0])
        roll = Again(times, times > 1 and bool(_DISTINCT.search(again[0])))
        if not again.start():
            return [roll]
        return [*_marked_up(text[: again.start()], find, dialect), again[0], ARROW, roll]
    if again := _AGAIN_THEN_MORE.match(text):
        return [*_marked_up(text, find, dialect), ARROW, Again(_count(again[0]))]
    for phrase in islice(_ROLL_ON.finditer(text), 5):
        if named := _table_after(text, phrase.end(), find):
            table, end, label = named
            call = RollOn(table, phrase["dice"] or str(_count(phrase["times"] or "")))
            if not phrase.start() and _TRAILING_TABLE.fullmatch(text[end:]):
                return [call]
            before = _marked_up(text[: phrase.start()], find, dialect)
            after = read_cell(text[end:], find, dialect)
            return [*before, phrase[0], label, *after, ARROW, call]
    return _marked_up(text, find, dialect)


def _table_after(text: str, start: int, find: Finder) -> tuple[str, int, str] | None:
    """The table named at this place in a sentence, where its name ends, and the name as shown."""
    if (link := _MARKUP.match(text, start)) and isinstance(part := _part(link, find), RollOn):
        return part.table, link.end(), part.table
    sentence = re.split(r"[.;,!]", text[start : start + 120])[0]
    for word in reversed(list(re.finditer(r"\w+", sentence))[:8]):
        if table := find(sentence[: word.end()]):
            return table, start + word.end(), sentence[: word.end()]
    return None


def _marks(text: str) -> Iterable[re.Match[str]]:
    return _MARKUP.finditer(text) if _ANY_MARKUP.search(text) else ()


def _marked_up(text: str, find: Finder, dialect: Dialect) -> list[Piece]:
    parts: list[Piece] = []
    done = 0
    for match in _marks(text):
        parts += [text[done : match.start()], _part(match, find, dialect)]
        done = match.end()
    return [part for part in (*parts, text[done:]) if part != ""]


def _part(match: re.Match[str], find: Finder, dialect: Dialect = "") -> Piece:
    if match["obsidian"]:
        if link := _OBSIDIAN_LINK.fullmatch(match["obsidian"].strip()):
            times = link["times"].removesuffix("d")  # Dice Roller's older way to say how many times.
            times = times if times.isdigit() or _is_dice(times) else "1"
            return _link(unquote(link["target"] or link["address"]), find, times, link["column"] or "")
        expression = match["obsidian"].split("|")[0].strip()
        return Inline(expression) if _is_dice(expression) else match[0]
    if match["roll20"]:
        return _link(match["roll20"], find, match["count"] or "1")
    if inside := match["bracketed"]:
        target, _, label = inside.partition("|")
        if table := find(target):
            return RollOn(table)
        expression = inside.split("#")[0].strip()
        if _is_dice(expression, dialect):
            return Inline(expression, dialect)
        return _link(inside, find) if "^" in target else label or target
    if document := match["document"]:
        label = match["label"] or document
        if "RollTable" not in f"{match['kind']}{document}":
            return label
        table = find(document.split(".")[-1]) or find(label)
        return RollOn(table) if table else Missing(label, label)
    expression = match["bare"].replace(",", "")
    return Inline(expression) if _is_dice(expression) else match[0]


def _link(target: str, find: Finder, times: str = "1", column: str = "") -> Piece:
    target, _, label = target.partition("|")
    if table := find(target):
        return RollOn(table, times, column.strip())
    return Missing(target, label or re.split(r"[#^]", target)[-1])


def shown(parts: list[Piece]) -> str:
    """The text of a row before anything is rolled."""
    words: list[str] = []
    for before, part in zip(["", *parts], parts, strict=False):
        match part:
            case RollOn() | Again() if before == ARROW:
                words.pop()
            case RollOn(table, times):
                words.append(f"[{table}]" if times == "1" else f"[{table} × {times}]")
            case Again(times, distinct):
                asks = {1: "Roll again", 2: "Roll twice"}.get(times, f"Roll {times} times")
                words.append(asks + NO_DUPLICATES if distinct else asks)
            case OneOf(cells):
                words.append(" or ".join(shown(list(cell)) for cell in cells))
            case Inline(text) | Missing(_, text) | str(text):
                words.append(text)
    return "".join(words)
