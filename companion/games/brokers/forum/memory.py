"""Whether a pasted order is new: not taken before, of this week, and not overtaken by a later one."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from companion.core.events import Entry
from companion.core.game import View
from companion.games.brokers.forum.items import FoundPost, Item, WeekPost
from companion.games.brokers.forum.layout import PastedPost
from companion.games.brokers.forum.names import Roster, plain
from companion.games.brokers.model.taken import TakenPost
from companion.games.brokers.rules.commands import WITHDRAWS

#: The kinds of log entry that are read here.
LOG_KINDS = ("taken", "week", "step", "news")
#: The orders that replace a player's earlier one, with the ruling under which the log has them.
_STANDING = {"vote": "vote", "unvote": "vote", "support-coup": "coup"}


def record(
    post: PastedPost, week: int, orders: Sequence[tuple[str, bool]] = (), sender: str = ""
) -> TakenPost:
    """What is kept of a post. One that does not name its author is put down to its `sender`."""
    author = post.author.written if post.signed else plain(sender)
    return TakenPost(
        author=author, orders=orders, week=week, id=post.id, time=post.time, **post.stamp._asdict()
    )


def _match(new: TakenPost, old: TakenPost) -> Literal["same", "other", "unknown"]:
    """Whether two posts by one author are one, though a byline may have aged from Today to a date."""
    if new.id and old.id:
        return "same" if new.id == old.id else "other"
    if new.time and old.time:
        return "same" if new.time == old.time else "other"
    pairs = {part: (getattr(new, part), getattr(old, part)) for part in ("number", "day", "clock")}
    agree = {part for part, (first, second) in pairs.items() if first and first == second}
    differ = {part for part, (first, second) in pairs.items() if first and second and first != second}
    # Another time zone moves the hour, and a deleted post renumbers those after it.
    if "day" in differ or ("clock" in differ and new.clock[-2:] != old.clock[-2:]):
        return "other"
    if "clock" in agree and not differ and (len(agree) > 1 or new.week == old.week):
        return "same"
    return "other" if differ == {"number"} and not agree else "unknown"


def _is_later(new: TakenPost, old: TakenPost) -> bool | None:
    if new.time and old.time and new.time != old.time:
        return new.time > old.time
    (kind, _, number), (old_kind, _, old_number) = new.id.rpartition(" "), old.id.rpartition(" ")
    if kind and kind == old_kind:
        return int(number) >= int(old_number)
    return new.clock > old.clock if new.clock and old.clock and new.day and new.day == old.day else None


class Memory:
    """What the GM's log tells of earlier pastes, and of this week."""

    def __init__(self, log: Sequence[Entry], view: View, roster: Roster) -> None:
        self.week, self.roster = view["week"], roster
        self.taken: list[TakenPost] = []
        #: When this week began, unless it is the first.
        self.began: datetime | None = None
        #: By player and ruling, the post of their latest vote or backing, or its time if it was in no post.
        self.declared: dict[tuple[str, str], TakenPost | datetime | None] = {}
        sources: list[TakenPost] = []
        pasted_at = ""
        for entry in log:
            made = datetime.fromisoformat(entry.time) if entry.time else None
            if entry.kind == "week":
                self.began, self.declared = made if entry.data["week"] > 1 else None, {}
            elif entry.kind == "taken":
                posts = [TakenPost(**post) for post in entry.data["posts"]]
                self.taken += posts
                # The orders of a paste follow it in the log, in the same step.
                sources = [post for post in posts for key, sent in post.orders if sent and _ruling(key)]
                pasted_at = entry.time
                self._note_unvotes(posts)
            elif declaration := self._declaration(entry):
                self.declared[declaration] = sources.pop(0) if sources and entry.time == pasted_at else made

    def _note_unvotes(self, posts: Sequence[TakenPost]) -> None:
        """An unvote is refused while its vote is on a page yet to be pasted, but it outranks that vote."""
        for post in posts:
            if ("unvote", False) in post.orders and (player := self.roster.author(post.author).player):
                self.declared.setdefault((player, "vote"), post)

    def _declaration(self, entry: Entry) -> tuple[str, str] | None:
        if entry.kind == "step" and entry.data["ruling"] in _STANDING.values():
            name, ruling = entry.data["title"].rpartition(": ")[0], entry.data["ruling"]
        elif entry.kind == "news" and entry.text.endswith(WITHDRAWS):
            name, ruling = entry.text.removesuffix(WITHDRAWS), "vote"
        else:
            return None
        player = self.roster.exact(plain(name))
        return (player.candidates[0], ruling) if player else None

    def _by_its_author(self, found: FoundPost) -> Iterator[TakenPost]:
        authors = [found.post.author, *(item.author for item in found.items)]
        players = {player for author in authors for player in author.candidates}
        for old in self.taken:
            is_theirs = old.author == found.post.author.written or players & set(
                self.roster.known.get(old.author, ())
            )
            if is_theirs or not old.author or not found.post.signed:
                yield old

    def _recall(self, found: FoundPost, warnings: list[str]) -> list[TakenPost]:
        """Skip what was taken from this very post, and ask about what may have been."""
        new = record(found.post, self.week)
        matches = [(_match(new, old), old) for old in self._by_its_author(found)]
        same = [old for match, old in matches if match == "same"]
        left = [(key, sent, old.week) for old in same for key, sent in old.orders]
        is_recent = bool(new.time and self.began and new.time >= self.began)
        alike = {
            key: old.week
            for match, old in matches
            if match == "unknown" and not (is_recent and old.week < self.week)
            for key, _ in old.orders
        }
        for item in found.items:
            key = item.key
            # An order that was first left out may have been sent from a later paste.
            fate = max((each for each in left if each[0] == key), key=lambda each: each[1], default=None)
            if fate:
                left.remove(fate)
                item.sent_before = fate[1]
                item.skip(f"{'already taken: sent' if fate[1] else 'not sent'} in week {fate[2]}")
            elif same:
                item.doubt(f"its post was taken in week {same[0].week} without it, and may have been edited")
            elif key in alike:
                item.doubt(f"the same order was pasted in week {alike[key]}, and this may be that post")
        if found.post.signed and any(sent and week == self.week for _, sent, week in left):
            whose = found.post.author.player or "a player"
            warnings.append(
                f"A post by {whose} seems to have lost an order sent from it. "
                "That order stands unless you strike it."
            )
        return same

    def _is_early(self, post: PastedPost) -> bool | None:
        """Whether a post was made before this week began, if that can be told."""
        if post.time and self.began:
            return post.time < self.began
        new = record(post, self.week)
        return any(old.week < self.week and _is_later(new, old) is False for old in self.taken) or None

    def _date(self, item: Item, post: PastedPost, weeks: Sequence[WeekPost], last: TakenPost | None) -> None:
        """`last` is the nearest post above it that was taken.

        The moderator's weekly posts come first, as the thread may be ahead of the save or behind it.
        """
        above = [each for each in weeks if each.line < item.line.number and each.sure]
        below = [each for each in weeks if each.line > item.line.number and each.week <= self.week]
        is_early = self._is_early(post)
        if above and above[-1].week > self.week:
            item.skip(f"it belongs to week {above[-1].week}")
        elif above and above[-1].week == self.week:
            return
        elif is_early or (is_early is None and any(each.sure for each in below)):
            item.old = True
            item.skip("from before this week")
        elif below:
            item.doubt("it stands above this week’s post, or a quote of it")
        elif above and is_early is None:
            item.doubt(f"it stands under the post of week {above[-1].week}")
        elif last and last.week < self.week and is_early is None:
            item.doubt(f"it follows a post of week {last.week}, and nothing shows when it was made")

    def _overtake(self, item: Item, post: PastedPost, above: Sequence[TakenPost]) -> None:
        ruling = _ruling(item.reading.key)
        what = "vote" if ruling == "vote" else "backing for a coup"
        for player in item.author.candidates[:1]:
            if (player, ruling) not in self.declared:
                continue
            last = self.declared[player, ruling]
            if isinstance(last, TakenPost):
                is_later = last in above or _is_later(record(post, self.week), last)
            else:
                is_later = post.time >= last if post.time and last else None
            if is_later is False and item.author.sure:
                item.old = True
                item.skip(f"{player} changed their {what} after this post")
            elif not is_later and not item.reading.ask:
                item.doubt(f"{player} has changed their {what} this week, perhaps after this post")

    def check(self, posts: Sequence[FoundPost], weeks: Sequence[WeekPost], warnings: list[str]) -> None:
        above: list[TakenPost] = []
        untaken: list[Item] = []
        seen: set[str] = set()
        for found in posts:
            post = found.post
            for item in found.items:
                if item.own:
                    self._date(item, post, weeks, above[-1] if above else None)
            same = self._recall(found, warnings)
            above += same
            for item in untaken if same else ():
                item.doubt("it stands above a post that was already taken, so it would be out of turn")
            pending = [item for item in found.items if item.reading.ask or not item.reading.why]
            untaken = [] if same else untaken + pending
            for item in pending:
                self._overtake(item, post, above)
            whole = record(post, self.week, [(item.reading.key, True) for item in found.items])
            if (whole.id or whole.time or whole.clock) and repr(whole) in seen:
                for item in pending:
                    (item.skip if whole.id or whole.day else item.doubt)("the same post stands above")
            seen.add(repr(whole))


def _ruling(key: str) -> str:
    return _STANDING.get(key.partition(" ")[0], "")
