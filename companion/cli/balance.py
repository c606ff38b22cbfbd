"""`companion report`."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.analysis import GameName, Settings, showing_progress
from companion.cli.output import AsJson, say, say_json, say_table
from companion.cli.play import Tables


def report(
    game: GameName,
    players: Annotated[
        str | None, typer.Option(metavar="2..4", help="Default: all that may sit down.")
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The first plays, and all meet in a tournament. Default: learned."),
    ] = None,
    n: Annotated[int | None, typer.Option("-n", help="Games at each number of players.")] = None,
    seed: int = 0,
    tables: Tables = None,
    settings: Settings = None,
    saves: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="People's games, to set beside.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", metavar="FILE.html", help="Write a page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find unfair seats and broken cards, from many games by bots."""
    from companion.analysis.balance.page import check_page_name
    from companion.analysis.balance.sections import beside_the_bots, sections
    from companion.core.dials import settings_of
    from companion.saves import playtests

    if output:
        check_page_name(output)
    dials = settings_of(settings or ())
    with showing_progress("Starting") as tell:
        found = playtests.report(
            game,
            players=players,
            bots=bots,
            n=n,
            seed=seed,
            tables=tables,
            dials=dials,
            saves=saves,
            progress=tell,
        )
    if output:
        found.save(output)
    if as_json:
        say_json(found.json())
        return
    say(found.opening())
    if output:
        for section in beside_the_bots(found):
            say(f"\n{section.about}".rstrip())
        say(f"\nWrote {output}, which has all the figures.")
        return
    for section in sections(found):
        say("\n".join(filter(None, [f"\n{section.title}", section.about])))
        if section.rows:
            say_table("", section.headings, [list(map(str, row)) for row in section.rows])
