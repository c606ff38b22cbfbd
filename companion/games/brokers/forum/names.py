"""Players' names as a forum shows them and as people shorten them."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from companion.core.events import Entry
from companion.core.game import View
from companion.core.names import MAX_NAME, MAX_PLAYERS, fold
from companion.games.brokers.rules.moderator import renaming

ATTRIBUTE = r"""(?:[= ](?:"[^"\n]{0,200}"|[^\]>\n"]){0,300}?)?"""
_FORMATTING = re.compile(
    r"[\[<]/?(?:b|i|u|strong|em|p|br|hr|span|div|colou?r|size|font|cent(?:er|re)|left|right|url|user|mention"
    rf"|spoiler|area|list|\*|highlight|h[1-6]|indent){ATTRIBUTE}/?[\]>]",
    re.IGNORECASE,
)
_VOTE_TAG = re.compile(r"\[(?:v|vote)\]|\[(uv|unv|unvote)/?\]|\[/(v|vote|uv|unv|unvote)\]", re.IGNORECASE)
_NOISE = str.maketrans(dict.fromkeys("*_@", " ") | dict.fromkeys("\\\u200b\u200e\u200f\u2060\ufeff\xad", ""))
_APOSTROPHES = str.maketrans("´`ʼ′", "''''")
_NAME_END = re.compile(r"'s?(?!\w)|[.,;:!?()\[\]]| [—–-] | (?:guards?|2nd|second|castle|in|at|to|from)(?!\w)")
_SEPARATOR = re.compile(r" ?(?:(?:[,;&+/]|and(?!\w)) ?)+")


class Name(NamedTuple):
    """A name as it was written, and whom it may mean, likeliest first."""

    written: str
    candidates: tuple[str, ...] = ()
    #: Whether there is one candidate and no need to ask.
    sure: bool = False

    @property
    def player(self) -> str | None:
        return self.candidates[0] if self.sure else None


def plain(text: str) -> str:
    """Text without its markup. Names go through this too, so that both compare alike."""
    text = _VOTE_TAG.sub(lambda tag: " . unvote: " if tag[1] else " . " if tag[2] else " . vote: ", text)
    return fold(_FORMATTING.sub(" ", text).translate(_APOSTROPHES).translate(_NOISE))


class Roster:
    def __init__(self, view: View, log: Sequence[Entry] = ()) -> None:
        self.known: dict[str, list[str]] = {}
        #: The former names that may have been another person's.
        self.replaced: set[str] = set()
        news = {entry.text for entry in log if entry.kind == "news"}
        for name, player in view["players"].items():
            names = [*player["former_names"], name]
            while len(names) > 1 and renaming(*names[-2:]) in news:
                names.pop()
            self.replaced.update(map(plain, names[:-1]))
            for alias in (name, *player["former_names"]):
                self.known.setdefault(plain(alias) or fold(alias), []).append(name)

    def _name(self, written: str, keys: list[str], sure: bool) -> Name:
        players = tuple(dict.fromkeys(player for key in keys for player in self.known[key]))
        return Name(written, players, sure and len(players) == 1)

    def exact(self, text: str) -> Name | None:
        return self._name(text, [text], True) if text in self.known else None

    def guess(self, written: str) -> Name:
        """A shortening that fits one player is taken. A misspelling is only ever a suggestion."""
        if name := self.exact(written):
            return name
        for part in dict.fromkeys((written, written.partition(" ")[0])):
            if starts := [key for key in self.known if part and f" {part}" in f" {key}"]:
                return self._name(part, starts, len(part) >= 3 and part == written)
            if close := difflib.get_close_matches(part, self.known, n=3):
                return self._name(part, close, False)
        return Name(written)

    def author(self, written: str) -> Name:
        """A spectator called Ash must not be taken for Ashgrove."""
        return self.exact(written) or self.guess(written)._replace(written=written, sure=False)

    def take(self, text: str) -> tuple[Name, str]:
        """The name that a text begins with, and what follows it."""
        whole = [key for key in self.known if text.startswith(key) and not text[len(key) :][:1].isalnum()]
        text = text if whole else text.lstrip("\"'([ ")
        ends = (match.start() for match in (_NAME_END.search(text), re.search(" and |[&+/]", text)) if match)
        written = text[: min(ends, default=len(text))][:MAX_NAME].rstrip('" ')
        if not whole:
            return self.guess(written), text[len(written) :]
        key = max(whole, key=len)
        longer = [other for other in self.known if len(written) > len(key) and other.startswith(written)]
        return self._name(written if longer else key, [*longer, key], True), text[len(key) :]

    def take_all(self, text: str) -> tuple[tuple[Name, ...], str]:
        """The list of names that a text begins with, and what follows it."""
        names = []
        for _ in range(MAX_PLAYERS):
            name, text = self.take(text)
            names.append(name)
            gap = _SEPARATOR.match(text)
            text = text[gap.end() :] if gap else text.strip()
            if not text or not (gap or any(map(text.startswith, self.known))):
                break
        return tuple(names), text

    def is_list(self, line: str) -> bool:
        """Whether a line holds players' names and nothing else."""
        parts = _SEPARATOR.split(line.removesuffix("."))
        return line in self.known or (any(parts) and all(part in self.known for part in parts if part))

    def mentions(self, line: str) -> list[str]:
        """The names that stand in a line as whole words, longest first."""
        found = [
            key for key in self.known if key in line and re.search(rf"(?<!\w){re.escape(key)}(?!\w)", line)
        ]
        return sorted(found, key=len, reverse=True)
