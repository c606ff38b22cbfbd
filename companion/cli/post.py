"""The commands for a game that is played over weeks."""

import sys
from typing import Annotated

import typer

from companion.cli.output import AsJson, say, say_json
from companion.cli.play import Save, open_save
from companion.core.errors import Refusal
from companion.core.events import PUBLIC
from companion.core.words import listed


def deadline(
    save: Save,
    when: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WHEN]", help="Such as 2027-01-03 20:00, or none to lift it."),
    ] = None,
    purpose: Annotated[str, typer.Option("--for", help="What is due.")] = "",
    as_json: AsJson = False,
) -> None:
    """Set, lift or show the deadline, and list who has not yet acted."""
    from companion.saves.deadlines import KIND, read_time

    typed = " ".join(when or ())
    if purpose and not typed:
        raise Refusal("Say when it is due, such as 2027-01-03 20:00.")
    with open_save(save, read_only=not typed) as session:
        if typed.casefold() == "none":
            session.deadlines.lift()
        elif typed:
            session.deadlines.set(read_time(typed), purpose)
        current, awaited = session.deadlines.current(), session.deadlines.awaited()
        if as_json:
            due, purpose = (current.due.isoformat(), current.purpose) if current else (None, "")
            say_json({"deadline": due, "for": purpose, "awaited": awaited})
        else:
            say(session.log(last=1, kinds=[KIND])[0].text if current else "There is no deadline.")
            say(f"Not yet acted: {listed(awaited)}.")


def news(
    save: Save,
    seat: Annotated[str, typer.Option(help="public, or a player.")] = PUBLIC,
    format: Annotated[str, typer.Option(help="bbcode, md, or discord for parts that fit a message.")] = "md",
    private: Annotated[bool, typer.Option("--private", help="Leave out what everyone knows.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Do not mark it as posted.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Include the last post once more.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print what is new to one seat since the last time, to paste into a forum or a chat."""
    from companion.saves.posting import posts, title_for

    with open_save(save, read_only=preview) as session:
        unposted = session.news.unposted(seat, again=again)
        if private and unposted.seat == PUBLIC:
            raise Refusal("--private leaves out what everyone knows, so it needs a player's --seat.")
        parts = posts(title_for(session.position(), unposted.seat), unposted, format, private_only=private)
        if as_json:
            say_json({"parts": parts})
        elif parts:
            say("\n\n".join(parts))
        else:
            say("Nothing is new.", sys.stderr)
        if parts and not preview:
            session.news.mark_posted(unposted, again=again)
