"""Tables pasted from a book or a page, where a line break may be the end of a row or just of the column."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from companion.core.errors import TableError
from companion.dice.limits import MAX_TABLES
from companion.dice.tables.effort import at_most
from companion.dice.tables.formats import lists, ranges
from companion.dice.tables.formats.drafts import DIE_IN_TEXT, Draft, DraftRow, die_in, is_stamp, title
from companion.dice.tables.formats.grids import DECK_MARK, is_header
from companion.dice.tables.layout import check_dice, totals_of

_BULLET = re.compile(r"[-*+•·▪◦‣–—] +(?:\[[ x]\] )?")
_NUMBERED = re.compile(
    rf"(?:on an? |[(\[])?({ranges.LABEL})(?:([.):\]]+|,| [-=|:]>?)(?: |$)|([.):])(?=[^\W\d])|( |$))",
    re.IGNORECASE,
)
_DASHED = re.compile(r"(\d{1,9}) ?-(?: |$|(?=[^\W\d]))")
_PERCENT = re.compile(r"([\d.,]{1,12} ?%)[:.]? (?:[-–—] )?(.+)")
#: Above a list of options, which nobody rolls on.
CHOOSING = re.compile(
    r"^(?!.*\bor\b).*\b(choose|pick|select)s? (one|two|three|any|from|\d)\b", re.IGNORECASE | re.MULTILINE
)
_ABOUT = re.compile(r"steps|rules|procedure|how to .*|to ?do|notes|contents|credits", re.IGNORECASE)
_OPENING_DIE = re.compile(r"1?[dD](\d{1,4})\b")
BLOCK_NAME = re.compile(r"\^[\w-]{1,80}")


@dataclass
class _Line:
    number: int
    text: str
    after_blank: bool
    bullet: bool
    indent: int = 0
    #: Set if the line starts with something that could be a range.
    key: str = ""
    mark: str = ""
    rest: str = ""
    low: int | None = None
    high: int | None = None
    #: Whether it starts with a die that has a side for each of the lines below it.
    counts_rows: bool = False

    @property
    def is_heading(self) -> bool:
        return bool(re.match(r"#{1,6} ", self.text))

    def read_key(self, *, dashed: bool) -> None:
        """`dashed` says that this paste puts a dash between each number and its text."""
        text = ranges.plain_dashes(self.text[:400])
        match, single = _NUMBERED.match(text), _DASHED.match(text) if dashed else None
        word, _, rest = self.text.partition(" ")
        if re.search(r"[-–/]", word) and ranges.date_readings(word):
            self.key, self.rest = word, rest
            return
        if single and not (match and match[2] == " -" and not ranges.is_single(match[1])):
            key, mark, end = single[1], "-", single.end()
        elif match:
            key, mark, end = match[1], (match[2] or match[3] or "").strip(), match.end()
        else:
            return
        self.key, self.mark, self.rest = key, mark, self.text[end:].strip()
        try:
            spans = ranges.read_spans(key)
        except ValueError:
            return  # Kept as a row, so that the builder can say what is wrong with it.
        self.low, self.high = spans[0][0], spans[-1][1]


def _lines(text: str) -> list[_Line]:
    lines, blank = [], True
    for number, raw in enumerate(text.split("\n"), 1):
        words = " ".join(raw.replace("\u200b", "").replace("\ufeff", "").split())
        if not words or re.fullmatch(r"[-=_*~ ]{3,}|```\w*", words):
            blank = True
            continue
        bullet = _BULLET.match(words)
        indent = len(raw) - len(raw.lstrip())
        lines.append(_Line(number, words[bullet.end() :] if bullet else words, blank, bool(bullet), indent))
        blank = False
    digits = [ranges.plain_dashes(line.text) for line in lines if line.text[:1].isdigit()]
    dashed = sum(bool(re.match(r"\d+ ?- ?[^\d\s]", text)) for text in digits) >= max(2, len(digits) / 3)
    # In `1 - 2 goblins`, `2 - 3 wolves` and so on, the second numbers are amounts.
    dashed |= len(digits) > 2 and all(text.startswith(f"{at} - ") for at, text in enumerate(digits, 1))
    for line in lines:
        line.read_key(dashed=dashed)
    at = 0
    while at < 3 <= len(lines) and not any(line.key for line in lines[:at]):
        if is_stamp(lines[at].text) and not lines[at].bullet:
            del lines[at]
        else:
            at += 1
    dice = [(at, int(die[1])) for at, line in enumerate(lines) if (die := _OPENING_DIE.match(line.text))]
    for (at, sides), (end, _) in pairwise([*dice, (len(lines), 0)]):
        lines[at].counts_rows = end - at - 1 == sides > 1 and not lines[at].bullet
    return lines


def names_die(text: str) -> bool:
    """`d8 Omens`, `Omens (d8)` or `Roll 1d8:`, but not a result or a rule that merely holds dice."""
    if not (die := DIE_IN_TEXT.search(text)):
        return False
    before, after = text[: die.start()].lower(), text[die.end() :]
    return not before or before.endswith(("(", "[")) or "roll" in before or not after.strip(":.) ")


def _names_die(line: _Line) -> bool:
    return not (line.key or line.bullet or len(line.text) > 120) and names_die(line.text)


def _sections(lines: list[_Line]) -> list[list[_Line]]:
    """Split before the titles of each table: the words above a row that starts the numbers again."""
    starts, first, last = [0], None, 0
    for at, line in enumerate(lines):
        is_between_lists = [other.bullet for other in lines[at - 1 : at + 2]] == [True, False, True]
        opens_list = (line.after_blank or line.counts_rows) and (is_between_lists or _is_list_title(line))
        if line.is_heading and at and first:
            starts.append(at)
            first = None
        elif line.key and first and (start := _restart(lines, last, at, first)) is not None:
            starts.append(start)
            first = line
        elif line.is_heading or (opens_list and not first):
            above = lines[max(starts[-1], at - 50) : at]
            if sum(not (other.is_heading or _is_list_title(other)) for other in above) >= 2:
                starts.append(at)  # It ends a plain list.
        if line.key:
            first, last = first or line, at
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _is_list_title(line: _Line) -> bool:
    opens = re.match(r"1?d\d+ ([A-Z…]|\.\.\.)", line.text)
    return line.counts_rows or (not line.bullet and (line.text.endswith(":") or bool(opens)))


def _restart(lines: list[_Line], last: int, at: int, first: _Line) -> int | None:
    line, previous = lines[at], lines[last]
    if line.low is not None and (previous.high is not None and line.low > previous.high):
        return None
    # A range on a line of its own takes the next line as its text.
    between = range(last + (1 if previous.rest else 2), at)
    lowest = line.low is None or line.low <= max(first.low or 0, 3) or line.low == 11
    headed = [place for place in between if _names_die(lines[place])]
    spaced = [place for place in between if lines[place].after_blank]
    is_titled = at - 1 in headed and at - 1 in spaced
    if lowest and (headed or spaced) and (is_titled or not line.rest[:1].islower()):
        return spaced[-1] if spaced and (not headed or spaced[-1] <= headed[-1]) else headed[-1]
    is_again = (line.key == first.key or line.low == first.low == 1) and previous.key != first.key
    titles = [place for place in between[-1:] if re.fullmatch(r"[A-Z]\w*( \w+){0,2}:?", lines[place].text)]
    if is_again and (headed or spaced or titles or line.after_blank):
        return (spaced or headed or titles or [at])[-1]
    return None


def read_pasted(text: str) -> list[Draft]:
    sections = [section for section in _sections(_lines(text)) if section]
    at_most(MAX_TABLES, "tables", len(sections) // 2)
    titles: list[_Line] = []
    for section in sections:
        rows = [at for at, line in enumerate(section) if line.key][:2]
        titles += filter(_names_die, section[: rows[-1] if rows else 2])
    check_dice((_header_die(line.text), "") for line in titles)
    drafts = [draft for section in sections if (draft := _read_section(section))]
    for draft in () if all(map(_is_prose, drafts)) else filter(_is_prose, drafts):
        draft.doubt, draft.fault = "it names no die, and does not look like a table", None
    if not drafts:
        raise TableError("no table was found; a table needs at least two rows, one to a line")
    return drafts


def _is_prose(draft: Draft) -> bool:
    sentences = sum(len(entry.text) > 60 or entry.text.endswith(".") for entry in draft.entries)
    is_rules = 2 * sentences > len(draft.entries) or CHOOSING.search(draft.prose)
    return not draft.die and bool(_ABOUT.fullmatch(draft.name) or (is_rules and not draft.entries[0].key))


def _read_section(lines: list[_Line]) -> Draft | None:
    draft = Draft(replacement=all(line.text != DECK_MARK for line in lines))
    draft.aliases = [line.text[1:] for line in lines if BLOCK_NAME.fullmatch(line.text)]
    lines = [line for line in lines if line.text != DECK_MARK and not BLOCK_NAME.fullmatch(line.text)]
    keyed = [line for line in lines if line.key]
    shares = {at: match for at, line in enumerate(lines) if (match := _PERCENT.fullmatch(line.text))}
    if len(shares) >= max(2, len(lines) - 2):
        _read_titles(draft, lines[: min(shares)])
        draft.weighted = True
        for at in range(min(shares), len(lines)):
            key, text = shares[at].groups() if at in shares else ("", lines[at].text)
            draft.entries.append(DraftRow(lines[at].number, key, text))
    elif len(keyed) > 1 and {(line.key, line.mark) for line in keyed} == {("1", ".")}:
        # Markdown numbers a list by itself, so people write 1. before every item.
        _read_list(
            draft, [replace(line, bullet=True, text=line.rest) if line.key else line for line in lines]
        )
    elif _is_numbered(keyed, lines) and not _are_amounts(draft, keyed, lines):
        start = lines.index(_first_row(keyed))
        _read_titles(draft, lines[:start])
        _Rows(draft, lines[start:]).read()
    else:
        _read_list(draft, lines)
    return draft if len(draft.entries) > 1 or (draft.entries and draft.entries[0].key) else None


def _first_row(keyed: list[_Line]) -> _Line:
    """Pass over a title such as `100 Trinkets`."""
    is_count = ranges.is_single(keyed[0].key) and (keyed[0].low or 0) > 2
    return keyed[1] if is_count and len(keyed) > 2 and keyed[1].low in (0, 1) else keyed[0]


def _is_numbered(keyed: list[_Line], lines: list[_Line]) -> bool:
    """Whether the numbers that start lines are ranges, rather than amounts in a plain list."""
    lows = {line.low: at for at, line in enumerate(keyed)}
    links = sum(line.high is not None and lows.get(line.high + 1, at) != at for at, line in enumerate(keyed))
    spans = sum(not ranges.is_single(line.key) for line in keyed)
    if len(keyed) < 2:
        if len(lines) == 2 and keyed == lines[1:] and keyed[0].low == 1 and _names_die(lines[0]):
            return True
        return bool(spans) and keyed[0].low == 1 and (len(lines) < 3 or _names_die(lines[0]))
    begins = _first_row(keyed)
    at_top = lines.index(begins) <= 1 or any(map(_names_die, lines[: lines.index(begins)]))
    if links >= 3 or spans >= 2 or sum(bool(line.mark or not line.rest) for line in keyed) >= 2:
        return True
    if at_top and (links or spans) and (begins.low or 0) <= 2:
        return True
    return len(keyed) >= len(lines) - 1 and not all(line.rest[:1].islower() for line in keyed)


def _are_amounts(draft: Draft, keyed: list[_Line], lines: list[_Line]) -> bool:
    """`1 coin` and `2 crows` among lines that open like sentences, under no die that they would fill."""
    start = lines.index(keyed[0])
    others = sum(not line.key and line.text[0].isupper() for line in lines[start:])
    is_bare = all(ranges.is_single(line.key) and line.rest and not line.mark for line in keyed)
    dice = [totals_of(die_in(line.text)) for line in lines[:start] if _names_die(line)]
    choices = {"amounts": "They are amounts, and each line is a result", "rolls": "They are rolls"}
    if all(line.rest[:1].islower() and not line.mark for line in keyed) and _fit_no_die(keyed, dice):
        return draft.ask("the numbers that start its lines fit no die", choices, keyed[0].number) == "amounts"
    if not is_bare or 2 * others < len(keyed) or any(totals[-1:] == [keyed[-1].high] for totals in dice):
        return False
    if all(line.rest[0].islower() for line in keyed) or any(line.counts_rows for line in lines[:start]):
        return True
    if dice or ranges.covered([line.key for line in keyed]) >= 3:
        return False
    return draft.ask("only some lines start with a number", choices, keyed[0].number) == "amounts"


def _fit_no_die(keyed: list[_Line], dice: list[list[int]]) -> bool:
    """They overlap again and again, or there is one for each total of the die and yet they are others."""
    overlaps = sum((line.low or 0) < (above.high or 0) for above, line in pairwise(keyed))
    strays = (len(totals) == len(keyed) and (keyed[-1].high or 0) > totals[-1] for totals in dice)
    return 2 * overlaps >= max(3, len(keyed) - 1) or (keyed[0].low != 1 and any(strays))


def _read_titles(draft: Draft, lines: list[_Line]) -> None:
    about = []
    header = next((line for line in reversed(lines) if _names_die(line)), None)
    if header:
        draft.die = _header_die(header.text)
    for line in lines:
        words = title(line.text)
        if line is header:
            # A table printed in two columns has its header twice.
            words = title(re.sub(r"^(.{2,60}) \1$", r"\1", line.text))
            words = title(re.sub(r"^roll\b( an?\b)?", "", DIE_IN_TEXT.sub("", words, 1), flags=re.IGNORECASE))
            words = "" if re.match(r"[+a-z]", words) and draft.die != die_in(line.text[:12]) else words
            words = re.sub(r"^(on|for) (the )?", "", words).strip(" ,|")
        if is_header((words,)) or not words.strip(". "):
            continue
        if not draft.name and len(words) <= 80:
            draft.name = words
        elif line is header:
            draft.aliases.append(words)
        else:
            about.append(line.text.lstrip("# ").replace("\\n", " "))
    if header and header.counts_rows and draft.aliases and len(lines) > 1 and not lines[0].is_heading:
        # The first line is the title of a whole collection.
        draft.name, draft.aliases[-1] = draft.aliases[-1], draft.name
    draft.description = " ".join(" ".join(about).split())
    draft.take_hints("", "\n".join(line.text for line in lines[-50:]))


def _header_die(text: str) -> str:
    """A first word such as `2d6+CHA` or `d6r1` is taken whole, so that none of it is lost."""
    word = text.split()[0].rstrip(":,")
    found = die_in(text)
    return (die_in(word) or found) if word.startswith(found) else found


def _read_list(draft: Draft, lines: list[_Line]) -> None:
    bullets = [at for at, line in enumerate(lines) if line.bullet]
    start = bullets[0] if len(bullets) > 1 else 0
    while start < len(lines) and len(bullets) < 2 and _is_above_list(lines, start):
        start += 1
    _read_titles(draft, lines[:start])
    for line in lines[start:]:
        if len(bullets) < 2 or line.bullet:
            draft.entries.append(DraftRow(line.number, "", line.text))
        elif line.after_blank:
            draft.notes.append(
                f"Line {line.number} (“{line.text[:40]}”) is not in the list and was left out."
            )
        else:
            draft.entries[-1].text += f" {line.text}"
    if len(draft.entries) < 2:
        return
    if len(bullets) > 1:
        lists.read_indented(draft, [lines[at].indent for at in bullets])
    elif not draft.die or len(totals_of(draft.die)) % len(draft.entries):
        lists.take_heading(draft, is_top=not start)
    lists.read_endings(draft)


def _is_above_list(lines: list[_Line], at: int) -> bool:
    line, below = lines[at], lines[at + 1 :] if at < 2 else []
    if line.is_heading or _is_list_title(line) or (at < 2 and is_header((line.text,))):
        return True
    if not at and below and below[0].counts_rows:
        return True
    if at < 2 and _names_die(line):
        # `1d4 wolves` may be the first result. It is a title if the die fits the rows below it.
        fits = len(totals_of(die_in(line.text))) == len(below)
        return fits or line.text.rstrip(": ").endswith(")") or line.text.lower().startswith("roll")
    return not at and len(below) > 1 and below[0].after_blank and not below[1].after_blank


class _Rows:
    """Decides which of the lines that start with a number are rows, and which are wrapped text."""

    def __init__(self, draft: Draft, lines: list[_Line]) -> None:
        self.draft, self.lines, self.first = draft, lines, lines[0]
        self.totals = totals_of(draft.die)
        self.keyed = [line for line in lines if line.key]
        self.capitals = 2 * sum(line.rest[:1].islower() for line in self.keyed) <= len(self.keyed)

    def read(self) -> None:
        entries, previous, seen = self.draft.entries, self.first, 0
        for line in self.lines:
            seen += bool(line.key)
            is_header_line = line.text[:1] in ("d", "D") and _names_die(line)
            following = self.keyed[seen] if seen < len(self.keyed) else None
            if line is self.first or (line.key and self.is_row(line, previous, following)):
                entries.append(DraftRow(line.number, line.key, line.rest))
                previous = line
            elif entries[-1].text and is_header_line and die_in(line.text) == self.draft.die:
                continue  # The header again, at the top of the next column.
            elif entries[-1].text and following is None and (line.after_blank or self.is_footnote(line)):
                self.draft.notes.append(
                    f"The text from line {line.number} follows the table and was left out."
                )
                break
            else:
                entries[-1].text = _joined(entries[-1].text, line.text)
        self.refuse_side_by_side()
        self.unfold()

    def is_footnote(self, line: _Line) -> bool:
        """A sentence under the last row, where no other row goes on and that one had room to."""
        is_bare = self.lines[len(self.keyed) :][:1] == [line] and len(self.keyed[-1].text) < 25
        if not (is_bare and line.text[0].isupper()):
            return False
        choices = {"text": "It is more of the row above", "note": "It is a note"}
        return self.draft.ask(f"“{line.text[:40]}” has no range", choices, line.number) == "note"

    def follows(self, previous: _Line, line: _Line | None) -> bool:
        if line is None or previous.high is None or line.low is None:
            return False
        place = bisect_right(self.totals, previous.high)
        wraps = line.low == 0 and previous.high in (9, 99, 999)
        return wraps or line.low in (previous.high + 1, *self.totals[place : place + 1])

    def is_row(self, line: _Line, previous: _Line, following: _Line | None) -> bool:
        single = ranges.is_single(line.key)
        # The rows run on unbroken if this line is passed over.
        skippable = self.follows(previous, following)
        unlike = (
            bool(line.rest) != bool(self.first.rest)
            or (single and bool(line.mark) != bool(self.first.mark) and ranges.is_single(self.first.key))
            or (self.capitals and line.rest[:1].islower())
        )
        waiting = not self.draft.entries[-1].text
        outside = single and self.totals and not self.totals[0] <= (line.low or 0) <= self.totals[-1]
        if waiting and line.rest and not self.first.rest:
            return False
        if self.follows(previous, line):
            wrapped = unlike and (skippable or bool(outside and line.low))
        elif outside:
            if line.rest and (unlike or skippable or not self.capitals):
                return False
            wrapped = skippable or (following is None and previous.high == self.totals[-1])
        else:
            is_amount = single and skippable and not self.capitals
            wrapped = is_amount or (unlike and (single or skippable or waiting))
        if wrapped and not waiting and not (unlike and (skippable or outside or line.rest[:1].islower())):
            choices = {"text": "It is more of the row above", "row": "It is a row"}
            return self.draft.ask(f"“{line.text[:40]}” starts with a number", choices, line.number) == "row"
        if wrapped and not (waiting or line.rest):
            self.draft.notes.append(f"Line {line.number} (“{line.text}”) is read as part of the row above.")
        return not wrapped

    def refuse_side_by_side(self) -> None:
        first, header = self.draft.entries[0], self.draft.prose.strip().rpartition("\n")[2]
        if DIE_IN_TEXT.findall(header)[1:] and re.search(r" 1([-–]\d+)?\.? [A-Z]", first.text):
            problem = f"“{header[:40]}” heads tables side by side; paste each alone, or put tabs between them"
            self.draft.fault = TableError(problem, row=first.line)

    def unfold(self) -> None:
        """Split `1 Owl 4 Hare` lines, where a table printed in two columns was copied across both."""
        entries = self.draft.entries
        if not self.totals or self.keyed[-1].high is None or self.keyed[-1].high >= self.totals[-1]:
            return
        right, previous = [], self.keyed[-1]
        for entry in entries:
            for start in islice(re.finditer(r"(?<= )\d", entry.text), 8):
                line = _Line(entry.line, entry.text[start.start() :], False, False)
                line.read_key(dashed=False)
                if line.rest and self.follows(previous, line):
                    right.append((entry, start.start(), line))
                    previous = line
                    break
        if len(right) >= max(2, len(entries) - 1) and previous.high in (self.totals[-1], 0):
            for entry, cut, line in right:
                entry.text = entry.text[:cut].strip()
                entries.append(DraftRow(line.number, line.key, line.rest))


def _joined(text: str, more: str) -> str:
    if text.endswith("\u00ad"):
        return text[:-1] + more
    return text + more if re.search(r"[^\W\d]-$", text[-2:]) else f"{text} {more}".strip()
