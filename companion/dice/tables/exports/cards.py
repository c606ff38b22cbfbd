"""A roll table as a sheet of cards, so that a row which spans three numbers is three tokens in a bag."""

from math import lcm
from textwrap import shorten

from companion.core.names import MAX_NAME
from companion.core.sheets import as_csv
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.nesting import final_odds


def as_card_sheet(table: LinkedTable) -> str:
    odds = final_odds(table, 0, False, {})
    size = lcm(
        sum(band.ways for band in table.layout().bands), *(chance.denominator for chance in odds.values())
    )
    rows = [
        (name := shorten(text, MAX_NAME, placeholder=" …"), str(chance * size), "" if name == text else text)
        for text, chance in odds.items()
    ]
    return as_csv(dict(enumerate([("name", "copies", "text"), *rows], 1)))
