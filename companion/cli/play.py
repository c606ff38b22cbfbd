"""The commands that work on a save."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.evening import with_files
from companion.cli.output import AsJson, say, say_json
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Entry

if TYPE_CHECKING:
    from companion.saves import Session
    from companion.saves.undoing import Move, Plan

Save = Annotated[Path, typer.Argument(help="The save file.")]
Seat = Annotated[str, typer.Option(help="gm, public or a player's name.")]
Tables = Annotated[
    str | None, typer.Option(metavar="DIR", help="A folder of edited tables, or a variant's name.")
]
Preview = Annotated[bool, typer.Option("--preview", help="Show the result without saving it.")]
Agreed = Annotated[bool, typer.Option("--yes", help="Go ahead even if players' steps are lost or changed.")]


def open_save(save: Path, *, read_only: bool = False) -> "Session":
    from companion.saves import Session
    from companion.saves.copies import Overwritten

    session = Session(save, read_only=read_only)
    # A backup may have been put in the save's place on purpose, so play goes on.
    if isinstance(trouble := session.trouble(), Overwritten):
        say(str(trouble), sys.stderr)
    elif trouble:
        session.close()
        raise trouble
    if read_only and (edit := session.versions.unanswered_edit(session.game)):
        say(str(edit), sys.stderr)
    return session


def _status(session: "Session") -> str:
    at = session.position()
    return f"{at.title}: {at.status}"


def new(
    game: Annotated[
        str,
        typer.Argument(help="gossip, reign, brokers, silvereye, freeplay for no game, or a one-file game."),
    ],
    save: Save,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same rolls.")] = None,
    players: Annotated[
        Path | None, typer.Option(help="A roster as CSV or xlsx. Default: an example.")
    ] = None,
    tables: Tables = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting, or a dial.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a game in a new save."""
    from companion.core.dials import settings_of
    from companion.saves import Session

    chosen = settings_of(settings or ())
    with Session.create(save, game, seed=seed, players=players, tables=tables, settings=chosen) as session:
        names = session.position().players
        for entry in session.log(kinds=["party"]) if session.game.takes_party else ():
            say(f"Warning: {entry.text}", sys.stderr)
        if as_json:
            say_json({"game": session.game.name, "save": str(save), "players": names})
        else:
            say(f"{_status(session)}. Saved as {save}.\nPlayers: {', '.join(names) or 'none'}")


def do(
    save: Save,
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="A command of the game.")],
    seat: Annotated[str, typer.Option("--as", help="Act as this player.")] = GM,
    dice: Annotated[str | None, typer.Option(help="The faces of physical dice, in order: 4,5.")] = None,
    preview: Preview = False,
    as_json: AsJson = False,
) -> None:
    """Carry out one command, and show what the acting seat learns."""
    if stray := [word for word in words if word.startswith("--") and word[2:3].isalpha() and " " not in word]:
        raise Refusal(f"There is no option {stray[0]}. The options are --as, --dice, --preview and --json.")
    with open_save(save) as session:
        session.versions.refuse_unanswered_edit(session.game)  # Also before a preview, and before any dice.
        seat = session.position().seat(seat)
        words = list(with_files(session.position(), Command(tuple(words), seat)))
        act = session.preview if preview else session.do
        result = act(words, seat=seat, dice=dice)
    events = [event.text for event in result.events if event.visible_to(seat)]
    rolls = [str(roll) for roll in result.rolls if seat == GM]
    if as_json:
        say_json({"events": events, "rolls": rolls, "saved": not preview})
    else:
        reminder = ["(A preview: nothing was saved.)"] if preview else []
        say("\n".join([*rolls, *events, *reminder]) or "Done.")


def _timed(entry: Entry) -> str:
    return (
        f"{datetime.fromisoformat(entry.time).astimezone():%Y-%m-%d %H:%M}  {entry.text}"
        if entry.time
        else entry.text
    )


def show(
    save: Save,
    seat: Seat = GM,
    times: Annotated[
        bool, typer.Option("--times", help="Say when each line of the log was written.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the position and the log as one seat knows them."""
    from companion.evening import views
    from companion.saves.export import outline

    with open_save(save, read_only=True) as session:
        view, log, notices = session.view(seat), session.log(seat), session.notices(seat)
        if as_json:
            shown = {"game": session.game.name, "view": view, "log": [entry.text for entry in log]}
            at = session.position()
            shown |= views.view(at.evening(), at.seat(seat)).as_json()
            if times:
                shown["times"] = [entry.time for entry in log]
            say_json(shown | {"notices": notices} if notices else shown)
            return
        position = [f"{'  ' * depth}{text}" for depth, text in outline(session, seat)]
        lines = [f"{entry.number:>4}. {_timed(entry) if times else entry.text}" for entry in log]
        say("\n".join([_status(session), *notices, "", *position, "", "Log", *lines]))


def undo(
    save: Save,
    as_json: AsJson = False,
    mine: Annotated[
        bool, typer.Option("--mine", help="The GM's own last step, keeping what players have sent since.")
    ] = False,
    preview: Preview = False,
    agreed: Agreed = False,
) -> None:
    """Take back the last step."""
    _move(save, "undo-mine" if mine else "undo", as_json=as_json, preview=preview, agreed=agreed)


def redo(save: Save, as_json: AsJson = False, preview: Preview = False, agreed: Agreed = False) -> None:
    """Bring back the step that was last undone."""
    _move(save, "redo", as_json=as_json, preview=preview, agreed=agreed)


def _move(save: Path, move: "Move", *, as_json: bool, preview: bool, agreed: bool) -> None:
    verb, done = ("redo", "redone") if move == "redo" else ("undo", "undone")
    with open_save(save) as session:
        plan = session.plan(move)
        if plan.needs_consent and not (agreed or preview):
            lines = [f"Nothing was changed. This would {verb}: {plan.name}", *_consequences(plan)]
            raise Refusal("\n".join([*lines, "To go ahead, add --yes."]))
        if not preview:
            plan = session.carry_out(plan)
    if as_json:
        answer: dict[str, object] = {done: plan.command}
        if move != "redo":
            answer["seen_by"] = plan.seen_by
        if preview or move == "undo-mine" or plan.consequences():
            answer |= {"step": plan.name, "kept": plan.kept, "changed": plan.changed, "lost": plan.lost}
            answer["saved"] = not preview
        say_json(answer)
        return
    lines = [f"{f'Would {verb}' if preview else done.capitalize()}: {plan.name}", plan.warning]
    if move == "undo" and plan.owner:
        lines.append(f"It is {plan.owner}’s step, and they are told. For your own last step, use --mine.")
    say("\n".join([*filter(None, lines), *_consequences(plan)]))


def _consequences(plan: "Plan") -> list[str]:
    return ["\n  ".join([f"{heading}:", *steps]) for heading, steps in plan.consequences()]


def seats(
    save: Save,
    reissue: Annotated[
        str | None, typer.Option(metavar="SEAT", help="Revoke this seat's link for a new one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List each seat's link."""
    from companion.saves.admitting import give_own_links
    from companion.saves.links import seat_link

    with open_save(save) as session:
        give_own_links(session)
        if reissue:
            session.reissue(reissue)
        tokens = session.tokens()
    if as_json:
        say_json(tokens)
    else:
        width = max(map(len, tokens))
        say("\n".join(f"{seat:<{width}}  {seat_link(token, save)}" for seat, token in tokens.items()))


def export(
    save: Save,
    seat: Seat = PUBLIC,
    format: Annotated[str, typer.Option(help="md, bbcode, csv or json.")] = "md",
) -> None:
    """Print what everyone knows, to keep or to post, or else what one seat does."""
    from companion.saves import export as write

    with open_save(save, read_only=True) as session:
        say(write(session, seat, format).removesuffix("\n"))


def recap(
    save: Save,
    seat: Seat = PUBLIC,
    number: Annotated[
        int | None, typer.Option("--session", metavar="N", help="Default: the last one that ended.")
    ] = None,
) -> None:
    """Print one session as a seat knew it: a web page, to keep or to put on paper."""
    with open_save(save, read_only=True) as session:
        page = session.recaps.of(seat, number).html()
    # A redirected stream has the system's encoding, whatever the page declares.
    say(page.encode("ascii", "xmlcharrefreplace").decode().removesuffix("\n"))


def adopt(
    save: Save,
    tables: Annotated[str, typer.Argument(metavar="DIR|FILE.py", help="Edited tables, or the game's file.")],
    agreed: Annotated[bool, typer.Option("--yes", help="Go ahead even if values are set aside.")] = False,
) -> None:
    """Go on under edited tables or a game's changed file, as a step that can be undone."""
    from companion.play import catalog
    from companion.saves import rules_file

    if rules_file.is_meant(tables):
        game = catalog.game(tables)
        try:
            say(rules_file.adopt(save, game, rules_file.plan(save, game) if agreed else None))
        except rules_file.WouldDrop as refusal:
            raise Refusal(f"{refusal}\nTo go ahead, add --yes. Undo brings the values back.") from None
        return
    with open_save(save) as session:
        session.adopt(tables)
        say(session.log(last=1)[0].text)
