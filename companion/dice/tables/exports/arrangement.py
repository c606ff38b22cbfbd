"""A table's die and ranges, rearranged so that another program's rules give the same odds."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from math import gcd
from typing import NamedTuple

from companion.dice.limits import MAX_WEIGHT
from companion.dice.notation.modifiers import DIGIT_DICE
from companion.dice.tables.cells import RollOn
from companion.dice.tables.layout import Band
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import Dialect, Span, formula, listed
from companion.dice.tables.nesting import NO_RESULT

_TERM = r"\(*(\d*d(\d+|F)([kd][hl]\d*)?|\d+)\)*"
#: The notation that every program reads alike.
_COMMON = re.compile(rf"{_TERM}( ?[-+*] ?{_TERM})*")


class Export(NamedTuple):
    text: str
    #: What the format, or the program that it is for, cannot carry.
    losses: list[str]


class Destination(NamedTuple):
    """How a program rolls on a table, and how it marks up words, a roll on another table, and dice."""

    name: str
    #: The notation that it reads in full, if any.
    dialect: Dialect | None
    text: Callable[[str], str]
    call: Callable[[RollOn], str]
    dice: Callable[[str], str]
    #: Foundry's ways: every matching row applies, gaps are rolled again, and rows can be marked as drawn.
    is_foundry: bool = False


class Slot(NamedTuple):
    """A row to write. It holds the table's `rows` together, or else `filler`."""

    spans: Sequence[Span]
    rows: tuple[int, ...]
    filler: str = ""


def notation(expression: str, dialect: Dialect, destination: Destination) -> str | None:
    """The same dice as the program writes them, if it can."""
    if dialect == destination.dialect:
        return expression
    text = expression.lower().replace("d%", "d100").replace("−", "-").replace("df", "dF")
    digits = DIGIT_DICE.get(text.removeprefix("1")) if not dialect else None
    if digits:
        return formula(";".join(["1d6"] * digits))
    if re.search(r"d666?\b", text) and "" in (dialect, destination.dialect):
        return None  # One side reads it as digits, and the other does not.
    text = re.sub(r"d\((\d+)\)", r"d\1", text)
    return text if _COMMON.fullmatch(text) else None


def arrange(table: LinkedTable, destination: Destination, losses: list[str]) -> tuple[str | None, list[Slot]]:
    """The die is None if the program has no way to roll it."""
    stored, bands = table.stored, table.layout().bands
    die = _die(table, destination, losses)
    if die is None and (flat := _flattened(table)):
        die, bands = f"1d{flat[-1].high}", flat
        losses.append(
            f"{destination.name} has no notation for {table.die}, so it becomes {die}, with the same odds."
        )
        slots = _by_band(bands, destination)
    elif stored.all_matches != destination.is_foundry and any(len(band.rows) > 1 for band in bands):
        slots = _by_band(bands, destination)
        trimmed, joined = "trimmed, so that the first still wins", "joined, so that all still apply"
        losses.append(f"Rows that overlap are {trimmed if destination.is_foundry else joined}.")
    else:
        shown = (at for at, row in enumerate(table.rows) if destination.is_foundry or not row.drawn)
        slots = [Slot(table.rows[at].spans, (at,)) for at in shown]
        slots = [slot for slot in slots if slot.spans or destination.dialect == ""]
    gaps = [(band.low, band.high) for band in bands if not band.rows]
    if gaps and stored.replacement and stored.rerolls_gaps != destination.is_foundry:
        filler = "Roll again" if stored.rerolls_gaps else NO_RESULT
        slots.append(Slot(gaps, (), filler))
        losses.append(f"Rolls that match no row get a row of their own: “{filler}”.")
    written = {index for slot in slots for index in slot.rows}
    if lost := [table.labels[at][:30] for at in range(len(table.rows)) if at not in written]:
        losses.append(f"Rows that cannot come up are left out: {listed(lost)}.")
    return die, slots


def _die(table: LinkedTable, destination: Destination, losses: list[str]) -> str | None:
    stored = table.stored
    if stored.dialect == destination.dialect == "":
        return table.die
    dice = stored.formula
    for name in stored.parameters:
        dice = re.sub(rf" ?[-+] ?{name}\b", "", dice)
        dice = re.sub(rf"\b{name}\b", "0", dice)
        losses.append(f"{name} in its die is written as 0.")
    return notation(dice, stored.dialect, destination)


def _flattened(table: LinkedTable) -> list[Band]:
    """The bands on one die with the same odds, or none if that die would be too large."""
    runs = [
        (rows, sum(band.ways for band in run))
        for rows, run in groupby(table.layout().standing, lambda band: band.giving(False))
    ]
    unit, bands, top = gcd(*(ways for _, ways in runs)), [], 0
    for rows, ways in runs:
        bands.append(Band(top + 1, top := top + ways // unit, ways // unit, rows, together=True))
    # To us, a d66 would be read as digits.
    scale = 2 if f"d{top}" in DIGIT_DICE else 1
    bands = [band._replace(low=(band.low - 1) * scale + 1, high=band.high * scale) for band in bands]
    return bands if top <= MAX_WEIGHT else []


def _by_band(bands: Sequence[Band], destination: Destination) -> list[Slot]:
    spans: dict[tuple[int, ...], list[Span]] = {}
    for rows, run in groupby(bands, lambda band: band.giving(False)):
        first, *rest = run
        for key in [(index,) for index in rows] if destination.is_foundry else [rows] if rows else []:
            spans.setdefault(key, []).append((first.low, (rest or [first])[-1].high))
    return [Slot(runs, rows) for rows, runs in spans.items()]


def closed(slot: Slot, table: LinkedTable) -> list[tuple[int, int]]:
    """Its spans, with each open end at the end of the die."""
    totals = table.layout().odds.totals
    return [
        (
            min(totals[0], high or 0) if low is None else low,
            max(totals[-1], low or 0) if high is None else high,
        )
        for low, high in slot.spans
    ]
