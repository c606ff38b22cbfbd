"""The files that go into an evening and come out of it: pictures, parties, presets and recaps."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.output import say
from companion.core.commands import Command
from companion.core.events import PUBLIC

if TYPE_CHECKING:
    from companion.play.position import Position


def with_files(position: "Position", command: Command) -> Sequence[str]:
    """Put the content of each picture, party or preset that a command names in its place."""
    from companion.core.sheets import parse_sheet, read_bytes
    from companion.evening.handouts import picture_word
    from companion.evening.party import party_words

    shared, words = position.as_shared(command), list(command.words)
    if shared and shared.verb == "tell":
        return [
            picture_word(read_bytes(Path(word.removeprefix("picture="))))
            if word.startswith("picture=")
            else word
            for word in words
        ]
    if shared and shared.verb == "party" and len(shared.args) == 1 and "\n" not in words[-1]:
        path = Path(words.pop())
        return [*words, *party_words(parse_sheet(read_bytes(path), path.name))]
    if shared and shared.verb == "keep" and len(shared.args) > 1 and shared.args[1].startswith("preset="):
        from companion.dice import mechanics
        from companion.evening import rolls, trackers

        preset = mechanics.preset_named(shared.args[1].removeprefix("preset="))
        tracked = trackers.read(position.evening(), command.seat, list(preset.values))
        return [*words[: 1 - len(shared.args)], *rolls.preset_words(preset, shared.args[2:], tracked)]
    return words


def recap(
    save: Annotated[Path, typer.Argument(help="The save file.")],
    seat: Annotated[str, typer.Option(help="gm, public or a player's name.")] = PUBLIC,
    number: Annotated[
        int | None, typer.Option("--session", metavar="N", help="Default: the last one that ended.")
    ] = None,
) -> None:
    """Print one session as a seat knew it: a web page, to keep or to put on paper."""
    from companion.saves import Session

    with Session(save, read_only=True) as session:
        page = session.recaps.of(seat, number).html()
    # A redirected stream has the system's encoding, whatever the page declares.
    say(page.encode("ascii", "xmlcharrefreplace").decode().removesuffix("\n"))
