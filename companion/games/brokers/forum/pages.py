"""Reading posts from a page's HTML, by the marks that each forum puts on them. The HTML is only parsed."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from bs4.element import NavigableString
from pydantic import AwareDatetime, BaseModel

from companion.core.errors import Refusal

MAX_PAGE = 5_000_000
_MAX_TAGS = 60_000
_MAX_DEPTH = 150
_TOO_LARGE = "That page is too large to read. Copy fewer posts at a time."


class Forum(NamedTuple):
    """CSS selectors. Where one ends in `@name`, that attribute is read in place of the text."""

    name: str
    post: str
    body: str
    #: Of each of these, the first that gives anything is used.
    author: tuple[str, ...]
    id: tuple[str, ...]
    time: tuple[str, ...]


FORUMS = (
    Forum(
        "XenForo",
        ".message[data-author]",
        ".message-body, .messageText",
        ("*@data-author", ".message-name"),
        ("*@data-content", ".u-anchorTarget@id", "*@data-lb-id", "li.message@id"),
        (".message-attribution time@datetime", ".datePermalink *@data-time"),
    ),
    Forum(
        "vBulletin",
        "li.postcontainer, table[id^=post]",
        "[id^=post_message_]",
        (".username, .bigusername",),
        ("[id^=post_message_]@id",),
        (),
    ),
    Forum(
        "vBulletin",
        "li.b-post",
        ".js-post__content-text",
        (".author",),
        ("*@data-node-id",),
        ("*@data-node-publishdate",),
    ),
    Forum(
        "phpBB",
        "div.post",
        ".postbody .content",
        (".postprofile [class^=username], .author [class^=username]", ".postprofile dt a"),
        ("div.post@id", "[id^=post_content]@id"),
        (".author time@datetime",),
    ),
    Forum(
        "Discourse",
        "article[data-post-id]",
        ".cooked",
        (".names *@data-user-card", ".names .username"),
        ("*@data-post-id",),
        (".post-date *@data-time",),
    ),
    # What Discourse sends before its scripts have run, as in a page saved as “HTML only”.
    Forum("Discourse", ".crawler-post", ".crawler-post .post", (".creator a",), (), ("time@datetime",)),
    Forum(
        "Discord",
        "li[id^=chat-messages-]",
        "[id^=message-content-]",
        ("[id^=message-username-] [class*=username]", "[id^=message-username-]"),
        ("[id^=message-content-]@id",),
        ("[id^=message-timestamp-]@datetime",),
    ),
)
_PRIVATE = ".message--conversationMessage, .post.pm"
_SPOILERS = "details, .bbCodeSpoiler, .bbCodeSpoilerContainer"
#: Signatures, previews of other posts, and what is no part of anybody's message.
_IGNORED = (
    "head, script, style, template, svg, button, textarea, select, "
    ".signature, .message-signature, .user-signature, .post-signature, .embedded-posts, #topicreview, "
    "[id^=message-reply-context-], [id^=message-accessories-], [class*=systemMessage], "
    "[class*=hiddenVisually], [class^=edited_]"
)
#: The BBCode that stands for whatever is not its author's own word. vBulletin 3 quotes in a bare table.
_MARKS = {
    "quote": "blockquote:not(.postcontent), aside, q, .bbCodeQuote, .bbCodeBlock--quote, .bbcode_quote, "
    ".smallfont + table, td.alt2",
    "code": "pre, code, .bbCodeBlock--code",
    "s": "s, del, strike, [style*=line-through]",
}
_BLOCK = re.compile(
    r"br|hr|p|div|li|[uod]l|d[td]|h[1-6]|t[rdh]|article|section|header|footer|summary|details"
)
_KEEPS_LINES = re.compile(r"white-space(?:-collapse)?: ?(?:pre|break-spaces)")
_OPENING = re.compile(
    r"\s*<(?:[!?]|(?:html|head|meta|body|main|section|article|header|div|span|p|[uod]l|li|table|h[1-6])[\s>])",
    re.IGNORECASE,
)
_DISCORD_EPOCH = datetime(2015, 1, 1, tzinfo=UTC)


class MarkedPost(BaseModel):
    author: str
    #: The forum's own id for it, after the kind of thing that it is: `XenForo post 12`.
    id: str
    time: AwareDatetime | None
    text: str
    #: Whether it has a spoiler with nothing in it, as a browser does not copy what is out of sight.
    hides: bool = False


class Pasted(BaseModel):
    """The posts of a forum that is known, or else text. Quotes are in BBCode either way."""

    text: str = ""
    forum: str = ""
    posts: list[MarkedPost] = []
    private: bool = False


def is_html(text: str) -> bool:
    """Only its beginning counts: a tag further down may be something that a player typed."""
    return bool(_OPENING.match(text.removeprefix("\ufeff")))


def _pieces(tag: Tag, marks: dict[int, str], *, keeps_lines: bool, quoted: bool = False) -> Iterator[str]:
    for child in tag.children:
        if type(child) is NavigableString:
            text = child if keeps_lines else re.sub(r"\s+", " ", child)
            # A “[/quote]” that was typed inside a quote must not end it.
            yield text.replace("[", "[\u200b") if quoted else text
        elif isinstance(child, Tag):
            mark = "" if quoted else marks.get(id(child), "")
            edge = "\n" if _BLOCK.fullmatch(child.name) or mark == "quote" or child.name == "pre" else ""
            keeps = keeps_lines or child.name == "pre" or _KEEPS_LINES.search(str(child.get("style", "")))
            inside = "".join(_pieces(child, marks, keeps_lines=bool(keeps), quoted=quoted or bool(mark)))
            yield f"{edge}[{mark}]{inside.strip()}[/{mark}]{edge}" if mark else f"{edge}{inside}{edge}"


def _text(tag: Tag, *, keeps_lines: bool = False) -> str:
    marks = {id(found): mark for mark, selector in _MARKS.items() for found in tag.select(selector)}
    lines = "".join(_pieces(tag, marks, keeps_lines=keeps_lines)).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _is_empty(spoiler: Tag) -> bool:
    summary = spoiler.find("summary")
    return (
        spoiler.get_text(strip=True) == (summary.get_text(strip=True) if summary else "") and not spoiler.img
    )


def _field(post: Tag, selectors: tuple[str, ...]) -> str:
    for selector, _, attribute in (each.partition("@") for each in selectors):
        for tag in [post] * post.css.match(selector) + post.select(selector):
            if value := " ".join(str(tag.get(attribute, "") if attribute else tag.get_text()).split()):
                return value
    return ""


def _moment(written: str) -> datetime | None:
    """A time without a zone is of no use, as a forum shows each reader their own."""
    try:
        if written.isdecimal():
            # Seconds, or with three more digits milliseconds.
            return datetime.fromtimestamp(int(written[:10]), UTC)
        moment = datetime.fromisoformat(written)
        return moment.astimezone(UTC).replace(microsecond=0) if moment.tzinfo else None
    except (ValueError, OverflowError):
        return None


def _posts(forum: Forum, tags: list[Tag], kind: str) -> Iterator[MarkedPost]:
    author, is_chat = "", forum.name == "Discord"
    for tag in tags:
        text, hides = "", False
        if body := tag.select_one(forum.body):
            text = _text(body, keeps_lines=is_chat)
            hides = any(map(_is_empty, body.select(_SPOILERS)))
            # A quote has an author and a time of its own, which must not be taken for the post's.
            body.clear()
        # Discord names the author of a run of messages once, and each id holds its message's time.
        author = _field(tag, forum.author) or (author if is_chat else "")
        number = re.sub(r"\D", "", _field(tag, forum.id))[:20]
        time = _moment(_field(tag, forum.time))
        if is_chat and not time and len(number) > 16:
            time = _DISCORD_EPOCH + timedelta(seconds=(int(number) >> 22) // 1000)
        if body:
            yield MarkedPost(
                author=author,
                id=number and f"{forum.name} {kind} {number}",
                time=time,
                text=text,
                hides=hides,
            )


def _parsed(html: str | bytes) -> BeautifulSoup:
    opened = html.count("<") if isinstance(html, str) else html.count(b"<")
    if len(html) > MAX_PAGE or opened > _MAX_TAGS:
        raise Refusal(_TOO_LARGE)
    try:
        soup = BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        raise Refusal("That cannot be read as a web page.") from None
    level: list[Tag] = [soup]
    for _ in range(_MAX_DEPTH):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise Refusal(_TOO_LARGE)
    for tag in soup.select(_IGNORED):
        tag.extract()
    return soup


def read_page(html: str | bytes) -> Pasted:
    soup = _parsed(html)
    private = soup.select_one(_PRIVATE) is not None
    for forum in FORUMS:
        bodies = soup.select(forum.body, limit=2)
        # What is copied from inside one post lacks the element around that post.
        tags = bodies and (soup.select(forum.post) or [soup] * (len(bodies) == 1))
        if posts := list(_posts(forum, list(tags), "message" if private else "post")):
            return Pasted(forum=forum.name, posts=posts, private=private)
    return Pasted(text=_text(soup))
