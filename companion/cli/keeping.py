"""The commands that copy a save, bring one back, and delete one for good."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.output import AsJson, say, say_json
from companion.cli.play import Save
from companion.core.errors import Refusal, SaveError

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

    try:
        done = restoring.restore(save, source)
    except SaveError as error:
        raise SaveError("\n".join([str(error), *_earlier(save)])) from None
    status = library.summary(save).status
    if as_json:
        answer = {"restored": done.changed, "status": status, "lost": done.lost}
        earlier = [str(copy.path) for copy in library.earlier(save)]
        say_json(answer | {"kept": done.kept and str(done.kept), "earlier": earlier})
        return
    if done.changed:
        lines = [f"{save} is back: {status}.", *done.lost]
    else:
        lines = [f"{save} is sound and up to date, so nothing was changed: {status}."]
    if done.kept:
        lines.append(f"The file that was in its place is kept as {done.kept}")
    if done.lost or not done.changed:
        lines += _earlier(save)
    say("\n".join(lines))


def _earlier(save: Path) -> Iterator[str]:
    from companion.saves import library

    for copy in library.earlier(save)[:_COPIES_LISTED]:
        played = datetime.fromtimestamp(copy.modified)
        yield f"An earlier copy, played {played:%Y-%m-%d %H:%M:%S}: {copy.status}. {copy.latest[:100]}"
        yield f'  To go back to it: companion restore "{save}" --from "{copy.path}"'


def delete(
    save: Save,
    agreed: Annotated[bool, typer.Option("--yes", help="Go ahead. It cannot be undone.")] = False,
) -> None:
    """Delete a game for good: its save, and every copy that Companion has kept of it."""
    from companion.saves import deleting
    from companion.saves.copies import SpareCopy
    from companion.saves.paths import SUFFIX

    if not agreed:
        doomed = "".join(f"\n  {path}" for path in deleting.belongings(save))
        raise Refusal(f"Nothing was changed. This would delete for good:{doomed}\nTo go ahead, add --yes.")
    say("\n".join(f"Deleted {path}" for path in deleting.delete_for_good(save)))
    for path in sorted(SpareCopy(save).folder.glob(f"*{SUFFIX}")):
        say(f"Kept {path}, which may be of another game that had this name.")
