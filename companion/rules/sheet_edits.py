"""Carrying a game in play over to an edited sheet of cards.

It is a merge of three: the sheet as the game's files had it, as the save has it, and as it is now.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from companion.core.defaults import RETIRED, STANDARD
from companion.core.tables import TableFiles
from companion.rules.card_sheets import CardSheet, Cells
from companion.rules.carrying import Changes
from companion.rules.version import Version


def carry_sheets(version: Version, state: dict[str, Any], files: TableFiles, changes: Changes) -> TableFiles:
    """A save's tables with this version's cards. A card that is renamed is so in the state too."""
    carried = dict(files)
    for name, file, cards in version.rules.sheets():
        new = carried_sheet = cards.sheet
        if STANDARD + file in files:
            base, own = (CardSheet.read(files[key].encode(), cards.file) for key in (STANDARD + file, file))
            renamed = _renamed(base, new)
            carried_sheet = _merged(base, own, new, renamed)
            for part in (state["position"], state.get("chosen", {})):
                part.update({key: _with_names(value, renamed) for key, value in part.items()})
            changes.cards += _in_words(base, new, renamed)
            changes.own |= {
                f"the dial {name}.{card}.{column}": cell
                for card, cells in carried_sheet.cards.items()
                for column, cell in cells.items()
                if card in new.cards and cell != new.cards[card].get(column, "")
            }
            earlier = files.get(RETIRED + file)
            known = (CardSheet.read(earlier.encode(), cards.file).cards if earlier else {}) | own.cards
            gone = [cells for card, cells in known.items() if card not in carried_sheet.cards]
            rows = {line: {**cells, new.copies: "0"} for line, cells in enumerate(gone, 2)}
            carried[RETIRED + file] = replace(new, rows=rows).text if rows else ""
        carried[file] = carried_sheet.text
    return carried


def _renamed(base: CardSheet, new: CardSheet) -> dict[str, str]:
    """New names by old. A name has gone, and another has come on its row with most of its other cells."""

    def is_alike(old: Cells, now: Cells) -> bool:
        columns = [
            column for column in new.headings if column != "name" and (old.get(column) or now.get(column))
        ]
        return 2 * sum(old.get(column) == now.get(column) for column in columns) > len(columns)

    return {
        old["name"]: now["name"]
        for line, old in base.rows.items()
        if (now := new.rows.get(line)) and old["name"] not in new.cards and now["name"] not in base.cards
        if is_alike(old, now)
    }


def _merged(base: CardSheet, own: CardSheet, new: CardSheet, renamed: Mapping[str, str]) -> CardSheet:
    """The new sheet, with the cells and the cards in which the save differs from the base."""
    rows, old_names = dict[int, Cells](), {now: old for old, now in renamed.items()}
    for line, cells in new.rows.items():
        name = old_names.get(cells["name"], cells["name"])
        if name not in base.cards:
            rows[line] = cells
        elif name in own.cards:
            was, mine = base.cards[name], own.cards[name]
            rows[line] = {
                **cells,
                **{key: mine.get(key, "") for key in new.headings if mine.get(key) != was.get(key)},
            }
    added = [cells for name, cells in own.cards.items() if name not in base.cards and name not in new.cards]
    return replace(new, rows=(rows | dict(enumerate(added, max(new.rows) + 1))) or new.rows)


def _in_words(base: CardSheet, new: CardSheet, renamed: Mapping[str, str]) -> Iterator[str]:
    for name, old in base.cards.items():
        if (now := new.cards.get(renamed.get(name, name))) is None:
            yield f"{name} leaves the sheet, and any in play stay until the game ends"
            continue
        if name in renamed:
            yield f"{name} becomes {now['name']}"
        for column, heading in list(new.headings.items())[1:]:
            if (cell := now.get(column, "")) != old.get(column, ""):
                later = ", from the next game" * (column == new.copies)
                yield f"{now['name']} has {heading} {cell[:60] or 'empty'}{later}"
    yield from (f"{name} is new" for name in new.cards if name not in (*base.cards, *renamed.values()))


def _with_names(value: Any, renamed: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {renamed.get(key, key): _with_names(item, renamed) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_names(item, renamed) for item in value]
    return renamed.get(value, value) if isinstance(value, str) else value
