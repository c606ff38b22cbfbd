"""A game's rules on plain tuples, which is what solvers, searching bots and the default screens work with."""

import inspect
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Any

from companion.core.defaults import DIALS, RETIRED
from companion.core.errors import Refusal, TableError
from companion.core.events import GM
from companion.core.game import AnyGame
from companion.core.names import MAX_PLAYERS, find
from companion.core.tables import TableFiles, parse_toml, validate
from companion.core.words import counted, listed, spoken
from companion.rules.blueprint import Blueprint
from companion.rules.cards import Cards, cards_of, sheets_of
from companion.rules.faults import GameFileError, blamed
from companion.rules.listing import Move, Together, offers_of
from companion.rules.machine import Machine, Observation
from companion.rules.packing import Packed
from companion.rules.state import Codec, Recall, Trace
from companion.rules.wording import text_of, with_values

#: The bots that every game with packed rules has. Each is the module of its name in `analysis.bots`.
SHARED_BOTS = ("random", "search", "learned", "best")
#: Those that take a budget, as in `search:1000`, and the largest: simulations, and seconds of self-play.
BUDGETS = {"search": 1_000_000, "learned": 3600}
_NAMES = ("Ilse", "Marlow", "Odile", "Tancred", "Wren", "Zofia")


class PackedRules:
    """A capability. The state of a game that declares it is a `companion.rules.state.State`."""

    def __init__(self, blueprint: Blueprint, *, in_file: bool = False) -> None:
        self.blueprint, rules = blueprint, blueprint.rules
        words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|_", " ", rules.__name__)
        self.title = re.sub(r" (The|Of|And|In|To)(?= )", lambda small: small[0].lower(), words)
        about = vars(rules).get("__doc__") or (in_file and blueprint.names.get("__doc__"))
        #: The rules in words, as far as the file gives them.
        self.about = inspect.cleandoc(about or "")
        self._machines: list[Machine] = []

    def __getstate__(self) -> dict[str, Any]:
        return {"blueprint": self.blueprint, "title": self.title, "about": self.about, "_machines": []}

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.blueprint)

    def machine(self, tables: Any, players: int | Sequence[str] | None = None) -> Machine:
        """The rules under these tables, for these players or so many, by default the fewest."""
        counts = self.blueprint.rules.player_counts
        count = counts[0] if players is None else players if isinstance(players, int) else len(players)
        # Where names do not reach the rules, one machine, and so one solution, serves any players.
        names = (
            tuple(players) if isinstance(players, Sequence) and self.blueprint.spoken_with else _names(count)
        )
        for machine in self._machines:
            if machine.tables is tables and machine.names == names:
                return machine
        if count not in counts:
            allowed = ", ".join(map(str, counts[:-1])) + " or " if len(counts) > 1 else ""
            raise Refusal(f"{self.title} is for {allowed}{counted(counts[-1], 'player')}, not {count}.")
        self._machines = [Machine(self.blueprint, tables, names), *self._machines[:3]]
        return self._machines[0]

    def sheets(self, tables: Any = None) -> list[tuple[str, str, Cards]]:
        """Each dial that is cards: its name, the name of its table file, and the cards of these tables."""
        found = sheets_of(self.blueprint.rules.Tables() if tables is None else tables)
        return [(name, f"{name}.csv", cards) for name, cards in found.items()]

    def load_tables(self, files: TableFiles) -> Any:
        sheets = {
            name: cards.under(files[file], files.get(RETIRED + file, ""))
            for name, file, cards in self.sheets()
            if file in files
        }
        try:
            dials = parse_toml(files.get(DIALS, ""), DIALS)
            cards_of(tables := validate(self.blueprint.rules.Tables, dials | sheets, file=DIALS))
            return tables
        except TableError:
            raise
        except Exception as error:
            raise blamed(error) from None

    def files_of(self, tables: Any) -> TableFiles:
        """These tables as files, with a roster of the fewest players."""
        import tomlkit

        names = _names(self.blueprint.rules.player_counts[0])
        values = tables.model_dump(mode="json", exclude_none=True)
        sheets = {file: cards.sheet.text for _, file, cards in self.sheets(tables)}
        return {DIALS: tomlkit.dumps(values), **sheets, "roster.csv": "\n".join(["player", *names, ""])}

    def in_words(self, tables: Any) -> list[tuple[str, list[str]]]:
        """The rules as far as the file gives them: headings, each with its paragraphs.

        A dial's name in braces stands for its value.
        """
        dials = {name: text_of(value) for name, value in tables if not isinstance(value, Cards)}
        helps = {rule.title: rule.help.given for rule in self.blueprint.moves.values()}
        paragraphs = [" ".join(text.split()) for text in self.about.split("\n\n") if text]
        moves = [f"{title}: {help}" for title, help in helps.items() if help and isinstance(help, str)]
        written = " ".join(paragraphs + moves)
        values = [f"{spoken(name)}: {value}" for name, value in dials.items() if f"{{{name}}}" not in written]
        sections = ("", paragraphs), ("Moves", moves), ("Settings", values)
        return [
            (heading, [with_values(text, tables) for text in texts]) for heading, texts in sections if texts
        ]

    def bot_names(self) -> list[str]:
        return list(dict.fromkeys([*SHARED_BOTS, *self.blueprint.bots]))

    def discreet(self, error: GameFileError, seat: str) -> GameFileError:
        """An error's details may hold what is hidden, so a player learns only where it is."""
        if seat == GM or self.blueprint.is_open:
            return error
        brief = GameFileError(f"{error.place}: a rule failed. The GM can make this move to see why.")
        brief.in_full = error
        return brief


def find_bot(text: str, names: Iterable[str]) -> tuple[str, int | None]:
    """A bot's name, and any budget after it."""
    name, colon, budget = text.partition(":")
    name = find(name.strip(), names, "bot")
    if not colon:
        return name, None
    if name not in BUDGETS:
        raise Refusal(f"Only {listed(BUDGETS)} take a budget, as in search:1000.")
    if not (budget.strip().isdecimal() and len(budget) < 10 and 1 <= int(budget) <= BUDGETS[name]):
        raise Refusal(
            f"The budget of {name} is a whole number from 1 to {BUDGETS[name]:,}, not “{budget[:40]}”."
        )
    return name, int(budget)


@cache
def _names(players: int) -> tuple[str, ...]:
    return tuple(
        _NAMES[at] if at < len(_NAMES) else f"Player {at + 1}" for at in range(min(players, MAX_PLAYERS + 1))
    )


def packed_rules(game: AnyGame) -> PackedRules:
    if not (rules := game.capability(PackedRules)):
        raise Refusal(
            f"Only a game in one file can be solved, and {game.title} is not one. "
            f"See what bots and measures say of it: companion measures {game.name}"
        )
    return rules


@lru_cache(maxsize=4096)
def outlook(machine: Machine, position: Packed) -> tuple[tuple[Fraction, ...] | None, tuple[Move, ...]]:
    """A position's result, or else its moves."""
    payoffs = machine.result(position)
    return payoffs, tuple(machine.moves(position)) if payoffs is None else ()


def observations(machine: Machine, seat: int, history: Recall, since: int = 0) -> tuple[Observation, ...]:
    """What a seat has seen, but for the first `since` steps."""
    steps: list[Any] = history(since - 1) if since else [None, *history(0)]
    return tuple(_observation(machine, seat, before, step) for before, step in pairwise(steps))


@lru_cache(maxsize=4096)
def _observation(machine: Machine, seat: int, before: Trace | None, step: Trace) -> Observation:
    offered: tuple[Move, ...] = ()
    if before and step.words:
        with suppress(GameFileError):  # Edited rules may fail on a position of the past.
            _, offered = outlook(machine, before.position)
    offers = offers_of(before.position[0], offered) if before else {}
    move = next((move for move in offered if move == step.words), None)
    if isinstance(move, Together):
        picks = {at: own for at, words in step.picks for own in offers.get(at, ()) if own == words}
        move = move.picking(picks)
    # Under edited rules, a move of the past may no longer be one. What it said might then be a secret.
    said = step.said if move or not step.words else step.said._replace(text="")
    return machine.observation(seat, offers, move, said, step.position)
