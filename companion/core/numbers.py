"""Exact numbers: reading them, and writing them for people and for JSON."""

import re
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

_EXACT = re.compile(r"[+-]?(\d{1,30}([./]\d{1,30})?|\.\d{1,30})", re.ASCII)
_WHOLE = re.compile(r"([+-]?\d{1,18})([.,]0{1,2})?", re.ASCII)


def _tidy(value: object) -> str:
    return str(value).strip().replace("−", "-").replace("–", "-")


def exact(value: object) -> Fraction:
    """Read `3`, `0.45` or `"9/20"` as written. A float means its shortest decimal."""
    if isinstance(value, Fraction):
        return value
    text = _tidy(value)
    if isinstance(value, float | Decimal) and re.fullmatch(r"[-\d.]+e[+-]?\d\d?", text, re.IGNORECASE):
        return Fraction(text)
    if not _EXACT.fullmatch(text) or re.search(r"/0+$", text):
        raise ValueError(f"{text[:40]!r} is not a number such as 3, 0.45 or 9/20")
    return Fraction(text)


def whole(value: object) -> int:
    """Read a whole number, also as spreadsheets write one (`3.0`). `1.000` is ambiguous and refused."""
    match = _WHOLE.fullmatch(_tidy(value))
    if not match:
        raise ValueError(f"{str(value)[:40]!r} is not a whole number written in plain digits")
    return int(match[1])


def percent(chance: Fraction | float, places: int = 1) -> str:
    """A chance in percent, never rounded all the way to impossible or certain.

    >>> percent(Fraction(5, 18)), percent(Fraction(1, 100_000))
    ('27.8%', '<0.1%')
    """
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    step = 10.0**-places
    value = float(chance) * 100
    if value < step:
        return f"<{step:.{places}f}%"
    if value > 100 - step:
        return f">{100 - step:.{places}f}%"
    return f"{value:.{places}f}%"


def odds_text(chance: Fraction) -> str:
    """`5/18 (27.8%)`, or the percentage alone where the fraction is too long to help."""
    if chance.denominator == 1 or chance.denominator > 99_999:
        return percent(chance)
    return f"{chance} ({percent(chance)})"


def signed(value: Fraction | int) -> str:
    return f"−{decimal_text(-value)}" if value < 0 else f"+{decimal_text(value)}"


def decimal_text(value: Fraction | int, places: int = 2) -> str:
    """A number rounded to at most `places` decimals, without trailing zeros.

    >>> decimal_text(Fraction(7, 2)), decimal_text(Fraction(2, 3))
    ('3.5', '0.67')
    """
    if value.denominator == 1:
        return str(value.numerator)
    text = f"{float(value):.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def jsonable(value: Any, *, decimals: bool = False) -> Any:
    """Plain JSON values, with fractions that are not whole as strings such as `"5/18"`.

    With `decimals`, one that three places give exactly is written as `"20.48"`.
    """
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return value.numerator
        return decimal_text(value, 3) if decimals and 1000 % value.denominator == 0 else str(value)
    if isinstance(value, Mapping):
        return {str(key): jsonable(item, decimals=decimals) for key, item in value.items()}
    if isinstance(value, Collection) and not isinstance(value, str | bytes) and not is_dataclass(value):
        items = value if not isinstance(value, set | frozenset) else sorted(value, key=_order)
        return [jsonable(item, decimals=decimals) for item in items]
    if isinstance(value, Enum):
        return jsonable(value.value, decimals=decimals)
    if is_dataclass(value):
        return jsonable({item.name: getattr(value, item.name) for item in fields(value)}, decimals=decimals)
    return jsonable(dict(value), decimals=decimals) if hasattr(value, "model_dump") else value


def _order(item: Any) -> tuple[int, Any]:
    if isinstance(item, str):
        return 1, item
    return (0, item) if isinstance(item, int | float | Fraction) else (2, repr(item))
