"""WebKit and Firefox, through WebDriver. Playwright drives only its own builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from importlib.util import find_spec

from tests.support.browser import eventually, free_port, lacking, listening

_DRIVERS = {"webkit": "WebKitWebDriver", "firefox": "geckodriver"}
_FIND_BUTTON = """
const question = document.querySelector(".asking:not([hidden])");
const within = question ?? document.querySelector(".dialog") ?? document;
const named = (button) => (button.getAttribute("aria-label") ?? button.textContent).trim() === arguments[0];
const button = [...within.querySelectorAll("button")].find((each) => named(each) && each.offsetParent);
button?.scrollIntoView({ block: "center", behavior: "instant" });
return button;
"""


def _options(engine):
    from selenium import webdriver

    if engine == "webkit":
        return webdriver.WebKitGTKOptions()
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    options.set_preference("network.dns.disabled", True)  # So it cannot look for updates or news.
    return options


@contextmanager
def driven(engine, home):
    if not (shutil.which(_DRIVERS[engine]) and find_spec("selenium") and os.environ.get("DISPLAY")):
        lacking(f"This needs {_DRIVERS[engine]}, Selenium and a display, which .ci/browsers sets up")
    from selenium import webdriver

    port = free_port()
    environment = os.environ | {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    if os.geteuid() == 0:  # WebKit's sandbox does not start as root.
        environment["WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS"] = "1"
    words = [_DRIVERS[engine], "--host=127.0.0.1", f"--port={port}"]
    words += [f"--websocket-port={port + 1}"] if engine == "firefox" else []
    with subprocess.Popen(words, env=environment) as process:
        try:
            assert eventually(lambda: listening(port))
            with webdriver.Remote(f"http://127.0.0.1:{port}", options=_options(engine)) as driver:
                yield driver
        finally:
            process.terminate()


class Window:
    """Each call waits for what it needs, also across a reload."""

    def __init__(self, driver, link, size):
        driver.switch_to.new_window("window")
        self._driver, self._handle = driver, driver.current_window_handle
        driver.set_window_size(size["width"], size["height"])
        driver.get(link)

    @property
    def driver(self):
        self._driver.switch_to.window(self._handle)
        return self._driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, script, *arguments):
        from selenium.common import WebDriverException

        def holds():
            with suppress(WebDriverException):
                return self.run(script, *arguments)

        found = eventually(holds, 90)
        assert found, (script, arguments, self.run("return document.body.innerText"))
        return found

    def find(self, selector):
        return self.until("return document.querySelector(arguments[0])", selector)

    def shows(self, text):
        return self.until("return document.body.innerText.includes(arguments[0])", text)

    def settle(self):
        self.find(".cmp[aria-busy=false] .page")

    def tap(self, label):
        self.until(_FIND_BUTTON, label).click()

    def press(self, *labels):
        for label in labels:
            self.settle()
            self.tap(label)
        self.settle()

    def reload(self):
        self.driver.refresh()
        self.settle()

    def value(self, selector):
        return self.find(selector).get_property("value")

    def paste(self):
        """What is on the clipboard, by way of a field that is made for it."""
        from selenium.webdriver import Keys

        field = self.run("return document.body.appendChild(document.createElement('textarea'))")
        field.click()
        field.send_keys(Keys.CONTROL, "v")
        text = self.until("return arguments[0].value", field)
        self.run("arguments[0].remove()", field)
        return text

    def close(self):
        driver = self.driver
        driver.close()
        driver.switch_to.window(driver.window_handles[0])
