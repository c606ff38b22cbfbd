"""What the text above a table says about how to roll it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from zlib import crc32

from companion.core.errors import TableError
from companion.core.names import fold
from companion.dice.limits import MAX_SHELF_ROWS
from companion.dice.tables.effort import at_most
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.drafts import Draft, DraftRow, in_notation
from companion.dice.tables.model import by_column, slug

_COUNTS = {"two": 2, "three": 3, "four": 4}
_SEVERAL = r"\b(?:(?P<count>[2-9]|two|three|four) ?(?:1?d(?P<sides>\d{1,4})|dice|times)|twice).{0,30}?"
_END = r"low|high|small|larg|great|less"
_KEEPING = re.compile(
    rf"{_SEVERAL}\b(?:(?P<drop>drop|discard|ignor)|us|keep|tak|read|pick|choos)\w* (?:only |whichever is )?"
    rf"(?:the )?(?P<before>[2-9] |two |three )?(?P<end>{_END})e\w+"
    r"(?P<after> [2-9]| two| three)?"
    r"|\bwith (?P<against>dis)?advantage"
)
#: Arithmetic between the dice themselves, as opposed to `subtract your armour` or `multiply by 10`.
_COMBINING = re.compile(
    rf"{_SEVERAL}\b(?:(?:subtract|deduct|minus|multipl|divid|averag)\w* "
    rf"(?:(?:them|both)\b(?! (?:by|from))|together|one (?:die|from the o|by)|the (?:dice|two|first|second))"
    rf"|(?:subtract|deduct|minus|divid)\w* (?:the )?(?:{_END})e|(?:{_END})e\w+ (?:die )?from the (?:{_END})e"
    r"|(?:tak|us|find|read)\w* (?:the|their) (?:difference|product|average))"
)
_BY_COLUMN = re.compile(
    r"\b(each|every|per|both|all)( of)?( the)?( \w+)? columns?\b|\bcolumns? (separately|independently)"
    r"|\broll (once for each|separately|(twice|\w+ times) and combine)|\bonce for .{1,60} once for"
)
#: One of several rolls counts, though the words may not say whether that is the lowest or the highest.
_FAVOURED = r"\b(?:(?:low|high)e(?:r|st)(?![- ]level)|wors[et]|best|better|middle|difference)\b"
_EXCEPTION = re.compile(r"\b(if|unless|instead|not|never|don.t)\b")
#: A plain command. What begins otherwise, as `Elves roll…` or `At night roll…` do, may be an exception.
_COMMAND = re.compile(
    r"((to [^,]*,? |(you|first|then) )?(roll|throw)\b|[^(]*\((roll )?\w+\)$)(?!.*\b(or|when|while|during)\b)"
)
_OPTION = re.compile(r"\b(if|unless|may|can|optional\w*|(?<!pick )(?<!choose )or(?! pick| choose))\b")


def as_instructed(draft: Draft, name: str, die: str) -> list[Draft]:
    """The table, and one for each further column that has a roll of its own. `die` is the one passed in."""
    named, draft.die = draft.die, draft.die or die
    prose = in_notation(re.sub(r"[*_`]", "", draft.prose.lower()))
    sentences = re.split(r"[.!?](?! (?:use|keep|take|drop|the \w+ (?:\w+ )?counts)\b)|\n", prose)
    rules = [fold(sentence) for sentence in sentences if re.search(r"\b(roll|throw)|\([2-9]d", sentence)]
    if not draft.entries or draft.fault or draft.dialect or draft.weighted:
        return [draft]
    usual = [rule for rule in rules if not _EXCEPTION.search(rule)]
    if said := _combining(usual, [named, *draft.hints]):
        problem = f"“{said[:80]}” combines dice in a way that is not known; the die of “{name}” must be named"
        draft.die, draft.fault = die, None if die else TableError(f"{problem}, such as abs(d6-d6)")
    else:
        _keep_dice(draft, usual)
    return _one_table_each(draft, name) if _rolls_each_column(draft, rules) else [draft]


def _combining(rules: list[str], dice: list[str]) -> str:
    """A rule that does sums with the table's dice. If some other die is named, that is the table's."""
    for said in filter(None, map(_COMBINING.search, rules)):
        if all(re.fullmatch(rf"\d?[dD]{said['sides'] or '[0-9]+'}", die) for die in dice if die):
            return said.string
    return ""


def _keep_dice(draft: Draft, rules: list[str]) -> None:
    """`Roll 2d4 and use the lower die` is `2d4kl1`, whatever heads the column."""
    keys = [entry.key for entry in draft.entries if rules]
    top = max(map(ranges.highest, keys), default=0) or len(keys)
    own = re.fullmatch(r"\d?d(\d{1,4})", (draft.die or "".join(draft.hints[-1:])).lower())
    found = {}
    for said in chain.from_iterable(map(_KEEPING.finditer, rules)):
        count, kept = _number(said["count"] or "2"), _number(said["before"] or said["after"] or "1")
        end = "l" if said["against"] or said["end"] in ("low", "small", "less") else "h"
        sides, word = int(said["sides"] or (own[1] if own else top)), "d" if said["drop"] else "k"
        die, most = f"{count}d{sides}{word}{end}{kept}", sides * (count - kept if said["drop"] else kept)
        if most == top or (said["sides"] and any(map(ranges.is_open, keys))):
            found[die] = said.string
    found |= {die: rule for rule in rules for die in _dice_named(rule, top, has_die=bool(draft.die))}
    found = found or {die: rule for rule in rules for die in _dice_hinted(rule, top)}
    if len(found) > 1 or not all(_COMMAND.match(rule) or die == draft.die for die, rule in found.items()):
        plain = draft.die or ("" if len(found) > 1 and any(map(ranges.is_open, keys)) else f"d{top}")
        choices = {die: f"Roll {die}" for die in (*found, plain) if die}
        draft.die = draft.ask(f"“{[*found.values()][-1][:80]}” leaves the die in doubt", choices)
    elif found:
        (draft.die,) = found


def _dice_named(rule: str, top: int, *, has_die: bool) -> Iterator[str]:
    """As in `2d4kl1`, `1d6 twice and add them`, or `a d6 by day or 2d6 by night`."""
    yield from (f"{die}1" for die in re.findall(rf"\b([2-9]d{top}k[lh])1?\b", rule))
    if added := re.search(r"\b1?(d\d{1,3}) twice,? and (?:add|sum|total) (?:them|both|the)\b", rule):
        yield f"2{added[1]}"
    either = re.search(r"\broll (?:an? )?(\d?d\d{1,3})\b[^.]{0,30}? or (?:an? )?(\d?d\d{1,3})\b", rule)
    if either and not has_die:
        yield from either.groups()


def _dice_hinted(rule: str, top: int) -> list[str]:
    """What `roll twice and take the worse` and the like could mean."""
    said = re.search(rf"{_SEVERAL}{_FAVOURED}|{_FAVOURED} (?:roll|die) counts", rule)
    if not said or int(said["sides"] or top) != top:
        return []
    count = _number(said["count"] or "2")
    endings = ["dl1dh1"] if "middle" in rule and count == 3 else ["kl1", "kh1"]
    return [f"{count}d{top}{ending}" for ending in endings]


def _number(word: str) -> int:
    return _COUNTS.get(word.strip()) or int(word)


def _rolls_each_column(draft: Draft, rules: list[str]) -> bool:
    """The text says so, or names as many of the table's dice as it has columns, as in `Names (3d20)`."""
    if not (others := max(len(entry.details) for entry in draft.entries)):
        return False
    keys = [entry.key for entry in draft.entries]
    sides = ranges.covered(keys) if any(keys) else len(keys)
    if f"{others + 1}d{sides}" in map(str.lower, (draft.die, *draft.hints[-1:])) and "k" not in draft.die:
        draft.die = f"d{sides}"
        return True
    rule = next((rule for rule in rules if _BY_COLUMN.search(rule)), "")
    once = re.search(r"\bacross\b|\b(once|one roll)\b(?! (for|on|per|in) (each|every|column))", rule)
    if _OPTION.search(rule):
        choices = {"columns": "Roll for each column", "row": "One roll gives a whole row"}
        return draft.ask(f"“{rule[:80]}” leaves a choice", choices) == "columns"
    is_one_roll = once and rule.count("once for") < 2
    return bool(rule) and not is_one_roll and not _EXCEPTION.search(rule.partition("column")[0])


def _one_table_each(draft: Draft, name: str) -> list[Draft]:
    """Each further column becomes a table on which every row rolls, so its odds are those of any nesting."""
    at_most(MAX_SHELF_ROWS, "rows", sum(len(entry.details) for entry in draft.entries))
    cells = [by_column(entry.details) for entry in draft.entries]
    parts, details = [], []
    for place, column in enumerate(dict.fromkeys(column for row in cells for column in row), 2):
        texts = [row.get(column, "") for row in cells]
        block = f"{slug(column[0]) or 'column'}-{crc32(repr((name, column, texts)).encode()):x}"
        details.append((column[0], f"[[#^{block}]]" if len(set(texts)) > 1 else texts[0]))
        rows = [DraftRow(row.line, row.key, text) for row, text in zip(draft.entries, texts, strict=True)]
        part = replace(draft, name=f"{name[:50]}: {column[0] or place}", aliases=[block], notes=[])
        part.entries, part.doubt = [row for row in rows if row.key or row.text], ""
        parts += [part] if len(set(texts)) > 1 else []
    draft.entries = [replace(row, details=tuple(details)) for row in draft.entries if row.key or row.text]
    draft.doubt = ""
    return [draft, *parts]
