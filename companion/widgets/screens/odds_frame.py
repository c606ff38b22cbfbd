"""The odds dashboards of the dice and of each game, with each rulebook's claims."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import htpy as h

from companion.analysis.claims import Claim
from companion.core.dials import written
from companion.core.errors import CompanionError
from companion.core.files import Folder, table_files
from companion.core.names import find, fold
from companion.core.tables import TableFiles
from companion.play import catalog, game_files
from companion.widgets.dice.parts import ADDRESS_START
from companion.widgets.kit import controls, parts
from companion.widgets.kit.kept_inputs import KeptInputs
from companion.widgets.kit.masthead import masthead
from companion.widgets.kit.page import Panel, bring_into_view, current
from companion.widgets.screens.balance import BalancePanel
from companion.widgets.screens.derivation import Derivation, notebook_of
from companion.widgets.screens.dials import Dials
from companion.widgets.screens.table_sets import SAVED, TableSets

_DICE = "dice"
_VIEWS = {"dashboard": "Dashboard", "derivation": "Read the derivation"}
_VERDICTS: dict[str, tuple[str, parts.Mood]] = {
    "holds": ("✓ holds", "good"),
    "approximate": ("≈ approximate", "warn"),
    "false": ("✕ false", "bad"),
}


class _GameOdds(Panel):
    def __init__(self, game: object, tables: Folder | None) -> None:
        self._game, self._given = catalog.game(game), tables
        self._sets = TableSets(self._game, tables)
        self._choice = self._sets.default
        self._files: TableFiles = {}
        self._claims: Sequence[Claim] | None = None
        self._tables: Any = None
        self._dashboard: KeptInputs | None = None
        self._slid: Callable[[], Mapping[str, object]] = dict
        self._module = catalog.part(self._game, "dashboard")
        self._dials, self._editing = Dials(self._game, self._take_up), not self._module
        self._balance = BalancePanel(self._game, self._dials.edited_trial, self._try_out)
        self.keep(f"tables:{self._game.name}", "_choice", "_editing")

    def restored(self) -> None:
        if self._choice not in self._sets.labels:
            self._choice = self._sets.default

    def is_outdated(self) -> bool:
        return game_files.is_outdated(self._game)

    def _take_up(self, variant: str) -> None:
        self._sets, self._choice = TableSets(self._game, self._given), SAVED + variant

    def _keep_dials(self, values: Mapping[str, object]) -> None:
        self._dials.set(values)
        self._editing = True
        bring_into_view("Dials")

    def _try_out(self, cure: Any, reported: Any) -> None:
        self._editing = True
        self._dials.try_out(cure, reported)

    def _follow_tables(self) -> None:
        self._sets.watch(self._choice)
        files = self._dials.applied_to(table_files(self._game, self._sets.folder(self._choice)))
        if files != self._files:
            self._tables = self._game.load_tables(files)
            if self._module:
                dashboard = self._module.Dashboard(self._tables)
                dashboard.keep_dials = self._keep_dials
                self._slid = getattr(dashboard, "slid_dials", dict)
                self._dashboard = KeptInputs(self._game.name, dashboard)
            self._files, self._claims = files, None

    def tick(self) -> bool:
        panels = (self._dials, self._balance, self._dashboard)
        return self._sets.changed() or any(panel and panel.tick() for panel in panels)

    def _check_claims(self) -> None:
        self._claims = catalog.module(self._game.name, "claims").claims(self._tables)

    def render(self) -> h.Node:
        if not (self._module and notebook_of(self._game.name).is_file()):
            return self._odds()
        shown, tabs = controls.tabs(f"odds:{self._game.name}", _VIEWS, label="Views")
        return [tabs, Derivation(self._game.name).render() if shown == "derivation" else self._odds()]

    def _odds(self) -> h.Node:
        choose = partial(setattr, self, "_choice")
        picker = controls.select("tables", "Tables", self._sets.labels, self._choice, on_change=choose)
        heading = [h.div(".fields")[picker] if len(self._sets.labels) > 1 else None]
        try:
            self._follow_tables()
        except CompanionError as error:
            return [heading, parts.notice(str(error), "bad")]
        if not (dashboard := self._dashboard):
            return [heading, self._dials.render(), self._balance.render()]
        # Drawing puts the sliders back where they were left, and the banner must know of them.
        odds = dashboard.render()
        slid = {key: f"{written(value)} by its slider" for key, value in self._slid().items()}
        edits = ", ".join(f"{key} = {slid.get(key, value)}" for key, value in self._dials.edits.items())
        toggle = partial(setattr, self, "_editing", not self._editing)
        editable = catalog.part(self._game, "measures") is not None
        return [
            heading,
            editable and parts.row(controls.button("Edit dials", toggle, pressed=self._editing)),
            editable and self._editing and self._dials.render(),
            edits and parts.notice(f"The odds below are with edited dials: {edits}.", "warn"),
            odds,
            self._game.name in catalog.having("balance") and self._balance.render(),
            self._claims_card(bool(dashboard.inputs)),
        ]

    def _claims_card(self, has_inputs: bool) -> h.Node:
        if self._game.name not in catalog.having("claims"):
            return None
        title = "What the rule text claims"
        basis = f"These figures follow the tables “{self._sets.labels[self._choice]}”"
        basis += " with the edited dials" if self._dials.edits else ""
        note = parts.muted(f"{basis}, not the sliders and choices above." if has_inputs else f"{basis}.")
        if self._claims is None:
            check = controls.button("Check against these tables", self._check_claims)
            return parts.card(title, note, parts.row(check))
        rows: list[list[h.Node]] = [
            [
                c.claim,
                c.stated,
                [c.computed_text, " ", c.house and parts.house()],
                parts.badge(*_VERDICTS[c.verdict]),
            ]
            for c in self._claims
        ]
        return parts.card(title, note, parts.table(["Claim", "Stated", "Computed", "Verdict"], rows))


class OddsFrame(Panel):
    def __init__(
        self, only: object = None, tables: Folder | None = None, home: Callable[[], object] | None = None
    ) -> None:
        self._tables, self._home = tables, home
        self._titles = {_DICE: "Any dice"} | {
            name: catalog.game(name).title for name in catalog.having("dashboard")
        }
        # A game's file is not run until its tab is opened.
        self._titles |= {name: name.replace("_", " ").capitalize() for name in catalog.one_file_names()}
        self._games: dict[str, object] = {}
        if only and (not isinstance(only, str) or only.casefold().endswith(".py")):
            game = catalog.game(only)
            self._titles, self._games = {game.name: game.title}, {game.name: only}
        elif isinstance(only, str) and only and (fold(only) in map(fold, self._titles) or not home):
            name = find(only, self._titles, "odds dashboard")
            self._titles = {name: self._titles[name]}
        self._panels: dict[str, Panel] = {}

    def tick(self) -> bool:
        panel = self._panels.get(name := current().memory.get("odds", next(iter(self._titles))))
        if isinstance(panel, _GameOdds) and panel.is_outdated():
            del self._panels[name]
            return True
        return bool(panel and panel.tick())

    def _panel(self, name: str) -> Panel:
        if name != _DICE:
            return _GameOdds(self._games.get(name, name), self._tables)
        from companion.widgets.dice.dashboard import Dashboard

        return Dashboard()

    def _draw(self, name: str) -> h.Node:
        try:
            if name not in self._panels:
                self._panels[name] = self._panel(name)
        except CompanionError as error:  # A mistake in a game's file.
            return parts.notice(str(error), "bad")
        return self._panels[name].render()

    def render(self) -> h.Node:
        if current().arrival.startswith(ADDRESS_START):
            current().memory["odds"] = _DICE
        name, tabs = controls.tabs("odds", self._titles, label="Dashboards")
        return [
            masthead("Odds", self._titles[name], home=self._home),
            h.main(".page")[
                len(self._titles) > 1 and tabs,
                h.div(".stack", data_key=name)[current().guarded(partial(self._draw, name))],
            ],
        ]
