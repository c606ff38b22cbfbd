"""A game's files edited in mid-play: saying so, and going on under one version or the other."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import htpy as h

from companion.core.errors import CompanionError
from companion.core.events import GM
from companion.core.game import AnyGame
from companion.rules.loading import load_file
from companion.rules.sources import Sources
from companion.rules.version import Version
from companion.saves import rules_file
from companion.saves.versions import Versions
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, notify
from companion.widgets.seat.desk import Desk

CHANGED, AS_THEY_WERE = "Go on with the changed file", "Go on with the rules as they were"


class EditsPanel(Panel):
    """For one version of the game. The console makes another when the save goes by another."""

    def __init__(self, save: Path, versions: Versions, desk: Desk, sources: Sources | None) -> None:
        self._save, self._versions, self._desk = save, versions, desk
        self._sources, self._file = sources, versions.file()
        #: The edited files as they were last tried, and their game or its mistake.
        self._tried: Sources | None = None
        self._edited: AnyGame | str | None = None

    def tick(self) -> bool:
        before, file = self._edited, self._file
        if not (file and self._sources and file.is_file()) or self._sources.is_at(file):
            self._tried = self._edited = None
        elif not (self._tried and self._tried.is_at(file)):
            self._try(file)
        return self._edited != before

    def _try(self, file: Path) -> None:
        assert self._sources
        try:
            # A mistake may lie in data that only running the file finds.
            self._tried = Sources.gather(file, self._sources.files)
            self._edited = load_file(file)
        except CompanionError as error:
            self._edited = str(error)
        if version := self._version():
            self._tried = version.sources

    def _version(self) -> Version | None:
        return None if isinstance(self._edited, str | None) else self._edited.capability(Version)

    def render(self) -> h.Node:
        self.tick()
        name, edited = self._file.name if self._file else "", self._edited
        was, now = (sources.files if sources else {} for sources in (self._sources, self._tried))
        files = [file for file in was if file in now and was[file] != now[file]]
        what = files[0] if len(files) == 1 else f"{name}, or a file that it uses,"
        said = f"{what} has been edited. Play goes by the rules as they were."
        if isinstance(edited, str):
            return parts.notice(parts.stack(h.p[said, " The edit has a mistake:"], h.pre[edited]), "bad")
        if edited:
            button = controls.button(CHANGED, partial(self._switch, edited), tone="primary")
            return parts.notice(parts.row(h.span[said], button), "warn")
        return None

    def way_back(self) -> h.Node:
        # Having gone back, the version before this one is the changed file, which is on offer already.
        if self._versions.earlier_digest() in (None, (version := self._version()) and version.digest):
            return None
        return parts.row(controls.button(AS_THEY_WERE, lambda: self._switch(self._versions.earlier())))

    def _switch(self, game: AnyGame) -> None:
        done = partial(notify, "The game goes on under these rules. Undo takes that back.")
        offer_switch(self._save, game, done, values=self._desk.looking_as == GM)


def offer_switch(save: Path, game: AnyGame, then: Callable[[], object], *, values: bool = True) -> None:
    """Go on under another version, once the GM has seen what becomes of the game's values."""
    changes = rules_file.plan(save, game)

    def switch() -> None:
        rules_file.adopt(save, game, changes)
        then()

    if not (changes.dropped or changes.afresh or changes.restored or changes.superseded or changes.ends):
        switch()
        if changes.own or changes.cards:
            notify(" ".join(f"{heading}: {'; '.join(lines)}." for heading, lines in changes.listed()))
        return
    body: h.Node = [
        [
            [h.h3[heading], h.ul(".list")[[h.li[line] for line in lines]]]
            for heading, lines in changes.listed(values=values)
        ],
        changes.ends and parts.notice("Under these rules the game is over at once.", "warn"),
        parts.muted("What is set aside comes back with Undo, or with rules that have a place for it."),
    ]
    controls.confirm("Go on under these rules?", body, "Go on", switch)
