"""A game's rules on plain tuples, which is what solvers, searching bots and the default screens work with."""

import inspect
import re
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from companion.core.defaults import DIALS
from companion.core.errors import Refusal, TableError
from companion.core.events import GM
from companion.core.tables import TableFiles, read_toml
from companion.core.words import counted
from companion.rules.blueprint import Blueprint
from companion.rules.faults import GameFileError, blamed
from companion.rules.machine import Machine, Move, Sighting
from companion.rules.packing import Packed
from companion.rules.state import Codec, Footprint, Recall

#: The bots that every game with packed rules has.
SHARED_BOTS = ("random", "search", "best")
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

    def machine(self, tables: Any, players: int | None = None) -> Machine:
        """The rules under these tables, by default for the fewest players."""
        counts = self.blueprint.rules.player_counts
        players = counts[0] if players is None else players
        for machine in self._machines:
            if machine.tables is tables and machine.players == players:
                return machine
        if players not in counts:
            allowed = ", ".join(map(str, counts[:-1])) + " or " if len(counts) > 1 else ""
            raise Refusal(f"{self.title} is for {allowed}{counted(counts[-1], 'player')}, not {players}.")
        self._machines = [Machine(self.blueprint, tables, players), *self._machines[:3]]
        return self._machines[0]

    def load_tables(self, files: TableFiles) -> Any:
        try:
            return read_toml(files, DIALS, self.blueprint.rules.Tables)
        except TableError:
            raise
        except Exception as error:
            raise blamed(error) from None

    def files_of(self, tables: Any) -> TableFiles:
        """These tables as files, with a roster of the fewest players."""
        import tomlkit

        seats = range(self.blueprint.rules.player_counts[0])
        names = [_NAMES[seat] if seat < len(_NAMES) else f"Player {seat + 1}" for seat in seats]
        values = tables.model_dump(mode="json", exclude_none=True)
        return {DIALS: tomlkit.dumps(values), "roster.csv": "\n".join(["player", *names, ""])}

    def bot_names(self) -> list[str]:
        return list(dict.fromkeys([*SHARED_BOTS, *self.blueprint.bots]))

    def discreet(self, error: GameFileError, seat: str) -> GameFileError:
        """An error's details may hold what is hidden, so a player learns only where it is."""
        if seat == GM or not self.blueprint.has_secrets:
            return error
        return GameFileError(f"{error.place}: a rule failed. The GM can make this move to see why.")


@lru_cache(maxsize=4096)
def outlook(machine: Machine, position: Packed) -> tuple[tuple[Fraction, ...] | None, tuple[Move, ...]]:
    """A position's result, or else its moves."""
    payoffs = machine.result(position)
    return payoffs, tuple(machine.moves(position)) if payoffs is None else ()


def sightings(machine: Machine, seat: int, history: Recall, since: int = 0) -> tuple[Sighting, ...]:
    """What a seat has seen, but for the first `since` steps."""
    steps: list[Any] = history(since - 1) if since else [None, *history(0)]
    return tuple(_sighting(machine, seat, before, step) for before, step in pairwise(steps))


@lru_cache(maxsize=4096)
def _sighting(machine: Machine, seat: int, before: Footprint | None, step: Footprint) -> Sighting:
    offered: tuple[Move, ...] = ()
    if before and step.words:
        with suppress(GameFileError):  # Edited rules may fail on a position of the past.
            _, offered = outlook(machine, before.position)
    move = next((move for move in offered if move == step.words), None)
    # Under edited rules, a move of the past may no longer be one. What it said might then be a secret.
    text = step.text if move or not step.words else ""
    return machine.sighting(seat, before.position[0] if before else None, offered, move, text, step.position)
