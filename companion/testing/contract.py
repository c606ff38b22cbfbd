"""What every game must do. Subclass `GameContract` as `TestContract` in the game's own tests."""

import csv
import io
import json
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.core.files import table_files
from companion.core.game import Words
from companion.core.sheets import Sheet
from companion.core.tables import read_sheet
from companion.play import catalog
from companion.rules.packed_rules import PackedRules
from companion.rules.version import Version
from companion.saves import Session, export
from companion.testing.evening import check_evening_secrets, shared_step
from companion.testing.random_play import HOSTILE, random_step
from companion.testing.screen import Screen
from companion.testing.secrecy import New, Secret, assert_same_to_outsiders, snapshot
from companion.testing.twins import choosing_twins, redealt_twins, seeded_twins


class GameContract:
    """Saves, undo, overrides, screens and secrecy, checked along random play.

    >>> class TestContract(GameContract):
    ...     game = "kuhn_poker"  # or the path of your own file
    """

    game: str | Path = ""
    steps = 25

    def secrets(self, new: New) -> Iterator[Secret]:
        """Yield `(first, second, outsiders)` for each kind of secret. `new(...)` is `Session.create`.

        A one-file game needs none written: its `Own` and `Hidden` fields and secret moves say what they are.
        """
        first, second = new(), new()
        if not (packed := first.game.capability(PackedRules)):
            raise NotImplementedError
        second.do(second.position().shared(["note", "A secret of the GM's."]))
        yield first, second, [PUBLIC, *first.position().players]
        if any(rule.together for rule in packed.blueprint.moves.values()):
            yield from choosing_twins(new)
        if not packed.blueprint.is_open:
            yield from seeded_twins(packed, new)
        if packed.blueprint.has_secrets:
            yield from redealt_twins(packed, new)

    @pytest.fixture
    def new(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[New]:
        """Saves that are thrown away, with a data folder that is too."""
        game = catalog.game(self.game)
        if (version := game.capability(Version)) and version.digest:
            monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))
        sessions: list[Session] = []

        def create(seed: int = 1, **arguments: Any) -> Session:
            sessions.append(
                Session.create(tmp_path / f"{len(sessions)}.companion", game, seed=seed, **arguments)
            )
            return sessions[-1]

        yield create
        for session in sessions:
            session.close()

    def play(self, session: Session, seed: int) -> Iterator[tuple[str, Words]]:
        luck = random.Random(seed)
        for number in range(self.steps):
            if not (step := random_step(session, luck)):
                assert number, "random play found no legal command"
                return
            yield step

    @pytest.mark.parametrize("seed", [1, 2])
    def test_a_save_loads_as_it_was_left(self, new: New, seed: int) -> None:
        session = new(seed)
        for _ in self.play(session, seed):
            with Session(session.path) as loaded:
                assert snapshot(loaded) == snapshot(session)
                assert json.loads(json.dumps(loaded.view())) == session.view()

    def test_undo_and_redo_retrace_every_step(self, new: New) -> None:
        session = new()
        history = [snapshot(session)]
        history += [snapshot(session) for _ in self.play(session, 3)]
        for earlier in history[-2::-1]:
            session.undo()
            assert snapshot(session) == earlier
        assert not session.can_undo()
        for later in history[1:]:
            session.redo()
            assert snapshot(session) == later

    def test_undo_reload_and_preview_never_change_a_roll(self, new: New) -> None:
        session = new()
        for seat, words in self.play(session, 4):
            after = snapshot(session)
            session.undo()
            with Session(session.path) as loaded:
                previewed = loaded.preview(words, seat=seat).events
                assert loaded.do(words, seat=seat).events == previewed
            assert snapshot(session) == after

    def test_a_refused_command_changes_nothing(self, new: New, tmp_path: Path) -> None:
        session, luck, refused = new(), random.Random(5), 0
        junk = ["", "-1", "0", "99999999999999999999", "nobody", "=", "x=y", "²", HOSTILE, "at", "to"]
        for seat, words in self.play(session, 5):
            with Session(shutil.copy(session.path, tmp_path / "copy")) as copy:
                for _ in range(6):
                    mangled, cut = list(words), luck.randrange(len(words))
                    mangled[cut : cut + luck.randint(0, 2)] = luck.sample(junk, luck.randint(0, 2))
                    before = copy.path.read_bytes(), snapshot(copy)
                    try:
                        copy.do(
                            mangled, seat=luck.choice([seat, seat, GM, PUBLIC, *copy.position().players[:1]])
                        )
                    except Refusal:
                        refused += 1
                        assert (copy.path.read_bytes(), snapshot(copy)) == before
        assert refused

    def test_an_override_takes_effect_is_logged_and_can_be_undone(self, new: New) -> None:
        session = new()
        at, before = session.position(), snapshot(session)
        for item in session.game.overrides(at.tables, at.state):
            if item.kind != "number":
                continue
            present = int(item.default or 0)
            value = present - 1 if present == item.high else present + 1
            try:
                session.do(at.shared(["set", item.name, str(value)]))
            except Refusal:
                # A one-file game does not say what range a field has, so its rules may not go on from there.
                if not session.game.capability(PackedRules):
                    raise
                assert snapshot(session) == before
                continue
            now = session.position()
            after = {field.name: field.default for field in session.game.overrides(now.tables, now.state)}
            assert after[item.name] == value, item.name
            assert str(value) in session.log(kinds=["override"])[-1].text
            assert not session.log(PUBLIC, kinds=["override"])
            assert session.view()
            session.undo()
            assert snapshot(session) == before

    def test_a_secret_makes_no_difference_to_outsiders(self, new: New) -> None:
        cases = 0
        for first, second, outsiders in self.secrets(new):
            assert_same_to_outsiders(first, second, outsiders)
            cases += 1
        assert cases

    def test_a_note_makes_no_difference_to_any_player(self, new: New) -> None:
        first, second = new(), new()
        second.do(second.position().shared(["note", "The butler did it."]))
        for seat, words in self.play(first, 6):
            second.do(words, seat=seat)
        assert_same_to_outsiders(first, second, [PUBLIC, *first.position().players[:3]])

    def test_what_an_evening_hides_makes_no_difference_to_outsiders(self, new: New) -> None:
        check_evening_secrets(new(), new())

    def test_every_screen_draws_at_every_step_and_names_stay_text(self, new: New) -> None:
        example = read_sheet(table_files(new().game), "roster.csv")
        name = example.records(["player"])[0][1]["player"]
        rows = [[HOSTILE if cell == name else cell for cell in cells] for _, cells in example.rows]
        session = new(players=Sheet.of("roster", rows))
        screens = [Screen.console(session), Screen.board(session, PUBLIC), Screen.board(session, HOSTILE)]
        for _ in self.play(session, 7):
            for screen in screens:
                screen.page.tick()
                assert screen.error is None
                assert "<img src=x" not in screen.page.html
        for tab in ("Tools", "Seats"):
            assert screens[0].press(tab).error is None
        assert '[b]"' not in export(session, GM, "bbcode")
        assert "<img src=x>" not in export(session, GM, "md")
        cells = [cell for row in csv.reader(io.StringIO(export(session, GM, "csv"))) for cell in row]
        assert not any(cell.startswith("=") for cell in cells)

    def test_a_players_page_loads_no_scientific_library(self, new: New) -> None:
        session = new()
        for player in session.position().players[:1]:
            for line in ("track Might 2", "keep Attack d20+Might"):
                shared_step(session, line, player)
            shared_step(session, "ask public 2d6")
        script = (
            f"from companion.play import catalog; catalog.PACKAGES.update({catalog.PACKAGES})\n"
            "import sys; from companion.widgets import board; page = board(*sys.argv[1:])._page\n"
            "assert page.message is None, page.message\n"
            "heavy = {'numpy', 'scipy', 'sympy', 'networkx', 'matplotlib', 'joblib'}\n"
            "print(sorted(heavy & set(sys.modules)))"
        )
        words = [sys.executable, "-c", script, str(session.path), session.position().players[0]]
        run = subprocess.run(
            words, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        )
        assert run.stdout.strip() == "[]", run.stderr
