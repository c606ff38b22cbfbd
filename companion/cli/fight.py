"""The odds of a fight, and the sheets that take a party and its encounters to another save."""

from typing import Annotated

import typer

from companion.cli.output import AsJson, say, say_json
from companion.cli.play import Save, open_save
from companion.core.names import find


def fight(
    save: Save,
    n: Annotated[int, typer.Option("-n", help="How many times to fight it.")] = 10_000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same estimate.")] = 0,
    encounter: Annotated[
        str,
        typer.Option(metavar="NAME", help="A prepared encounter, in place of the foes in the turn order."),
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Estimate how a fight will go, from the trackers and saved rolls in a save."""
    from companion.analysis.estimates import with_interval
    from companion.analysis.fight import Fight

    with open_save(save, read_only=True) as session:
        at = session.position()
    odds = Fight(at.evening(), at.players, encounter).odds(n, seed)
    if as_json:
        wins = {"party_wins": odds.party_wins.rate, "interval": odds.party_wins.interval}
        others = {"someone_falls": odds.someone_falls.rate, "rounds": odds.rounds.value}
        say_json(wins | others | {"n": n, "seed": seed, "assumes": odds.assumptions})
        return
    lines = [
        f"An estimate from {n:,} fights with seed {seed}, with 95% intervals.",
        f"The party wins: {with_interval(odds.party_wins)}",
        f"Someone falls: {with_interval(odds.someone_falls)}",
        f"Rounds: {odds.rounds.value:.1f} on average",
    ]
    say("\n".join([*lines, "", *odds.assumptions]))


def sheet(save: Save, what: Annotated[str, typer.Argument(help="party or encounters.")]) -> None:
    """Print the party or the prepared encounters as CSV, which another save can read."""
    from companion.evening.encounters import encounter_sheet
    from companion.evening.party import party_sheet

    is_party = find(what, ["party", "encounters"], "sheet") == "party"
    with open_save(save, read_only=True) as session:
        at = session.position()
    say(
        (party_sheet(at.evening(), at.players) if is_party else encounter_sheet(at.evening())).removesuffix(
            "\n"
        )
    )
