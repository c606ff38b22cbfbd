"""Deleting a game for good, with all that the data folder holds of it and nothing of any other game."""

import shutil
from pathlib import Path

from companion.core.errors import SaveError
from companion.core.writing import patiently
from companion.saves import copies
from companion.saves.copies import SpareCopy
from companion.saves.database import is_save, journal_of
from companion.saves.link_index import names_of, readable_links
from companion.saves.paths import SUFFIX, drafts_folder


def belongings(path: Path) -> list[Path]:
    """A game's save, and its copies and drafts under this name and its former ones."""
    spare = SpareCopy(path)
    if not (spare.path.exists() or is_save(path) or (path.suffix == SUFFIX and path.is_file())):
        raise SaveError(f"There is no save at {path}, and no copy is kept of one that was there.")
    links, found = readable_links(path) or readable_links(spare.path), [path, journal_of(path)]
    for copy in (spare, *(other for other in copies.orphans() if _was(other, path, links))):
        found += [*_own_files(copy, links), drafts_folder(copy.save)]
    return [each for each in {each.resolve(): each for each in found}.values() if each.exists()]


def _was(gone: SpareCopy, path: Path, links: set[str]) -> bool:
    """Whether a save that has gone is this one, and not one that goes on in the data folder."""
    if not links & readable_links(gone.path) or not copies.carries_on(path, gone.save):
        return False
    return names_of(gone.save)[-1] in (gone.save, path.resolve())


def _own_files(copy: SpareCopy, links: set[str]) -> list[Path]:
    """Other games may have been played under the same name. A game is told from them by its links."""
    held = {file: readable_links(file) for file in (copy.path, *copy.earlier())}
    if all(links & known for known in held.values() if known):
        return [*held, copy.folder]
    # An earlier copy that cannot be read may be another game's, so it stays.
    own = [file for file, known in held.items() if links & known or (file == copy.path and not known)]
    return [*own, journal_of(copy.path)] if copy.path in own else own


def delete_for_good(path: Path) -> list[Path]:
    doomed = belongings(path)
    try:
        for each in doomed:
            if each.is_dir():
                shutil.rmtree(each)
            else:
                patiently(each.unlink)
    except OSError as error:
        raise SaveError(f"{error.filename} cannot be deleted: {error.strerror}.") from None
    return doomed
