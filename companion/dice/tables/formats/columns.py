"""The tables in one grid, from what each of its columns is for."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile

from companion.core.errors import TableError
from companion.dice.limits import MAX_TABLE_ROWS
from companion.dice.tables.effort import at_most
from companion.dice.tables.formats import grids, ranges
from companion.dice.tables.formats.building import are_weights
from companion.dice.tables.formats.drafts import Draft, DraftRow, die_in, title
from companion.dice.tables.formats.grids import Cells, Grid, Line, is_header, is_key, role
from companion.dice.tables.formats.reshaping import reshaped
from companion.dice.tables.model import Details
from companion.dice.tables.questions import ask


def read_grid(grid: Grid, prepare: Callable[[Grid], Grid]) -> list[Draft]:
    """A table that cannot be read comes back as a draft with a name and a fault."""
    try:
        return _read_grid(reshaped(prepare(grid)))
    except TableError as fault:
        headings = [cell for cell in grid.header if cell and not is_header((cell,))]
        return [Draft(title("".join(grid.titles[:1])), aliases=headings[:1], fault=fault)]


def _read_grid(grid: Grid) -> list[Draft]:
    width = max(len(cells) for cells in (grid.header, *(cells for _, cells in grid.lines)))
    narrowest = min(sum(map(bool, cells)) for _, cells in grid.lines)
    for number, cells in grid.lines:
        # Without a header, `13,14,Owl` among shorter rows is a range that was cut at its comma.
        cut = narrowest == 2 and any(cells[2:]) and all(map(ranges.is_range, cells[:2]))
        if any(cells[len(grid.header) :]) if grid.header else cut:
            problem = "there are more cells than columns; put quotes around text that holds the separator"
            raise TableError(problem, row=number)
    header = grid.header + ("",) * (width - len(grid.header))
    lines = [(number, cells + ("",) * (width - len(cells))) for number, cells in grid.lines]
    drafts = [draft for columns in _by_table_column(header, lines) for draft in columns.drafts()]
    captions = [text for text in grid.titles if text != grids.DECK_MARK]
    for draft in drafts:
        if captions:
            caption = title(captions[0])
            draft.aliases.append(draft.name if len(drafts) == 1 else "")
            name = "" if die_in(caption) == caption else caption
            draft.name = (name or draft.name) if len(drafts) == 1 else draft.name or name
            draft.description = " ".join(captions[1:])
            if not (draft.die or draft.weighted) and caption != captions[0]:
                draft.die = die_in(captions[0])
            draft.take_hints(captions[0], "\n".join(captions[1:]))
        draft.replacement = grids.DECK_MARK not in grid.titles
    return drafts


def _by_table_column(header: Cells, lines: list[Line]) -> list["_Columns"]:
    """Several tables in one list, told apart by a column headed `table`."""
    roles = list(map(role, header))
    if "table" not in roles or len(roles) < 3:
        return [_Columns(header, lines, "")]
    groups: dict[str, list[Line]] = {}
    name, at = "", roles.index("table")
    for number, cells in lines:
        name = cells[at] or name
        groups.setdefault(name, []).append((number, (*cells[:at], "", *cells[at + 1 :])))
    return [_Columns(header, part, name) for name, part in groups.items()]


def _is_remark(cells: Cells, label: str) -> bool:
    """A footnote or a subheading: words alone in the column of the ranges."""
    return bool(label) and sum(map(bool, cells)) == 1 and not label[0].isdigit() and not is_key(label)


class _Columns:
    """Works out what each column is for."""

    def __init__(self, header: Cells, lines: list[Line], name: str) -> None:
        self.header, self.lines, self.name = header, lines, name
        self.words, self.roles = list(map(grids.heading_word, header)), list(map(role, header))
        self.labels = ["" if role(heading) == "description" else heading for heading in header]
        self.used = [place for place in range(len(header)) if any(cells[place] for _, cells in lines)]

    def cells(self, place: int) -> list[str]:
        return [cells[place] for _, cells in self.lines if cells[place]]

    def besides(self, *places: int) -> list[int]:
        return [place for place in self.used if place not in places]

    def holds_keys(self, place: int) -> bool:
        sample = self.cells(place)[:60]
        sample = [cell for cell in sample if not ranges.is_dash(cell)] or sample
        return 2 * sum(map(is_key, sample)) >= len(sample)

    def holds_spans(self, place: int) -> bool:
        return any(is_key(cell) and not ranges.is_single(cell) for cell in self.cells(place))

    def holds_weights(self, place: int) -> bool:
        """A column headed `chance` or `%` may also hold ranges, or words such as "rare"."""
        cells = self.cells(place)
        spans = any(re.search(r"\d ?[-–—] ?\d", cell) for cell in cells)
        counts = any(re.fullmatch(r"[-x×]?[\d.,/]+\s?[%x×]?", cell) for cell in cells)
        return "weight" in self.words[place] or (counts and not spans)

    def holds_percentages(self, place: int) -> bool:
        return all(cell.endswith("%") and grids.is_weight(cell) for cell in self.cells(place))

    def is_roll(self, place: int) -> bool:
        return self.roles[place] == "roll" or bool(re.search(r"\broll$", self.words[place]))

    def headed(self, wanted: str) -> list[int]:
        return [place for place in self.used if self.roles[place] == wanted]

    def drafts(self) -> list[Draft]:
        if not self.used:
            return []
        keyed = [place for place in self.used if self.holds_keys(place)]
        weights = [*filter(self.holds_weights, self.headed("weight"))]
        weights = weights or [*filter(self.holds_percentages, self.used)]
        if weights and "weight" in self.words and {"cost", "price"} & set(self.words):
            choices = {"weights": "They are the odds", "text": "They say how heavy things are"}
            why = "the weights stand beside prices"
            weights = weights if ask(self.lines[0][0], why, choices) == "weights" else []
        spanned = [place for place in keyed if place not in weights and self.holds_spans(place)]
        rolls = [place for place in keyed if self.is_roll(place) or die_in(self.header[place])]
        lows, highs, first = self.headed("low"), self.headed("high"), self.used[0]
        if lows and highs and not rolls:
            return [self.between(lows[0], highs[0])]
        # Where ranges are given too, they rule. A percentage in a later column is just a detail.
        numbered = first in keyed and first not in weights and not self.headed("weight")
        if not (spanned or rolls) and (tables := self.each_weighted(weights)):
            return tables
        if weights and not (spanned or numbered or any(die_in(self.header[place]) for place in rolls)):
            draft = self.draft(weights[0], self.besides(weights[0], *rolls))
            draft.weighted = True
            if any(self.words[place] not in ("#", "no", "number") for place in rolls):
                followed, ignored = self.header[weights[0]], self.header[rolls[0]]
                draft.notes.append(f"The odds follow “{followed}”, not “{ignored}”.")
            return [draft]
        if not rolls and (alternatives := self.alternatives(keyed)):
            rolls = alternatives
        elif first in keyed and (first in rolls or not rolls or self.is_beside(first, rolls[0])):
            others = (place for place in {*rolls, *self.folds(keyed)} if self.starts_another(first, place))
            return self.side_by_side([first, *sorted(others)])
        if len(keys := rolls or spanned) == 1:
            return [self.draft(keys[0], self.besides(*keys))]
        if keys:
            sharing = ((self.draft(key, self.besides(*keys), shared=True), self.header[key]) for key in keys)
            return [replace(draft, name=title(heading)) for draft, heading in sharing]
        if self.roles[first] == "roll" and len(self.used) > 1:
            return [self.draft(first, self.used[1:])]
        # As under `Colour (d4)` and `Size (d6)`.
        own = {place: self.header[place] for place in self.used}
        have_dice = all(title(heading) != heading and die_in(heading) for heading in own.values())
        if len(own) > 1 and (have_dice or self.are_lists()):
            return [replace(self.draft(None, [at]), name=title(own[at]), die=die_in(own[at])) for at in own]
        return [self.unnumbered(keyed)]

    def each_weighted(self, weights: list[int]) -> list[Draft]:
        """As in `Bird, Weight, Weather, Weight`. The results stand on the same side of each weight."""
        ends = [*weights, len(self.header)] if self.used[0] in weights else [-1, *weights]
        parts = [[place for place in self.used if start < place < end] for start, end in pairwise(ends)]
        if len(parts) < 2 or not all(parts) or len({self.words[at] for at in weights}) > 1:
            return []
        drafts = map(self.draft, weights, parts)
        return [replace(draft, weighted=True, name="".join(draft.aliases)) for draft in drafts]

    def are_lists(self) -> bool:
        """Columns of words that end at different rows may have nothing to do with each other."""
        columns = [[cells[place] for _, cells in self.lines] for place in self.used]
        lengths = {len(list(takewhile(bool, column))) for column in columns}
        is_ragged = len(lengths) > 1 and lengths == {sum(map(bool, column)) for column in columns}
        if not is_ragged or min(lengths) < 2 or "description" in self.roles or not self.header[self.used[-1]]:
            return False
        choices = {"tables": "Each column is a table", "row": "One roll gives a whole row"}
        return ask(self.lines[0][0], "its columns are of different lengths", choices) == "tables"

    def alternatives(self, keyed: list[int]) -> list[int]:
        """Leading columns such as `Forest` and `Desert` that share out one die among the same results."""
        leading = list(takewhile(lambda place: place in keyed and self.header[place], self.used[:-1]))
        rows = [cells for _, cells in self.lines if not _is_remark(cells, cells[0])]
        columns = [[row[at] for row in rows if row[at] and not ranges.is_dash(row[at])] for at in leading]
        reach = {(ranges.lowest(cells[0]), ranges.highest(cells[-1])) for cells in columns}
        # A slip in one column must not turn it into the results of the others.
        alike = len(reach) == 1 and all(map(ranges.ascends, columns))
        if alike and not any(map(self.holds_spans, leading)):
            alike = all(map(ranges.covered, columns))
        return leading if len(leading) > 1 and alike else []

    def unnumbered(self, numeric: list[int]) -> Draft:
        for place in numeric:
            if not self.header[place]:
                draft = self.draft(place, self.besides(place))
                if self.cells(place) != [str(count) for count in range(1, len(self.lines) + 1)]:
                    draft.weighted = are_weights(self.lines[0][0], f"in column {place + 1}")
                    draft.ranged = True
                return draft
        die = die_in(self.header[0])
        if die and self.used[1:] and any(cell[0].isdigit() for cell in self.cells(0)):
            return self.draft(0, self.used[1:])
        draft = replace(self.draft(None, self.used), die=die)
        if numeric:
            heading = self.header[numeric[0]]
            draft.notes.append(f"All rows are as likely. If “{heading}” holds weights, head it “weight”.")
        return draft

    def folds(self, keyed: list[int]) -> list[int]:
        """Later columns of numbers that go on from the first, or start again, though no heading says so."""
        keys = [keyed[0]]
        for place in keyed[1:]:
            before, cells = self.cells(keys[-1]), self.cells(place)
            alike = self.header[place] in ("", self.header[keys[0]])
            if place < keys[-1] + 2 or place == self.used[-1] or not ranges.ascends(cells):
                continue
            start, last = ranges.lowest(cells[0]), ranges.highest(before[-1])
            # From 16 to 21 is one step of a d66.
            runs_down = start == last + 1 or (alike and last - 1 <= start <= last + 5)
            runs_across = ranges.follows(before[0], cells[0]) and set(before).isdisjoint(cells)
            restarts = alike and start == ranges.lowest(self.cells(keys[0])[0])
            if runs_down or (runs_across and alike) or restarts or self.follows_gap(place):
                keys.append(place)
        return keys[1:]

    def follows_gap(self, place: int) -> bool:
        return bool(self.header[place]) and not self.header[place - 1] and place - 1 not in self.used

    def is_beside(self, first: int, roll: int) -> bool:
        """Whether the columns before a roll are a table of their own, as of scores and their modifiers."""
        return self.starts_another(first, roll) and (self.follows_gap(roll) or self.holds_spans(first))

    def starts_another(self, first: int, place: int) -> bool:
        return place > first + 1 and place != self.used[-1]

    def side_by_side(self, keys: list[int]) -> list[Draft]:
        """Books fold a long table into columns, and sheets hold separate tables next to each other."""
        drafts: list[Draft] = []
        for key, end in zip(keys, [*keys[1:], len(self.header)], strict=True):
            draft = self.draft(key, [place for place in self.used if key < place < end])
            if not (drafts and drafts[-1].absorbs(draft, loosely=True)):
                drafts.append(draft)
        for draft in drafts if drafts[1:] else ():
            draft.name = draft.name or next(iter(draft.aliases), "")
            if draft.key_heading and any(other.ranged or other.die for other in drafts):
                draft.doubt = f"the numbers under “{draft.key_heading[:40]}” may not be rolls"
        return drafts

    def between(self, low: int, high: int) -> Draft:
        def key(cells: Cells) -> str:
            ends = ranges.tidy(cells[low]), ranges.tidy(cells[high])
            return " to ".join(ends) if all(ends) else ends[0] or (ends[1] and f"{ends[1]} or less")

        self.lines = [(number, (*cells[:low], key(cells), *cells[low + 1 :])) for number, cells in self.lines]
        return replace(self.draft(low, self.besides(low, high)), ranged=True)

    def draft(self, key: int | None, texts: list[int], *, shared: bool = False) -> Draft:
        """`shared` says that the text columns serve several tables, so a row may be absent from this one."""
        if not texts:
            raise TableError("there are numbers but no column of results", row=self.lines[0][0])
        if not shared:
            at_most(MAX_TABLE_ROWS, "rows in a table", len(self.cells(key or 0)))
        wanted = ("main", "result") if self.holds_keys(texts[0]) else ("main",)
        main = next((place for place in texts if self.roles[place] in wanted), texts[0])
        draft = Draft(self.name)
        self.check_results(key, main)
        if key is not None:
            heading, word = self.header[key], self.words[key]
            draft.die, draft.ranged = die_in(heading) or ("d%" if word == "%" else ""), self.is_roll(key)
            if heading and not is_header((heading,)):
                if not self.header[main]:
                    draft.name = draft.name or title(heading)
                elif not (shared or re.search(r"\b(roll|dic?e|throw|nr|num|id|index)\b", word)):
                    draft.key_heading = heading
        is_sparse = self.is_sparse(main, texts)
        if not (self.roles[main] or is_sparse):
            draft.aliases.append(title(self.header[main]))
        for number, cells in self.lines:
            label = "" if key is None else cells[key]
            if shared and not ranges.tidy(label).strip("-"):
                continue
            text, details = self.results(cells, main, texts, is_sparse)
            if _is_remark(cells, label):
                draft.notes.append(f"Row {number} (“{label[:40]}”) has no range and was left out.")
            elif label or text or details:
                draft.entries.append(DraftRow(number, label, text, details))
        return draft

    def results(self, cells: Cells, main: int, texts: list[int], is_sparse: bool) -> tuple[str, Details]:
        words = {place: " ".join(cells[place].split()) for place in texts}
        said = [place for place in texts if cells[place] and not (is_sparse and ranges.is_dash(cells[place]))]
        if is_sparse and said:
            main = said[0]
            words[main] = f"{self.header[main]}: {words[main]}"
        return words[main], tuple((self.labels[place], words[place]) for place in said if place != main)

    def is_sparse(self, main: int, texts: list[int]) -> bool:
        """Whether no column is the result, as with coins, where each row fills its own few of them."""
        if self.roles[main] or len(texts) < 2 or not all(self.header[place] for place in texts):
            return False
        return 2 * sum(not ranges.is_dash(cell) for cell in self.cells(main)) < len(self.lines)

    def check_results(self, key: int | None, main: int) -> None:
        """Ask if the column that should hold the results is empty, and not just take the next."""
        start = 0 if key is None or key > main else key + 1
        for place in () if self.roles[main] == "main" else range(start, main):
            if place not in self.used and self.words[place] not in ("", "table"):
                why = f"the column “{self.header[place]}” is empty"
                ask(self.lines[0][0], why, {"next": "The results are in the next column"})
