"""`companion solve`."""

import sys
import time
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli.analysis import Players, Settings
from companion.cli.output import AsJson, say, say_json, say_table
from companion.cli.play import Tables, open_save
from companion.core.errors import Refusal
from companion.core.numbers import percent

if TYPE_CHECKING:
    from companion.analysis.progress import Reporter
    from companion.analysis.solve.solving import Solution, Worth

_DECISIONS_SHOWN, _DECISIONS_IN_JSON = 30, 1000


def solve(
    game: Annotated[str, typer.Argument(metavar="GAME|SAVE", help="A one-file game, or a save of one.")],
    settings: Settings = None,
    tables: Tables = None,
    players: Players = None,
    at: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Rank the moves where a field is so.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give the value of a game under best play, and the best move anywhere."""
    from rich.console import Console

    from companion.core.dials import settings_of
    from companion.saves.database import is_save

    if any("=" not in word for word in at or ()):
        raise Refusal("--at takes FIELD=VALUE, such as --at pot=12 --at scores=30,45.")
    from_save = Path(game).is_file() and is_save(Path(game))
    if from_save and (settings or tables or players or at):
        raise Refusal("A save is solved as it stands, without --set, --tables, --players or --at.")
    console = Console(stderr=True)
    with console.status("Solving") as status:
        report = status.update if console.is_terminal else _every_few_seconds()
        if from_save:
            solution, here = _of_save(Path(game), report)
        else:
            solution, here = _of_game(game, tables, settings_of(settings or ()), players, at or (), report)
    answer = {key: getattr(solution, key) for key in ("value", "exact", "states", "method", "notes")}
    if as_json:
        say_json(answer | _details(solution, here))
    else:
        _say(solution, here)


#: A position as its mover sees it, and what each move there is worth.
Here = tuple[Mapping[str, Any], Sequence["Worth"]] | None


def _every_few_seconds() -> "Reporter":
    """Progress for a log or a pipe, where a line cannot be redrawn."""
    due = [time.monotonic() + 5]

    def report(text: str) -> None:
        if time.monotonic() > due[0]:
            due[0] = time.monotonic() + 5
            say(text, sys.stderr)

    return report


def _of_game(
    game: str,
    tables: str | None,
    dials: Mapping[str, str],
    players: str | None,
    at: Sequence[str],
    report: "Reporter",
) -> tuple["Solution", Here]:
    from companion.analysis.solve import solving
    from companion.core.files import read_roster
    from companion.core.names import find
    from companion.core.tables import read_players
    from companion.play import catalog
    from companion.rules.overriding import with_value
    from companion.rules.packed_rules import packed_rules

    found = catalog.game(game)
    rules = packed_rules(found)
    count = None if players is None else len(read_players(read_roster(players)))
    if at and not rules.blueprint.is_open:
        raise Refusal(
            "With something hidden, the best move depends on all that a seat has seen. Solve a save."
        )
    changes = [
        (find(key, rules.blueprint.fields, "field"), value)
        for key, _, value in (word.partition("=") for word in at)
    ]
    solution = solving.solve(found, tables, dials=dials, players=count, progress=report)
    if not isinstance(solution, solving.OpenSolution) or (len(solution.starts) > 1 and not at):
        return solution, None
    fields = solution.machine.fields(solution.graph.positions[0])
    for key, value in changes:
        fields = with_value(fields, key, value, rules.codec, solution.machine.cards)
    return solution, (fields, solution.moves(**{key: fields[key] for key, _ in changes}))


def _of_save(save: Path, report: "Reporter") -> tuple["Solution", Here]:
    from companion.analysis.solve import solving
    from companion.analysis.solve.equilibrium import Decision
    from companion.rules.packed_rules import packed_rules

    with open_save(save, read_only=True) as session:
        at = session.position()
    solution = solving.solve_machine(packed_rules(at.game).machine(at.tables, at.players), report)
    position = at.state.position
    fields = solution.machine.view(position, position[0])
    if not (waiting := at.game.to_act(at.tables, at.state)):
        return solution, (fields, [])
    if not isinstance(solution, solving.HiddenSolution):
        return solution, (fields, solution.moves(**fields))
    view: Any = at.game.view(at.tables, at.state, waiting[0])
    moves: Any = tuple(at.game.moves(at.tables, at.state, waiting[0]))
    fields = solution.machine.view(position, view.seat)
    decision = Decision(view.seat, view.observations, moves)
    if decision not in solution.found.plays:
        raise Refusal(
            "An override or an edit has taken this game where play never leads, so no move is best."
        )
    return solution, (fields, solution.worths(decision))


def _listed(worths: Sequence["Worth"]) -> list[dict[str, Any]]:
    return [{"move": str(worth.move), "value": worth.value, "share": worth.share} for worth in worths]


def _details(solution: "Solution", here: Here) -> dict[str, Any]:
    if here:
        fields, worths = here
        best = str(max(worths, key=lambda worth: worth.share).move) if worths else None
        return {"at": fields, "best": best, "moves": _listed(worths)}
    decisions = list(islice(solution.strategy(), _DECISIONS_IN_JSON + 1))
    rows = [
        {"seat": seat, "sees": fields, "after": after, "moves": _listed(worths)}
        for seat, fields, after, worths in decisions[:_DECISIONS_IN_JSON]
    ]
    return {"strategy": rows, "strategy_is_whole": len(decisions) <= _DECISIONS_IN_JSON}


def _number(value: Fraction | float | None) -> str:
    if value is None:
        return "unknown"
    rounded = f"{float(value):z.6f}"
    if not isinstance(value, Fraction) or value.denominator > 10**30:
        return rounded
    return str(value) if value.denominator == 1 else f"{value} ({rounded})"


def _fields(fields: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in fields.items() if name != "turn")


def _say(solution: "Solution", here: Here) -> None:
    kind = "exact" if solution.exact else "in floating point"
    say(f"Solved by {solution.method}, {kind}, over {solution.states:,} states.")
    for seat, value in enumerate(solution.value):
        say(f"  Seat {seat}: {_number(value)}")
    say("\n".join([*solution.notes, ""]))
    if here and not here[1]:
        say("The game is over there, so there is no move.")
    elif here:
        rows = [
            (str(worth.move), _number(worth.value), percent(worth.share) if worth.share else "")
            for worth in sorted(here[1], key=lambda worth: (-worth.share, -(worth.value or 0)))
        ]
        say(f"Seat {here[0]['turn']} is to move, at {_fields(here[0])}")
        say_table("", ["Move", "Worth to that seat", "Best play makes it"], rows)
    else:
        decisions = list(islice(solution.strategy(), _DECISIONS_SHOWN + 1))
        plays = [
            (
                str(seat),
                _fields(fields),
                ", ".join(after),
                ", ".join(f"{w.move} {percent(w.share)}" for w in worths if w.share > 1e-9),
            )
            for seat, fields, after, worths in decisions[:_DECISIONS_SHOWN]
        ]
        title = (
            "Best play" if len(decisions) <= _DECISIONS_SHOWN else f"The first {_DECISIONS_SHOWN} decisions"
        )
        say_table(title, ["Seat", "Sees", "After", "Plays"], plays)
