"""`convert`, and what `roll` and `odds` do with files of roll tables."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from companion.cli.chart import chart
from companion.cli.output import as_warnings, say, say_json
from companion.core.chance import Chance
from companion.core.errors import Refusal, TableError

if TYPE_CHECKING:
    from companion.dice.tables.shelf import Shelf, Table

_MOST_RESULTS = 40

Choice = Annotated[str | None, typer.Option("--table", help="Use this one of a file's tables.")]
Die = Annotated[str, typer.Option(help="The die of any table that names none.")]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="ANSWER", help="Settle a table that is unclear, as its refusal says."),
]
Modifier = Annotated[int, typer.Option(help="Add this to the roll on a table.")]
AllMatches = Annotated[bool, typer.Option("--all-matches", help="Where rows overlap, all of them apply.")]


class TableOptions(NamedTuple):
    """The options of `roll` and `odds` that only tables take."""

    table: str | None
    die: str
    read: Sequence[str]
    modifier: int
    all_matches: bool
    unique: bool = False


def is_file(word: str) -> bool:
    """A word that ends like a file's name is one, so a slip gets "no such file" and not a syntax error."""
    try:
        return (
            word == "-"
            or bool(re.search(r"\.[A-Za-z]{2,8}$", word))
            or Path(word).is_file()
            or _is_folder(word)
        )
    except (OSError, ValueError):
        return False


def _is_folder(word: str) -> bool:
    """A folder that happens to be called `d20` must not change what `roll d20` means."""
    if not word.strip() or not Path(word).is_dir():
        return False
    from companion.dice.notation.binding import bind

    try:
        bind(word)
    except Refusal:
        return True
    return False


def _shelf(names: Sequence[str], die: str, read: Sequence[str]) -> "Shelf":
    from companion.core.sheets import MAX_FILE_BYTES
    from companion.dice.tables.readers import load_tables, read_tables

    if list(names) == ["-"]:
        return read_tables(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), die=die, read=read)
    return load_tables(*names, die=die, read=read)


def _left_out(shelf: "Shelf") -> list[str]:
    return [left.text + left.advice() for left in shelf.left_out if left.why]


def _warnings(table: "Table", all_matches: bool, *, is_first: bool) -> list[str]:
    """What the files have lost is said once, with whichever table is shown first."""
    lost = {left.text for left in table.stored.left_out}
    own = [warning for warning in table.warnings(all_matches=all_matches) if warning not in lost]
    return [*own, *_left_out(table.shelf)] if is_first else own


def roll(
    words: Sequence[str],
    values: dict[str, int],
    chance: Chance,
    count: int,
    options: TableOptions,
    as_json: bool,
) -> None:
    from companion.dice.tables.drawing import Drawer
    from companion.dice.tables.questions import Unclear

    shelf = _shelf(words, options.die, options.read)
    chosen, all_matches = shelf[options.table or 0], options.all_matches
    for left in () if options.table else chosen.stored.left_out:
        if left.is_first and left.choices and len(words) == 1 and not Path(words[0]).is_dir():
            raise Unclear(left, file=words[0])  # The roll was meant for it, and not for the next table.
    drawer = Drawer(chance, {}, all_matches=all_matches, values=values, deck=chosen.name * options.unique)
    draws = [drawer.draw(chosen, options.modifier) for _ in range(count)]
    warnings = _warnings(chosen, all_matches, is_first=True)
    if as_json:
        rolls = [{"text": item.text, "details": item.details, "trail": item.trail} for item in draws]
        say_json({"table": chosen.name, "die": chosen.die, "rolls": rolls, "warnings": warnings})
    else:
        say("\n".join([*as_warnings(warnings), *(f"{item}\n  {'; '.join(item.trail)}" for item in draws)]))


def odds(words: Sequence[str], values: dict[str, int], options: TableOptions, as_json: bool) -> None:
    shelf = _shelf(words, options.die, options.read)
    tables = [shelf[options.table]] if options.table else list(shelf)
    reports = [
        _report(item, options.modifier, options.all_matches, values, item is tables[0]) for item in tables
    ]
    say_json({"tables": reports}) if as_json else say("\n\n".join(map(_table_chart, reports)))


def _report(
    table: "Table", modifier: int, all_matches: bool, values: dict[str, int], is_first: bool
) -> dict[str, Any]:
    from companion.dice.tables.nesting import final_odds

    layout, warnings = table.layout(modifier, values), _warnings(table, all_matches, is_first=is_first)
    chances = zip(
        table.rows, layout.chances(all_matches=all_matches), layout.chances(all_matches=True), strict=True
    )
    rows = [
        {
            "range": row.range,
            "text": row.text,
            "label": table.labels[at],
            "details": table.details(at),
            "p": p,
            "p_range": full,
        }
        for at, (row, p, full) in enumerate(chances)
    ]
    report = {"name": table.name, "die": table.die, "die_inferred": table.stored.die_inferred, "rows": rows}
    if table.is_nested:
        try:
            results = final_odds(table, modifier, all_matches, values)
            report["results"] = [{"text": text, "p": p} for text, p in results.items()]
        except Refusal as error:
            warnings.append(str(error))
    return report | {"warnings": warnings}


def _table_chart(report: dict[str, Any]) -> str:
    lines = [
        f"{report['name']} ({report['die']}{', inferred' if report['die_inferred'] else ''})",
        chart([(row["range"], row["p"], row["label"]) for row in report["rows"]], 12),
    ]
    if results := sorted(report.get("results", ()), key=lambda result: -result["p"]):
        rest = len(results) - _MOST_RESULTS
        lines += [
            "In the end:",
            chart([("", item["p"], item["text"]) for item in results[:_MOST_RESULTS]], 12),
        ]
        if rest > 0:
            lines.append(f"  … and {rest:,} rarer results; --json lists them all.")
    return "\n".join([*lines, *as_warnings(report["warnings"])])


def convert(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Tables in any format that Companion reads.")
    ],
    form: Annotated[str | None, typer.Option("--format", help="md, csv or foundry.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A new file. Its suffix sets the format; a .zip holds a Foundry file for each table.",
        ),
    ] = None,
    table: Choice = None,
    die: Die = "",
    read: Read = None,
) -> None:
    """Write tables as Markdown, CSV or Foundry JSON."""
    from companion.core.names import find
    from companion.core.writing import write_whole
    from companion.dice.tables.writers import WRITERS, foundry_zip

    by_suffix = {writer.suffix: name for name, writer in WRITERS.items()}
    is_zip = output is not None and output.suffix.lower() == ".zip"
    wanted = form or ((by_suffix | {".zip": "foundry"}).get(output.suffix.lower()) if output else "md")
    if not wanted:
        raise Refusal(f"Say which format to write, with --format {'|'.join(WRITERS)}.")
    wanted = find({"markdown": "md", "json": "foundry"}.get(wanted, wanted), WRITERS, "format")
    shelf, writer = _shelf(files, die, read or ()), WRITERS[wanted]
    tables = [shelf[table]] if table else list(shelf)
    if is_zip and wanted == "foundry":
        data, losses = foundry_zip(tables)
    else:
        text, losses = writer.write(tables, output.stem if output else "")
        data = text.encode(writer.encoding, errors="replace")
    if output:
        try:
            write_whole(output, data, overwrite=False)
        except OSError as error:
            raise TableError(f"cannot be written ({error.strerror})", file=str(output)) from None
        say(f"Wrote {output}.")
    else:
        mark = "\ufeff" if writer.encoding == "utf-8-sig" and not sys.stdout.isatty() else ""
        say(mark + text.removesuffix("\n"))
    left_out = [note for item in tables for note in item.stored.notes if " was left out" in note]
    for warning in (*left_out, *_left_out(shelf), *losses):
        say(f"Warning: {warning}", sys.stderr)
