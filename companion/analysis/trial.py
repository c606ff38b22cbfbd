"""One game under one set of tables, with the simulated games that have been played to judge it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from companion.analysis.bots.registry import Bots, each_of
from companion.analysis.by_seat import BySeat, Finished, Playouts, Reader
from companion.analysis.estimates import Estimate, check_count, mean_of
from companion.analysis.progress import Reporter, quiet
from companion.analysis.simulator import Progress, Simulator
from companion.core.defaults import without_defaults
from companion.core.dials import with_dials
from companion.core.errors import Refusal
from companion.core.files import Folder, read_roster, table_files
from companion.core.game import AnyGame
from companion.core.sheets import Sheet, parse_delimited
from companion.core.tables import TableFiles
from companion.core.writing import aside
from companion.play import catalog
from companion.rules.packed_rules import PackedRules

T = TypeVar("T")
Games = TypeVar("Games")


@dataclass(frozen=True)
class Trial:
    """What a measure is given. Trials with one seed meet the same luck, whatever their tables."""

    game: AnyGame
    files: TableFiles
    #: How many games an estimate plays, by whom, and with which roster. None leaves each to the game.
    n: int | None = None
    bots: Bots | None = None
    players: Sheet | None = None
    seed: int = 0
    workers: int = -1
    progress: Progress | None = None
    report: Reporter = quiet
    #: What has been worked out already, and the fingerprints of the games in each simulation.
    known: dict[Hashable, Any] = field(default_factory=dict, init=False)
    fingerprints: dict[Hashable, Sequence[object]] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        game: Any,
        tables: Folder | None = None,
        dials: Mapping[str, object] | None = None,
        *,
        players: int | Folder | None = None,
        **sampling: Any,
    ) -> Self:
        """`game` is a name, a .py file or a `Rules` class."""
        rules = catalog.game(game)
        files = with_dials(table_files(rules, tables), dials or {})
        trial = cls(rules, files, players=None if players is None else read_roster(players), **sampling)
        if trial.n is not None:
            check_count(trial.n)
        trial.tables  # noqa: B018 - Bad tables are refused before any work.
        return trial

    def under(self, dials: Mapping[str, object]) -> Self:
        return replace(self, files=with_dials(self.files, dials))

    def save(self, folder: Folder) -> Path:
        """Write the table files to a new or empty folder, all of them or none."""
        path = check_free(folder)
        standard = table_files(self.game)
        # Files left out go on following the standard ones, but `--tables` needs at least one.
        edited = [name for name, text in self.files.items() if text != standard.get(name)] or self.files
        files = self.files if self.game.own_files() is None else without_defaults(self.game, self.files)
        try:
            with aside(path) as draft:
                draft.mkdir()
                for name in edited:
                    (draft / name).write_bytes(files[name].encode())
        except OSError as error:
            raise Refusal(f"The variant was not saved in {path}: {error.strerror}.") from None
        return path

    @cached_property
    def tables(self) -> Any:
        return self.game.load_tables(self.files)

    @cached_property
    def roster(self) -> Sheet:
        return self.players or parse_delimited(self.files["roster.csv"], "roster.csv")

    @cached_property
    def is_playable(self) -> bool:
        """Whether bots can play the game move by move, which takes a seat that is to act."""
        return bool(self.game.capability(PackedRules) or self.by_seat().begin(0).to_act)

    def by_seat(self, bots: Bots | None = None, read: Reader | None = None, stepwise: bool = False) -> BySeat:
        kind = Playouts if self.game.capability(PackedRules) else BySeat
        simulator = kind(
            self.game, self.roster, self.tables, bots or self.bots, self.n, self.seed, stepwise, read
        )
        simulator.report_to = self.report
        return simulator

    def simulator(self, stepwise: bool = False) -> Simulator[Any]:
        """The game's own, unless it has none or a function is to take a seat."""
        module = catalog.part(self.game, "simulate")
        if module and not any(map(callable, each_of(self.bots or ()))):
            if self.players:
                raise Refusal(f"The policies of {self.game.title} seat their own players.")
            own: Simulator[Any] = module.SIMULATOR(self.tables, self.bots, self.n, self.seed, stepwise)
            return own
        if not self.is_playable:
            others = ", ".join(catalog.having("simulate"))
            raise Refusal(f"{self.game.name} has no “simulate”. These games have: {others}.")
        return self.by_seat(stepwise=stepwise)

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work that several measures share."""
        if key not in self.known:
            self.known[key] = work()
        result: T = self.known[key]
        return result

    def _played(self, key: Hashable, simulator: Simulator[Games]) -> Games:
        games = self.once(key, lambda: simulator.play(self.workers, self.progress))
        if key not in self.fingerprints:
            self.fingerprints[key] = simulator.fingerprints(games)
        return games

    def own_games(self, kind: type[Simulator[Games]], policy: Bots, usual: int) -> Games:
        """The games of a game's own simulator: `usual` of them, unless the trial says how many."""
        simulator = kind(self.tables, policy, self.n or usual, self.seed)
        return self._played(simulator.policy, simulator)

    def games(self, bots: Bots | None = None, read: Reader | None = None) -> list[Finished]:
        """Whole games by these bots, or else the trial's, or else at random."""
        simulator = self.by_seat(bots, read)
        simulator.is_compared = True
        return self._played((*each_of(simulator.bots), read), simulator)

    def mean_of(self, read: Reader, bots: Bots | None = None) -> Estimate:
        """The mean of `read(state, tables)` at the end of a game."""
        return mean_of([one.reading for one in self.games(bots, read)])


def check_free(folder: Folder) -> Path:
    path = Path(folder)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise Refusal(
            f"{path} is already there{', with files in it' if path.is_dir() else ''}. Name a new folder."
        )
    return path
