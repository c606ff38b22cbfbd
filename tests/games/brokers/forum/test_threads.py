"""Whole threads, marked up or as text, pasted into the console again and again."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from companion.games.brokers import read_post
from companion.saves import Session
from tests.games.brokers.forum import layouts
from tests.games.brokers.forum.layouts import DATED, MARKED, TIMED, Post, thread
from tests.games.brokers.forum.pasting import asked, orders, paste, read, reasons, take
from tests.games.brokers.table import COUP, Table, roster

POSTS = [
    Post(1, "Greaves", "Somebody must go first.\nVote: Lark"),
    Post(2, "Watcher", "Only watching, but I would go for this.\nVote: Fennick"),
    Post(3, "Isolde", "Vote: Jessop"),
    Post(4, "Mod", "Orders look like this:\nKill: Corvane"),
    Post(5, "Greaves", "I am talked round.\nVote: Kestrel"),
    Post(6, "Jessop", "Disband: Ashgrove’s Guard"),
]
PAGE = thread(layouts.xenforo, POSTS)
WEEK_2 = Post(10, "Mod", "Power Brokers: Week 2\nWeek 2 begins.")
SIGNED = [*MARKED, layouts.phpbb_text, layouts.discord_text, layouts.compact_text]
signed = pytest.mark.parametrize("layout", SIGNED)
timed = pytest.mark.parametrize("layout", TIMED)


def soon(minutes=1):
    return datetime.now(UTC) + timedelta(minutes=minutes)


@signed
def test_each_order_goes_to_its_own_author_and_strangers_are_listed(session, layout):
    found = read(session, thread(layout, POSTS))
    assert orders(found) == [
        "Greaves: vote Lark",
        "Isolde: vote Jessop",
        "Greaves: vote Kestrel",
        "Jessop: disband Ashgrove",
    ]
    assert reasons(found) == ["“watcher” is not a player", "“mod” is not a player"]


@signed
def test_a_grown_thread_gives_only_what_is_new(session, layout):
    take(session, thread(layout, POSTS[:3]))
    found = read(session, thread(layout, POSTS))
    assert orders(found) == ["Greaves: vote Kestrel", "Jessop: disband Ashgrove"]
    assert [each.why for each in found.skipped if "Lark" in each.text] == ["already taken: sent in week 1"]
    assert asked(found) == []


@pytest.mark.parametrize("layout", [layouts.xenforo, layouts.vbulletin4, layouts.phpbb_text])
def test_an_edited_order_is_asked_about_and_edited_prose_is_not(session, layout):
    take(session, thread(layout, POSTS[:1]))
    found = read(session, thread(layout, [Post(1, "Greaves", "Someone must start.\n[b]VOTE: Lark[/b]")]))
    assert (orders(found), asked(found)) == ([], [])
    found = read(session, thread(layout, [Post(1, "Greaves", "Vote: Norwood")]))
    assert (orders(found), asked(found)) == ([], ["Vote: Norwood"])
    assert "stands unless you strike it" in found.warnings[0]


@pytest.mark.parametrize("layout", [layouts.discord, layouts.vbulletin3, *DATED])
def test_the_same_words_in_a_later_week_are_a_new_order(session, layout):
    take(session, thread(layout, POSTS[:1]))
    session.do("lockdown")
    again = replace(POSTS[0], number=20, time=soon(60).replace(minute=59))
    assert orders(read(session, thread(layout, [again]))) == ["Greaves: vote Lark"]


def test_a_byline_that_has_aged_is_still_known(session):
    take(session, "Greaves — Today at 9:01 AM\nVote: Lark")
    assert reasons(read(session, "Greaves — 3/3/2021 9:01 AM\nVote: Lark")) == [
        "already taken: sent in week 1"
    ]


@pytest.mark.parametrize(
    "again", ["Posted by Greaves\nVote: Lark", "Vote: Lark", "#1 Greaves\nVote: Lark", PAGE], ids=range(4)
)
def test_the_same_order_is_asked_about_when_nothing_shows_whether_it_is_that_post(session, again):
    take(session, "#1 Greaves\nVote: Lark")
    assert asked(read(session, again))[0] == "Vote: Lark"


def test_an_order_sent_again_after_a_strike_is_new(session):
    take(session, thread(layouts.xenforo, POSTS[5:]))
    session.do("strike 1")
    again = [POSTS[5], replace(POSTS[5], number=7, time=None)]
    paste(session, thread(layouts.xenforo, again)).press("Send 1 order")
    assert [order["text"] for order in session.view()["orders"]] == ["disband Ashgrove’s guard"]


def test_a_conversation_numbers_its_messages_apart_from_the_thread(session):
    take(session, thread(layouts.xenforo, [Post(1, "Greaves", "Vote: Lark")]))
    message = thread(layouts.conversation, [Post(1, "Greaves", "Assassinate Lark in the capital")])
    assert orders(read(session, message)) == ["Greaves: assassinate Lark capital"]


@pytest.mark.parametrize("layout", [layouts.discourse, layouts.vbulletin4, layouts.phpbb_text])
def test_an_earlier_page_pasted_late_does_not_overwrite_a_later_vote(session, layout):
    take(session, thread(layout, POSTS[4:]))
    found = read(session, thread(layout, POSTS[:3]))
    assert orders(found) == ["Isolde: vote Jessop"]
    assert reasons(found)[0] == "Greaves changed their vote after this post"


@timed
@pytest.mark.parametrize("command", ["vote Norwood", "unvote"])
def test_a_vote_from_the_phone_outranks_an_earlier_post_but_not_a_later_one(session, layout, command):
    session.do("vote Jessop", seat="Greaves")
    session.do(command, seat="Greaves")
    assert reasons(read(session, thread(layout, POSTS[:1]))) == ["Greaves changed their vote after this post"]
    assert orders(read(session, thread(layout, [replace(POSTS[0], time=soon())]))) == ["Greaves: vote Lark"]


@pytest.mark.parametrize("layout", [layouts.vbulletin4, layouts.phpbb_text])
def test_a_post_of_unknown_time_is_asked_about_after_a_vote_from_the_phone(session, layout):
    take(session, thread(layout, POSTS[:1]))
    session.do("vote Norwood", seat="Greaves")
    assert asked(read(session, thread(layout, [POSTS[0], POSTS[4]]))) == ["Vote: Kestrel"]


@timed
def test_a_posts_time_says_whether_it_came_before_the_week(session, layout):
    session.do("lockdown")
    found = read(session, thread(layout, [POSTS[0], Post(11, "Isolde", "Vote: Jessop", time=soon())]))
    assert (orders(found), reasons(found)) == (["Isolde: vote Jessop"], ["from before this week"])


@pytest.mark.parametrize("layout", [layouts.phpbb, layouts.vbulletin3, layouts.phpbb_text])
def test_the_weekly_posts_place_the_orders_of_a_moderator_who_is_catching_up(session, layout):
    text = thread(layout, [POSTS[0], WEEK_2, Post(11, "Isolde", "Vote: Jessop")])
    found = read(session, text)
    assert (orders(found), reasons(found)) == (["Greaves: vote Lark"], ["it belongs to week 2"])
    session.do("lockdown")
    found = read(session, text)
    assert (orders(found), reasons(found)) == (["Isolde: vote Jessop"], ["from before this week"])


@pytest.mark.parametrize("layout", [*MARKED, layouts.phpbb_text, layouts.board_text, layouts.bbcode_text])
def test_a_quote_of_the_weekly_post_makes_nothing_old(session, layout):
    session.do("lockdown")
    posts = [Post(11, "Isolde", "Vote: Jessop", time=soon()), Post(12, "Lark", "Grim.", WEEK_2, time=soon())]
    assert orders(read(session, thread(layout, posts))) == ["Isolde: vote Jessop"]


def test_a_private_reply_may_quote_the_weekly_post_below_it(session):
    session.do("lockdown")
    found = read(session, "Call the banners\n\nWeek 2 begins.", "Ashgrove", private=True)
    assert orders(found) == ["Ashgrove: call-banners"]


def test_what_was_skipped_is_not_remembered(session):
    text = thread(layouts.xenforo, [POSTS[5], Post(7, "Zed", "Vote: Lark")])
    take(session, text)
    session.do("rename Greaves Zed")
    assert orders(read(session, text)) == ["Zed: vote Lark"]


def test_what_the_moderator_left_out_is_not_offered_again_nor_called_taken(session):
    paste(session, PAGE).change("send-2", "no").press("Send 3 orders")
    console = paste(session, PAGE)
    assert "Already taken: 3 posts" in console.text
    assert "not sent in week 1" in console.text
    console.change("send-2", "yes").press("Send 1 order")
    assert "Already taken: 4 posts" in paste(session, PAGE).text


def test_a_replaced_players_post_is_asked_about_and_a_renamed_players_is_not(session):
    session.do("replace Greaves with Newt")
    session.do("rename Isolde Izzy")
    found = read(session, thread(layouts.xenforo, [POSTS[0], POSTS[2]]))
    assert (orders(found), reasons(found)) == (
        ["Izzy: vote Jessop"],
        ["its author may have been replaced by Newt"],
    )


def test_an_order_that_was_also_sent_from_the_phone_is_asked_about(session):
    session.do("set players.Jessop.followers 2")
    session.do("disband Ashgrove", seat="Jessop")
    console = paste(session, thread(layouts.xenforo, POSTS[5:]))
    assert "Jessop has given the same order already" in console.text
    console.change("send-0", "no").press("Leave these out")
    assert len(session.view()["orders"]) == 1


def test_one_answer_serves_every_post_under_a_forum_name(session):
    posts = [replace(POSTS[0], author="Greaves (he/him)"), replace(POSTS[4], author="Greaves (he/him)")]
    paste(session, thread(layouts.discord, posts)).change("author-0", "Greaves").press("Send 2 orders")
    assert session.view()["votes"] == {"Greaves": "Kestrel"}


def test_the_unanswered_are_left_out_at_one_press(session):
    text = "Greaves\nVote: Lark\nIsolde\nVote: Lark"
    take(session, text)
    console = paste(session, f"{text}\nLark\nVote: Isolde").press("Leave out all unanswered")
    assert console.press("Send 1 order").error is None
    assert session.view()["votes"] == {"Greaves": "Lark", "Isolde": "Lark", "Lark": "Isolde"}


def test_me_follows_a_change_of_sender(session):
    paste(session, "Posted by Lark\nVote: me").change("author-0", "Greaves").press("Send 1 order")
    assert session.view()["votes"] == {"Greaves": "Greaves"}


def test_the_memory_is_in_the_save_and_goes_with_one_undo(session):
    take(session, PAGE)
    with Session(session.path) as reopened:
        assert "Already taken: 4 posts" in paste(reopened, PAGE).text
    session.undo()
    assert session.view()["votes"] == {}
    assert len(orders(read(session, PAGE))) == 4


def test_a_second_tab_cannot_send_the_same_posts(session):
    other = paste(session, PAGE).change("send-0", "no").change("send-0", "yes")
    take(session, PAGE)
    assert "0 to send" in other.text


def test_undo_names_a_paste_and_a_strike_in_the_games_words(session):
    take(session, PAGE)
    assert session.plan("undo").name == "Took 4 orders from 4 pasted posts."
    session.do("strike 1")
    assert "strikes Jessop’s order to disband Ashgrove’s guard" in session.plan("undo").name


def test_the_lockdown_warns_of_unsent_orders_which_then_lapse(session):
    console = paste(session, PAGE).press("Lockdown").press("Run the lockdown")
    assert "not sent: 4 orders" in console.soup.select_one(".dialog").text
    assert "Orders found" not in console.press("End week 1").press("Forum").text
    found = read(session, PAGE)
    assert orders(found) == []
    assert found.skipped[0].why == "not sent in week 1"


def test_a_skipped_order_can_be_sent_anyway_and_is_then_remembered(session):
    text = "grvs99 — Today at 9:01 AM\nVote: Lark"
    console = paste(session, text).change("send-0", "yes").change("author-0", "Greaves")
    assert "Header: grvs99 — Today at 9:01 AM" in console.text
    console.press("Send 1 order")
    assert session.view()["votes"] == {"Greaves": "Lark"}
    assert read(session, text).skipped[0].why == "already taken: sent in week 1"


@pytest.mark.parametrize(
    "header",
    [
        "Isolde (Power Broker)",
        "== Isolde ==",
        "Watcher at 9:14AM, March 3, 2021",
        "Isolde schrieb am 03.03.2021 um 09:14",
        "Mar 3, 2021",
        "#15",
    ],
)
def test_an_unknown_header_never_leaves_the_post_to_the_author_before(session, header):
    found = read(session, f"Posted by Greaves\nVote: Lark\n\n{header}\nVote: Jessop")
    assert [each for each in orders(found) if not each.startswith("?")] == ["Greaves: vote Lark"]
    assert len(found.proposals) + len(found.skipped) == 2


def test_a_strange_header_among_known_ones_is_asked_about(session):
    text = "Post by Greaves » Mon\nVote: Lark\n\nIsolde (Power Broker)\nVote: Jessop"
    assert orders(read(session, text)) == ["Greaves: vote Lark", "?: vote Jessop"]


def test_a_private_message_lists_the_lines_that_were_not_understood(session):
    text = "From: Greaves\nTo: Mod\nSent: Mon Mar 01, 2021 9:00 am\nSubject: week 1\nDo away with Lark\nPass"
    found = read(session, text, private=True)
    assert (orders(found), [each.text for each in found.skipped]) == (
        ["Greaves: pass"],
        ["Do away with Lark"],
    )


def test_a_long_quote_copied_as_text_is_not_taken_for_the_quoter(session):
    found = read(session, thread(layouts.phpbb_text, [POSTS[0], Post(2, "Isolde", "Too hasty.", POSTS[0])]))
    assert (orders(found), asked(found)) == (["Greaves: vote Lark"], ["Vote: Lark"])


def test_a_boards_quote_is_skipped_and_what_follows_it_is_asked_about(session):
    quoted = Post(1, "Jessop", "Vote: Lark")
    console = paste(session, layouts.board_text(Post(2, "Isolde", "Too hasty.\nVote: Norwood", quoted)))
    assert "0 to send, 1 to answer, 1 not sent" in console.text
    console.change("send-1", "yes").press("Send 1 order")
    assert session.view()["votes"] == {"Isolde": "Norwood"}


def test_a_replys_preview_in_copied_text_is_not_the_order_of_the_post_above(session):
    arrest = Post(1, "Kestrel", "Arrest: Ashgrove's 2nd")
    posts = [arrest, Post(2, "Lark", "wow, harsh"), Post(3, "Ashgrove", "Why me?", arrest)]
    found = read(session, thread(layouts.discord_text, posts))
    assert (orders(found), asked(found)) == (["Kestrel: arrest Ashgrove"], [arrest.words])


def test_the_moderators_count_of_votes_is_no_chat_log(session):
    assert orders(read(session, "Posted by Mod\nSo far.\nGreaves: Vote: Lark")) == []


@pytest.mark.parametrize(
    ("text", "ticked", "unsure"),
    [
        ("Orders for the operative:\n{kill}\nMy second:\n{take}", ["operative assassinate", "kidnap"], 0),
        ("My second:\n{take}\nOperative\n{kill}", ["kidnap", "operative assassinate"], 0),
        ("Operative: {kill}\n{take}", ["operative assassinate", "kidnap"], 0),
        ("The operative:\n{kill}\n{take}", ["operative assassinate"], 1),
        ("{kill}\nThat one is for the operative, please.", [], 1),
        ("Assassinate: Jessop in the capital, as the operative is busy", [], 1),
    ],
)
def test_who_performs_an_order_is_plain_or_asked(session, text, ticked, unsure):
    text = text.format(
        kill="Assassinate Jessop in the capital", take="Take hostage Lark from the capital to Corvane"
    )
    found = read(session, text, "Greaves", private=True)
    assert [" ".join(each.words) for each in found.proposals] == ticked
    assert reasons(found) == ["it does not say who performs it"] * unsure


@pytest.mark.parametrize("lead_in", ["our agent:", "not for the operative:"])
def test_a_lead_in_may_leave_both_the_order_and_its_performer_in_doubt(session, lead_in):
    found = read(session, f"{lead_in}\nAssassinate Jessop in the capital", "Greaves", private=True)
    assert (found.proposals, reasons(found)) == (
        [],
        [f"“{lead_in}” leads into it, so it may not be meant now"],
    )
    assert [item.reading.performer_sure for item in found.posts[0].items] == [False]


def test_the_moderator_can_change_who_performs_an_order(tmp_path):
    with Session.create(tmp_path / "cast", "brokers", seed=1, players=roster(scum=["B1"])) as session:
        console = paste(session, "Assassinate O1 in the capital", source="private", author="B1")
        assert "✓ B1’s second: assassinate" in console.text
        console.change("performer-0", "operative").press("Send 1 order")
        assert [order["by"] for order in session.view()["orders"]] == ["The operative"]


def test_an_order_to_a_player_who_pledges_in_the_same_paste():
    text = "O1 — Today at 9:00\nPledge: B3\nB3 — Today at 9:05\nO1: Plan assassination on O3 in the capital"
    game = Table(COUP)
    found = orders(read_post(text, game.view()))
    assert found == ["O1: pledge B3", "B3: order O1 assassinate O3 capital"]
    assert (
        "B3 orders O1 to assassinate O3 in the capital" in game.play(";".join(found).replace(":", "")).heard()
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[V]Lark[/V]\nOn second thoughts.\n[UNV]Lark[/UNV]", ["vote Lark", "unvote"]),
        ("Unvote for now, I need to think", ["unvote"]),
        ("##vote Lark\n\n[b]Vote Lark[/b]", ["vote Lark", "vote Lark"]),
        ("[b]I vote to lynch Lark[/b]\nI'm voting to eliminate Lark", ["vote Lark", "vote Lark"]),
        ("Distract: Lark", ["distract Lark"]),
        ("Release hostage: Kestrel", ["release-hostage Kestrel"]),
        ("Lay siege: Lark", ["siege Lark"]),
    ],
)
def test_public_orders_in_other_wordings(session, text, expected):
    assert orders(read(session, text, "Greaves")) == [f"Greaves: {each}" for each in expected]


@pytest.mark.parametrize(
    ("text", "why", "asks"),
    [
        ("VOTE: No Elimination", "no vote for nobody", True),
        ("Vote: No Lynch", "no vote for nobody", True),
        ("I vote for no lynch", "no vote for nobody", True),
        ("[b]No Lynch[/b]", "no vote for nobody", True),
        ("[ICODE]Vote: Lark[/ICODE]", "code", False),
        ("[PLAIN]Vote: Lark[/PLAIN]", "code", False),
        ("[noparse][v]Lark[/v][/noparse]", "code", False),
        ("`Vote: Lark`", "code", False),
        ("I won't vote: Lark", "negative", False),
        ("Maybe somebody should vote: Lark", "middle of a sentence", True),
        ("Vote: Lark if nobody objects", "condition", True),
        ("Vote Lark and we all lose", "only talk", True),
        ("Lark isn't town so VOTE: Lark", "middle of a sentence", True),
        ("Vote: Lark or Jessop", "more players", True),
        ("Watcher: Vote: Lark", "who is speaking", True),
        ("Support coup Lark, Jessop is a bad idea", "only talk", True),
        ("Disbnad: Ashgrove", "misspelling", True),
        ("##protect Lark", "not an order", False),
        ("Plan assassination on Jessop in the capital", "usually sent in private", True),
    ],
)
def test_a_doubtful_order_is_asked_about_or_skipped_with_its_reason(session, text, why, asks):
    found = read(session, text, "Greaves")
    [skipped] = found.skipped
    assert (found.proposals, why in skipped.why, bool(asked(found))) == ([], True, asks)


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Plan assassination on Jessop in the capital", "assassinate Jessop capital"),
        ("Operative: assassinate Lark at Corvane's castle", "operative assassinate Lark Corvane"),
        ("Assassinate Lark in the capital city, by the operative.", "operative assassinate Lark capital"),
        ("My second will take hostage Lark from the capital to Corvane", "kidnap Lark capital Corvane"),
        ("Travel without household guard escort to Corvane’s castle", "travel Corvane hidden"),
        ("I will travel to my castle with my guard", "travel Ashgrove escorted"),
        ("Travel: Corvane (hidden)", "travel Corvane hidden"),
        ("Travel to Corvane", "travel Corvane ?"),
        ("1. Call the banners", "call-banners"),
        ("Move the army to the capital", "move-army capital"),
        ("Investigate escape routes: Lark", "investigate-escape Lark"),
        ("Infiltrate: Lark and Jessop", "infiltrate Lark Jessop"),
        ("Assassinate Lark", "assassinate Lark ?"),
    ],
)
def test_private_orders(session, text, order):
    assert orders(read(session, text, "Ashgrove", private=True)) == [f"Ashgrove: {order}"]


def test_a_private_message_is_sent_in_the_games_words(session):
    message = "Hello!\nTravel to Corvane\nPlan assassination on Jessop in the capital\nThanks"
    console = paste(session, message, source="private", author="Greaves").change("name-1-0", "hidden")
    assert "✓ Greaves’s second: assassinate Jessop in the capital" in console.text
    console.press("Send 2 orders")
    assert [order["text"] for order in session.view("Greaves")["orders"]] == [
        "travel in secret to Corvane’s castle",
        "assassinate Jessop in the capital",
    ]
    assert "Greaves" not in " ".join(entry.text for entry in session.log("Jessop", last=1))


def test_striking_one_of_two_orders_leaves_the_player_heard_from(session):
    session.do("call-banners", seat="Ashgrove")
    session.do("travel Corvane hidden", seat="Ashgrove")
    session.do("strike 1")
    assert "Ashgrove" not in session.view()["waiting"]
    session.do("strike 1")
    assert "Ashgrove" in session.view()["waiting"]


def test_a_paste_that_would_drop_unsent_orders_asks_first(session):
    console = paste(session, thread(layouts.discord, POSTS[:1])).paste(thread(layouts.discord, POSTS[:3]))
    assert "2 to send" in console.text
    console.paste(thread(layouts.discord, POSTS[5:]))
    assert "2 orders that you have not sent" in console.soup.select_one(".dialog").text
    assert "2 to send" in console.press("Cancel").text
    assert "1 to send" in console.paste(thread(layouts.discord, POSTS[5:])).press("Discard it").text


def test_a_refused_order_does_not_come_back_after_a_strike(session):
    posts = [POSTS[5], Post(7, "Jessop", "Disband: Corvane")]
    take(session, thread(layouts.xenforo, posts))
    session.do("strike 1")
    grown = thread(layouts.xenforo, [*posts, Post(8, "Jessop", "Disband: Blackmere")])
    assert orders(read(session, grown)) == ["Jessop: disband Blackmere"]


def test_without_times_last_weeks_posts_are_old_or_asked_about(session):
    take(session, thread(layouts.vbulletin4, POSTS[2:3]))
    session.do("lockdown")
    assert reasons(read(session, thread(layouts.vbulletin4, POSTS[:1]))) == ["from before this week"]
    assert asked(read(session, thread(layouts.vbulletin4, [POSTS[2], POSTS[4]]))) == ["Vote: Kestrel"]


def test_an_unvote_outranks_a_vote_on_an_earlier_page(session):
    paste(session, thread(layouts.phpbb, [Post(9, "Greaves", "Unvote")])).press("Leave these out")
    assert reasons(read(session, thread(layouts.phpbb, POSTS[:1]))) == [
        "Greaves changed their vote after this post"
    ]


@pytest.mark.parametrize("edited", ["[s]Vote: Lark[/s]", "On reflection, no."])
def test_an_order_that_is_edited_away_is_pointed_out(session, edited):
    take(session, thread(layouts.discourse, POSTS[:1]))
    [warning] = read(session, thread(layouts.discourse, [Post(1, "Greaves", edited)])).warnings
    assert "Greaves seems to have lost an order" in warning


@pytest.mark.parametrize(
    "words",
    [
        '"Vote: Lark"',
        "Vote: Lark is a terrible idea",
        "Vote: Lark... jk",
        "Do NOT\nVote: Lark",
        "Please cancel this one:\nVote: Lark",
        "Vote: Lark\nActually, scratch that.",
    ],
)
def test_an_order_that_may_not_be_meant_is_asked_about(session, words):
    assert len(asked(read(session, thread(layouts.xenforo, [Post(1, "Greaves", words)])))) == 1


@pytest.mark.parametrize(
    "words",
    [
        "If Lark does not claim by tonight I will do this:\nArrest: Lark",
        "Here is what Isolde did on page 1:\nVote: Lark\nNo reasons at all.",
        "Someone should\nDisband Corvane",
        "Week 2:\nDisband: Corvane",
        "Vote: Lark\n\nEDIT: actually nvm, Unvote",
        "Vote: Lark\nugh, meant Norwood",
        "Vote: Lark\nEdit: changed to Isolde",
        "Arrest: Lark\n...is what I would say if I were scum",
        "Vote: Lark, no wait, Jessop",
        "Vote: Lark -> Norwood",
        "Vote: Lark's accuser",
        "Vote: Lark /s",
        "Jessop gets my vote",
        "I'm going to go ahead and vote Halloway",
        "Switching my vote to Jessop.",
    ],
)
def test_an_order_whose_surroundings_may_change_it_is_asked_about(session, words):
    found = read(session, thread(layouts.xenforo, [Post(1, "Greaves", words)]))
    assert len(asked(found)) == 1


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("My orders for week 1:\nDisband: Corvane", ["disband Corvane"]),
        ("I actually meant it.\nVote: Lark", ["vote Lark"]),
        ("Vote: Lark because she defended Norwood", ["vote Lark"]),
        ("Vote: Lark\nShe has been far too quiet.", ["vote Lark"]),
        ("Unvote Lark, Vote Norwood", ["unvote", "vote Norwood"]),
        ("Unvote Lark and vote Norwood", ["unvote", "vote Norwood"]),
    ],
)
def test_plain_surroundings_raise_no_question(session, words, expected):
    found = read(session, thread(layouts.xenforo, [Post(1, "Greaves", words)]))
    assert (orders(found), asked(found)) == ([f"Greaves: {order}" for order in expected], [])


def test_only_this_weeks_part_of_a_private_message_is_certain(session):
    text = "This week:\nRecruit guard\nNext week:\nMove army to the capital\nTravel to Corvane hidden"
    found = read(session, text, "Blackmere", private=True)
    assert asked(found) == ["Move army to the capital", "Travel to Corvane hidden"]


def test_a_mails_header_does_not_put_its_chosen_author_in_doubt(session):
    mail = "Ashgrove <a@example.test>\nMar 3, 2021, 9:01 AM\nto me\nCall the banners"
    assert orders(read(session, mail, "Ashgrove", private=True)) == ["Ashgrove: call-banners"]
