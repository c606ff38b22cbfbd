"""One short evening in each browser engine but Chromium's."""

import pytest

from companion.saves import Session, library
from tests.support.browser import LAPTOP, PHONE, eventually
from tests.support.engines import Window, driven
from tests.support.wifi import Wifi

pytestmark = pytest.mark.engines
DICE, ESCAPE, ENTER = "input[name=expression]", "\ue00c", "\ue007"


def copy_links(gm, server):
    gm.press("Seats", "Show the table’s code", "Copy link")
    gm.find(".copied")
    code = gm.paste()
    assert code == gm.find("code.link").text
    # As on a home network, where a page has no HTTPS and so no clipboard interface.
    gm.run("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    gm.find('[data-key="Ilse"] [data-copy]').click()
    gm.find('[data-key="Ilse"] .copied')
    assert gm.paste() == server.link("Ilse")
    return code


def join(phone, gm):
    phone.tap("Ilse")
    gm.press(f"Let in Ilse with {phone.find('strong').text}")
    phone.settle()
    assert phone.find("h1").text == "Ilse"
    assert phone.run("return document.documentElement.scrollWidth <= innerWidth")


def roll_and_reload(phone, game):
    phone.press("d20")
    assert eventually(lambda: game.log("Marlow")[-1].text.startswith("Ilse rolls"))
    phone.find(DICE).send_keys("3d6+2")
    phone.reload()
    assert phone.value(DICE) == "3d6+2"


def tell(gm, game):
    gm.press("At the table", "Tell")
    gm.find(".dialog textarea").send_keys("The bridge is out.", ESCAPE)
    gm.press("Keep going")
    gm.find(".dialog .chip").click()
    gm.press("Send")
    gm.until("return !document.querySelector('.dialog')")
    assert "The bridge is out." in game.log("Ilse")[-1].text


def lose_the_connection(phone, wifi, game):
    wifi.cut()
    phone.find(".reconnecting:not([hidden])")
    game.do("track Doom 3 to=public")
    wifi.up = True
    phone.shows("Doom")
    phone.find(".reconnecting[hidden]")
    assert phone.value(DICE) == "3d6+2"
    phone.press("d6")
    assert eventually(lambda: "d6" in game.log("Marlow")[-1].text)


def close_the_tab_on_half_entered_dice(gm, driver, server):
    gm.press("Roll by roll")
    gm.find(DICE).send_keys("1d100+1d6", ENTER)
    gm.find(".dialog input[name=faces]").send_keys("73", ENTER)
    gm.find("[data-unsaved]")
    gm.settle()
    gm.close()
    assert Window(driver, server.gm_link, LAPTOP).shows("You had entered 73")


@pytest.mark.parametrize("engine", ["webkit", "firefox"])
def test_an_evening(engine, serve, tmp_path):
    with Session.create(library.new_path("Friday"), "freeplay") as game, driven(engine, tmp_path) as driver:
        server = serve(game.path)
        gm = Window(driver, server.gm_link, LAPTOP)
        code = copy_links(gm, server)
        with Wifi(server.port + 1) as wifi:
            phone = Window(driver, code.replace(server.players, f"http://127.0.0.1:{wifi.port}"), PHONE)
            join(phone, gm)
            roll_and_reload(phone, game)
            tell(gm, game)
            phone.shows("The bridge is out.")
            lose_the_connection(phone, wifi, game)
        close_the_tab_on_half_entered_dice(gm, driver, server)
