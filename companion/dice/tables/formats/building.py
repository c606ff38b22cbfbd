"""The one place where a draft becomes a table with a die."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from math import gcd, lcm

from companion.core.errors import TableError
from companion.core.names import MAX_NAME
from companion.core.numbers import decimal_text, exact
from companion.dice.limits import MAX_ROW_TEXT, MAX_TABLE_ROWS, MAX_WEIGHT
from companion.dice.notation.modifiers import plain_die
from companion.dice.notation.syntax import DiceError
from companion.dice.tables.effort import at_most
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.drafts import DIE, Draft, DraftRow
from companion.dice.tables.layout import Layout, die_odds, die_values, some, totals_of
from companion.dice.tables.model import (
    RollTable,
    Row,
    Span,
    digit_places,
    listed,
)
from companion.dice.tables.questions import ask

#: Dice that say how much of something there is, as in `costs 1d8 blood`.
_AMOUNT = re.compile(
    rf"\b(?:cost|take|deal|lose|gain)s? {DIE}|{DIE} (?!roll|check|test|table|and|on|to|for)[a-z]"
)
_USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
_NAME_A_DIE = "name the die in the heading, such as 2d6"


def are_weights(line: int, numbers: str) -> bool:
    choices = {"weights": "They are weights", "rolls": "They are rolls"}
    return ask(line, f"the numbers {numbers} could be weights or rolls", choices) == "weights"


def name_of(draft: Draft, source: str) -> str:
    return " ".join((draft.name or source.rpartition("/")[2] or "Table").split())[:MAX_NAME].strip()


def build(draft: Draft, source: str) -> RollTable:
    name = name_of(draft, source)
    if draft.fault:
        raise draft.fault
    at_most(MAX_TABLE_ROWS, "rows in a table", len(draft.entries))
    if not draft.entries:
        raise TableError(f"“{name}” has no rows")
    for entry in draft.entries:
        if len(entry.text) + sum(len(text) for _, text in entry.details) > MAX_ROW_TEXT:
            raise TableError(f"a row has at most {MAX_ROW_TEXT:,} characters", row=entry.line)
    if not any(entry.text or entry.details for entry in draft.entries):
        raise TableError(f"“{name}” has numbers but no results", row=draft.entries[0].line)
    if draft.doubt:
        ask(draft.entries[0].line, draft.doubt, {"table": "It is a roll table"})
        draft.key_heading, draft.hints_are_firm = "", False
    if blanks := [str(at) for at, row in enumerate(draft.entries, 1) if not (row.text or row.details)]:
        subject = f"Rows {listed(blanks)} have" if blanks[1:] else f"Row {blanks[0]} has"
        draft.notes.append(f"{subject} no result. To share the one above, widen its range.")
    try:
        die, spans = _Builder(draft).arrange()
        if unknown := die_values(die, dialect=draft.dialect):
            draft.notes.append(f"{' and '.join(unknown)} in {die} counts as 0 unless a value is given.")
        rows = (
            Row(spans=tuple(runs), text=entry.text, details=entry.details, link=entry.link, drawn=entry.drawn)
            for entry, runs in zip(draft.entries, spans, strict=True)
        )
        table = RollTable(
            name=name,
            die=die,
            rows=tuple(rows),
            description=draft.description[:MAX_ROW_TEXT],
            replacement=draft.replacement,
            aliases=tuple(alias[:200] for alias in dict.fromkeys(draft.aliases) if alias and alias != name),
            source=source,
            die_inferred=not draft.die and die not in draft.hints,
            notes=tuple(some(draft.notes)),
            dialect=draft.dialect,
            all_matches=draft.dialect == "foundry",
            rerolls_gaps=draft.dialect == "foundry",
        )
        Layout(table)  # So that a die too big for odds costs this table alone.
    except DiceError as error:
        raise TableError(f"the die of “{name}” cannot be used. {error}") from None
    return table


class _Builder:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.entries = draft, draft.entries
        self.ask = partial(ask, draft.entries[0].line)

    def fault(self, problem: object, entry: DraftRow | None = None) -> TableError:
        return TableError(str(problem), row=(entry or self.entries[0]).line)

    def which_die(self, why: str, dice: Iterable[str]) -> str:
        return self.ask(why, {die: f"Roll {die}" for die in dice})

    def arrange(self) -> tuple[str, list[list[Span]]]:
        if self.draft.weighted:
            return self.by_weight()
        if not any(entry.key for entry in self.entries):
            return self.in_order()
        self.undo_dates()
        spans = [self.spans(entry) for entry in self.entries]
        ends = sorted({end for runs in spans for span in runs for end in span if end is not None})
        if not ends:
            raise self.fault("no row has a range")
        if self.draft.die and self.draft.dialect:
            return self.draft.die, spans
        if not (die := self.as_meant(self.draft.die, ends) or self.hinted(spans, ends)):
            if self.are_weights(ends):
                return self.by_weight()
            die = self.confirmed(self.infer(spans, ends))
        if (top := re.fullmatch(r"1?[dD](10+|%|00)", die)) and ends[0] == 0:
            sides = 100 if top[1] in ("%", "00") else int(top[1])
            if ends[-1] < sides and not any(None in span for runs in spans for span in runs):
                spans = _zero_on_top(spans, sides)
        return die, spans

    def undo_dates(self) -> None:
        if dates := ranges.undo_dates([entry.key for entry in self.entries]):
            fixes = listed(f"“{label}” was probably {meant}" for label, meant in dates.items())
            line = next(entry.line for entry in self.entries if entry.key in dates)
            ask(line, f"a spreadsheet turned the ranges into dates: {fixes}", {"ranges": "Use these ranges"})
            for entry in self.entries:
                entry.key = dates.get(entry.key, entry.key)

    def spans(self, entry: DraftRow) -> list[Span]:
        try:
            if not entry.key:
                raise ValueError(f"“{entry.text[:40]}” has no range, though other rows have one")
            if ranges.is_dash(entry.key):
                return []
            if ";" in entry.key and digit_places(self.draft.die):
                return ranges.read_digit_spans(entry.key, self.draft.die)
            return ranges.read_spans(ranges.unslashed(entry.key))
        except ValueError as error:
            raise self.fault(error, entry) from None

    def as_meant(self, die: str, ends: list[int]) -> str:
        """`d66` and `d88` mean digits only where the ranges are written in such digits."""
        if not (match := re.fullmatch(r"1?[dD](([2-9])\2{1,2})", die)):
            return die
        if ends[0] < int("1" * len(match[1])):
            return f"1{plain_die(int(match[1]))}" if match[2] == "6" else die
        return die if match[2] == "6" else ";".join([f"1d{match[2]}"] * len(match[1]))

    def hinted(self, spans: list[list[Span]], ends: list[int]) -> str:
        """The die in the text above that the rows fill, or failing that one to roll that they lie within."""
        lows, highs = zip(*(span for runs in spans for span in runs), strict=True)
        filled, holding, is_open = {}, {}, None in (*lows, *highs)
        for die in (self.as_meant(hint, ends) for hint in self.draft.hints):
            if not (totals := totals_of(die)):
                continue
            if (None in lows or ends[0] == totals[0]) and (None in highs or ends[-1] == totals[-1]):
                filled[die.lower().removeprefix("1")] = die
            elif self.draft.hints_are_firm and totals[0] <= ends[0] <= ends[-1] <= totals[-1]:
                holding[die.lower().removeprefix("1")] = die
        dice = [*(filled or holding).values()]
        if len(dice) > 1:
            return self.which_die(f"the text above it names {listed(dice)}", dice)
        if dice and is_open and not self.draft.hints_are_firm and _AMOUNT.search(self.draft.prose):
            return self.which_die(f"the {dice[0]} in the text above may be for something else", dice)
        return "".join(dice)

    def confirmed(self, die: str) -> str:
        """A die that only the rows suggest, if nothing speaks against it."""
        if heading := self.draft.key_heading[:40]:
            self.draft.doubt = f"no die is named, and the numbers under “{heading}” may not be rolls"
            return self.which_die(self.draft.doubt, [die])
        if self.draft.hints_are_firm and totals_of(named := self.draft.hints[-1]) != totals_of(die):
            return self.which_die(f"the rows do not fit the {named} named above them", [die, named])
        return die

    def infer(self, spans: list[list[Span]], ends: list[int]) -> str:
        low, high = ends[0], ends[-1]
        for entry, runs in zip(self.entries, spans, strict=True):
            if any(None in span for span in runs):
                raise self.fault(
                    f"the odds of “{entry.key}” depend on a die that is not named; {_NAME_A_DIE}", entry
                )
        places, top = len(str(low)), max(str(high))
        like_d66 = places in (2, 3) and top in "468" and (low, high) == (int("1" * places), int(top * places))
        if like_d66 and all("0" < digit <= top for end in ends for digit in str(end)):
            return self.as_meant(f"d{high}", ends)
        if low == 1:
            return f"1{plain_die(high)}"
        zeros = {ranges.tidy(entry.key).split("-")[0] for entry in self.entries} & {"00", "000"}
        if low == 0 and (zeros or high == 9) and high + 1 in (10, 100, 1000):
            return f"1d{high + 1}"
        if low == 0 and high:
            return f"1{plain_die(high + 1)}-1"
        if low > 1 and high % low == 0 and high // low in _USUAL_SIDES and low <= 6:
            die = f"{low}d{high // low}"
        elif low == -high and 0 < high <= 6:
            die = f"{high}dF"
        else:
            raise self.fault(f"the rows run from {low} to {high}, which fits no usual die; {_NAME_A_DIE}")
        self.draft.notes.append(
            f"No die is named. The rows run from {low} to {high}, so it is read as {die}."
        )
        return die

    def are_weights(self, ends: list[int]) -> bool:
        if self.draft.ranged or not all(ranges.is_single(entry.key) for entry in self.entries):
            return False
        numbers = [int(ranges.tidy(entry.key)) for entry in self.entries]
        covered = len(ends) / (ends[-1] - ends[0] + 1)
        is_d66 = numbers[0] in (11, 111) and all("0" < digit < "9" for end in ends for digit in str(end))
        rises = numbers == sorted(numbers) and len(ends) >= 0.8 * len(numbers)
        if (covered == 1 and len(ends) == len(numbers)) or (rises and (covered >= 0.75 or is_d66)):
            return False
        return are_weights(self.entries[0].line, ", ".join(map(str, numbers[:6])))

    def in_order(self) -> tuple[str, list[list[Span]]]:
        count = len(self.entries)
        named = self.draft.hints if self.draft.hints_are_firm else []
        fitting = (hint for hint in reversed(named) if len(totals_of(hint)) == count)
        die = self.draft.die or next(fitting, "") or self.confirmed(f"1{plain_die(count)}")
        totals = die_odds(die, None, self.draft.dialect).totals
        if len(totals) % count:
            raise self.fault(f"{die} has {len(totals)} totals but the list has {count} rows; number the rows")
        each = len(totals) // count
        if each > 1:
            self.draft.notes.append(
                f"The {count} rows have no numbers, so each takes {each} totals of {die}."
            )
        return die, [[(totals[start], totals[start + each - 1])] for start in range(0, len(totals), each)]

    def by_weight(self) -> tuple[str, list[list[Span]]]:
        weights = [self.weight(entry) for entry in self.entries]
        is_sum = re.fullmatch(r"(grand )?(total|sum):?", self.entries[-1].text, re.IGNORECASE)
        if is_sum and len(weights) > 2 and 2 * weights[-1] == sum(weights):
            weights.pop()
            self.draft.notes.append(f"The last row (“{self.entries.pop().text}”) is a sum and was left out.")
        if not any(weights):
            raise self.fault("every weight is zero")
        marked = [entry.key.endswith("%") for entry in self.entries]
        if any(marked) and not all(marked):
            raise self.fault(
                "some weights are percentages and some are not", self.entries[marked.index(False)]
            )
        if all(marked) and abs(rest := 100 - sum(weights, Fraction())) > 1:  # Less may be rounding.
            choices = {"shares": "They are proportions"}
            if rest > 0:
                choices["gap"] = "The rest is no result"
            if self.ask(f"the percentages add up to {decimal_text(100 - rest)}", choices) == "gap":
                weights.append(rest)
        scale = 1
        for weight in weights:
            scale = min(lcm(scale, weight.denominator), 10**30)
        faces = [int(weight * scale) for weight in weights]
        unit = gcd(*faces) if sum(faces) > 1000 else 1
        tops = list(accumulate(count // unit for count in faces))
        if not 0 < tops[-1] <= MAX_WEIGHT:
            raise self.fault(f"the weights need a die of more than {MAX_WEIGHT:,} sides; round them")
        spans: list[list[Span]] = [[(low + 1, top)] if low < top else [] for low, top in pairwise([0, *tops])]
        return f"1{plain_die(tops[-1])}", spans[: len(self.entries)]

    def weight(self, entry: DraftRow) -> Fraction:
        text = unicodedata.normalize("NFKC", entry.key).strip("x×% ")
        if not text:
            raise self.fault(f"“{entry.text[:40]}” has no weight", entry)
        if ranges.is_dash(entry.key):
            return Fraction()
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise self.fault(
                f"the weight “{text}” could be thousands or a decimal; write it without a comma", entry
            )
        try:
            text = text.replace(",", ".")
            weight = exact(float(text) if re.fullmatch(r"\d(\.\d{1,20})?[eE][-+]?\d\d?", text) else text)
        except ValueError as error:
            raise self.fault(f"the weight {error}", entry) from None
        if weight < 0:
            raise self.fault(f"a weight cannot be negative, but this is {entry.key}", entry)
        # A spreadsheet stores a third as 0.3333333333333333.
        return weight.limit_denominator(10**6)


def _zero_on_top(spans: list[list[Span]], sides: int) -> list[list[Span]]:
    """On a d10 or d100 the face marked 0 or 00 is the highest. If it has a row, `0-60` just starts at 1."""
    top: list[Span] = [] if any((0, 0) in runs for runs in spans) else [(sides, sides)]
    return [
        [(low or 1, high) if high else (sides, sides) for low, high in runs]
        + (top if any(low == 0 for low, _ in runs) else [])
        for runs in spans
    ]
