"""A seat's view and log as a file to keep or a post to paste."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from typing import Any

from companion.core.events import GM, PUBLIC
from companion.core.markup import bbcode, markdown, spreadsheet
from companion.core.names import find
from companion.core.numbers import jsonable
from companion.evening import views
from companion.saves.session import Session

FORMATS = {"md": "Markdown", "bbcode": "BBCode", "csv": "CSV", "json": "JSON"}


def export(session: Session, seat: str = PUBLIC, format: str = "md") -> str:
    """Only what the seat may know, by default the public, as `md`, `bbcode`, `csv` or `json`.

    >>> with Session.create("night.companion", "freeplay") as session:
    ...     _ = session.do("join Ada")
    ...     export(session, "Ilse").splitlines()[-1]
    '- Players: Ilse, Marlow, Odile, Tancred, Ada'
    """
    write = _WRITERS[find(format, FORMATS, "format")]
    return write(session, session.position().seat(seat))


def outline(session: Session, seat: str) -> list[tuple[int, str]]:
    """A seat's view as indented lines for people, leaving out what is empty."""
    at = session.position()
    view = at.game.view(at.tables, at.state, at.seat(seat))
    evening = views.view(at.evening(), at.seat(seat))
    return [*_lines(jsonable(at.game.worded(at.tables, view), decimals=True)), *evening.outline()]


def _lines(value: Any, depth: int = 0) -> Iterator[tuple[int, str]]:
    items = value.items() if isinstance(value, Mapping) else (("", item) for item in value)
    for key, item in items:
        if item is None or (line := _one_line(item)) == "":
            continue
        label = key.replace("_", " ").capitalize() if key.islower() and depth == 0 else key
        if line is not None:
            yield depth, f"{label}: {line}" if label else line
        elif label:
            yield depth, label
            yield from _lines(item, depth + 1)
        else:
            for index, (inner, text) in enumerate(_lines(item, depth + 1)):
                yield inner if index else depth, text


def _one_line(value: Any) -> str | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, Mapping | list):
        return str(value)
    parts = value.values() if isinstance(value, Mapping) else value
    if any(isinstance(part, Mapping | list) and part for part in parts):
        return None
    if isinstance(value, list):
        return ", ".join(_one_line(part) or "" for part in value)
    filled = ((key, part) for key, part in value.items() if part not in (None, "", [], {}))
    return ", ".join(f"{key.replace('_', ' ')} {_one_line(part)}" for key, part in filled)


def _title(session: Session, seat: str) -> str:
    at = session.position()
    return f"{at.title}: {at.status} ({'GM' if seat == GM else seat})"


def _extras(session: Session, seat: str) -> dict[str, list[str]]:
    """For the GM every roll, and for others whatever the end of the game has revealed."""
    if seat == GM:
        return {"rolls": session.rolls()}
    return {"revealed": [entry.text for entry in session.disclosed()]}


def _sections(session: Session, seat: str) -> Iterator[tuple[str, list[str]]]:
    yield "Log", [entry.text for entry in session.log(seat)]
    yield from ((name.capitalize(), texts) for name, texts in _extras(session, seat).items() if texts)


def _markdown(session: Session, seat: str) -> str:
    lines = [f"# {markdown(_title(session, seat))}"]
    for heading, texts in _sections(session, seat):
        lines += ["", f"## {heading}", "", *(f"{n}. {markdown(text)}" for n, text in enumerate(texts, 1))]
    lines += ["", "## Position", ""]
    lines += [f"{'  ' * depth}- {markdown(text)}" for depth, text in outline(session, seat)]
    return "\n".join(lines) + "\n"


def _bbcode(session: Session, seat: str) -> str:
    lines = [f"[b]{bbcode(_title(session, seat))}[/b]"]
    for heading, texts in _sections(session, seat):
        lines += ["", f"[b]{heading}[/b]", "[list=1]", *(f"[*]{bbcode(text)}" for text in texts), "[/list]"]
    lines += ["", "[b]Position[/b]"]
    lines += [f"{'· ' * depth}{bbcode(text)}" for depth, text in outline(session, seat)]
    return "\n".join(lines) + "\n"


def _csv(session: Session, seat: str) -> str:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["number", "kind", "audience", "text"])
    for entry in session.log(seat):
        audience = ", ".join(entry.audience) or entry.scope
        writer.writerow([entry.number, *map(spreadsheet, (entry.kind, audience, entry.text))])
    return file.getvalue()


def _json(session: Session, seat: str) -> str:
    log = [
        {"number": e.number, "kind": e.kind, "audience": e.scope, "text": e.text} for e in session.log(seat)
    ]
    document = {"game": session.game.name, "seat": seat, "view": session.view(seat), "log": log}
    evening = views.view(session.position().evening(), seat).as_json()
    return json.dumps(document | evening | _extras(session, seat), indent=2, ensure_ascii=False) + "\n"


_WRITERS = {"md": _markdown, "bbcode": _bbcode, "csv": _csv, "json": _json}
