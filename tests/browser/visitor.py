"""Uses the app as a person would, and reads back what is drawn."""

import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from benchmarks.harness import PLAYER
from kmeans_ui.session.settings import MENU
from kmeans_ui.texts import LANGUAGES, Texts

SEGMENTS = "A solid segment comes back"  # on the first screen of Results, and nowhere else
_CHART = f"{PLAYER} .km-stage .km-chart"
# A transition inside a closed fold stays listed after its end.
_STILL = "document.getAnimations().every((each) => each.playState === 'finished')"
_LOST = "_stcore|Client Error: |disconnected from server|Streamlit server is not responding"


class Visitor:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.player = page.locator(PLAYER)
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_error)
        self._loading = set()
        page.on("request", lambda request: self._loading.add(request))
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda request: self._loading.discard(request))

    def _note_error(self, message):
        # Streamlit's own endpoints fail on a deep link at first, and while the connection is cut.
        is_streamlits = "_stcore" in message.location["url"] or re.search(_LOST, message.text)
        if message.type == "error" and not is_streamlits:
            self.errors.append(message.text)

    def open(self, address="/", player=True):
        self.page.goto(self.url + address)
        self.page.wait_for_selector(f"{PLAYER}[data-step]" if player else "[data-testid=stMain]")
        return self.settle()

    def settle(self):
        """Wait until the script has finished and nothing glides."""
        self.page.wait_for_function("globalThis.kmeansTab?.outbox.length === 0")
        self.page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
        expect(self.page.locator("[data-moving]")).to_have_count(0)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def finish_loading(self):
        """Streamlit fetches an element's script only once the element is on the page."""
        for _ in range(100):
            self.page.wait_for_timeout(300)
            if not any(request.resource_type == "script" for request in self._loading):
                return
        raise AssertionError(f"Still loading: {self._loading}")

    def shows(self, words):
        expect(self.page.get_by_text(words).locator("visible=true").first).to_be_visible()
        return self.settle()

    def turn_to(self, page, words):
        self.follow(page)
        return self.shows(words)

    def follow(self, page):
        """The two clicks that lead to a page."""
        group = next(
            text(f"app.menu.{group}")
            for text in map(Texts, LANGUAGES)
            for group, names in MENU.items()
            if page in [text(f"app.page.{name}") for name in names]
        )
        self.page.get_by_test_id("stHeader").get_by_text(group, exact=True).click()
        self.page.get_by_role("menuitem", name=page, exact=True).click()

    def switch(self, name, on=True):
        self.player.locator("summary", has_text="Show").click()
        self.player.get_by_label(name).set_checked(on)
        self.page.keyboard.press("Escape")

    def colour_at(self, x, y, area=0):
        """Of the point that is drawn there."""
        canvas = self.player.locator(".km-area").nth(area).locator("canvas").nth(1)
        return canvas.evaluate(
            """(canvas, [x, y]) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
            [x, y],
        )[:3]

    def flip(self, name):
        self.page.locator("label", has=self.page.get_by_role("switch", name=name)).click()

    def upload(self, content, name="mine.csv", within=None, place=0):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        (within or self.page).locator("input[type=file]").nth(place).set_input_files(file)
        return self.shows(name)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.settle().page.get_by_role("tabpanel", name=name)

    def download(self, label):
        with self.page.expect_download() as event:
            self.button(label).click()
        return event.value.path().read_bytes()

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first

    def press(self, name, times=1):
        for _ in range(times):
            self.button(name).click()
        self.settle()

    def menu(self, menu, item):
        self.player.locator("summary", has_text=menu).click()
        self.button(item).click()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.hover()  # this scrolls to it, which would close an open list
        self.page.wait_for_function(_STILL)
        box.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def fill(self, label, value):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))
        field.fill(str(value))
        field.blur()

    @contextmanager
    def new_run(self):
        """Waits for what the block does to bring another run."""
        before = self.player.get_attribute("data-run")
        yield
        expect(self.player).not_to_have_attribute("data-run", before)
        self.settle()

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def drawn(self, name, panel=0):
        """The [x, y] pairs of a Plotly trace, such as "centroids" or "marks".

        Or the corners of the "cells" or "ellipses", with a pair of None after each outline.
        """
        if name in ("cells", "ellipses"):
            return self._on_chart(
                """({ parentElement: { picture } }, name) => picture.outlines[name].flatMap(
                    (corners) => [...corners.map((at) => picture.viewport.toData(at)), [null, null]]
                )""",
                panel,
                name,
            )
        return self._on_chart(
            """(chart, name) => {
                const { x, y } = chart.data.find((trace) => trace.name === name);
                return x.map((value, i) => [value, y[i]]);
            }""",
            panel,
            name,
        )

    def ranges(self, panel=0):
        return self._on_chart("({ layout }) => [layout.xaxis.range, layout.yaxis.range]", panel)

    def pixel(self, x, y, panel=0):
        """Where a position in the data is in the window."""
        (left, right), (bottom, top) = self.ranges(panel)
        area = self.page.locator(f"{PLAYER} .km-area").nth(panel).bounding_box()
        across, down = (x - left) / (right - left), (top - y) / (top - bottom)
        return area["x"] + across * area["width"], area["y"] + down * area["height"]

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()

    def swipe(self, start, end):
        """A drag by a finger."""
        screen = self.page.context.new_cdp_session(self.page)
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            x, y = (a + share * (b - a) for a, b in zip(start, end, strict=True))
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def go_on(self, screen):
        """To a lesson's next screen."""
        self.button("Continue").click()
        expect(self.page.locator(f".st-key-lesson_screen_{screen}")).to_be_visible()
        return self.settle()

    def saved(self, item):
        with self.page.expect_download() as event:
            self.menu("Save", item)
        return event.value.path().read_bytes()

    @property
    def takeaway(self):
        return self.page.get_by_text("Take away:")

    @property
    def scrolls(self):
        main = self.page.get_by_test_id("stMain")
        return main.evaluate("(node) => node.scrollHeight > node.clientHeight + 1")

    def _on_chart(self, script, panel, argument=None):
        return self.page.locator(_CHART).nth(panel).evaluate(script, argument)
