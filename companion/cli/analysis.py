"""The designer's commands."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.analysis.estimates import MAX_GAMES
from companion.cli.output import AsJson, say, say_json, say_table
from companion.cli.play import Tables
from companion.core.dials import settings_of
from companion.core.errors import Refusal
from companion.core.numbers import percent

if TYPE_CHECKING:
    from rich.progress import Progress

    from companion.analysis.estimates import Estimate
    from companion.analysis.notebook import Report
    from companion.analysis.trial import Trial

_QUIET_SECONDS = 10
GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or a .py file.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set a dial.")]
Bots = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="By seat: random, search, learned, best, or one of the game's own."),
]
Games = Annotated[int | None, typer.Option("-n", help=f"How many games, up to {MAX_GAMES:,}.")]
Players = Annotated[str | None, typer.Option(metavar="N|FILE", help="How many sit down, or a roster.")]
Names = Annotated[list[str] | None, typer.Option("--measure", metavar="NAME", help="Only this measure.")]
Output = Annotated[Path | None, typer.Option("-o", metavar="DIR", help="Save the variant, for --tables.")]


def check(
    path: Annotated[
        Path, typer.Argument(metavar="DIR|FILE", help="Tables, a roll table, a roster or a save.")
    ],
    as_json: AsJson = False,
) -> None:
    """Validate tables. An error names the file, row and field."""
    from companion.cli.checking import check_path

    reports = check_path(path)
    if as_json:
        say_json([{"checked": subject, "warnings": warnings} for subject, warnings in reports])
        return
    for subject, warnings in reports:
        say("\n".join([f"{subject}: valid", *(f"  Warning: {warning}" for warning in warnings)]))


def claims(
    game: Annotated[str | None, typer.Argument(help="Default: every game.")] = None,
    tables: Tables = None,
    as_json: AsJson = False,
) -> None:
    """Check each number that a rule text states against the tables."""
    from companion.cli.checking import games_in
    from companion.core.files import load_tables
    from companion.play import catalog

    names = [_offering(game, "claims")] if game else catalog.having("claims")
    if tables and not game:
        names = [name for name in games_in(Path(tables)) if name in names]
        if not names:
            raise Refusal(f"{tables} holds the tables of no game that makes claims.")
    found = {
        name: catalog.module(name, "claims").claims(load_tables(catalog.game(name), tables)) for name in names
    }
    if as_json:
        keys = ("claim", "stated", "computed", "verdict", "house")
        say_json(
            [{"game": name} | {key: getattr(c, key) for key in keys} for name in found for c in found[name]]
        )
        return
    for name, listed in found.items():
        rows = [(c.claim, c.stated, c.computed_text + (" *" if c.house else ""), c.verdict) for c in listed]
        say_table(catalog.game(name).title, ["Claim", "Stated", "Computed", "Verdict"], rows)
    if any(claim.house for listed in found.values() for claim in listed):
        say("* Rests on house values, which the rule text does not give.")


def _offering(game: str, part: str) -> str:
    from companion.play import catalog

    name = catalog.game(game).name
    if name not in catalog.having(part):
        raise Refusal(f"{name} has no “{part}”. These games have: {', '.join(catalog.having(part))}.")
    return name


def simulate(
    game: GameName,
    policy: Annotated[
        str | None, typer.Option(help="How a shipped game is played. Default: the first that it lists.")
    ] = None,
    bots: Bots = None,
    n: Games = None,
    seed: int = 0,
    tables: Tables = None,
    settings: Settings = None,
    players: Players = None,
    stepwise: Annotated[
        bool, typer.Option("--stepwise", help="Play each game as the console would.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Estimate a win rate or a score by playing many games."""
    if policy and bots:
        raise Refusal("Give --policy or --bots, not both.")
    with showing_progress("Starting") as tell:
        trial = _trial(
            game, tables, settings, bots=policy or bots, n=n, seed=seed, players=players, report=tell
        )
        simulator = trial.simulator(stepwise)
        if trial.game.own_files() is not None:
            simulator.seated  # noqa: B018 - A bot may have to teach itself first.
    with _progress(f"Playing {simulator.n:,} games", simulator.n) as bar:
        began = time.perf_counter()
        result = simulator.simulation(progress=partial(bar.advance, bar.task_ids[0]))
        seconds = time.perf_counter() - began
    estimate = result.estimate
    if as_json:
        parts = {
            title: {label: _counts(part) for label, part in rows.items()}
            for title, rows in result.breakdowns.items()
        }
        head = _counts(estimate) | {"seconds": seconds}
        played = {"policy": result.policy, "seed": seed, "measure": result.measure, "breakdowns": parts}
        say_json(head | played | {"mean": result.mean or [estimate.rate]})
        return
    say(f"{result!r}, in {seconds:.1f} s\n")
    for title, rows in result.breakdowns.items():
        say_table(
            title, ["", "Estimate", "95% interval"], [_row(label, part) for label, part in rows.items()]
        )
    for note in result.notes:
        say(note)


def _counts(estimate: "Estimate") -> dict[str, object]:
    return {"n": estimate.n, "wins": estimate.wins, "interval": estimate.interval}


def _row(label: str, estimate: "Estimate") -> tuple[str, str, str]:
    return label, percent(estimate.rate), " to ".join(map(percent, estimate.interval))


def _trial(game: str, tables: str | None, settings: list[str] | None, **sampling: Any) -> "Trial":
    from companion.analysis.trial import Trial

    return Trial.of(game, tables, settings_of(settings or ()), **sampling)


@contextmanager
def _progress(doing: str, total: int | None = None) -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        bar.add_task(doing, total=total)
        yield bar


@contextmanager
def showing_progress(doing: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that takes words on how far the work has come. A log gets a line now and then."""
    told = time.monotonic()

    def tell(text: str) -> None:
        nonlocal told
        bar.update(bar.task_ids[0], description=text)
        if bar.disable and time.monotonic() > told + _QUIET_SECONDS:
            told = time.monotonic()
            say(text, sys.stderr)

    with _progress(doing) as bar:
        yield tell


def _say_report(report: "Report", saved: Path | None = None) -> None:
    for headings, rows in report.sections():
        if rows:
            say_table("", headings, rows)
    for note in (*report.notes, *([f"Saved. Use it with --tables {saved}"] if saved else [])):
        say(note)


def _estimates(figures: Mapping[str, object]) -> dict[str, object]:
    from companion.analysis.estimates import UNBOUNDED, Estimate

    return {
        name: {"n": figure.n, "interval": None if figure.interval == UNBOUNDED else figure.interval}
        for name, figure in figures.items()
        if isinstance(figure, Estimate)
    }


def measures(
    game: GameName,
    names: Names = None,
    tables: Tables = None,
    settings: Settings = None,
    bots: Bots = None,
    n: Games = None,
    seed: int = 0,
    players: Players = None,
    as_json: AsJson = False,
) -> None:
    """Show the named figures of a game, exact or estimated."""
    from companion.analysis.measuring import measured

    with showing_progress("Measuring") as tell:
        trial = _trial(game, tables, settings, bots=bots, n=n, seed=seed, players=players, report=tell)
        found = measured(trial, names)
    if as_json:
        say_json(found)
    else:
        _say_report(found)


def dials(
    game: GameName,
    start: Annotated[str, typer.Argument(metavar="[TEXT]", help="Only names that hold this.")] = "",
    tables: Tables = None,
    as_json: AsJson = False,
) -> None:
    """List the numbers that --set and --vary can change."""
    from companion.core import dials as known

    found = {
        key: dial
        for key, dial in known.dials(_trial(game, tables, None).files).items()
        if start.casefold() in key.casefold() and (start or dial.is_number)
    }
    if as_json:
        say_json({key: dial.value for key, dial in found.items()})
    else:
        say("\n".join(f"{key} = {known.written(dial.value)}" for key, dial in found.items()) or "No dials.")


def compare(
    game: GameName,
    folders: Annotated[
        list[str] | None, typer.Argument(metavar="[DIR_A] [DIR_B]", help="One is set against the standard.")
    ] = None,
    names: Names = None,
    tables: Tables = None,
    settings: Settings = None,
    both: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Set a dial on both sides.")
    ] = None,
    bots: Bots = None,
    n: Games = None,
    seed: int = 0,
    players: Players = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Show how an edit moves a game's measures. --set changes the second side."""
    from companion.analysis import measuring
    from companion.analysis.trial import check_free

    sides: list[str | None] = [*([tables] if tables else []), *(folders or [])]
    if len(sides) > 2 or not (sides or settings):
        raise Refusal(
            "Compare two folders of tables, or one folder or --set KEY=VALUE with the standard ones."
        )
    if len(sides) < 2:
        # `--tables DIR --set ...` asks what the dials do to that folder.
        sides = [tables, tables] if tables and settings else [None, next(iter(sides), None)]
    if output:
        check_free(output)
    with showing_progress("Comparing") as tell:
        edits: dict[str, Any] = {"dials": settings_of(settings or ()), "both": settings_of(both or ())}
        found = measuring.compare(
            game, *sides, **edits, names=names, bots=bots, n=n, seed=seed, players=players, report=tell
        )
    saved = found.save(output) if output else None
    if not as_json:
        _say_report(found, saved)
        return
    said = {
        "estimated_changes": _estimates(found.changes),
        "same_games": found.same_games,
        "notes": found.notes,
    }
    say_json({"changed": found.changed, "measures": found.measures} | said)


def _pairs(words: list[str] | None, flag: str, form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words or ():
        if not (match := re.fullmatch(r"\s*([^<>=]+?)\s*([<>]?=)\s*(\S.*)", word)):
            raise Refusal(f"{flag} takes {form}, not “{word}”.")
        name, sign, value = match.groups()
        if name in pairs:
            raise Refusal(f"{flag} names {name} twice. A range is written LOW..HIGH.")
        pairs[name] = {"=": value, ">=": f"{value}..", "<=": f"..{value}"}[sign]
    return pairs


def tune(
    game: GameName,
    vary: Annotated[list[str] | None, typer.Option(metavar="KEY=LOW..HIGH", help="A dial to vary.")] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE=VALUE", help="Also LOW..HIGH, LOW.., ..HIGH, max or min."),
    ] = None,
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    output: Output = None,
    tables: Tables = None,
    settings: Settings = None,
    bots: Bots = None,
    n: Games = None,
    seed: int = 0,
    players: Players = None,
    tries: Annotated[int | None, typer.Option(help="The most settings to try. Default: 60 a dial.")] = None,
    tolerance: Annotated[str | None, typer.Option(help="How near to a VALUE is near enough.")] = None,
    as_json: AsJson = False,
) -> None:
    """Search for the dials that bring measures to their targets."""
    from companion.analysis.measuring import offered
    from companion.analysis.trial import check_free
    from companion.analysis.tuning import tuned

    spans, aims = _pairs(vary, "--vary", "KEY=LOW..HIGH"), _pairs(target, "--target", "MEASURE=VALUE")
    trial = _trial(game, tables, settings, bots=bots, n=n, seed=seed, players=players)
    # Several may follow one flag. A name tells which flag a word belongs to.
    for name, value in _pairs(more, "Each of --vary and --target", "NAME=VALUE").items():
        (aims if name in offered(trial, [name]) else spans)[name] = value
    if output:
        check_free(output)
    with _progress("Trying settings") as bar:

        def tried(done: int, total: int) -> None:
            bar.update(bar.task_ids[0], completed=done, total=total)

        found = tuned(trial, spans, aims, tries, tolerance, tried)
    saved = found.save(output) if output else None
    if as_json:
        said = {"estimates": _estimates(found.measures.figures), "notes": found.notes}
        say_json({"best": found.best, "measures": found.measures, "met": found.met} | said)
    else:
        _say_report(found, saved)
