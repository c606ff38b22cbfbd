"""Reading public commands out of pasted posts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.core.errors import Refusal
from companion.games.brokers import read_post
from companion.games.brokers.forum.reader import MAX_PASTE
from tests.games.brokers.table import COUP, Table, roster

CAST = {
    "N1": "Ann",
    "N2": "Ann Lee",
    "N3": "Marcus",
    "N4": "Margot",
    "B2": "O'Dowd",
    "B3": "x_Zoë_x",
    "O3": "[b]Al",
}
VIEW = Table(players=roster(**CAST), voting=True).view("public")


def orders(text, view=VIEW, author="O1"):
    """Each order as a line, with a question mark for whatever must be asked."""
    return [
        " ".join([f"{each.author.player or '?'}:", *each.words, *(name.player or "?" for name in each.names)])
        for each in read_post(text, view, author).proposals
    ]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Disband: Ann's Guard", "disband Ann"),
        ("[b]DISBAND: ann lee’s guard[/b]", "disband Ann Lee"),
        ("[B][color=#ff0000]Arrest:[/color] Marcus' 2nd[/B]", "arrest Marcus"),
        ("**Release: O’Dowd’s second**", "release O'Dowd"),
        ("Arrest: O&#39;Dowd&rsquo;s 2nd", "arrest O'Dowd"),
        ("I warned you. Kill: @Margot. Sorry!", "kill Margot"),
        ("kill\u00a0:\u200b X_ZOE\u0308_X", "kill x_Zoë_x"),
        ("Kill: x\\_Zoë\\_x", "kill x_Zoë_x"),
        ("Kill：Marc", "kill Marcus"),
        ("Kill: [b]Al", "kill [b]Al"),
        ('Kill: "Margot"', "kill Margot"),
        ("[url=http://example.org/a?b=c]Pledge: Margot[/url]", "pledge Margot"),
        ("Support Coup: Ann, Ann Lee,O2 and o4.", "support-coup Ann Ann Lee O2 O4"),
        ("support coup: O2 O4 Margot because I say so", "support-coup O2 O4 Margot"),
        ("House arrest: O2", "house-arrest O2"),
        ("VOTE: B1", "vote B1"),
        ("Vote: myself!", "vote O1"),
        ("[vote]Marcus[/vote] obviously", "vote Marcus"),
        ("[b]Unvote[/b]", "unvote"),
        ("[unvote][/unvote]", "unvote"),
    ],
)
def test_a_command_is_found_however_it_is_written(text, order):
    assert orders(text) == [f"O1: {order}"]


@pytest.mark.parametrize(
    "quote",
    [
        "[quote]Kill: Ann[/quote]",
        '[QUOTE="Marcus, post: 12"]\nMarcus\n[b]Kill: Ann[/b]\n[/QUOTE]',
        "[quote=Ann][quote=O2]Kill: O2[/quote]\nKill: Ann[/quote]",
        '[quote="[b]Al"]Kill: Ann[/quote]',
        "> Kill: Ann",
        "<blockquote>Kill: Ann</blockquote>",
        "On Monday, Marcus wrote:\n> Kill: Ann",
        "Marcus said:\n\nEnough.\n\nKill: Ann\nClick to expand...",
        "[s]Kill: Ann[/s]",
        "~~Kill: Ann~~",
    ],
)
def test_quoted_and_struck_commands_are_skipped_and_listed(quote):
    text = f"{quote}\nArrest: B1's 2nd"
    assert orders(text) == ["O1: arrest B1"]
    assert any("Kill: Ann" in each.text for each in read_post(text, VIEW).skipped)


def test_prose_is_not_a_command():
    assert orders("That was overkill: Ann agrees.\nI may arrest Ann, or unvote later.\nVote count: 3") == []


def test_an_unclosed_quote_hides_only_its_own_post():
    text = "[quote]Kill: Ann\n\nKill: O2\nPost by O2 » Monday\nArrest: B1"
    assert orders(text) == ["O2: arrest B1"]
    assert ["end is not marked" in each.why for each in read_post(text, VIEW).skipped] == [True, True]
    assert orders("Kill: Ann[/quote]\nArrest: B1") == ["O1: arrest B1"]


@pytest.mark.parametrize(
    ("written", "candidates"),
    [("Mar", ("Marcus", "Margot")), ("Margto", ("Margot",)), ("Zebedee", ()), ("", ())],
)
def test_a_doubtful_name_becomes_a_question(written, candidates):
    [name] = read_post(f"Kill: {written}", VIEW).proposals[0].names
    assert name.player is None
    assert name.candidates[: len(candidates) or None] == candidates


def test_a_name_that_begins_with_another_is_not_cut_short():
    assert read_post("Kill: Ann Le", VIEW).proposals[0].names[0][1:] == (("Ann Lee", "Ann"), False)


@pytest.mark.parametrize(
    "header",
    [
        "Post by Margot » Mon Jan 05, 2026 10:02 am",
        "Re: Week 1 by margot » 10:02",
        "Posted by Margot on Monday",
        "From: Margot",
        "#14 Margot",
        "Margot — Today at 10:02",
    ],
)
def test_a_header_changes_the_author(header):
    assert orders(f"Arrest: B1\n{header}\r\nKill: O2") == ["O1: arrest B1", "Margot: kill O2"]


@pytest.mark.parametrize(
    "line", ["@Margot", "[b]@Margot[/b]:", "[user=7]Margot[/user]", "> Post by Margot » Monday"]
)
def test_a_mention_or_a_quoted_header_leaves_the_author_alone(line):
    assert orders(f"{line}\nExplain yourself.\nArrest: B1") == ["O1: arrest B1"]


@pytest.mark.parametrize(
    "text",
    ["Margot:\nExplain yourself.", "My suspects:\nMarcus\nMargot\n", "Post by O1 » Monday\nHm.\n\nMargot"],
)
def test_a_name_that_may_only_be_addressed_or_listed_makes_the_author_a_question(text):
    [found] = read_post(f"{text}\nArrest: B1", VIEW, "O1").proposals
    assert found.author.player is None
    assert {"O1", "Margot"} <= set(found.author.candidates)


@pytest.mark.parametrize("header", ["{}:", "{}", "{0}\nPosts: 9\nPost by {0} » Monday"])
def test_headers_of_one_style_need_no_question(header):
    text = f"{header.format('O2')}\nArrest: B1\n{header.format('Margot')}\nKill: O2"
    assert orders(text, author=None) == ["O2: arrest B1", "Margot: kill O2"]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("[b]Kill:[/b]\nMargot", "kill Margot"),
        ("Support Coup:\nAnn\nMarcus\nO2", "support-coup Ann Marcus O2"),
        ("Support Coup:\n1. Ann Lee\n2. Marcus", "support-coup Ann Lee Marcus"),
        ("Support Coup: Ann, Marcus,\nO2 and O4.", "support-coup Ann Marcus O2 O4"),
    ],
)
def test_names_may_run_on_below_a_command(text, order):
    assert orders(f"{text}\n\nArrest: B1") == [f"O1: {order}", "O1: arrest B1"]


def test_a_writer_who_repeats_themselves_is_not_quoting():
    assert orders("Like I said: Arrest: B1\nAs we said:\nKill: O2") == ["O1: arrest B1", "O1: kill O2"]


def test_a_block_quote_in_chat_lasts_until_the_next_message():
    assert orders(">>> Enough.\n\nKill: Ann\nO2 — Today at 10:02\nArrest: B1") == ["O2: arrest B1"]


def test_a_list_of_names_does_not_end_a_quote():
    assert orders("Marcus wrote:\nSuspects:\nAnn\nMargot\nKill: Ann") == []


def test_killing_a_second_is_not_taken_for_killing_the_leader():
    assert orders("Kill: Marcus’s 2nd") == ["O1: kill ?"]


def test_an_unknown_author_is_asked_about():
    assert orders("Kill: O2", author=None) == orders("Post by Marg » now\nKill: O2") == ["?: kill O2"]


def test_a_chat_line_names_its_speaker_unless_it_is_inside_a_post():
    assert orders("Margot: Kill: O2", author=None) == ["Margot: kill O2"]
    assert orders("Margot: Kill: O2") == ["?: kill O2"]


def test_several_commands_on_a_line_keep_their_order():
    assert orders("Unvote: Vote: Ann, Arrest: B1") == ["O1: unvote", "O1: vote Ann", "O1: arrest B1"]


def test_votes_are_skipped_while_voting_is_off():
    findings = read_post("Vote: N1", Table().view())
    assert (findings.proposals, findings.skipped[0].why) == ([], "voting is off")


def test_what_precedes_this_weeks_post_is_old():
    view = Table("lockdown").view()
    text = "Arrest: B1\nPosted by Mod\n[b]Week 2 begins.[/b]\nPosted by O2\nArrest: B2"
    assert orders(text, view) == ["O2: arrest B2"]


def test_a_replaced_players_name_means_the_newcomer():
    assert orders("Kill: N1", Table("replace N1 with Newt").view()) == ["O1: kill Newt"]


def test_a_liege_orders_a_sworn_player_by_name():
    game = Table(f"{COUP} O1 pledge N1")
    [found] = read_post("[b]O1: House arrest O3[/b]\nO2: you are next", game.view(), "N1").proposals
    assert "N1 orders O1 to put O3 under house arrest" in game.play(f"N1 {' '.join(found.words)}").heard()


@pytest.mark.parametrize(
    "text",
    ["x" * (MAX_PASTE + 1), "Kill: Ann\n" * 201, "vote " * 40_000],
    ids=["characters", "orders", "lookalikes"],
)
def test_too_much_is_refused(text):
    with pytest.raises(Refusal, match="one page"):
        read_post(text, VIEW)


PIECES = [
    "[quote]",
    "[/quote]",
    '[quote="',
    "[b]",
    "[/s]",
    "[s]",
    "[v]",
    "\n",
    "\r",
    "Kill:",
    "Support Coup:",
    ",",
]
PIECES += ["Unvote", "Ann", "Mar", "’s", " ", ">", "by ", "»", " wrote:", ":", "&#x", "&#0;", ";", "~~", "O1"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=30).map("".join)


@settings(max_examples=400)
@given(TEXTS)
def test_any_text_gives_orders_that_name_only_real_players(text):
    for proposal in read_post(text, VIEW).proposals:
        for name in (proposal.author, *proposal.names):
            assert set(name.candidates) <= set(VIEW["players"])


@given(TEXTS.filter(lambda text: "quote" not in text))
def test_nothing_inside_a_quote_becomes_an_order(text):
    assert orders(f"[quote]{text}\n[/quote]") == []


def test_an_order_in_a_signature_is_asked_about_and_the_next_post_is_not():
    thread = "Posted by Ann\nVote: B1\n_________________\nVote: Ann for mayor\nPosted by Marcus\nVote: O2"
    assert orders(thread) == ["Ann: vote B1", "Marcus: vote O2"]
    assert ["signature" in each.why for each in read_post(thread, VIEW).skipped] == [True]
