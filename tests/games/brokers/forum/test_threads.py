"""Whole threads, in the layouts that forums give when copied, pasted into the console again and again."""

import pytest

from companion.games.brokers import read_post
from companion.saves import Session
from companion.testing import Screen
from tests.games.brokers.table import COUP, Table


def phpbb(number, name, words, day, aged):
    return (
        f"User avatar\n{name}\nCourtier\nPosts: {40 + aged}\nJoined: Sat Apr 13, 2019 5:00 pm\nContact:\n"
        f"Re: The court in winter\nQuote\n"
        f"Post by {name} » Wed Mar {day:02}, 2021 9:{number:02} am\n\n{words}\nTop\n"
    )


def xenforo(number, name, words, day, aged, title="Well-known member"):
    when = f"Mar {day}, 2021" if aged else f"{60 - number} minutes ago"
    return (
        f"{name[0]}\n{name}\n{title}\nJoined\nJan 15, 2017\nMessages\n{199 + aged}\n"
        f"{when}\nAdd bookmark\n#{number}\n"
        f"{words}\n{'Reactions: Norwood' if aged else ''}\nLike Reply\nReport\n"
    )


def titled(*post):
    return xenforo(*post, title="Keeper of the seal")


def discord(number, name, words, day, aged):
    when = f"3/{day}/2021 9:{number:02} AM" if aged else f"Today at 9:{number:02} AM"
    return f"{name}\nOP\n — {when}\n{words}" if name == "Greaves" else f"{name} — {when}\n{words}"


def compact(number, name, words, day, aged):
    return f"[9:{number:02} AM]{name}: {words}"


def dated(number, name, words, day, aged):
    return f"{name} at 9:{number:02}AM, March {day}, 2021\nposts: {12 + aged}\n{words}\n"


POSTS = [
    ("Greaves", "Somebody must go first.\nVote: Lark"),
    ("Watcher", "Only watching, but I would go for\nVote: Fennick"),
    ("Isolde", "Vote: Jessop"),
    ("Mod", "Orders look like this:\nKill: Corvane"),
    ("Greaves", "Lark has talked me round.\nVote: Kestrel"),
    ("Jessop", "Disband: Ashgrove’s Guard"),
]
layouts = pytest.mark.parametrize("layout", [phpbb, xenforo, titled, discord, compact, dated])


def thread(layout, posts=POSTS, first=1, day=3, aged=0):
    return "\n".join(layout(number, *post, day, aged) for number, post in enumerate(posts, first))


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "game", "brokers", seed=1, settings={"voting": "yes"}) as session:
        yield session


def paste(session, text, **more):
    return Screen.console(session).press("Forum").press("Find the orders", post=text, **more)


def take(session, text):
    assert paste(session, text).press("Send").error is None


def read(session, text, author=None, **more):
    return read_post(text, session.view(), author, log=session.log(), **more)


def orders(findings):
    return [
        " ".join([f"{each.author.player or '?'}:", *each.words, *(name.player or "?" for name in each.names)])
        for each in findings.proposals
    ]


def asked(findings):
    return [item.text for post in findings.posts for item in post.items if item.reading.ask]


@layouts
def test_each_order_goes_to_its_own_author_and_strangers_are_listed(session, layout):
    found = read(session, thread(layout))
    assert orders(found) == [
        "Greaves: vote Lark",
        "Isolde: vote Jessop",
        "Greaves: vote Kestrel",
        "Jessop: disband Ashgrove",
    ]
    assert [each.text for each in found.skipped] == ["Vote: Fennick", "Kill: Corvane"]


@layouts
def test_a_grown_thread_gives_only_what_is_new(session, layout):
    take(session, thread(layout, POSTS[:3]))
    found = read(session, thread(layout, aged=1))
    assert orders(found) == ["Greaves: vote Kestrel", "Jessop: disband Ashgrove"]
    assert [each.why for each in found.skipped if "Lark" in each.text] == ["already taken: sent in week 1"]
    assert asked(found) == []


@layouts
def test_a_partial_overlap_replays_nothing(session, layout):
    take(session, thread(layout, POSTS[:5]))
    assert orders(read(session, thread(layout, POSTS[2:], first=3, aged=1))) == ["Jessop: disband Ashgrove"]


@layouts
def test_an_edited_order_is_asked_about_and_edited_prose_is_not(session, layout):
    take(session, thread(layout, POSTS[:1], aged=1))
    found = read(session, thread(layout, [("Greaves", "Someone must start.\n[b]VOTE: Lark[/b]")], aged=1))
    assert (orders(found), asked(found)) == ([], [])
    found = read(
        session, thread(layout, [("Greaves", "Vote: Norwood\nLast edited: Today at 11:00 AM")], aged=1)
    )
    assert (orders(found), asked(found)) == ([], [found.skipped[0].text])
    assert "seems to have changed" in found.skipped[0].why
    assert "stands unless you strike it" in found.warnings[0]


@layouts
def test_the_same_words_in_a_later_week_are_a_new_order(session, layout):
    take(session, thread(layout, POSTS[:1], aged=1))
    session.do("lockdown")
    again = thread(layout, POSTS[:1], first=20, day=10)
    assert orders(read(session, again)) == ["Greaves: vote Lark"]
    both = read(session, f"{thread(layout, POSTS[:1], aged=1)}\n{again}")
    assert (orders(both), len(both.skipped)) == (["Greaves: vote Lark"], 1)


def test_an_undated_post_is_taken_once_and_asked_about_when_it_may_be_said_again(session):
    take(session, "Greaves\nVote: Lark")
    assert read(session, "Greaves\nVote: Lark").skipped[0].why == "already taken: sent in week 1"
    take(session, "Greaves\nVote: Jessop")
    assert asked(read(session, "Greaves\nVote: Lark")) == ["Vote: Lark"]
    session.do("lockdown")
    assert asked(read(session, "Greaves\nVote: Jessop")) == ["Vote: Jessop"]


def test_a_paste_that_begins_below_a_header_is_asked_about(session):
    take(session, thread(phpbb, POSTS[:1]))
    assert asked(read(session, "Vote: Lark\nTop")) == ["Vote: Lark"]


def test_an_earlier_page_pasted_late_does_not_overwrite_a_later_vote(session):
    take(session, thread(phpbb, POSTS[4:], first=5))
    assert orders(read(session, thread(phpbb))) == []


def test_the_memory_is_in_the_save_and_goes_with_one_undo(session):
    take(session, thread(phpbb))
    with Session(session.path) as reopened:
        assert "Already taken: 6 posts" in paste(reopened, thread(phpbb)).text
    session.undo()
    assert session.view()["votes"] == {}
    assert len(orders(read(session, thread(phpbb)))) == 4


def test_a_second_tab_cannot_send_the_same_posts(session):
    other = paste(session, thread(phpbb)).change("send-0", "no").change("send-0", "yes")
    take(session, thread(phpbb))
    assert "0 to send" in other.text


def test_undo_names_a_paste_and_a_strike_in_the_games_words(session):
    take(session, thread(phpbb))
    assert session.plan("undo").name == "Took 4 orders from 6 pasted posts."
    session.do("strike 1")
    assert "strikes Jessop’s order to disband Ashgrove’s guard" in session.plan("undo").name


def test_the_lockdown_warns_of_unsent_orders_which_then_lapse(session):
    console = paste(session, thread(phpbb)).press("Lockdown").press("Run the lockdown")
    assert "not sent: 4 orders" in console.soup.select_one(".dialog").text
    assert "Orders found" not in console.press("End week 1").press("Forum").text
    found = read(session, thread(phpbb))
    assert orders(found) == []
    assert found.skipped[0].why == "already taken: left out in week 1"


def test_a_skipped_order_can_be_sent_anyway_and_is_then_remembered(session):
    text = thread(discord, [("grvs99", "Vote: Lark")])
    console = paste(session, text).change("send-0", "yes").change("name-0--1", "Greaves")
    assert "Header: grvs99 — Today at 9:01 AM" in console.text
    console.press("Send 1 order")
    assert session.view()["votes"] == {"Greaves": "Lark"}
    assert read(session, text).skipped[0].why == "already taken: sent in week 1"


@pytest.mark.parametrize(
    "header",
    [
        "Isolde (Power Broker)",
        "== Isolde ==",
        "Watcher",
        "Watcher at 9:14AM, March 3, 2021",
        "Isolde schrieb am 03.03.2021 um 09:14",
        "Watcher\nposts: 40",
        "Mar 3, 2021",
        "#15",
    ],
)
def test_an_unknown_header_never_leaves_the_post_to_the_author_before(session, header):
    found = read(session, f"Greaves\nVote: Lark\n\n{header}\nVote: Jessop")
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


def test_a_long_quote_copied_from_a_page_is_not_taken_for_the_quoter(session):
    reply = "Greaves wrote: ↑Wed Mar 03, 2021 9:01 am\nSomebody must go first.\n\nVote: Lark\nToo hasty."
    found = read(session, thread(phpbb, [POSTS[0], ("Isolde", reply)]))
    assert (orders(found), asked(found)) == (["Greaves: vote Lark"], ["Vote: Lark"])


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
    console = paste(session, message, source="private", author="Greaves").change("name-0-1", "hidden")
    assert "✓ Greaves’s second: assassinate Jessop in the capital" in console.text
    console.press("Send 2 orders")
    assert [order["text"] for order in session.view("Greaves")["orders"]] == [
        "travel in secret to Corvane’s castle",
        "assassinate Jessop in the capital",
    ]
    assert "Greaves" not in " ".join(entry.text for entry in session.log("Jessop", last=1))
