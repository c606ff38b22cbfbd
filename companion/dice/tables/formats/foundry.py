"""Foundry's RollTables, from an export or from the source of a pack."""

import re
from typing import Any

from companion.core.errors import TableError
from companion.core.markup import unescaped
from companion.dice.tables import effort
from companion.dice.tables.formats.documents import ITEM_WORK, VALUE_WORK, scalar
from companion.dice.tables.formats.drafts import Draft, DraftRow
from companion.dice.tables.formats.html import without_tags

#: Foundry 10 to 12 have one text for a result, so our exports put its other columns after this.
DETAILS_TAG = '<span class="companion-details">'
_LABEL = r"(?:\{(?P<label>[^{}]{0,200})\})?"
_INSIDE = r"(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,300}"
_COMMAND = re.compile(rf"\[\[(?P<word>/[a-zA-Z]{{1,20}}|lookup)? ?(?P<inside>{_INSIDE})\]\]{_LABEL}")
_ENRICHER = re.compile(
    rf"(?P<word>&[Rr]eference|@(?:Check|Damage|Template|Embed))\[(?P<inside>{_INSIDE})\]{_LABEL}"
)
_ROLLS = ("", "r", "roll", "gmr", "gmroll", "br", "broll", "blindroll", "sr", "selfroll", "pr", "publicroll")
_TESTS = {"save": "save", "concentration": "save", "check": "check", "skill": "check", "tool": "check"}
_SUBJECTS = ("", "ability", "skill", "tool", "type")
_HAS_DICE = re.compile(r"(?<![a-z])d[\d%F]", re.IGNORECASE)
_FORMULA = re.compile(r"[-+(]*\d[\ddkhl+*/() -]*")


def _text(value: object) -> str:
    """Foundry keeps text as HTML, with commands that it draws as buttons."""
    text = scalar(value)
    effort.spend(VALUE_WORK * sum(map(text.count, "[<&")))
    words = _ENRICHER.sub(_said, _COMMAND.sub(_said, unescaped(without_tags(text))))
    return scalar(words)


def _said(command: re.Match[str]) -> str:
    """A command as the words on its button. Dice stay dice."""
    word, inside = (command["word"] or "").lstrip("/&@").lower(), command["inside"]
    label = command["label"] or ""
    if word in _ROLLS and _HAS_DICE.search(inside):
        dice = f"[[{_formula(inside)}]]"
        return f"{label} ({dice})" if label and not _HAS_DICE.search(label) else dice
    if label or word in _ROLLS:
        return label or command[0]
    if word == "embed":
        return "(see the text that Foundry shows here)"
    pairs = [piece.rpartition("=" if "=" in piece else ":")[::2] for piece in re.split(r"[ |]+", inside)]
    if word in _TESTS:
        level = [f"DC {value}" for key, value in pairs if key in ("dc", "") and value.isdigit()]
        subjects = [value for key, value in pairs if key in _SUBJECTS and not value.isdigit()]
        says_it = re.match(r" ?(sav(e|ing)|checks?)\b", command.string[command.end() :][:20])
        return " ".join([*level, *subjects, "" if says_it else _TESTS[word]])
    if word in ("damage", "heal", "healing"):
        values = (value for key, value in pairs if key in ("", "formula", "type") and value != "average")
        words = " ".join(values).replace("[", " ").replace("]", "")
        return _FORMULA.sub(lambda dice: f"[[{dice[0].strip()}]] " if "d" in dice[0] else dice[0], words, 1)
    return " ".join(value for key, value in pairs if key not in ("apply", "activity")).lstrip("@")


def _formula(text: str) -> str:
    """A character's value, such as `@abilities.wis.mod`, becomes a parameter. Labels go."""
    text = re.sub(r"@([\w.]+)", lambda path: re.sub(r"[\d.]", "_", path[1]), text)
    return re.sub(r"\[[^\[\]]{0,80}\]", "", text).strip()


def read_foundry(document: Any) -> list[Draft]:
    """There, every row that matches is drawn, and a roll that matches none is made again."""
    results = document.get("results", document.get("entries")) if isinstance(document, dict) else None
    if not isinstance(results, list):
        return []
    effort.spend(ITEM_WORK * (1 + len(results)))
    draft = Draft(
        _text(document.get("name")),
        _formula(scalar(document.get("formula"))),
        ranged=True,
        description=re.sub(r"@\w+\[[^\[\]]*\]\{([^{}]*)\}", r"\1", _text(document.get("description"))),
        replacement=document.get("replacement") is not False,
        aliases=[scalar(document.get("_id")), _exported_id(document)],
        dialect="foundry",
    )
    try:
        draft.entries = [_result(number, result) for number, result in enumerate(results, 1)]
    except TableError as fault:
        draft.fault = fault
    # Foundry rolls by range. Weights matter only where no ranges have been worked out from them.
    if not any(entry.key for entry in draft.entries):
        draft.weighted = any(isinstance(result, dict) and "weight" in result for result in results)
        for entry, result in zip(draft.entries, results if draft.weighted else (), strict=False):
            entry.key = scalar(result.get("weight", 1)) if isinstance(result, dict) else "1"
    return [draft]


def _exported_id(document: dict[str, Any]) -> str:
    """An export loses its `_id`, but says where it came from."""
    for path in (("_stats", "exportSource", "uuid"), ("flags", "core", "sourceId")):
        value: Any = document
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if value:
            return scalar(value).split(".")[-1]
    return ""


def _result(number: int, result: object) -> DraftRow:
    if isinstance(result, str):
        return DraftRow(number, "", _text(result))
    if not isinstance(result, dict):
        raise TableError("a result must be an object with a range and a text", row=number)
    ends = result.get("range") or [result[key] for key in ("rangeL", "rangeH") if key in result]
    if not isinstance(ends, list) or len(ends) > 2:
        raise TableError("a range must be a list of two numbers", row=number, field="range")
    key = " to ".join(text.removesuffix(".0") for text in map(scalar, ends) if text)
    first, ours, more = scalar(result.get("name") or result.get("text")).partition(DETAILS_TAG)
    name, description = _text(first), _text(more.removeprefix(" — ") if ours else result.get("description"))
    details = (("", description),) if name and description and description != name else ()
    uuid = scalar(result.get("documentUuid"))
    # Before version 13, a result from a pack names the pack and not the kind of document.
    collection, link = scalar(result.get("documentCollection") or result.get("collection")), ""
    if result.get("type") not in (0, "text") and ("table" in collection.lower() or "RollTable." in uuid):
        link = uuid.split(".")[-1] or scalar(result.get("documentId") or result.get("resultId")) or name
    return DraftRow(number, key, name or description or link, details, link, result.get("drawn") is True)
