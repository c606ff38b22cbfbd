"""The commands by name, and the one place where an error becomes a message and an exit code."""

import errno
import io
import os
import re
import sys
from collections.abc import Sequence

import typer

from companion.cli import (
    analysis,
    balance,
    dice,
    fight,
    keeping,
    play,
    post,
    presets,
    printing,
    servers,
    solve,
    tables,
)
from companion.cli.output import say
from companion.core.errors import CompanionError

REFUSED = 2
# Negative numbers are words, not options: `do SAVE set prestige -5`.
_FREE_WORDS = {"ignore_unknown_options": True}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(servers.serve)
app.command()(servers.lab)
app.command()(play.new)
app.command(context_settings=_FREE_WORDS)(play.do)
for command in (play.show, play.undo, play.redo, play.seats, play.export, play.adopt):
    app.command()(command)
app.command()(play.recap)
app.command()(fight.fight)
app.command()(fight.sheet)
app.command()(post.deadline)
app.command()(post.news)
for keeper in (keeping.backup, keeping.restore, keeping.delete):
    app.command()(keeper)
app.command(context_settings=_FREE_WORDS)(dice.roll)
app.command(context_settings=_FREE_WORDS)(dice.odds)
app.command()(presets.presets)
app.command()(tables.convert)
app.command()(analysis.check)
app.command()(analysis.claims)
for designing in (analysis.simulate, analysis.dials, analysis.measures, analysis.compare, analysis.tune):
    app.command()(designing)
app.command()(balance.report)
app.command()(solve.solve)
app.command("print")(printing.print_cards)


@app.callback()
def _about() -> None:
    """Run a tabletop game, get its exact odds, and show each player only what they may know.

    With no command, the same as `companion serve`.
    """


def _explained(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{error.filename or 'The output'} could not be written in full: the disk is full."
    return f"{error.filename or 'The system refused'}: {error.strerror or error}."


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] != "--help"):
        words.insert(0, "serve")
    if words[0] in ("roll", "odds"):
        # The parser would take the n of `-min(d4,d6)` for the option -n. The notation ignores a space.
        words = [f" {word}" if re.fullmatch(r"-(?!-|n\d*$).*n.*", word) else word for word in words]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise use a code page that has no “−” or “♠”.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code = app(words, prog_name="companion", standalone_mode=False)
    except (CompanionError, typer.TyperException) as error:
        # Typer's own `str` leaves out which argument it means.
        say(getattr(error, "format_message", error.__str__)(), sys.stderr)
        code = REFUSED
    except OSError as error:
        # A full disk, above all. Python would fail again on its way out, flushing the same output.
        if sys.__stdout__ and sys.stdout is sys.__stdout__:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())
        say(_explained(error), sys.stderr)
        code = REFUSED
    sys.exit(code or 0)
