"""Threads as each forum marks them up, and as they read when only their text is copied.

The elements, classes and attributes follow each forum's default theme. The words are made up.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape

START = datetime(2021, 3, 3, 9, 0, tzinfo=UTC)


@dataclass
class Post:
    number: int
    author: str
    words: str
    #: The post that it quotes or answers.
    quotes: "Post | None" = None
    signature: str = ""
    time: datetime = field(default=None)

    def __post_init__(self):
        self.time = self.time or START + timedelta(minutes=self.number)

    @property
    def html(self):
        return escape(self.words).replace("\n", "<br>\n")

    @property
    def name(self):
        return escape(self.author)


def xenforo(post, kind="post"):
    quoted, number = post.quotes, post.number
    quote = quoted and (
        f'<blockquote data-quote="{quoted.name}" data-source="post: {quoted.number}" '
        'class="bbCodeBlock bbCodeBlock--expandable bbCodeBlock--quote"><div class="bbCodeBlock-title">'
        f'<a data-content-selector="#post-{quoted.number}">{quoted.name} said:</a></div>'
        f'<div class="bbCodeBlock-content"><div class="bbCodeBlock-expandContent">{quoted.html}</div>'
        '<div class="bbCodeBlock-expandLink"><a>Click to expand...</a></div></div></blockquote>'
    )
    ids = f' data-content="post-{number}" id="js-post-{number}"' if kind == "post" else ""
    return f"""<article class="message message--{kind}" data-author="{post.name}"{ids}>
<span class="u-anchorTarget" id="{"post" if kind == "post" else "convMessage"}-{number}"></span>
<div class="message-inner"><div class="message-cell message-cell--user"><section class="message-user">
<h4 class="message-name"><a class="username">{post.name}</a></h4><h5 class="userTitle">Vote me king</h5>
<dl class="pairs"><dt>Joined</dt><dd><time datetime="2017-01-15T10:00:00+0000">Jan 15, 2017</time></dd></dl>
</section></div><div class="message-cell message-cell--main"><header class="message-attribution">
<a><time class="u-dt" datetime="{post.time:%Y-%m-%dT%H:%M:%S%z}">Today at 9:00 AM</time></a> <a>#{number}</a>
</header><div class="message-content"><div class="message-userContent">
<article class="message-body"><div class="bbWrapper">{quote or ""}{post.html}</div></article></div>
<aside class="message-signature"><div class="bbWrapper">{post.signature}</div></aside></div>
<footer class="message-footer"><a>Like</a> <a>Reply</a></footer></div></div></article>"""


def conversation(post):
    return xenforo(post, "conversationMessage")


def phpbb(post, timed=True):
    quoted, number = post.quotes, post.number
    quote = quoted and (
        f'<blockquote><div><cite><a class="username">{quoted.name}</a> wrote: <a>↑</a>'
        f'<time datetime="{quoted.time.isoformat()}">earlier</time></cite>{quoted.html}</div></blockquote>'
    )
    when = f'<time datetime="{post.time.isoformat()}">Wed Mar 03</time>' if timed else "Wed Mar 03"
    return f"""<div id="p{number}" class="post has-profile bg2"><div class="inner">
<dl class="postprofile" id="profile{number}"><dt><a class="avatar"><img alt="User avatar"></a>
<a class="username-coloured">{post.name}</a></dt><dd class="profile-posts">Posts: 40</dd></dl>
<div class="postbody"><div id="post_content{number}"><h3><a>Re: Vote: the court in winter</a></h3>
<p class="author"><span class="responsive-hide">by <strong>
<a class="username-coloured">{post.name}</a></strong> » </span>{when}</p>
<div class="content">{quote or ""}{post.html}</div>
<div id="sig{number}" class="signature">{post.signature}</div></div></div></div></div>"""


def phpbb_without_times(post):
    return phpbb(post, timed=False)


def _vbulletin_quote(quoted):
    return quoted and (
        '<div class="bbcode_container"><div class="bbcode_quote"><div class="quote_container">'
        f'<div class="bbcode_postedby">Originally Posted by <strong>{quoted.name}</strong></div>'
        f'<div class="message">{quoted.html}</div></div></div></div>'
    )


def vbulletin3(post):
    quoted, number = post.quotes, post.number
    quote = quoted and (
        '<div style="margin:20px"><div class="smallfont">Quote:</div>\n<table><tr><td class="alt2">'
        f"<div>Originally Posted by <strong>{quoted.name}</strong></div><div>{quoted.html}</div>"
        "</td></tr></table></div>"
    )
    return f"""<table class="tborder" id="post{number}"><tr><td class="thead">03-03-2021, 09:00 AM</td></tr>
<tr><td class="alt2"><div id="postmenu_{number}"><a class="bigusername">{post.name}</a></div></td>
<td class="alt1" id="td_post_{number}"><div id="post_message_{number}">{quote or ""}{post.html}</div>
<div>__________________<br>{post.signature}</div></td></tr></table>"""


def vbulletin4(post):
    return f"""<li class="postbitlegacy postbitim postcontainer old" id="post_{post.number}">
<div class="posthead"><span class="date">Today, <span class="time">09:00 AM</span></span></div>
<div class="postdetails"><div class="userinfo">
<a class="username offline"><strong>{post.name}</strong></a></div>
<div class="postbody"><div class="content"><div id="post_message_{post.number}">
<blockquote class="postcontent restore">{_vbulletin_quote(post.quotes) or ""}{post.html}</blockquote>
</div></div><blockquote class="signature restore">{post.signature}</blockquote></div></div></li>"""


def vbulletin5(post):
    return f"""<li data-node-id="{post.number}" data-node-publishdate="{post.time.timestamp():.0f}"
class="b-post js-post"><div class="userinfo">
<div class="author"><strong><a>{post.name}</a></strong></div></div>
<div class="b-post__timestamp"><time datetime="2021-03-03T01:00:00">03-03-2021</time></div>
<div class="js-post__content-text restore">{_vbulletin_quote(post.quotes) or ""}{post.html}</div>
<div class="post-signature restore">{post.signature}</div></li>"""


def _cooked(post):
    quoted = post.quotes
    quote = quoted and (
        f'<aside class="quote no-group" data-username="{quoted.name}"><div class="title">{quoted.name}:</div>'
        f"<blockquote><p>{quoted.html}</p></blockquote></aside>"
    )
    return f"{quote or ''}<p>{post.html}</p>"


def discourse(post):
    quoted = post.quotes
    above = quoted and (
        f'<section class="embedded-posts top"><div class="names"><a data-user-card="{quoted.name}"></a></div>'
        f'<div class="cooked">{quoted.html}</div></section>'
    )
    return f"""<div class="topic-post"><article id="post_1" data-post-id="{post.number}" class="boxed">
{above or ""}<div class="topic-body"><div class="topic-meta-data"><div class="names">
<span class="first username"><a data-user-card="{post.name}">{post.name}</a></span></div>
<div class="post-info post-date"><a><span data-time="{post.time.timestamp():.0f}123">2h</span></a></div></div>
<div class="regular contents"><div class="cooked">{_cooked(post)}</div>
<div class="user-signature">{post.signature}</div></div></div></article></div>"""


def discourse_without_scripts(post):
    return f"""<div id="post_{post.number}" class="topic-body crawler-post"><div class="crawler-post-meta">
<span class="creator"><a><span itemprop="name">{post.name}</span></a></span>
<time datetime="{post.time:%Y-%m-%dT%H:%M:%SZ}" class="post-time">March 3</time></div>
<div class="post" itemprop="text">{_cooked(post)}</div></div>"""


def discord(post, headed=True):
    quoted, number = post.quotes, post.number
    preview = quoted and (
        f'<div id="message-reply-context-{number}"><span class="username_c19a55">@{quoted.name}</span>'
        f'<div id="message-content-{quoted.number}" class="repliedTextContent_c19a55">{quoted.html}'
        "</div></div>"
    )
    name = (
        f'<span id="message-username-{number}"><span class="username_c19a55">{post.name}</span>'
        '<span class="botTag_c19a55">OP</span></span>'
    )
    return f"""<li id="chat-messages-77-{number}"><div role="article">{preview or ""}<div><h3>{name * headed}
<time id="message-timestamp-{number}" datetime="{post.time:%Y-%m-%dT%H:%M:%S}.250Z"> — 9:00 AM</time></h3>
<div id="message-content-{number}" class="markup__75297"><span>{escape(post.words)}</span><span
class="edited_c19a55">(edited)</span></div></div>
<div id="message-accessories-{number}"><article>{post.signature}</article></div></div></li>"""


TIMED = [xenforo, conversation, phpbb, vbulletin5, discourse, discourse_without_scripts, discord]
MARKED = [*TIMED, phpbb_without_times, vbulletin3, vbulletin4]


def page(layout, posts):
    return f"<!doctype html><html><body><h1>Vote: the court</h1>{''.join(map(layout, posts))}</body></html>"


def _below(post, quote):
    return f"{quote.format(post.quotes) if post.quotes else ''}{post.words}"


def phpbb_text(post):
    return (
        f"User avatar\n{post.author}\nCourtier\nPosts: 40\nJoined: Sat Apr 13, 2019 5:00 pm\nContact:\n"
        f"Re: The court in winter\nQuote\nPost by {post.author} » {post.time:%a %b %d, %Y %I:%M %p}\n\n"
        + _below(post, "{0.author} wrote: ↑Wed Mar 03, 2021 9:01 am\n{0.words}\n")
        + "\nTop\n"
    )


def xenforo_text(post):
    return (
        f"{post.author[0]}\n{post.author}\nKeeper of the seal\nJoined\nJan 15, 2017\nMessages\n199\n"
        f"{post.time:%b %d, %Y}\nAdd bookmark\n#{post.number}\n"
        + _below(post, "{0.author} said:\n{0.words}\n")
        + "\nReactions: Norwood\nLike Reply\n"
    )


def board_text(post):
    return f"Posted by {post.author}\n" + _below(
        post, "Quote Originally Posted by {0.author} View Post\n{0.words}\n"
    )


def discord_text(post):
    ping = "@" * (post.number % 2)
    preview = f"\n{ping}{post.quotes.author}\n{post.quotes.words}\n" if post.quotes else ""
    return f"{preview}{post.author} — {post.time:%m/%d/%Y %I:%M %p}\n{post.words}"


def compact_text(post):
    return f"[{post.time:%I:%M %p}]{post.author}: {post.words}"


def bbcode_text(post):
    byline = f"{post.author} at {post.time:%I:%M%p, %B %d, %Y}\nposts: 12\n"
    return byline + _below(post, '[quote="{0.author}"]{0.words}[/quote]\n')


DATED = [phpbb_text, discord_text, compact_text, bbcode_text]
TEXT = [*DATED, xenforo_text, board_text]


def thread(layout, posts):
    return page(layout, posts) if layout in MARKED else "\n".join(map(layout, posts))
