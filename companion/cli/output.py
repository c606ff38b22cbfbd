"""Printing for people and for programs."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, TextIO

import typer

from companion.core.numbers import jsonable

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str, file: TextIO | None = None) -> None:
    """Users' text must not steer the terminal."""
    print(_CONTROL.sub("\ufffd", text), file=file, flush=True)


def say_json(value: object) -> None:
    print(json.dumps(jsonable(value), indent=2, ensure_ascii=False), flush=True)


def as_warnings(texts: Iterable[str]) -> list[str]:
    return [f"Warning: {text}" for text in texts]


def say_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(heading, overflow="fold") for heading in headings]
    table = Table(*columns, title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(_CONTROL.sub("\ufffd", cell) for cell in row))
    Console(markup=False, emoji=False, highlight=False).print(table)
