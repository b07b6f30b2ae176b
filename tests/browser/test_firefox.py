"""The main path in Firefox. Selenium drives it, since Playwright needs a build of its own."""

import pytest
from selenium import webdriver
from selenium.common.exceptions import JavascriptException, StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.harness import PLAYER, serve
from tests.browser.conftest import PATIENCE_MS
from tests.browser.hosting import needed

_PLAYER = f"document.querySelector('{PLAYER}')"
_CHART = f"{_PLAYER}.querySelector('.km-stage .km-chart')"
_IS_QUIET = (
    "!globalThis.kmeansTab?.outbox.length"
    " && !document.querySelector('[data-moving], [data-test-script-state=running]')"
)
_PIXEL = f"""
    const [[x, y], {{ xaxis, yaxis }}] = [arguments, {_CHART}.layout];
    const area = {_PLAYER}.querySelector(".km-area").getBoundingClientRect();
    const share = (value, [low, high]) => (value - low) / (high - low);
    return [
        area.left + share(x, xaxis.range) * area.width,
        area.bottom - share(y, yaxis.range) * area.height,
    ].map(Math.round);
"""


class Firefox(webdriver.Firefox):
    def until(self, condition):
        passing = (JavascriptException, StaleElementReferenceException)
        return WebDriverWait(self, PATIENCE_MS / 1000, 0.1, passing).until(lambda _: condition())

    def holds(self, script):
        self.until(lambda: self.execute_script(f"return ({script}) && {_IS_QUIET}"))

    def shows(self, words):
        self.holds(f"document.body.innerText.includes({words!r})")

    def is_at(self, step):
        self.holds(f"{_PLAYER}.dataset.step === '{step}'")

    def press(self, name):
        path = f"//*[self::button or self::summary][starts-with(normalize-space(), '{name}')]"

        def click():
            shown = [each for each in self.find_elements("xpath", path) if each.is_displayed()]
            return shown and shown[0].click() is None

        self.until(click)

    def drag(self, *places):
        """Presses at the first position in the data, and lets go at the last."""
        first, *rest = (self.execute_script(_PIXEL, *place) for place in places)
        hand = ActionBuilder(self)
        hand.pointer_action.move_to_location(*first).pointer_down()
        for pixel in rest:
            hand.pointer_action.move_to_location(*pixel)
        hand.pointer_action.pointer_up()
        hand.perform()

    @property
    def centroids(self):
        trace = f"{_CHART}.data.find(({{ name }}) => name === 'centroids')"
        return self.execute_script(f"const {{ x, y }} = {trace}; return [...x, ...y]")


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = needed("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    # Given a driver, Selenium downloads nothing.
    with Firefox(options, webdriver.FirefoxService(needed("geckodriver"))) as driver:
        driver.set_window_size(1366, 900)
        yield driver


def test_the_main_path_in_firefox(firefox, tmp_path):
    with serve() as server:
        firefox.get(f"{server.url}/?data=typed&points=0_0~0_4~3_2~6_2~8_0~7_4&start=2_3~5_1")
        for step in (0, 1):
            firefox.is_at(step)
            firefox.press("Next")
        firefox.is_at(2)
        assert firefox.centroids == [1, 7, 2, 2]
        firefox.drag((7, 2), (5, 3), (4, 3.5))
        firefox.is_at(0)
        assert firefox.centroids == pytest.approx([1, 4, 2, 3.5], abs=0.05)
        firefox.press("Undo")
        firefox.is_at(2)

        firefox.press("Save")
        firefox.press("Run that plays offline")
        saved = tmp_path / "k-means-run.html"
        firefox.until(lambda: saved.exists() and saved.stat().st_size)

        firefox.get(f"{server.url}/tour?part=score")
        firefox.shows("3 to go")
        for place in ((-1, -1), (1, -0.5), (-1, 1.5)):
            firefox.drag(place)
        firefox.shows("Can you beat this score?")
        firefox.drag((-1, 1.5), (0, 1.3), (0.6, 1.1))
        firefox.shows("Better!")
        firefox.press("Continue")
        firefox.holds("document.querySelector('.st-key-lesson_screen_assign')")

        (tmp_path / "mine.csv").write_text("a,b\n1.5,2\n3.5,7\n4.5,1\n9.5,3\n")
        firefox.get(f"{server.url}/data")
        firefox.holds("globalThis.kmeansTab && document.querySelector('input[type=file]')")
        firefox.find_element("css selector", "[type=file]").send_keys(str(tmp_path / "mine.csv"))
        firefox.shows("Ready to cluster: 4 rows")
        firefox.refresh()
        firefox.shows("Ready to cluster: 4 rows")
        assert "Traceback" not in server.log.read_text()

    firefox.get(saved.as_uri())
    firefox.is_at(2)
    assert firefox.centroids == [1, 7, 2, 2]
    firefox.press("Back")
    firefox.is_at(1)
