"""A mistake in a game's file, told by its line and without a traceback."""

import ctypes
import linecache
import re
import sys
import sysconfig
import threading
import time
import traceback
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from companion.core.errors import CompanionError, Refusal
from companion.core.paths import TooManyPaths
from companion.rules.base import Rules

#: Seconds of processor time after which one call of a rule is taken to be an endless loop.
PATIENCE = 5
#: A module that calls rules sets this global, which is how the watchdog knows a rule when it sees one.
CALLS_RULES = "CALLS_RULES"
_OURS = str(Path(__file__).resolve().parents[1])
_LIBRARIES = (_OURS, sysconfig.get_path("stdlib"), "<frozen", "<string>")
#: The files that hold games, even where they lie among the libraries.
GAME_FILES: set[str] = set()


class GameFileError(CompanionError):
    """A mistake in a one-file game."""

    def __init__(self, problem: str, file: str = "", line: int | None = None) -> None:
        self.problem, self.file, self.line = problem, file, line
        place = Path(file).name + (f", line {line}" if line else "")
        self.place = place
        source = linecache.getline(file, line).strip() if line else ""
        super().__init__((f"{place}: {problem}" if file else problem) + (f"\n    {source}" if source else ""))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.file, self.line)


class OffBook(Refusal):
    """With something hidden, best play is known only where the rules alone can lead."""


class Endless(Exception):
    """Raised inside a rule that runs on and on."""


def fault_in(function: Any, problem: str) -> GameFileError:
    """A mistake that lies with a function as a whole, told at its `def`."""
    code = getattr(function, "__code__", None)
    if code is None:
        return GameFileError(problem)
    line = code.co_firstlineno
    for later in range(line, line + 12):
        if linecache.getline(code.co_filename, later).lstrip().startswith(f"def {code.co_name}"):
            return GameFileError(problem, code.co_filename, later)
    return GameFileError(problem, code.co_filename, line)


def is_authors(file: str) -> bool:
    return file in GAME_FILES or not (file.startswith(_LIBRARIES) or "site-packages" in file)


def blamed(error: BaseException, function: Any = None) -> CompanionError:
    """What to raise in place of an error that came out of the author's code."""
    frames = traceback.extract_tb(error.__traceback__)
    # Whatever the dice refuse as they are thrown is about the GM's own dice, and no fault of the file.
    if isinstance(error, GameFileError | TooManyPaths) or (
        isinstance(error, Refusal) and frames[-1].name == "_make"
    ):
        return error
    if isinstance(error, SyntaxError) and error.filename:
        return GameFileError(f"{type(error).__name__}: {error.msg}.", error.filename, error.lineno)
    problem = _described(error)
    if own := [frame for frame in frames if is_authors(frame.filename)]:
        return GameFileError(problem, own[-1].filename, own[-1].lineno)
    return fault_in(function, problem)


def _described(error: BaseException) -> str:
    if isinstance(error, Endless):
        return f"this was still running after {PATIENCE} seconds or more, so it seems never to end."
    if isinstance(error, CompanionError):
        return str(error)
    text = f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ").removesuffix(".") + "."
    if isinstance(error, AttributeError) and (error.name is None or isinstance(error.obj, Rules)):
        return f"{text} A field of the state is declared in the class with its type, as in “pot: int = 0”."
    if isinstance(error, TypeError) and re.search(r"Roll\b|\.roll\(\)", text):
        return f"{text} Dice are rolled and read as in “chance.roll('Attack', 2, 6).total”."
    return text


def _running_rule(frame: FrameType | None) -> FrameType | None:
    """The innermost call of a rule on a thread's stack."""
    while frame and frame.f_back:
        if CALLS_RULES in frame.f_back.f_globals and is_authors(frame.f_code.co_filename):
            return frame
        frame = frame.f_back
    return None


def _watch() -> None:
    began: dict[FrameType, float] = {}
    while True:
        time.sleep(1)
        now, earlier, began = time.process_time(), began, {}
        for thread, top in sys._current_frames().items():
            if rule := _running_rule(top):
                began[rule] = earlier.get(rule, now)
                # A file's imports may take a while.
                patience = 4 * PATIENCE if rule.f_code.co_name == "<module>" else PATIENCE
                if now - began[rule] > patience - 1:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(Endless)
                    )


@cache
def start_watchdog() -> None:
    """Break off any rule that loops for ever. Looking in once a second costs the rules nothing."""
    threading.Thread(target=_watch, name="companion-watchdog", daemon=True).start()
