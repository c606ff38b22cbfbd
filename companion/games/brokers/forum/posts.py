"""The moderator's posts, made from the log: one for the game thread and one for each player."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from companion.core import markup
from companion.core.events import Entry
from companion.core.game import View

Section = tuple[str, list[str]]
_HEADINGS = ("lockdown", "week", "victory")
#: Players have read these already, where they wrote them.
_UNPOSTED = ("message", "receipt")


@dataclass(frozen=True)
class Post:
    title: str
    sections: list[Section]

    @property
    def bbcode(self) -> str:
        blocks = (markup.bbcode_section(*section) for section in self.sections)
        return "\n\n".join([f"[b][u]{markup.bbcode(self.title)}[/u][/b]", *blocks]) + "\n"

    @property
    def markdown(self) -> str:
        blocks = (markup.markdown_section(*section) for section in self.sections)
        return "\n\n".join([f"## {markup.markdown(self.title)}", *blocks]) + "\n"


@dataclass(frozen=True)
class Edition:
    """Everything to send after one lockdown, or at the start."""

    title: str
    public: Post
    private: dict[str, Post]


def _sections(entries: Sequence[Entry], reader: Sequence[str]) -> list[Section]:
    """The public entries, or with a player's present and former names, their private ones."""
    sections: list[Section] = [("", [])]
    for entry in entries:
        if entry.kind in _HEADINGS:
            sections.append((entry.text, []))
        elif entry.kind in _UNPOSTED:
            continue
        elif (
            entry.scope == "private" and set(reader) & set(entry.audience)
            if reader
            else entry.scope == "public"
        ):
            if entry.kind == "role":
                # It opens with the name of whoever had the seat then.
                _, greeting, rest = entry.text.partition(", your role is ")
                sections[-1][1].append(f"{reader[0]}{greeting}{rest}")
                sections += [("Your orders", list(entry.data["powers"])), ("", [])]
            else:
                sections[-1][1].append(entry.text)
    return [(heading, lines) for heading, lines in sections if lines or (heading and not reader)]


def _edition(title: str, entries: Sequence[Entry], view: View, *, everyone: bool) -> Edition:
    private = {}
    for name, player in view["players"].items():
        sections = _sections(entries, [name, *player["former_names"]])
        if not player["removed"] and (sections or everyone):
            private[name] = Post(
                f"{title}: for {name}", sections or [("", ["There is no news for you alone."])]
            )
    return Edition(title, Post(f"Power Brokers: {title}", _sections(entries, [])), private)


def editions(log: Sequence[Entry], view: View) -> list[Edition]:
    """From the GM's whole log and view. If anything has happened since the last lockdown, it comes last.

    >>> from companion.saves import Session
    >>> with Session.create("court.companion", "brokers", seed=1) as session:
    ...     [edition.title for edition in editions(session.log(), session.view())]
    ['Week 1']
    """
    found, start = [], 0
    for index, entry in enumerate(log):
        if entry.kind == "posts":
            found.append(_edition(entry.data["title"], log[start:index], view, everyone=True))
            start = index
    latest = _edition(f"Week {view['week']} so far", log[start:], view, everyone=False)
    return [*found, latest] if latest.public.sections or latest.private else found


def history(log: Sequence[Entry]) -> Iterator[Section]:
    """Each week's actions, with why they worked or failed."""
    steps = (entry.data for entry in log if entry.kind == "step")
    for week, group in groupby(steps, lambda step: step["week"]):
        yield f"Week {week}", [f"{step['title']} — {step['verdict']}. {step['why']}" for step in group]


def reveal(log: Sequence[Entry], view: View) -> Post:
    """Every side, thread and order of the game, from the GM's log and view.

    >>> from companion.saves import Session
    >>> with Session.create("court.companion", "brokers", seed=1) as session:
    ...     reveal(session.log(), session.view()).title
    'Power Brokers: the full reveal'
    """
    cast = [
        f"{name}: {player['title']}, {player['alignment']}, {'alive' if player['alive'] else 'dead'}"
        for name, player in view["players"].items()
    ]
    threads = [
        f"{thread['title']}: {', '.join(thread['members'])}"
        + (f"; read in secret by {', '.join(thread['observers'])}" if thread["observers"] else "")
        for thread in view["threads"]
    ]
    ending = [entry.text for entry in log if entry.kind in ("victory", "reveal")]
    sections = [("", ending), ("The players", cast), ("The threads", threads), *history(log)]
    return Post("Power Brokers: the full reveal", [section for section in sections if section[1]])
