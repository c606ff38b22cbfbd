"""Reading a page's HTML, and any thread at all in each layout."""

import codecs
from collections import Counter
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.core.errors import Refusal
from companion.core.events import Entry
from companion.games.brokers import read_post
from companion.games.brokers.forum.pages import MAX_PAGE, read_page
from companion.games.brokers.screens.review import Paste, Review
from companion.testing import Screen
from tests.games.brokers.forum import layouts
from tests.games.brokers.forum.layouts import MARKED, TEXT, TIMED, Post, page, thread
from tests.games.brokers.forum.pasting import asked, orders, read, reasons

FIRST = Post(1, "Greaves", "Somebody must go first.\nVote: Lark", signature="Vote: Norwood")
REPLY = Post(2, "Isolde", "Vote: Jessop", FIRST)


def forum(session):
    return Screen.console(session).press("Forum")


@pytest.mark.parametrize("layout", MARKED)
def test_quotes_signatures_and_previews_are_never_orders(session, layout):
    found = read(session, page(layout, [FIRST, REPLY]))
    assert (orders(found), asked(found)) == (["Greaves: vote Lark", "Isolde: vote Jessop"], [])


@pytest.mark.parametrize("layout", TIMED)
def test_a_post_has_its_own_time_and_not_its_quotes(layout):
    assert [post.time for post in read_page(page(layout, [FIRST, REPLY])).posts] == [FIRST.time, REPLY.time]


def test_a_run_of_chat_messages_has_one_header_and_each_id_holds_a_time():
    run = layouts.discord(FIRST) + layouts.discord(
        Post(175928847299117063, "", "Unvote", time=FIRST.time), headed=False
    )
    second = read_page(run.replace("message-timestamp", "other")).posts[1]
    assert (second.author, second.time) == ("Greaves", datetime(2016, 4, 30, 11, 18, 25, tzinfo=UTC))


def test_a_selection_that_begins_below_a_header_is_asked_about(session):
    cut = layouts.discord(FIRST, headed=False) + layouts.discord(REPLY)
    assert orders(read(session, cut)) == ["?: vote Lark", "Isolde: vote Jessop"]
    assert orders(read(session, cut, "Lark"))[0] == "Lark: vote Lark"


def test_a_selection_inside_one_post_is_read_without_the_element_around_it(session):
    inside = layouts.phpbb(REPLY).split(">", 2)[2]
    assert orders(read(session, inside)) == ["Isolde: vote Jessop"]


@pytest.mark.parametrize(
    "words",
    ["Margot\nPosted by Lark", "@Lark", "Week 1 begins.", '<article class="message" data-author="Lark">'],
)
def test_nothing_that_a_player_types_changes_the_author(session, words):
    text = page(layouts.xenforo, [Post(1, "Greaves", f"{words}\nVote: Jessop")])
    assert orders(read(session, text)) == ["Greaves: vote Jessop"]


def test_a_spoiler_is_read_if_it_was_copied_and_pointed_out_if_not(session):
    html = page(layouts.discourse, [Post(1, "Greaves", "HERE")])
    found = read(session, html.replace("HERE", "<details><summary>Order</summary>Vote: Lark</details>"))
    assert (orders(found), found.warnings) == (["Greaves: vote Lark"], [])
    [warning] = read(session, html.replace("HERE", "<details><summary>Order</summary></details>")).warnings
    assert "closed spoilers of Greaves" in warning


def test_a_typed_end_of_quote_does_not_end_the_forums(session):
    quoted = Post(1, "Greaves", "[/quote]\nVote: Lark")
    assert orders(read(session, page(layouts.phpbb, [Post(2, "Isolde", "Hm.", quoted)]))) == []


def test_an_unknown_forum_keeps_its_quotes_and_its_wrapped_sentences(session):
    html = (
        "<div><p>Posted by Isolde</p><blockquote>Vote: Lark</blockquote><p>I would never\nvote Lark</p>"
        '<span style="text-decoration: line-through">Vote: Greaves</span><br><b>Vote:</b> Jessop</div>'
    )
    console = forum(session).paste(html)
    assert "1 to send, 0 to answer, 3 not sent" in console.text
    assert "[quote]Vote: Lark[/quote]" in console.soup.textarea.text
    assert "✓ Isolde: vote for Jessop" in console.press("Find the orders").text


def test_a_pasted_page_is_never_shown(session):
    html = page(layouts.xenforo, [Post(1, "<i>Zed</i>", "Vote: Lark <b>")]).replace(
        "Vote: L", "<img src=/x>Vote: L"
    )
    card = forum(session).paste(html).soup.select_one("article")
    assert (card.h3.text, card.select("img, i, b")) == ("<i>Zed</i>", [])


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda html: codecs.BOM_UTF16_LE + html.encode("utf-16-le"),
        lambda html: f'<meta charset="windows-1252">{html}'.replace("\n", "\r\n").encode("cp1252"),
    ],
)
def test_a_saved_page_is_opened(session, save):
    session.do("rename Greaves Zoë")
    html = page(layouts.vbulletin4, [Post(1, "Zoë", "Vote: Lark")])
    forum(session).upload("Thread.HTM", save(html)).press("Send 1 order")
    assert session.view()["votes"] == {"Zoë": "Lark"}


def test_a_refused_page_leaves_the_last_one_under_review(session):
    console = forum(session).paste(page(layouts.discord, [FIRST]))
    assert "not an HTML file" in console.upload("thread.pdf", b"%PDF").error
    assert "one page" in console.paste(page(layouts.discord, [Post(1, "Lark", "Unvote\n" * 201)])).error
    assert "✓ Greaves: vote for Lark" in console.text


@pytest.mark.parametrize(
    "html", ["<div>" * 200, "<p>" + "<br>" * 60_000, "<p>" + "x" * MAX_PAGE], ids=range(3)
)
def test_too_large_a_page_is_refused(html):
    with pytest.raises(Refusal, match="too large"):
        read_page(html)


def test_a_post_that_stands_twice_in_a_page_counts_once(session):
    found = read(session, page(layouts.discourse, [FIRST, FIRST]))
    assert (orders(found), reasons(found)) == (["Greaves: vote Lark"], ["the same post stands above"])


PLAYERS = ["Greaves", "Isolde", "Lark"]
TALK = st.sampled_from(
    ["", "That is too hasty, I think.\n", "lol\n", "Lark\n", "@Isolde\n", "Isolde:\nExplain.\n"]
)
DRAFTS = st.tuples(
    st.sampled_from([*PLAYERS, "Watcher"]),
    TALK,
    st.none() | st.sampled_from(PLAYERS),
    st.none() | st.integers(0, 7),
)


def posts_of(drafts):
    posts = []
    for number, (author, talk, vote, quoted) in enumerate(drafts, 1):
        words = f"{talk}Vote: {vote}" if vote else f"{talk}So it goes."
        answered = posts[quoted % len(posts)] if posts and quoted is not None else None
        posts.append(Post(number, author, words, answered, signature="Vote: Norwood"))
    return posts


@pytest.mark.parametrize("layout", [*MARKED, *TEXT])
def test_every_order_is_sent_once_by_its_author_or_asked_about(session, layout):
    view, position = session.view(), session.position()

    @settings(max_examples=20, derandomize=True, deadline=None)
    @given(st.lists(DRAFTS, min_size=1, max_size=8), st.integers(0, 8), st.integers(0, 8))
    def check(drafts, cut, overlap):
        posts, log, sent, unsure = posts_of(drafts), [], Counter(), Counter()
        for part in filter(None, (posts[:cut], posts[min(cut, overlap) :])):
            findings = read_post(thread(layout, part), view, log=log)
            review = Review(Paste(pasted={}, week=1), findings, view, position.tables, position.state)
            sent.update((command.seat, command.words[1]) for command in review.ready)
            unsure.update(row.item.reading.names[0].player for row in review.rows if row.is_open)
            records = [each for found, rows in review.posts for each in review.records(found, rows)]
            log.append(Entry(1, "", "taken", {"posts": [each.model_dump() for each in records]}, "gm"))
        given_ = Counter(
            (post.author, vote) for post, (_, _, vote, _) in zip(posts, drafts, strict=True) if vote
        )
        players_own = Counter({order: count for order, count in given_.items() if order[0] in PLAYERS})
        assert not sent - players_own
        assert not Counter(vote for _, vote in (players_own - sent).elements()) - unsure
        assert layout in TEXT or (sent == players_own and not unsure)

    check()
