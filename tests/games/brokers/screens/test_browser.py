"""A game to its end in Chromium: the moderator on a laptop, a player on a phone."""

import pytest
from playwright.sync_api import expect

from companion.saves import Session
from tests.games.brokers.forum import layouts
from tests.games.brokers.table import roster
from tests.support.browser import PHONE, audit, press, settle

THREAD = """Post by O1 » Monday 9:00
[quote="O2"]Arrest: B4's 2nd[/quote]
No. [b]DISBAND: n’s guard[/b]"""


def end_week(console, week):
    press(console, "Lockdown", exact=True)
    press(console, "Run the lockdown")
    press(console, f"End week {week}")


@pytest.mark.browser
def test_a_game_is_played_from_a_phone_and_moderated_from_a_laptop(tmp_path, serve, visit):
    save = tmp_path / "game.companion"
    with Session.create(save, "brokers", seed=1, players=roster(scum=["O5"])) as session:
        session.do("say scum the nightingale sings", seat="O5")
    server = serve(save)
    console, phone = visit(server.gm_link), visit(server.link("B2"), PHONE, "dark")

    press(phone, "Plan an assassination")
    phone.get_by_label("Target").select_option("O5")
    phone.get_by_label("Where they will be").select_option("capital")
    assert audit(phone) == []
    press(phone, "Send order")
    expect(phone.locator(".dialog")).to_contain_text("This goes to your second. Orders are final")
    press(phone, "Send", exact=True)
    expect(console.get_by_text("assassinate O5 in the capital").first).to_be_visible()
    assert audit(console) == []

    press(phone, "Threads")
    phone.get_by_label("Write in").fill("Who has <b>the</b> turn?")
    press(phone, "Send", exact=True)
    expect(phone.locator(".pb-messages")).to_contain_text("Who has <b>the</b> turn?")

    press(console, "Forum")
    console.get_by_label("A post, or a page").fill(THREAD)
    press(console, "Find the orders")
    console.get_by_label("Who is “n”?").select_option("N3")
    settle(console)
    expect(console.locator("article")).to_contain_text("Header: Post by O1 » Monday")
    assert audit(console) == []
    console.reload()
    expect(console.get_by_label("Who is “n”?")).to_have_value("N3")
    press(console, "Lockdown", exact=True)
    expect(console.get_by_text("not sent: 1 order")).to_be_visible()
    press(console, "Forum")
    press(console, "Send 1 order")
    console.get_by_label("A post, or a page").fill(f"{THREAD}\nPost by O3 » Tuesday\nDisband: N4")
    press(console, "Find the orders")
    expect(console.get_by_text("Already taken: 1 post")).to_be_visible()
    press(console, "Send 1 order")

    press(console, "Orders", exact=True)
    console.get_by_label("Order", exact=True).select_option(label="O3: disband N4’s guard")
    press(console, "Strike it")
    press(console, "Send", exact=True)
    expect(console.locator(".pb-due").first).not_to_contain_text("N4")

    phone.set_viewport_size({"width": 390, "height": 400})
    phone.get_by_label("Write in").scroll_into_view_if_needed()
    with Session(save) as session:
        session.do("set voting yes")
        expect(phone.get_by_text("The weekly vote is open.")).to_be_in_viewport()
        session.do("set voting no")
        # A cue that has faded by itself must not keep the next one hidden.
        expect(phone.get_by_text("The weekly vote is open.")).to_be_hidden()
        session.do("set voting yes")
        expect(phone.get_by_text("The weekly vote is open.")).to_be_visible()
        session.do("set voting no")
    phone.set_viewport_size({"width": 390, "height": 844})

    press(console, "Lockdown", exact=True)
    expect(console.get_by_text("Step 1 of 1")).to_contain_text("disband N3’s guard")
    assert audit(console) == []
    end_week(console, 1)
    expect(console.locator("pre").first).to_contain_text("[*]O1 disbands N3’s guard.")
    with console.expect_download() as download:
        press(console, "Download all")
    assert download.value.suggested_filename == "week-2-private-messages.zip"
    assert audit(console) == []
    press(phone, "Realm")
    expect(phone.get_by_text("The realm in week 2")).to_be_visible()
    assert audit(phone) == []
    assert "nightingale" not in "".join(phone.received)

    end_week(console, 2)
    expect(phone.get_by_role("heading", name="Town wins")).to_be_visible()
    phone.locator("summary", has_text="Week 2").click()
    expect(phone.get_by_text("assassinate O5 in the capital — worked")).to_be_visible()
    assert audit(phone) == []
    expect(console.locator("pre").first).to_contain_text("O5: Court Official, scum, dead")


@pytest.mark.slow
@pytest.mark.browser
def test_each_forum_is_read_from_the_clipboard_and_nothing_is_fetched(tmp_path, serve, visit):
    save = tmp_path / "game.companion"
    Session.create(save, "brokers", seed=1, settings={"voting": "yes"}).close()
    console = visit(serve(save).gm_link)
    press(console, "Forum")
    fetched = []
    console.on("request", lambda request: fetched.append(request.url))
    first = layouts.Post(1, "Greaves", "Somebody must go first.\nVote: Lark", signature="Vote: Norwood")
    posts = [first, layouts.Post(2, "Isolde", "Vote: Jessop", first)]
    forum = console.context.new_page()
    for layout in layouts.MARKED:
        html = layouts.page(layout, posts).replace("Vote: Jessop", 'Vote: Jessop<img src="/seen.png">')
        forum.set_content(f"{html}<style>.markup__75297 {{ white-space: pre-wrap }}</style>")
        forum.keyboard.press("Control+a")
        forum.keyboard.press("Control+c")
        console.get_by_label("A post, or a page").press("Control+v")
        settle(console)
        ticks = ["✓ Greaves: vote for Lark", "✓ Isolde: vote for Jessop"]
        expect(console.locator(".pb-found .notice")).to_have_text(ticks)
        if layout is not layouts.MARKED[-1]:
            press(console, "Discard this paste")
    assert fetched == []
    assert audit(console) == []
    console.reload()
    press(console, "Send 2 orders")
    with Session(save) as session:
        assert session.view()["votes"] == {"Greaves": "Lark", "Isolde": "Jessop"}
