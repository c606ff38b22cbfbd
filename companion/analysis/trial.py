"""One game under one set of tables, with the simulated games that have been played to judge it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from companion.analysis.batches import Progress, check_count
from companion.analysis.bots.registry import make_bots
from companion.analysis.driver import chance_for, fingerprint, play_games
from companion.analysis.figures import Figure, mean_of
from companion.core.defaults import without_defaults
from companion.core.dials import with_dials
from companion.core.errors import Refusal
from companion.core.files import Folder, read_roster, table_files
from companion.core.game import AnyGame, Bot
from companion.core.sheets import Sheet, parse_delimited
from companion.core.tables import TableFiles
from companion.core.writing import aside
from companion.play import catalog
from companion.play.match import Match
from companion.rules.faults import blamed
from companion.rules.game import OneFileGame

T = TypeVar("T")
Bots = str | Sequence[str | Bot]
DEFAULT_GAMES = 1000


class Finished(NamedTuple):
    payoffs: tuple[Fraction, ...]
    moves: int
    fingerprint: int
    #: What a measure read from the game's last position.
    reading: float = 0

    @property
    def leaders(self) -> list[int]:
        """The seats with the highest payoff, unless all have the same."""
        least, most = min(self.payoffs), max(self.payoffs)
        return [seat for seat, payoff in enumerate(self.payoffs) if least < payoff == most]


def winners(games: Sequence[Finished]) -> list[list[int]] | None:
    """The seats that won each game, or None if the games give one score for the table, and no winner.

    Leaders win if their payoff is above 0. Where a payoff only says won or lost, all seats can win together.
    """
    is_scored = any(payoff not in (-1, 0, 1) for one in games for payoff in one.payoffs)
    if not is_scored:
        return [[seat for seat, payoff in enumerate(one.payoffs) if payoff == 1] for one in games]
    # Rivals who draw every game split a payoff of 1 between them.
    is_always_drawn = len({one.payoffs for one in games}) == 1 and sum(games[0].payoffs) == 1
    if not any(one.leaders for one in games) and not is_always_drawn:
        return None
    return [one.leaders if max(one.payoffs) > 0 else [] for one in games]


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
    #: What has been worked out already, and the fingerprints of the games in each simulation.
    known: dict[Hashable, Any] = field(default_factory=dict, init=False)
    played: dict[Hashable, Sequence[object]] = field(default_factory=dict, init=False)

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
        files = without_defaults(self.game, self.files) if isinstance(self.game, OneFileGame) else self.files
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
    def seats(self) -> Sequence[str]:
        return _begin(self.game, self.tables, self.roster, self.seed, 0).seats

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work that several measures share."""
        if key not in self.known:
            self.known[key] = work()
        result: T = self.known[key]
        return result

    def simulated(self, key: Hashable, play: Callable[[], T], prints: Callable[[T], Sequence[object]]) -> T:
        """A simulation that several measures share. `prints` tells its games from any that went otherwise."""
        games = self.once(key, play)
        if key not in self.played:
            self.played[key] = prints(games)
        return games

    @property
    def has_functions(self) -> bool:
        """Whether some of the bots are given as functions, and not by name."""
        return not isinstance(self.bots, str) and any(map(callable, self.bots or ()))

    def policy(self, default: str) -> str:
        """The one name in `bots`, for a game in which a single policy plays for the whole table."""
        if self.bots is None:
            return default
        names = set(map(str.strip, self.bots.split(",")) if isinstance(self.bots, str) else self.bots)
        if len(names) != 1 or not isinstance(name := names.pop(), str):
            raise Refusal(f"One policy plays the whole of {self.game.title}. Name one, such as {default}.")
        return name

    def games(
        self, bots: Bots | None = None, read: Callable[[Any, Any], Any] | None = None, stepwise: bool = False
    ) -> list[Finished]:
        """Whole games by these bots, or else the trial's, or else at random."""
        named = bots or self.bots or "random"
        key = named if isinstance(named, str) else tuple(named)

        def play() -> list[Finished]:
            seated = self.once(
                ("bots", key), lambda: make_bots(self.game, self.tables, len(self.seats), named)
            )
            return play_games(
                partial(_begin, self.game, self.tables, self.roster),
                seated,
                partial(_finished, read),
                self.n or DEFAULT_GAMES,
                self.seed,
                stepwise=stepwise,
                workers=self.workers,
                progress=self.progress,
            )

        return self.simulated((key, read), play, lambda games: [one.fingerprint for one in games])

    def mean_of(self, read: Callable[[Any, Any], Any], bots: Bots | None = None) -> Figure:
        """The mean of `read(state, tables)` at the end of a game."""
        return mean_of([one.reading for one in self.games(bots, read)])


def check_free(folder: Folder) -> Path:
    path = Path(folder)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise Refusal(
            f"{path} is already there{', with files in it' if path.is_dir() else ''}. Name a new folder."
        )
    return path


def _begin(game: AnyGame, tables: Any, roster: Sheet, seed: int, number: int) -> Match:
    return Match.begin(game, tables, roster, chance_for(seed, number))


def _finished(read: Callable[[Any, Any], Any] | None, match: Match) -> Finished:
    finished = Finished(tuple((match.result or {}).values()), len(match.steps), fingerprint(match))
    if read is None:
        return finished
    # A one-file game's measure is a method of its author's class.
    game, state = match.game, match.state
    try:
        reading = read(
            game.as_rules(match.tables, state) if isinstance(game, OneFileGame) else state, match.tables
        )
    except Exception as error:
        raise blamed(error, read) from None
    if not isinstance(reading, int | float | Fraction):
        raise Refusal(f"The measure {read.__name__} must give a number, not {reading!r:.60}.")
    return finished._replace(reading=float(reading))
