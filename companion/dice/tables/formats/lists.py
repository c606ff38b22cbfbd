"""Plain lists, and the signs that one is not as plain as it seems."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from companion.dice.limits import MAX_LINE
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.drafts import Draft

HEADING_OR_ROW = {"heading": "It is a heading", "row": "It is a result"}
_SUBJECT = re.compile(
    r"\b(table|list|name|encounter|event|complication|rumou?r|hook|trait|quirk|type|npc)s?$"
    r"|^(monster|creature|foe|enemy|omen|weather|loot|treasure|location|occupation|colou?r|race|class|terrain)s?$",
    re.IGNORECASE,
)
#: Ways in which a first line differs from every row below it: those of a heading, and those that may be.
_SURE_TRAITS: tuple[Callable[[str], object], ...] = (
    re.compile(r"(\.\.\.|…|\?)$").search,
    re.compile(r"^random \w+s$|\w (table|list|names|encounters|events)$", re.IGNORECASE).search,
    re.compile(r"^(here are|below are|use these) ", re.IGNORECASE).search,
    lambda text: text.isupper() and len(text) > 3 and text[-1].isalpha(),
)
_TRAITS: tuple[Callable[[str], object], ...] = (
    _SUBJECT.search,
    lambda text: text[:1].isupper(),
    lambda text: not text.endswith((".", "!", "?")),
    re.compile(r"^[^\W\d]*[^\Wsu]s$|^[A-Z]\D* [A-Z]\w*[^\Wsu]s$").search,
)
_LEAD_IN = re.compile(r"( \S+){4}\.$|^(the following|(exported|generated) (from|by|with)) ", re.IGNORECASE)
_ENDS_IN_WEIGHT = re.compile(r"(\W*\w.*?)[ :,–—-]{1,4}[(\[]?(\d{1,3} ?%|[x×] ?\d+|(?<=[(,])\d+)[)\]]?")
_BEGINS_WITH_WEIGHT = re.compile(r"(\d+ ?[x×]) (.+)")
_ENDS_IN_RANGE = re.compile(r"(\W*\w.*?)[:,]? [(\[]?(\d{1,4}(?: ?[-–—] ?\d{1,4})?)[)\]]?")
_BEGINS_WITH_RANGE = re.compile(r"[(\[]?(\d{1,4}(?: ?[-–—] ?\d{1,4})?)[.:)\]]*(?: [-–—:])? (.+)")


def take_heading(draft: Draft, *, is_top: bool) -> None:
    """Take the first line for the name if it is no result. Under a title, that must be plain."""
    first, *rest = (entry.text[-200:] for entry in draft.entries[:50])

    def differs(traits: Sequence[Callable[[str], object]]) -> bool:
        return len(rest) > 1 and any(trait(first) and not any(map(trait, rest)) for trait in traits)

    is_heading = differs(_SURE_TRAITS)
    is_lead_in = differs([_LEAD_IN.search])
    if is_top and not is_heading and (is_lead_in or (len(first) <= 40 and differs(_TRAITS))):
        is_heading = draft.ask(f"“{first[:40]}” may be a heading", HEADING_OR_ROW) == "heading"
    if is_heading:
        heading = draft.entries.pop(0).text
        draft.name, draft.description = draft.name or heading, heading if draft.name else draft.description


def read_indented(draft: Draft, indents: Sequence[int]) -> None:
    margin = min(indents)
    inner = [entry for entry, indent in zip(draft.entries, indents, strict=True) if indent > margin]
    choices = {"details": "They describe the item above", "rows": "They are results too"}
    if inner and draft.ask(f"items such as “{inner[0].text[:40]}” are indented", choices) == "details":
        entries, draft.entries = draft.entries, []
        for entry, indent in zip(entries, indents, strict=True):
            if indent > margin and draft.entries:
                draft.entries[-1].details += (("", entry.text),)
            else:
                draft.entries.append(entry)


def read_beginnings(draft: Draft, *, singles: bool = False) -> bool:
    """`1-3: Orc` on every line gives the odds, if the ranges run on from 1. Lone numbers may be amounts."""
    matches = _on_every_line(draft, _BEGINS_WITH_RANGE)
    top = ranges.covered([match[1] for match in matches])
    is_punctuated = all(match.start(2) > match.end(1) + 1 for match in matches)
    if len(matches) < 2 or top < len(matches) + (not (singles or is_punctuated)):
        return False
    for entry, match in zip(draft.entries, matches, strict=True):
        entry.key, entry.text = match[1], match[2]
    return True


def read_endings(draft: Draft) -> None:
    """`Orc (50%)` or `Orc 1-3` on every line gives the odds, if together they make a whole."""
    rows = [match.groups() for match in _on_every_line(draft, _ENDS_IN_RANGE, 200)]
    if ranges.covered([key for _, key in rows]) <= len(rows):
        rows = [match.groups() for match in _on_every_line(draft, _ENDS_IN_WEIGHT, 200)]
        rows = rows or [match.groups()[::-1] for match in _on_every_line(draft, _BEGINS_WITH_WEIGHT)]
        is_whole = sum(int(key[:-1]) for _, key in rows if key.endswith("%")) == 100
        choices = {"weights": "They are weights", "text": "They are part of the results"}
        if not rows or not (is_whole or draft.ask("every row holds a number", choices) == "weights"):
            return
        draft.weighted = True
    for entry, (text, key) in zip(draft.entries, rows, strict=True):
        entry.text, entry.key = text, key


def _on_every_line(draft: Draft, pattern: re.Pattern[str], longest: int = MAX_LINE) -> list[re.Match[str]]:
    found = (len(entry.text) <= longest and pattern.fullmatch(entry.text) for entry in draft.entries)
    matches = [match for match in takewhile(bool, found) if match]
    return matches if len(matches) == len(draft.entries) else []
