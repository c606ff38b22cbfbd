"""`companion print`."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.analysis import GameName, Settings
from companion.cli.output import say
from companion.cli.play import Tables
from companion.core.errors import Refusal


def print_cards(
    game: GameName,
    output: Annotated[Path | None, typer.Option("-o", metavar="FILE.html", help="Default: GAME.html")] = None,
    paper: Annotated[str, typer.Option(metavar="a4|letter")] = "a4",
    tables: Tables = None,
    settings: Settings = None,
) -> None:
    """Write a page that prints a game's cards, with cut marks, and its rules."""
    from companion.core.dials import settings_of
    from companion.core.files import load_tables
    from companion.core.writing import write_whole
    from companion.play import catalog
    from companion.play.printing import printed_page

    rules = catalog.game(game)
    path = output or Path(f"{rules.name}.html")
    if path.suffix.casefold() not in (".html", ".htm"):
        raise Refusal("-o takes the name of an .html file. For a PDF, open that in a browser and print it.")
    loaded = load_tables(rules, tables, settings_of(settings or ()))
    rules.warnings(loaded)  # It refuses a picture that is missing.
    write_whole(path, printed_page(rules, loaded, paper))
    say(f"Wrote {path}. Open it in a browser, and print it at 100%.")
