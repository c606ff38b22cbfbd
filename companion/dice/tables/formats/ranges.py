"""Ranges as people write them, and as spreadsheets spoil them."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from companion.dice.tables.model import Span, digit_places

_DASHES = str.maketrans("−–—‐‑‒―\u00a0\u2009\u202f", "-------   ")
_N = r"[+-]?[0-9]{1,9}"
_LESS = r"(?:or|and|&) (?:less|lower|below|under|fewer|worse)"
_MORE = r"(?:or|and|&) (?:more|higher|above|over|up|greater|better)"
_TO = r"to|through|thru|\.\.\.?|…|~"
_PIECE = (
    rf"(?:(?:<=?|>=?|≤|≥|up to|under|below|over|above|less than|more than) ?{_N}"
    rf"|{_N}(?: ?(?:--?|{_TO}) ?{_N}| ?\+(?!\d)| {_LESS}| {_MORE}|-(?!\d))?)"
)
_JOIN = r" ?(?:,(?: or| and)?|&| or | and ) ?"
#: A whole range label, for finding one at the start of a line.
LABEL = rf"{_PIECE}(?:{_JOIN}{_PIECE}){{0,40}}"
_LABEL = re.compile(LABEL, re.IGNORECASE)
#: Nearly every label. A long table has many, so these are cut short.
PLAIN = re.compile(r"[0-9]{1,9}(-[0-9]{1,9})?")
_FOOTNOTE = re.compile(r"(?<=[0-9+]) ?([*†‡¹²³⁴-⁹]{1,3}|\[?\^\w{1,3}\]?)$")
_PIECES = re.compile(_PIECE, re.IGNORECASE)
_BETWEEN = re.compile(rf"({_N}) ?(?:--??|{_TO}) ?({_N})")
_NAMED_DATE = re.compile(r"(?:(\d{1,2})\.?[-/ ]?)?([^\W\d]{3,5})\.?[-/ ]?(?:(\d{1,4})(?:,? \d{4})?)?")
_MONTH_NAMES = (
    "jan janv ene gen|feb févr fev|mar mars mär mrz mrt|apr avr abr|may mai mag mei|jun june juin giu"
    "|jul july juil lug|aug août ago|sep sept set|oct okt ott out|nov|dec dez déc dic"
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES.split("|"), 1) for name in names.split()}


def plain_dashes(text: str) -> str:
    """One character for one, so that places in the result are places in `text`."""
    return text.translate(_DASHES)


@lru_cache(maxsize=1024)
def tidy(label: str) -> str:
    """A label without the quotes, brackets and full stops that people and spreadsheets put around it."""
    if PLAIN.fullmatch(label):
        return label
    label = _FOOTNOTE.sub("", label[:400])
    text = " ".join(plain_dashes(unicodedata.normalize("NFKC", label)).lower().split())
    text = re.sub(r"(?<![\d,])(\d{1,2}),(000)\b", r"\1\2", text.lstrip("='\"([#").rstrip("'\")].:"))
    return re.sub(r"^([+-]?\d+)[.,]0$", r"\1", re.sub(r"^nat(?:ural)? (?=\d)", "", text.strip()))


def is_range(label: str) -> bool:
    text = tidy(label)
    return text == "never" or bool(_LABEL.fullmatch(text))


def unslashed(label: str) -> str:
    """Among ranges, `4/5` is no fraction but two totals."""
    pair = re.fullmatch(r"([0-9]{1,3}) ?/ ?([0-9]{1,3})", label)
    return f"{pair[1]}-{pair[2]}" if pair and int(pair[1]) + 1 == int(pair[2]) else label


def is_single(label: str) -> bool:
    return bool(re.fullmatch(_N, tidy(label)))


def is_open(label: str) -> bool:
    """Whether it has no lowest or no highest total, as `10+` has not."""
    try:
        return any(None in span for span in read_spans(label))
    except ValueError:
        return False


def read_spans(label: str) -> list[Span]:
    """Raises `ValueError`. A run that ends in zeros, as `96-00` does, ends at the top of its die."""
    if not is_range(label):
        raise ValueError(f"“{label[:40]}” is not a range; write one such as 4, 1-3, 10+, 6- or 13,14")
    return [_span(piece) for piece in _PIECES.findall(tidy(label))]


def lowest(label: str) -> int:
    """The first number in a label, for putting rows in order. `00` comes last."""
    digits = re.search(_N, tidy(label))
    if not digits:
        return 0
    return 10 ** len(digits[0]) if digits[0] in ("00", "000") else int(digits[0])


def highest(label: str) -> int:
    return lowest("".join(re.findall(r"\d+", tidy(label))[-1:]))


def follows(before: str, after: str) -> bool:
    return lowest(after) == highest(before) + 1


def ascends(labels: Sequence[str]) -> bool:
    return all(low < high for low, high in pairwise(map(lowest, filter(None, labels))))


def is_dash(label: str) -> bool:
    """What books print for a row that no roll gives."""
    return bool(label.strip("'\" ")) and not tidy(label).strip("- ")


def covered(labels: Sequence[str]) -> int:
    """N if these ranges run in order from 1 to N without a gap, else 0. A lone dash is no range."""
    top = 0
    for label in labels:
        try:
            spans = read_spans(label) if tidy(label).strip("-") else []
        except ValueError:
            return 0
        for low, high in spans:
            if low != top + 1 or high is None:
                return 0
            top = high
    return top


def _span(piece: str) -> Span:
    if match := _BETWEEN.fullmatch(piece):
        low, high = int(match[1]), int(match[2])
        if low > 0 and not match[2].strip("0"):
            high = 10 ** max(len(match[2]), len(str(low)))
        elif low > 0 > high and "--" in piece:
            high = -high
        if high < low <= 0:
            low, high = high, low
        if high < low:
            raise ValueError(f"the range “{piece}” runs backwards; write the lower number first")
        return low, high
    number = int(re.findall(_N, piece)[0])
    if piece.startswith(("<=", "≤", "up to")) or piece.endswith("-") or re.search(_LESS, piece):
        return None, number
    if piece.startswith((">=", "≥")) or piece.endswith("+") or re.search(_MORE, piece):
        return number, None
    if piece.startswith(("<", "under", "below", "less")):
        return None, number - 1
    if piece.startswith((">", "over", "above", "more")):
        return number + 1, None
    return number, number


def read_digit_spans(label: str, die: str) -> list[Span]:
    """`3-6;1-2` on `1d6;1d6` is 31–32, 41–42, 51–52 and 61–62."""
    places, parts = digit_places(die), label.split(";")
    if len(parts) != len(places):
        raise ValueError(f"“{label[:40]}” needs one range for each of the dice in {die}")
    spans = [(0, 0)]
    for part, place, sides in zip(parts, places, map(int, re.findall(r"d(\d+)", die)), strict=True):
        runs = [(low or 1, min(high or sides, sides)) for low, high in read_spans(part)]
        if place > 1:
            runs = [(digit, digit) for low, high in runs for digit in range(max(low, 1), high + 1)]
        if len(spans) * len(runs) > 1000:
            raise ValueError(f"“{label[:40]}” covers too many separate runs of {die}")
        spans = [(base + low * place, base + high * place) for base, _ in spans for low, high in runs]
    return [(low, high) for low, high in spans if low <= high]


def date_readings(label: str) -> list[tuple[int, int]]:
    """The ranges that a spreadsheet could have turned into this date, likeliest first."""
    text = tidy(label).removesuffix(" 00:00:00").removesuffix(" 00:00").removesuffix(" 0:00")
    year = None
    if named := _NAMED_DATE.fullmatch(text):
        month = _MONTHS.get(named[2])
        if not month or not (named[1] or named[3]):
            return []
        pair = month, int(named[1] or named[3]) % 100
    elif iso := re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", text):
        pair, year = (int(iso[2]), int(iso[3])), int(iso[1])
    elif local := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", text):
        pair, year = (int(local[1]), int(local[3])), int(local[4])
    else:
        return []
    readings = [(min(pair), max(pair))]
    if year is not None and min(pair) == 1 and max(pair) < year % 100:
        # `11-20` becomes the first of November 2020.
        readings.append((max(pair), year % 100))
    return readings


def undo_dates(labels: Sequence[str]) -> dict[str, str]:
    """Each label that is a date, with the range that it probably was."""
    numbers = [int(tidy(label)) for label in labels if is_single(label)]
    # A date in a cell formatted as a number is a count of days, far from any neighbouring row.
    serials = len(labels) > 1 and not any(1000 < number < 36_000 for number in numbers)
    found, expected = {}, 1
    for label in labels:
        readings = date_readings(label)
        if serials and is_single(label) and 36_526 <= int(tidy(label)) <= 55_000 and expected <= 12:
            day = datetime.date(1899, 12, 30) + datetime.timedelta(int(tidy(label)))
            readings = date_readings(day.isoformat())
        if readings:
            low, high = next((reading for reading in readings if reading[0] == expected), readings[0])
            found[label] = f"{low}-{high}"
            expected = high + 1
        elif is_range(label) and (ends := re.findall(r"\d+", tidy(label))):
            expected = int(ends[-1]) + 1
    return found
