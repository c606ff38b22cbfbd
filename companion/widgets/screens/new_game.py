"""Setting up a game: its name, tables, settings and roster."""

from collections.abc import Callable
from pathlib import Path

import htpy as h

from companion.core.commands import Field
from companion.core.errors import CompanionError
from companion.core.files import Folder, table_files
from companion.core.game import AnyGame
from companion.core.names import MAX_NAME
from companion.core.sheets import parse_delimited
from companion.saves import Session, library
from companion.widgets.kit import controls, parts
from companion.widgets.kit.masthead import masthead
from companion.widgets.kit.page import Panel
from companion.widgets.screens.roster import RosterEditor
from companion.widgets.screens.table_sets import STANDARD, TableSets
from companion.widgets.seat.forms import field_input

_TITLE = Field("game-title", "Name of this game", optional=True, high=MAX_NAME)
_SEED = Field("game-seed", "Seed", "number", optional=True, help="The same seed gives the same rolls.")


class NewGame(Panel):
    def __init__(
        self,
        game: AnyGame,
        tables: Folder | None,
        started: Callable[[Path], object],
        home: Callable[[], object],
    ) -> None:
        self._game, self._started, self._home = game, started, home
        self._sets = TableSets(game, tables)
        self._roster = RosterEditor(game)
        self._choose(self._sets.default)
        self.keep(f"new:{game.name}", "_wanted")

    def restored(self) -> None:
        self._choose(self._wanted if self._wanted in self._sets.labels else self._sets.default)

    def _choose(self, choice: str) -> None:
        self._wanted: str = choice
        self._problem = ""
        self._sets.watch(choice)
        try:
            self._use(choice)
        except CompanionError as error:
            self._use(STANDARD)
            self._problem = f"Your edited tables cannot be used, so Standard is chosen instead. {error}"

    def tick(self) -> bool:
        if changed := self._sets.changed():
            self._choose(self._wanted)
        return changed

    def _use(self, choice: str) -> None:
        files = table_files(self._game, self._sets.folder(choice))
        tables = self._game.load_tables(files)
        self._settings = self._game.dial_fields(files) or self._game.settings(tables)
        self._title = self._game.title_under(tables)
        self._roster.offer(parse_delimited(files["roster.csv"], "roster.csv"))
        self._choice = choice

    def _start(self, values: controls.Values) -> None:
        title = _TITLE.parse(values.get(_TITLE.name)) or self._title
        path = library.new_path(title)
        Session.create(
            path,
            self._game,
            title=title,
            seed=_SEED.parse(values.get(_SEED.name)),
            players=self._roster.sheet(),
            tables=self._sets.folder(self._choice),
            settings={
                item.name: values[item.name] for item in self._settings if values.get(item.name, "") != ""
            },
        ).close()
        self._started(path)

    def render(self) -> h.Node:
        tables = controls.select(
            "game-tables", "Tables", self._sets.labels, self._choice, on_change=self._choose
        )
        fields = [
            controls.text(_TITLE.name, _TITLE.label, placeholder=self._title),
            tables if len(self._sets.labels) > 1 else None,
            [field_input(item) for item in (*self._settings, _SEED)],
        ]
        setup = controls.form(
            f"new:{self._game.name}",
            self._problem and h.div(role="alert")[parts.notice(self._problem, "bad")],
            h.div(".fields")[fields],
            parts.row(controls.submit("Start the game", self._start)),
        )
        return [
            masthead(self._title, "New game", home=self._home),
            h.main(".page")[parts.card("Set up", setup), parts.card("Roster", self._roster.render())],
        ]
