"""`companion.report`, which stands here because it may set the games of saves beside those of bots."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from companion.analysis.balance.arena import Played, Point, Sample
from companion.analysis.balance.choices import choices_of
from companion.analysis.balance.page import BalanceReport
from companion.analysis.balance.playtests import Playtests
from companion.analysis.balance.study import Study
from companion.analysis.bots.registry import Bots
from companion.analysis.progress import Reporter, quiet
from companion.analysis.trial import Trial
from companion.core.commands import Command
from companion.core.dials import written
from companion.core.errors import CompanionError, Refusal
from companion.core.files import Folder
from companion.core.names import MAX_PLAYERS
from companion.core.words import counted
from companion.play.position import Position
from companion.rules.packed_rules import PackedRules
from companion.rules.turn import Turn
from companion.saves.paths import SUFFIX
from companion.saves.session import Session

#: A step of a save: its command, and the position after it.
_Steps = list[tuple[Command, Position]]


def _point(rules: PackedRules, before: Position, command: Command) -> Point | None:
    state = before.state
    turn = Turn(rules.machine(before.tables, state.players), state)
    with suppress(CompanionError):  # It was no move.
        mover, move = before.game.read(turn, command)  # type: ignore[attr-defined]
        if move in (offered := turn.waiting.get(mover, ())):
            return Point(
                state.players.index(mover), {one: choices_of(rules.blueprint, one) for one in offered}, move
            )
    return None


def _sample(steps: _Steps, payoffs: Mapping[str, Any]) -> Sample:
    sample, length = Sample(), 0
    for (_, before), (command, after) in pairwise(steps):
        if (rules := after.game.capability(PackedRules)) and after.state.moves_made > before.state.moves_made:
            length += 1
            if before.game is after.game and (point := _point(rules, before, command)):
                sample.count(point)
    sample.games.append(Played(tuple(map(float, payoffs.values())), length))
    return sample


def _games(session: Session) -> Iterator[_Steps]:
    """A game in one file may have been played again in the same save. Of any other only the end counts."""
    if not session.game.capability(PackedRules):
        yield [(Command(("",)), session.position())]
        return
    for _, steps in groupby(session.history(), lambda step: step[1].state.game_number):
        yield list(steps)


def read_playtests(trial: Trial, place: Folder) -> Playtests:
    """From a folder of saves, or from one save. None is changed."""
    if not (folder := Path(place)).exists():
        raise Refusal(f"There is no folder {folder} to read saves from.")
    found, left_out, met = Playtests(), Counter[tuple[str, str]](), set[object]()
    edited = 0
    for path in sorted(folder.glob(f"*{SUFFIX}")) if folder.is_dir() else [folder]:
        try:
            with Session(path, read_only=True) as session:
                if session.game.title != trial.game.title:
                    left_out["save", "of another game"] += 1
                    continue
                games = [(steps, (session.origin, number)) for number, steps in enumerate(_games(session))]
        except CompanionError as error:
            cause = str(error).splitlines()[0].split(". ")[0].removesuffix(".")  # The rest is how to mend it.
            found.notes.append(f"{path.name} was left out: {cause}.")
            continue
        for steps, origin in games:
            last = steps[-1][1]
            story = origin, last.state.model_dump_json(exclude={"trail"})
            if not (payoffs := last.game.result(last.tables, last.state)):
                left_out["game", "unfinished"] += 1
            elif any(at.game.seated_bots(at.state) for _, at in steps):
                left_out["game", "with a bot in a seat"] += 1
            elif story in met:
                left_out["game", "copied from another save"] += 1
            else:
                met.add(story)
                found.samples.setdefault(len(payoffs), Sample()).add(_sample(steps, payoffs))
                edited += last.tables != trial.tables
    if edited:
        found.notes.append(f"Counted, but played with other rules or tables: {counted(edited, 'game')}.")
    if left_out:
        found.notes.append(
            f"Left out: {', '.join(f'{counted(n, noun)} {why}' for (noun, why), n in left_out.items())}."
        )
    return found


def _counts(players: object) -> list[int]:
    """`3`, `"2..4"`, `"2,4"` or `range(2, 5)`."""
    if players is None:
        return []
    text = ",".join(map(str, players)) if isinstance(players, range | list | tuple) else str(players)
    spans = [
        re.fullmatch(r"\s*(\d{1,3})\s*(?:(?:\.\.|[-–])\s*(\d{1,3})\s*)?", part) for part in text.split(",")
    ]
    counts = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0) for span in spans]
    if not all(span and span[0] >= 1 and span[-1] <= MAX_PLAYERS for span in counts):
        raise Refusal(
            f"The players are a number or a range from low to high, such as 3 or 2..4, not “{text[:40]}”."
        )
    return sorted(set().union(*counts))


def report(
    game: Any,
    *,
    players: object = None,
    bots: Bots | None = None,
    n: int | None = None,
    seed: int = 0,
    tables: Folder | None = None,
    dials: Mapping[str, object] | None = None,
    saves: Folder | None = None,
    workers: int = -1,
    progress: Reporter = quiet,
) -> BalanceReport:
    """Who wins, how long it takes, and what each card and move causes. The first of the `bots` plays.

    >>> found = report("pig", bots="hold_at_20", dials={"goal": 20}, n=200, workers=1)
    >>> found.games.shape, list(found.choices.move)
    ((200, 7), ['hold', 'roll'])
    """
    trial = Trial.of(game, tables, dials, bots=bots, n=n, seed=seed, workers=workers, report=progress)
    study = Study(trial, _counts(players))
    command = [str(game) if isinstance(game, str | Path) else trial.game.name]
    command += ["--tables", str(tables)] if tables else []
    command += [word for key, value in (dials or {}).items() for word in ("--set", f"{key}={written(value)}")]
    command += ["--players", str(study.counts[0])] if players else []
    command += ["-n", str(n)] if n else []
    return BalanceReport.of(study, command, None if saves is None else read_playtests(trial, saves))
