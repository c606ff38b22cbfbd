"""The commands that copy a save, bring one back, and delete one for good."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.output import AsJson, say, say_json
from companion.cli.play import Save
from companion.core.errors import Refusal

_COPIES_LISTED = 10


def backup(
    save: Save,
    copy: Annotated[
        str | None, typer.Argument(help="A new file, or a folder. By default, backups beside the save.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a consistent copy of a save, even one that is in use."""
    from companion.saves.backup import backup as write

    path = write(save, Path(copy) if copy else None, into_folder=bool(copy and copy.endswith(("/", os.sep))))
    if as_json:
        say_json({"backup": str(path)})
    else:
        say(f"Copied and checked: {path}")


def restore(
    save: Save,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="COPY", help="Go back to a backup or an earlier copy.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Bring back a save that is damaged, overwritten or gone. What it replaces is kept."""
    from companion.saves import library, restoring

    done = restoring.restore(save, source)
    status, earlier = library.summary(save).status, library.earlier(save)
    if as_json:
        answer = {"restored": done.changed, "status": status, "lost": list(done.lost)}
        kept = done.kept and str(done.kept)
        say_json(answer | {"kept": kept, "earlier": [str(copy.path) for copy in earlier]})
    elif done.changed:
        say("\n".join([f"{save} is back: {status}.", *done.lost]))
        if done.kept:
            say(f"The file that was in its place is kept as {done.kept}")
    else:
        say(f"{save} is sound and up to date, so nothing was changed: {status}.")
        for copy in earlier[:_COPIES_LISTED]:
            played = datetime.fromtimestamp(copy.modified)
            say(f"Earlier it held a game of {copy.game}: {copy.status}, played {played:%Y-%m-%d %H:%M}.")
            say(f'  To go back to that: companion restore "{save}" --from "{copy.path}"')


def delete(
    save: Save,
    agreed: Annotated[bool, typer.Option("--yes", help="Go ahead. It cannot be undone.")] = False,
) -> None:
    """Delete a game for good: its save, and every copy that Companion has kept of it."""
    from companion.saves import library

    if not agreed:
        doomed = "".join(f"\n  {path}" for path in library.belongings(save))
        raise Refusal(f"Nothing was changed. This would delete for good:{doomed}\nTo go ahead, add --yes.")
    say("\n".join(f"Deleted {path}" for path in library.delete_for_good(save)))
