"""Users' text in a post: it is no markup, it calls nobody, and its addresses still lead where they did."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from companion import dice
from companion.core.markup import bbcode, markdown, markdown_in_note
from companion.games.brokers.forum.posts import Post
from companion.games.gossip.rules import bulletin

MAP = "https://example.org/my_map?a=1&b=2"
ADDRESSES = [MAP, "https://example.org/_a_/~b/*c*/d%20e?x&copy;=1", "http://example.org/@ada/Keep_(castle)"]
PIECES = [*"_*&;#[]()<>`\\|~!@ a1é.-", "amp", "https://", "everyone", MAP]


def rendered(source):
    """The text that a reader sees, and the addresses that it links to."""
    parser = MarkdownIt().enable("strikethrough")
    parser.normalizeLink = parser.normalizeLinkText = str
    (line,) = parser.parseInline(source)
    assert {token.type for token in line.children} <= {"text", "link_open", "link_close"}
    links = [token.attrs["href"] for token in line.children if token.type == "link_open"]
    return "".join(token.content for token in line.children), links


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("sentence", ["{}", "See {}.", "(*at* {}), “{}”"])
def test_an_address_leads_where_it_did(address, sentence):
    text = sentence.replace("{}", address)
    assert rendered(markdown(text)) == (text, [address] * sentence.count("{}"))
    assert address in bbcode(text)


@pytest.mark.parametrize("address", ["www.example.org/my_map?a=1&b=2", "ada_l@example.org"])
def test_a_bare_address_is_left_as_it_is(address):
    assert markdown(address) == bbcode(address) == address


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_shown_as_written_and_calls_nobody(text):
    assert rendered(markdown_in_note(text))[0].strip() == text.strip()
    assert "@everyone" not in markdown(text) + bbcode(text)


def test_no_post_calls_anyone():
    text = f"@everyone x@here <@123> <@&456> @Lark https://example.org/@everyone {MAP}"
    post, news = Post(text, [(text, [text])]), {"Rumours": [text]}
    for written in (post.markdown, post.bbcode, bulletin.as_markdown(1, news), bulletin.as_bbcode(1, news)):
        assert written.count("@") == written.count("@\u200b")
        assert MAP in written


def test_a_tag_in_an_address_is_no_tag():
    assert bbcode("https://example.org/[b]x") == "https://example.org/%5Bb]x"


@pytest.mark.parametrize("text", [*ADDRESSES, "2 swords @ 5 gp, for @everyone"])
def test_a_table_reads_back_from_its_note(text):
    note = dice.read_tables(f"d2\tFind\n1\t{text}\n2\tDust").write("md")
    assert dice.read_tables(note, "Find.md")[0].rows[0].text == text
