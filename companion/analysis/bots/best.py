"""The `best` bot, and its book: best play as arrays, which are quick to load and to send to a worker."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from companion.analysis.bots.kept import Kept
from companion.analysis.bots.search import position_in
from companion.analysis.progress import Reporter, quiet
from companion.analysis.solve.merging import Merging
from companion.core.game import AnyGame, View, Words
from companion.rules.faults import OffBook
from companion.rules.machine import Machine
from companion.rules.packed_rules import packed_rules
from companion.rules.packing import Packed

if TYPE_CHECKING:
    from companion.analysis.solve.solving import Solution

#: Part of each kept book's name. Keys are made from reprs, so raise it when that of a position, a move or
#: what a seat has seen changes.
_FORMAT = 4
_BOOKS_KEPT, _WORTH_KEEPING = 8, 5000
#: Text in quotes comes first, so that it is passed over whole.
_WHOLE = re.compile(
    r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|Fraction\((-?\d+), 1\)|(?<=\d)\.0\b|True|False"""
)
_TRUTHS = {"True": "1", "False": "0"}


def _key(known: object) -> bytes:
    """Equal numbers must give equal keys, and a save may hand back 1 for True, 1.0 or a fraction."""
    text = repr(known)
    if "." in text or "F" in text or "T" in text:
        text = _WHOLE.sub(lambda match: match[1] or match[2] or _TRUTHS.get(match[0], ""), text)
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()


class Book(NamedTuple):
    #: The sorted keys of what a seat may know when it is to move, and where the moves of each begin.
    keys: Any
    firsts: Any
    shares: Any
    worths: Any
    #: What its positions leave out: the `score` and `sorts_dicts` of a `Merging`.
    left_out: Any

    def look_up(self, known: object, count: int) -> tuple[list[float], list[float]] | None:
        key = np.frombuffer(_key(known), dtype="<u8")[0]
        if (at := self.keys.searchsorted(key)) == len(self.keys) or self.keys[at] != key:
            return None
        moves = slice(self.firsts[at], self.firsts[at] + count)
        return self.shares[moves].tolist(), self.worths[moves].tolist()


def _written(solution: "Solution") -> Book:
    from companion.analysis.solve.solving import HiddenSolution, OpenSolution

    known: Sequence[object]
    left_out = [0, 0]
    if isinstance(solution, OpenSolution):
        found, left_out = solution.found, [solution.merging.score, solution.merging.sorts_dicts]
        known, firsts, worths = solution.graph.positions, found.first_moves[:-1], found.worths
        shares = np.zeros(len(worths))
        shares[(firsts + found.best)[np.diff(found.first_moves) > 0]] = 1
    else:
        assert isinstance(solution, HiddenSolution)
        plays = solution.found.plays
        known = [tuple(decision) for decision in plays]
        firsts = np.cumsum([0, *(len(decision.moves) for decision in plays)])[:-1]
        shares, worths = (np.array([n for play in plays.values() for n in play[part]]) for part in (0, 1))
    keys = np.frombuffer(b"".join(map(_key, known)), dtype="<u8")
    order = keys.argsort()
    return Book(
        keys[order], firsts[order].astype(np.int32), shares.astype(np.float32), worths, np.array(left_out)
    )


@lru_cache(maxsize=4)
def _shelf(machine: Machine) -> list[Book]:
    return []


def book_of(game: AnyGame, machine: Machine, report: Reporter = quiet) -> Book:
    """Solve the game, unless that has been done here before."""
    if shelf := _shelf(machine):
        return shelf[0]
    kept = Kept(game, "solved", _BOOKS_KEPT, _FORMAT, machine.tables, machine.names)
    if arrays := kept.read():
        shelf.append(Book(**arrays))
    else:
        from companion.analysis.solve.solving import solve_machine

        shelf.append(_written(solve_machine(machine, report)))
        if len(shelf[0].keys) > _WORTH_KEEPING:
            kept.write(shelf[0]._asdict())
    return shelf[0]


_merging = lru_cache(maxsize=8)(Merging)


def _look_up(
    machine: Machine, book: Book, position: Packed, count: int
) -> tuple[list[float], list[float]] | None:
    merging = _merging(machine, *book.left_out.tolist())
    if not (found := book.look_up(merging.plain(position), count)):
        return None
    return found[0], [worth + merging.scores(position)[position[0]] for worth in found[1]]


def advice(
    machine: Machine, book: Book, view: Any, moves: Sequence[Words]
) -> tuple[list[float], list[float]] | None:
    """How often best play makes each move, and what each is worth, from a seat's view alone.

    An override can lead where play never does. With something hidden there is then no answer.
    """
    if not machine.blueprint.is_open:
        return book.look_up((view.seat, view.observations, tuple(moves)), len(moves))
    position = position_in(machine, view)
    for known in (book, *_shelf(machine)[1:]):
        if found := _look_up(machine, known, position, len(moves)):
            return found
    from companion.analysis.solve.solving import solve_from

    _shelf(machine)[:] = [book, _written(solve_from(machine, {position: Fraction(1)}))]
    return _look_up(machine, _shelf(machine)[1], position, len(moves))


@dataclass(frozen=True)
class Best:
    game: AnyGame
    tables: Any
    #: Those for whom the book is written. Moves and what is told may hold players' names.
    names: tuple[str, ...]
    book: Book

    def __call__(self, view: View, moves: Sequence[Words], luck: Random) -> Words:
        if len(moves) == 1:
            return moves[0]
        machine = packed_rules(self.game).machine(self.tables, view["players"])
        book = self.book if machine.names == self.names else book_of(self.game, machine)
        if found := advice(machine, book, view, moves):
            return luck.choices(moves, found[0])[0]
        raise OffBook("Perfect play is not known here: an override or an edit has led where play never does.")


def make(game: AnyGame, tables: Any, players: int, report: Reporter = quiet) -> Best:
    machine = packed_rules(game).machine(tables, players)
    return Best(game, tables, machine.names, book_of(game, machine, report))
