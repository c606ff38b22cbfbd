"""The home screen, and the way from it to a new game, a console and the odds."""

from functools import cache, partial
from pathlib import Path

import htpy as h

from companion.core.errors import ChangedRules, CompanionError, LostSave
from companion.core.files import Folder, data_folder
from companion.core.game import AnyGame
from companion.core.names import find
from companion.play import catalog
from companion.saves import Session, admitting, library
from companion.saves.copies import Overwritten, SpareCopy, stamp_of
from companion.widgets.dice.parts import ADDRESS_START
from companion.widgets.kit import controls, parts
from companion.widgets.kit.masthead import masthead
from companion.widgets.kit.page import Panel, current
from companion.widgets.screens import recovery
from companion.widgets.screens.console_frame import ConsoleFrame
from companion.widgets.screens.new_game import NewGame
from companion.widgets.screens.odds_frame import OddsFrame
from companion.widgets.screens.onefile.home import OneFileGames, offer_rules
from companion.widgets.screens.seats import SeatsPanel
from companion.widgets.screens.table_sets import TableSets

_SAVES_IN_SIGHT = 6


class App(Panel):
    """Where the GM is, is kept in the page's memory, so a reload comes back to the same screen."""

    def __init__(
        self, game: str | None = None, tables: Folder | None = None, save: Path | None = None
    ) -> None:
        #: As it was named, so that a file is read again once it has been edited.
        self._given = game
        self._only = catalog.game(game).name if game else None
        self._one_file = OneFileGames()
        self._tables = tables
        self._first = f"save:{save}" if save else "home"
        self._place = "home"
        self._screen: Panel | None = None
        #: Each remembers what it found, so a damaged save is not read in full at every draw.
        self._spare = cache(SpareCopy)
        self._listed: object = None
        self._seats_shown: SeatsPanel | None = None

    def _named(self, name: str) -> AnyGame:
        """The browser remembers names, so one that is the path of a file is never run."""
        if self._given and name == self._only:
            return catalog.game(self._given)
        return catalog.game(find(name, [*catalog.PACKAGES, *catalog.one_file_names()], "game"))

    def _go(self, place: str) -> None:
        """Each screen has a memory of its own, so one game's tabs and choices never show in another."""
        page, left = current(), self._place
        page.move(left, place)
        try:
            self._open(place)
        except Exception:
            page.move(place, left)
            raise
        page.memory["place"] = place

    def _open(self, place: str) -> None:
        kind, _, name = place.partition(":")
        home = partial(self._go, "home")
        screen: Panel | None = None
        if kind == "save" and Path(name) in library.paths():
            screen = ConsoleFrame(Session(name), home)
        elif kind == "new":
            screen = NewGame(self._named(name), self._tables, self._begin, home)
        elif kind == "odds":
            screen = OddsFrame(self._given, self._tables, home)
        if isinstance(self._screen, ConsoleFrame):
            self._screen.session.close()
        self._screen, self._place = screen, place

    def _resume(self, path: Path) -> None:
        try:
            self._go(f"save:{path}")
        except ChangedRules as changed:
            offer_rules(path, changed, partial(self._resume, path))

    def _begin(self, path: Path) -> None:
        left = self._place
        current().forget(f"save:{path}")  # A game that was put away may have had this file's name.
        self._resume(path)
        current().forget(left)

    def _try(self, name: str) -> None:
        game = self._named(name)
        sets, path = TableSets(game, self._tables), library.new_path(f"{game.title} example")
        if example := catalog.part(game, "example"):
            example.create(path)
        else:
            Session.create(path, game, tables=sets.folder(sets.default)).close()
        self._begin(path)

    def tick(self) -> bool:
        if self._screen:
            return self._screen.tick()
        if self._seats_shown and current().dialog and self._seats_shown.tick():
            return True
        return self._one_file.changed() or self._listed != self._listing()

    def explain(self, error: CompanionError) -> str:
        return recovery.problem_of(error) if isinstance(error, LostSave) else str(error)

    def render(self) -> h.Node:
        page = current()
        if (place := page.memory.get("place", self._first)) != self._place:
            with page.reporting():
                page.memory["place"] = "home"
                try:
                    self._open(place)
                    page.memory["place"] = place
                except ChangedRules as changed:
                    path = Path(place.partition(":")[2])
                    offer_rules(path, changed, partial(self._resume, path))
        if page.arrival.startswith(ADDRESS_START) and self._place != "odds":
            self._go("odds")
        back_or_forward = page.register(lambda place: self._go(str(place)))
        return h.div(data_key=self._place, data_screen=self._place, data_go=back_or_forward)[
            self._screen.render() if self._screen else self._home()
        ]

    def _home(self) -> h.Node:
        games = [self._game(name) for name in ([self._only] if self._only else catalog.PACKAGES)]
        odds = parts.card(
            "Odds",
            h.p["Exact odds for any dice, sliders for each game, and how those odds are derived."],
            h.div(".row.push")[controls.button("Open the odds dashboard", partial(self._go, "odds"))],
        )
        return [
            masthead("Companion", "Run the game. Know the odds. Keep the secrets."),
            h.main(".page.narrow")[
                self._saves() or (None if self._only else self._welcome()),
                h.h2["Start something new"],
                parts.grid(games, odds, width=300),
                None if self._only else self._one_file.cards(self._game),
            ],
        ]

    def _welcome(self) -> h.Node:
        """Shown until there is a game to continue."""
        game = catalog.game(name := next(iter(catalog.PACKAGES)))
        steps = [
            [
                "Press ",
                h.b["Start an example game"],
                f". You are the GM of {game.title}, with made-up players.",
            ],
            ["Try any button. Every step is saved, and ", h.b["Undo"], " takes it back."],
            ["Open ", h.b["Seats"], " for the players’ links. Each shows only what that player may know."],
        ]
        buttons = [
            controls.button("Start an example game", partial(self._try, name), tone="primary"),
            controls.button("I only want odds", partial(self._go, "odds")),
        ]
        listed = h.ol(".list")[(h.li[step] for step in steps)]
        return parts.card("New here?", listed, parts.row(buttons), mood="good")

    def _game(self, name: str) -> h.Node:
        game = self._named(name)
        buttons = [
            controls.button(
                "New game", partial(self._go, f"new:{name}"), tone="primary", name=f"New game: {game.title}"
            ),
            controls.button(
                "Try the example", partial(self._try, name), name=f"Try the example: {game.title}"
            ),
        ]
        return parts.card(game.title, h.p[game.blurb], h.div(".row.push")[buttons], mood="accent")

    def _saves(self) -> h.Node:
        paths = list(dict.fromkeys([*library.paths(), *library.gone()]))
        # A save that is seen for the first time gets its spare copy here, an original before any copy of it.
        troubles = {path: self._spare(path).trouble() for path in sorted(paths, key=lambda p: len(p.name))}
        self._listed = self._listing()
        saves = [library.summary(self._spare(path).path if troubles[path] else path) for path in paths]
        shown = [
            (path, save) for path, save in zip(paths, saves, strict=True) if self._only in (None, save.game)
        ]
        cards = [self._lost(trouble) for path, _ in shown if (trouble := troubles[path])]
        cards += [self._save(save) for path, save in shown if not troubles[path]]
        if not cards:
            return None
        older = cards[_SAVES_IN_SIGHT:]
        return [
            h.h2["Continue"],
            parts.grid(cards[:_SAVES_IN_SIGHT], width=420),
            parts.fold("Older games", parts.grid(older, width=420)) if older else None,
        ]

    def _lost(self, trouble: LostSave) -> h.Node:
        delete = recovery.delete_button(trouble.path, partial(current().forget, f"save:{trouble.path}"))
        return recovery.trouble_card(trouble, other=None if isinstance(trouble, Overwritten) else delete)

    def _save(self, save: library.Summary) -> h.Node:
        name = save.title
        if save.problem or not (save.one_file or save.game in catalog.PACKAGES):
            return parts.card(
                name, h.small[save.problem or f"This Companion has no game {save.game}."], mood="bad"
            )
        game = save.game.replace("_", " ").capitalize() if save.one_file else catalog.game(save.game).title
        file = "" if save.path.stem == name else f" · {save.path.name}"
        about = h.div[h.h3[name], h.small[f"{game} · {save.status}", h.br, recovery.played(save), file]]
        buttons = [
            controls.button(
                "Resume", partial(self._resume, save.path), tone="primary", name=f"Resume {name}"
            ),
            controls.button("Seats", partial(self._seats, save), name=f"Seats of {name}"),
            recovery.earlier_button(save),
            save.path.is_relative_to(data_folder())
            and controls.button("✕", partial(self._archive, save), tone="quiet", name=f"Put away {name}"),
        ]
        return parts.card(None, h.div(".save")[about, h.div(".row")[buttons]])

    def _archive(self, save: library.Summary) -> None:
        path = save.path
        warning = f"Its links stop working. The file moves to {path.parent / 'archive'}, and is not deleted."
        controls.confirm(f"Put away {save.title}?", warning, "Put it away", partial(library.archive, path))

    def _seats(self, save: library.Summary) -> None:
        admitting.give_own_links(session := Session(save.path))
        self._seats_shown = SeatsPanel(session)
        controls.open_dialog(f"Seats of {save.title}", self._seats_shown.render)

    def _listing(self) -> object:
        """Changes when a save is played, comes, goes or is written over."""
        return [(path, stamp_of(path), stamp_of(self._spare(path).path)) for path in library.paths()]
