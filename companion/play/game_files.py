"""Where one-file games are found, and which of them may be run.

A game's file is code. It runs only if it is shipped, lies in the data folder's `games`, is an installed entry
point, or was named by this user. A save holds no more than a name and a digest, to be looked up among those.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from companion.core.errors import ChangedRules, CompanionError, SaveError
from companion.core.files import bundled, data_folder
from companion.core.game import AnyGame
from companion.play import kept_copies
from companion.rules.faults import GameFileError, blamed
from companion.rules.game import OneFileGame
from companion.rules.loading import load_class, load_file, load_kept, load_new, rules_in
from companion.rules.sources import Sources, content, digest_of
from companion.rules.version import Version

ENTRY_POINTS = "companion.games"


def _files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.py")) if not path.name.startswith((".", "_", "~"))]


def examples() -> dict[str, Callable[[], OneFileGame]]:
    return {
        path.stem: partial(load_file, path, shipped=True)
        for path in _files_in(bundled("notebooks") / "own-game" / "games")
    }


def own_files() -> list[Path]:
    return _files_in(data_folder() / "games")


def installed() -> dict[str, Callable[[], OneFileGame]]:
    return {point.name: partial(_load_point, point) for point in entry_points(group=ENTRY_POINTS)}


def by_name() -> dict[str, Callable[[], OneFileGame]]:
    """How to load each game that has a name. The user's own take the place of any namesake."""
    return examples() | installed() | {path.stem: partial(load_file, path) for path in own_files()}


@cache
def _load_point(point: EntryPoint) -> OneFileGame:
    """Python imports a module once, so the digest stays that of the files as they then were."""
    from importlib import import_module

    try:
        module = import_module(point.module)
        file = module.__file__ or ""
        rules = rules_in({"": point.load()} if point.attr else vars(module), file)
        return load_class(rules, point.name, Sources.gather(Path(file)).digest)
    except Exception as error:
        raise GameFileError(f"The installed game {point.name} cannot be loaded. {blamed(error)}") from None


def is_outdated(game: AnyGame) -> bool:
    """Whether any file of a game has been edited since it was run. One that has gone is still the latest."""
    version = game.capability(Version)
    sources = version.sources if version and version.digest else None
    return bool(sources and sources.file.exists() and not sources.is_at(sources.file))


def remember(sources: Sources) -> None:
    """Let saves find this version, also once its files have been edited."""
    try:
        kept_copies.keep(sources, sources.digest)
    except OSError as error:
        raise SaveError(
            f"The data folder {data_folder()} cannot be written ({error.strerror}), and a save could not "
            f"find {sources.file.name} again. Set COMPANION_HOME to a folder that can."
        ) from None


def _trusted() -> list[Path]:
    return [*own_files(), *kept_copies.named_files()]


def file_of(name: str, digest: str, place: str = "") -> Path | None:
    """The file in which a save's game is being worked on, whatever it holds now."""
    for file in _trusted() if place else ():
        if kept_copies.place_of(file) == place and file.stem == name and file.is_file():
            return file
    origin = kept.origin if (kept := kept_copies.find(digest)) else None
    if origin and origin.is_file():
        return origin
    return next((file for file in _trusted() if file.stem == name and file.is_file()), None)


def of_save(save: Path, name: str, digest: str, place: str = "") -> OneFileGame:
    """The very version that a save goes by: from its own files while they are unchanged, else the copy."""
    if not digest and name in examples():
        return examples()[name]()
    if not (kept := kept_copies.find(digest)):
        return _without_copy(save, name, digest)
    file = file_of(name, digest, place)
    if file and kept.sources.is_at(file):
        with suppress(CompanionError):
            if (game := load_file(file)).version.digest == kept.sources.digest:
                return game
    # Without data of its own, it may as well find whatever it reads further afield.
    home = file if file and all(name.endswith(".py") for name in kept.sources.files) else kept.sources.file
    try:
        return _load_copy(kept.sources.file, digest, home, file or home)
    except GameFileError as error:
        raise changed(save, name, digest, f" The earlier version no longer runs: {error}") from None


@lru_cache(maxsize=16)
def _load_copy(file: Path, digest: str, home: Path, origin: Path) -> OneFileGame:
    if not (kept := kept_copies.find(digest)):
        raise GameFileError("this copy has gone.", str(file))
    return load_kept(kept.sources, home, origin)


def _without_copy(save: Path, name: str, digest: str) -> OneFileGame:
    """Look among the files that may be run, and keep a copy of what is found."""
    for load in _candidates(name, digest):
        with suppress(CompanionError):
            game = load()
            sources = game.version.sources
            file = sources.files[sources.file.name] if sources else content(Path(game.blueprint.file))
            # An earlier release's digest is of the game's own file alone.
            if digest not in (game.version.digest, digest_of(file or b"")):
                continue
            if sources:
                with suppress(OSError):
                    kept_copies.keep(sources, digest)
            return game
    raise changed(save, name, digest)


def _candidates(name: str, digest: str) -> Iterator[Callable[[], OneFileGame]]:
    def holds(file: Path) -> bool:
        return digest_of(content(file) or b"") == digest

    files = _trusted()
    namesakes = [file for file in files if file.stem == name and file.is_file()]
    yield from (partial(load_file, file) for file in filter(holds, files))
    for copy in filter(holds, kept_copies.lone_files(digest)):
        for file in (*namesakes, copy):
            yield partial(_load_among, copy, file)
    yield from (partial(load_file, file) for file in namesakes)
    if name in installed():
        yield installed()[name]


def _load_among(copy: Path, file: Path) -> OneFileGame:
    """A copy of a game's own file, with the neighbours that `file` has now."""
    return load_new(Sources.gather(file.resolve(), source=content(copy)))


def changed(save: Path, name: str, digest: str, why: str = "", place: str = "") -> ChangedRules:
    if present := str(file_of(name, digest, place) or (name if name in installed() else "")):
        problem = f"{present}, or a file that it uses, has changed since {save.name} was played with it.{why}"
        advice = f'To go on under the rules as they now are: companion adopt "{save}" "{present}"'
    else:
        problem = f"{save.name} was played with the game file {name[:80]}.py, which is not known here.{why}"
        advice = f'If you have that file and trust it, name it: companion adopt "{save}" FILE.py'
    if not why and (kept := kept_copies.find(digest)):
        advice += f'\nTo go on under the rules as they were: companion adopt "{save}" "{kept.sources.file}"'
    return ChangedRules(problem, advice, present)
