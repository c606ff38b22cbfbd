"""A short game written out as each seat hears it. The page under docs/ is the test's expected output."""

import os
import shlex
from pathlib import Path

from companion.core.events import GM, PUBLIC
from companion.core.markup import markdown
from companion.saves.export import outline

PAGES = Path(__file__).parents[2] / "docs" / "playthroughs"


def check_playthrough(session, introduction, steps, seats):
    """Play `steps` of `(seat, words)` or `(seat, words, dice)`, then show the view of each of `seats`.

    To accept a change, run the test with COMPANION_REWRITE=1.
    """
    lines = [f"# {session.game.title}: a playthrough", "", introduction, "", "## The start", ""]
    lines += _told(session.log())
    for seat, words, *dice in steps:
        before = len(session.log())
        session.do(words, seat=seat, dice=dice[0] if dice else None)
        command = words if isinstance(words, str) else shlex.join(words)
        thrown = f" with the dice {', '.join(map(str, dice[0]))}" if dice else ""
        lines += ["", f"## {'The GM' if seat == GM else seat}: `{command}`{thrown}", ""]
        lines += _told(session.log()[before:]) or ["Nobody is told anything."]
    for seat in seats:
        view = [f"{'  ' * depth}{text}" for depth, text in outline(session, seat)]
        lines += ["", f"## In the end, as {seat} sees it", "", "```text", *view, "```"]
    page, text = PAGES / f"{session.game.name}.md", "\n".join(lines) + "\n"
    if os.environ.get("COMPANION_REWRITE"):
        PAGES.mkdir(exist_ok=True)
        page.write_text(text, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == text


def _told(entries):
    def who(entry):
        return "Everyone" if PUBLIC in entry.audience else ", ".join(entry.audience) or "GM only"

    return [f"- **{markdown(who(entry))}:** {markdown(entry.text)}" for entry in entries]
