"""`roll` and `odds`: any dice and any table, with no save."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli import tables
from companion.cli.chart import chart
from companion.cli.output import AsJson, as_warnings, say, say_json
from companion.cli.tables import AllMatches, Choice, Die, Modifier, Read, TableOptions
from companion.core.errors import Refusal
from companion.core.numbers import whole
from companion.dice.limits import EXPLODE_DEPTH

if TYPE_CHECKING:
    from companion.dice.exact.distribution import Distribution

MAX_ROLLS = 100_000
_MAX_DICE_IN_ALL = 1_000_000
_MOST_BARS = 60
_SETTING = re.compile(r"([^\W\d]+)=([-+−]?\d+)")

Subject = Annotated[
    list[str],
    typer.Argument(
        metavar="EXPR|FILE",
        help="Dice such as 4d6kh3, or files of tables (- is standard input). NAME=VALUE sets a parameter.",
    ),
]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter.")]
Depth = Annotated[int, typer.Option(help="The most extra throws that an exploding die gets.")]
Dialect = Annotated[str, typer.Option(metavar="roll20|foundry", help="Read the dice as that program does.")]
IsPreset = Annotated[bool, typer.Option("--preset", help="EXPR is the name of a preset, or part of it.")]


def subject_and_values(
    words: Sequence[str], settings: Sequence[str] | None
) -> tuple[list[str], dict[str, int]]:
    """The words of the expression or the file names, and the parameters' values."""
    from companion.dice.notation.grammar import OPENING_WORDS

    if stray := [word for word in words if re.fullmatch(r"--[a-z][a-z-]{2,}(=.*)?", word)]:
        raise Refusal(f"There is no option {stray[0]}. See --help.")
    places = [
        at
        for at, word in enumerate(words)
        if at and _SETTING.fullmatch(word) and words[at - 1].casefold() not in OPENING_WORDS
    ]
    trailing = [words[at] for at in places]
    values = {}
    for setting in (*trailing, *(settings or ())):
        name, _, value = setting.partition("=")
        try:
            values[name.strip()] = whole(value)
        except ValueError as error:
            raise Refusal(f"A parameter is set as NAME=VALUE, and in “{setting[:40]}” {error}.") from None
    return [word for at, word in enumerate(words) if at not in places], values


def roll(
    subject: Subject,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same rolls.")] = None,
    count: Annotated[int, typer.Option("-n", help="How many times to roll.")] = 1,
    settings: Settings = None,
    depth: Depth = EXPLODE_DEPTH,
    table: Choice = None,
    die: Die = "",
    read: Read = None,
    modifier: Modifier = 0,
    all_matches: AllMatches = False,
    unique: Annotated[bool, typer.Option("--unique", help="Draw rows without replacement.")] = False,
    as_json: AsJson = False,
    dialect: Dialect = "",
    preset: IsPreset = False,
) -> None:
    """Roll dice, or roll on the first table in a file."""
    from companion.dice.notation.binding import bind
    from companion.dice.notation.terms import pools
    from companion.dice.rolling import roll_term, seeded_chance

    if not 1 <= count <= MAX_ROLLS:
        raise Refusal(f"-n is from 1 to {MAX_ROLLS:,}, not {count:,}.")
    (words, values), chance = subject_and_values(subject, settings), seeded_chance(seed)
    options = TableOptions(table, die, read or (), modifier, all_matches, unique)
    if preset:
        words, values, dialect = _preset(words, values, dialect)
    elif _is_table(words[0], dialect):
        tables.roll(words, values, chance, count, options, as_json)
        return
    expression = _expression(words, options)
    term = bind(expression, values, depth, dialect)
    rolled = [roll_term(term, expression, chance, "Roll")]
    # A rolled number of dice is known only from a roll.
    size = max(sum(pool.count for pool in pools(term)), sum(len(dice) for _, dice in rolled[0].pools))
    if count * size > _MAX_DICE_IN_ALL:
        raise Refusal(f"That is more than the limit of {_MAX_DICE_IN_ALL:,} dice in all.")
    rolled += [roll_term(term, expression, chance, "Roll") for _ in range(count - 1)]
    reading, warnings = rolled[0].reading, rolled[0].warnings
    if as_json:
        rolls = [item.as_json() for item in rolled]
        say_json({"expression": expression, "reading": reading, "rolls": rolls, "warnings": warnings})
    else:
        say("\n".join([reading, *as_warnings(warnings), *map(str, rolled)]))


def _preset(
    words: Sequence[str], values: dict[str, int], dialect: str
) -> tuple[list[str], dict[str, int], str]:
    from companion.dice.mechanics import preset_named

    preset = preset_named(" ".join(words))
    return [preset.expression], preset.values_with(values), dialect or preset.dialect


def _is_table(word: str, dialect: str) -> bool:
    if (is_file := tables.is_file(word)) and dialect:
        raise Refusal("--dialect is for dice. The dice in a table follow the format of its file.")
    return is_file


def _expression(words: Sequence[str], options: TableOptions) -> str:
    if any(options):
        raise Refusal(f"That option is for tables, and there is no file called “{words[0][:80]}”.")
    return " ".join(words)


def odds(
    subject: Subject,
    settings: Settings = None,
    depth: Depth = EXPLODE_DEPTH,
    at_least: Annotated[
        bool, typer.Option("--at-least", help="Chart the chance of each total or more.")
    ] = False,
    at_most: Annotated[
        bool, typer.Option("--at-most", help="Chart the chance of each total or less.")
    ] = False,
    table: Choice = None,
    die: Die = "",
    read: Read = None,
    modifier: Modifier = 0,
    all_matches: AllMatches = False,
    as_json: AsJson = False,
    dialect: Dialect = "",
    preset: IsPreset = False,
) -> None:
    """Show the exact odds of dice, or of every row of the tables in a file."""
    from companion.dice.exact.distribution import distribution

    words, values = subject_and_values(subject, settings)
    options = TableOptions(table, die, read or (), modifier, all_matches)
    if preset:
        words, values, dialect = _preset(words, values, dialect)
    elif _is_table(words[0], dialect):
        tables.odds(words, values, options, as_json)
        return
    if at_least and at_most:
        raise Refusal("Choose one of --at-least and --at-most.")
    found = distribution(_expression(words, options), values, depth, dialect)
    if as_json:
        facts = {
            name: getattr(found, name) if found.is_numeric else None for name in ("mean", "spread", "median")
        }
        told = {"expression": found.expression, "reading": found.reading, "outcomes": found.by_label}
        say_json(told | facts | {"warnings": found.warnings})
    else:
        say("\n".join([_odds_chart(found, at_least, at_most), *as_warnings(found.warnings)]))


def _odds_chart(found: "Distribution", at_least: bool, at_most: bool) -> str:
    if not (found.is_numeric or at_least or at_most):
        bars = found.bars(_MOST_BARS)
        rest = "\n\nRare results are grouped to fit; --json lists each one." if len(bars) < len(found) else ""
        return f"{found.reading}\n\n{chart([(label, chance, '') for label, chance in bars])}{rest}"
    bands = found.bands(_MOST_BARS)
    if at_least:
        rows = [(f"≥ {low}", found.at_least(low), "") for low, _ in bands]
    elif at_most:
        rows = [(f"≤ {high}", found.at_most(high), "") for _, high in bands]
    else:
        rows = [(found.band_label(*band), found.between(*band), "") for band in bands]
    mean = f" (exactly {found.mean})" if 1 < found.mean.denominator < 10**9 else ""
    footer = found.summary.replace(",", f"{mean},", 1)
    grouped = "\nTotals are grouped to fit; --json lists each one." if len(bands) < len(found) else ""
    return f"{found.expression}: {found.reading}\n\n{chart(rows)}\n\n{footer[0].upper()}{footer[1:]}{grouped}"
