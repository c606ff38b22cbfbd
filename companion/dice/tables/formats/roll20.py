"""Roll20's tables, as the lines that its table importer takes."""

import re

from companion.core.errors import TableError
from companion.dice.tables.formats.drafts import Draft, DraftRow

_COMMAND = re.compile(r"^[^\S\n]{0,40}!import-table(-item)?[^\S\n]+--(.*)$", re.MULTILINE)


def read_roll20(text: str) -> list[Draft]:
    drafts: dict[str, Draft] = {}
    for number, line in enumerate(text.split("\n") if _COMMAND.search(text) else (), 1):
        if not line.lstrip().startswith("!import-table"):
            continue
        match = _COMMAND.match(line)
        words = match[2] if match else line.strip().partition(" ")[2]
        name, *parts = (_text(part) for part in " ".join(words.split()).split(" --"))
        # A line that cannot be taken apart belongs to the table that it seems to name.
        name = name if match else next((known for known in drafts if known in name), name)
        draft = drafts.setdefault(name, Draft(name, weighted=True, dialect="roll20"))
        if not match:
            draft.fault = TableError("the parts of this command must each start with --", row=number)
        elif match[1] and not parts:
            draft.fault = TableError("this item has no text", row=number)
        elif match[1]:
            draft.entries.append(DraftRow(number, "".join(parts[1:2]) or "1", parts[0]))
    return list(drafts.values())


def _text(part: str) -> str:
    """The exporter writes `[` as `<%%91%%>`, so that the chat does not roll what it holds."""
    return re.sub(r"<%%([3-9]\d|1[01]\d|12[0-6])%%>", lambda code: chr(int(code[1])), part).strip()
