"""A fight as a GM runs it, counting taps and fields, and the one code that seats the table."""

import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from companion.core.sheets import parse_sheet
from companion.saves import Session, library, lobby
from tests.server.test_evening import SMALL_LAPTOP, TELEVISION, assert_in_sight
from tests.support.browser import PHONE, audit, press, settle

pytestmark = pytest.mark.slow
NAMES = ["Ada", "Bo", "Cy", "Dee", "Eli", "Fen"]
PARTY = "player,HP,AC,STR,DEX,CON,Gold,Attack,Damage\n" + "".join(
    f"{name},9 of 12,14,2,1,0,30,d20+5,d8+STR\n" for name in NAMES
)


@pytest.fixture
def party():
    (path := library.new_path("night")).parent.mkdir(parents=True, exist_ok=True)
    with Session.create(path, "freeplay", players=parse_sheet(PARTY.encode(), "party.csv")) as session:
        yield session


class Effort:
    """Does things on a page, and counts them. A field that has no focus costs a tap too."""

    def __init__(self, page):
        self.page, self.taps, self.fields = page, 0, 0

    def tap(self, *labels):
        for label in labels:
            press(self.page, label, exact=True)
            self.taps += 1
        return self

    def tick(self, *names):
        for name in names:
            self.page.get_by_role("checkbox", name=f"Tick {name}").first.click()
            settle(self.page)
            self.taps += 1
        return self

    def fill(self, **fields):
        inputs = [self.page.get_by_label(label, exact=True) for label in fields]
        self.taps += not inputs[0].evaluate("field => field === document.activeElement")
        for field, text in zip(inputs, fields.values(), strict=True):
            field.fill(text)
        self.fields += len(fields)
        return self

    @property
    def cost(self):
        return self.taps, self.fields


def test_a_fight_takes_few_taps_and_the_party_stays_in_sight(party, serve, visit):
    server = serve(party.path)
    gm = visit(server.gm_link, SMALL_LAPTOP)
    foes = (
        Effort(gm)
        .tap("Add foes")
        .fill(Name="Goblin", HP="7", Initiative="d20+2", **{"How many": "6"})
        .tap("Add")
    )
    foes.fill(Name="Reinforcements", HP="21").tap("Add", "Close", "Initiative", "Roll for them")
    assert foes.cost == (7, 6)
    expect(gm.locator(".eve-order li")).to_have_count(13)

    spell = Effort(gm).tick("Goblin 1", "Goblin 2").fill(Amount="7").tap("Take away").tick("Goblin 3", "Ada")
    assert_in_sight(gm, "Party")
    assert spell.tap("Take half").cost == (7, 1)
    assert [party.trackers()[f"HP ({name})"] for name in ("Goblin 1", "Goblin 2", "Goblin 3", "Ada")] == [
        0,
        0,
        4,
        6,
    ]

    assert Effort(gm).tap("Tick all", "Fill").cost == (2, 0)
    assert {party.trackers(name)["HP"] for name in NAMES} == {12}

    dealing = Effort(gm).tap("Cards", "Standard deck").fill(**{"Cards for each": "5"}).tap("Deal")
    assert dealing.cost == (4, 1)
    party.do("foe Wolf count=7 order=0")
    ada, shared = visit(server.link("Ada"), PHONE), visit(server.link("public"), TELEVISION)
    expect(ada.locator(".face")).to_have_count(5)
    assert_in_sight(shared, "Turn order")
    expect(shared.locator(".eve-order li").last).to_be_in_viewport(ratio=1)
    assert shared.locator(".name").evaluate_all("names => names.every((n) => n.scrollWidth <= n.clientWidth)")
    others = [card for name in NAMES[1:] for card in party.position().evening().decks[0].hands[name]]
    assert not any(card in text for card in others for text in (*ada.received[1:], *shared.received[1:]))

    party.do("encounter add Ford Orc count=3 HP=15 AC=13 Attack=d20+5 Damage=d12+3 order=d20")
    expect(gm.get_by_text("Ford is prepared")).to_be_attached()
    press(gm, "Encounters")
    wins = gm.locator('[data-key="Ford"] .stat strong').first
    expect(wins).to_contain_text("%")
    before = wins.inner_text()
    gm.get_by_role("button", name="One Orc more").click(click_count=3)
    expect(gm.get_by_text("×6", exact=True)).to_be_visible()
    expect(wins).to_contain_text("%")
    assert int(wins.inner_text().strip("<>%")) < int(before.strip("<>%")) - 20
    assert audit(gm) == audit(ada) == []


def status_of(address, method="GET"):
    try:
        return urllib.request.urlopen(urllib.request.Request(address, method=method)).status
    except urllib.error.HTTPError as error:
        return error.code


def test_one_code_seats_the_table(party, serve, visit, browser):
    server = serve(party.path)
    gm = visit(server.gm_link, SMALL_LAPTOP)
    press(gm, "Seats"), press(gm, "Show the table’s code")
    code, kernels = gm.locator("code.link").inner_text(), len(server.kernels())
    ada, rival = (browser.new_context(viewport=PHONE).new_page() for _ in range(2))
    replies = []
    rival.on("response", replies.append)
    for phone in (rival, ada):
        phone.goto(code)
        phone.get_by_role("button", name="Ada").click()
        phone.locator("strong").wait_for()
    ada.reload()
    word = ada.locator("strong").inner_text()
    assert (word != rival.locator("strong").inner_text(), len(server.kernels())) == (True, kernels)
    press(gm, f"Let in Ada with {word}")
    expect(ada.locator("h1")).to_have_text("Ada")
    expect(gm.locator('[data-key="Ada"] .badge')).to_have_text("In")
    expect(rival.get_by_text("You were not let in")).to_be_visible()
    assert rival.get_by_role("button").all_inner_texts() == NAMES[1:]
    assert not any(token in reply.text() for reply in list(replies) for token in party.tokens().values())

    ada.goto(code)
    expect(ada.locator("h1")).to_have_text("Ada")
    press(gm, "Close the code")
    expect(rival.get_by_text("This link does not open a seat")).to_be_visible()
    for address in (code, server.players):
        ada.goto(address)
        expect(ada.locator("h1")).to_have_text("Ada")


def test_the_code_is_limited_like_a_seat_and_is_no_link(party, serve):
    server, game = serve(party.path), party.tokens()["public"]
    lobby.open_code(game)
    code = lobby.of_game(game).code
    address = f"{server.players}/join?table={code}"
    assert [status_of(f"{server.players}/{path}") for path in (f"?seat={code}", "join?table=0", "join")] == [
        403
    ] * 3
    assert status_of(f"http://127.0.0.1:{server.port}/join?table={code}") == 403
    for _ in range(lobby.MAX_WAITING + 5):
        status_of(f"{address}&name=Ada", "POST")
    assert len({knock.word for knock in lobby.of_game(game).waiting}) == lobby.MAX_WAITING
    assert 429 in {status_of(address) for _ in range(120)}
    assert not server.kernels()
