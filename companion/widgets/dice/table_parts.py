"""Pictures of roll tables, shared by the shelf and Design a table."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import partial

import htpy as h

from companion.core.numbers import odds_text
from companion.dice.tables.model import slug
from companion.dice.tables.shelf import Table
from companion.widgets.dice.parts import warning_notices
from companion.widgets.kit import charts, controls, parts

_MOST_WARNINGS = 4


def chance_table(
    headings: Sequence[str], rows: Iterable[Sequence[h.Node]], chances: Sequence[Fraction]
) -> h.Node:
    """Each row ends in its chance. The bars are scaled to all the `chances`, even if the rows stop short."""
    tallest = max(chances, default=0)

    def cell(chance: Fraction) -> h.Node:
        return h.div(".dice-chance")[odds_text(chance), charts.track(chance, tallest)]

    lines = [[*row, cell(chance)] for row, chance in zip(rows, chances, strict=False)]
    return parts.table([*headings, "Chance"], lines, numeric=[len(headings)])


def table_picture(
    table: Table,
    most: int,
    drawn: Collection[int] = (),
    chances: Sequence[Fraction] = (),
    said: Collection[str] = (),
) -> h.Node:
    """The warnings not yet `said`, then the first `most` rows with `chances`, or those of a plain roll."""
    drawn = {*drawn, *(at for at, row in enumerate(table.rows) if row.drawn)}

    def line(index: int) -> list[h.Node]:
        label, details = table.labels[index], table.details(index)
        text: h.Node = [h.s[label], " ", parts.badge("drawn")] if index in drawn else label
        return [table.rows[index].range, [text, details and h.small[details]]]

    notices = warning_notices([warning for warning in table.warnings() if warning not in said])
    lines = [line(index) for index in range(min(most, len(table.rows)))]
    return [
        notices[:_MOST_WARNINGS],
        bool(notices[_MOST_WARNINGS:])
        and parts.fold(f"⚠ {len(notices) - _MOST_WARNINGS} more", notices[_MOST_WARNINGS:]),
        h.div(".dice-rows")[chance_table([table.die, "Result"], lines, chances or table.odds())],
        len(table.rows) > most and parts.muted(f"The first {most} of {len(table.rows):,} rows."),
    ]


def table_facts(table: Table) -> h.Node:
    stored = table.stored
    return [
        parts.badge(f"{table.die} (inferred)" if stored.die_inferred else table.die, "accent"),
        parts.badge(f"{len(table.rows):,} rows"),
        not stored.replacement and parts.badge("deck", hint="Drawn rows stay out until they are put back."),
        stored.dialect and parts.badge(stored.dialect.title(), hint="Its dice mean what they mean there."),
    ]


def table_downloads(name: str, tables: Sequence[Table], drawn: Collection[str] = ()) -> h.Node:
    """A button for each format. `drawn` names the tables that have rows out."""
    from companion.dice.tables.writers import WRITERS, Writer, foundry_zip

    stem = slug(name) or "table"
    reset = [
        f"{table.name}: Rows drawn here are written as put back." for table in tables if table.name in drawn
    ]

    def with_losses(content: str | bytes, losses: Sequence[str]) -> str | bytes:
        if said := [*losses, *reset]:
            body = h.ul[[h.li[loss] for loss in said]]
            done = partial(controls.button, "OK", controls.close_dialog, tone="primary")
            controls.open_dialog("What this file cannot carry", lambda: [body, parts.row(done())])
        return content

    def button(form: str, writer: Writer) -> h.Node:
        if form == "foundry" and len(tables) > 1:
            return controls.download("Foundry zip", f"{stem}.zip", lambda: with_losses(*foundry_zip(tables)))
        return controls.download(
            writer.title, f"{stem}{writer.suffix}", lambda: with_losses(*writer.write(tables, stem))
        )

    return [button(form, writer) for form, writer in WRITERS.items()]
