"""Times the lessons' screens, steps with a photo and with a mixture, and saving, in Chromium."""

import io
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.browser import PLAYER_DRAWN, open_page, repeat
from benchmarks.harness import launch, serve
from benchmarks.timers import print_head, print_row
from kmeans_core.data.photos import sample_photo
from kmeans_ui.session.settings import LIMITS, SCREENS, TOUR


def main() -> None:
    with sync_playwright() as playwright, serve() as server:
        browser = launch(playwright)
        page = open_page(browser, server.url, PLAYER_DRAWN)
        page.wait_for_timeout(20_000)  # the server warms up
        page.close()
        print_head(
            "From Continue to the next screen, uncached", "Lesson", "Median, s", "Slowest, s"
        )
        for lesson in (TOUR, LIMITS):
            seconds = _walk(browser, server.url, lesson)
            slowest = max(seconds, key=seconds.__getitem__)
            print_row(
                [lesson, f"{median(seconds.values()):.2f}", f"{seconds[slowest]:.2f} ({slowest})"]
            )
        print_head("Steps", "What", "Ready, s", "Step, ms", "Slowest step")
        _time_steps("A photo of 1,000,000 pixels, K = 16", *_photo(browser, server.url))
        for rival, rows in (("mixture", "20,000"), ("medoids", "3,000")):
            address = f"/{LIMITS}?part=none&n=20000&data_seed=7&rival={rival}"
            page = open_page(browser, server.url + address, PLAYER_DRAWN)
            _time_steps(f"k-means beside the {rival}, {rows} points", page, _go_on(page, "yours"))
        _time_saving(open_page(browser, f"{server.url}/?n=5000&k=8&data_seed=7", PLAYER_DRAWN))


def _go_on(page: Page, screen: str) -> float:
    page.wait_for_timeout(700)
    page.evaluate("timing.armScreen()")
    page.locator(".st-key-lesson_continue button").click()
    seconds = float(page.evaluate("screenPainted")) / 1000
    page.wait_for_selector(f".st-key-lesson_screen_{screen}")
    return seconds


def _walk(browser: Browser, url: str, lesson: str) -> dict[str, float]:
    page = open_page(browser, f"{url}/{lesson}", PLAYER_DRAWN)
    seconds = {screen: _go_on(page, screen) for screen in SCREENS[lesson][1:]}
    page.close()
    return seconds


def _photo(browser: Browser, url: str) -> tuple[Page, float]:
    file = io.BytesIO()
    Image.fromarray(np.tile(sample_photo("flower"), (3, 3, 1))).save(file, "JPEG")
    page = open_page(browser, f"{url}/?data=photo&photo=own&k=16", "input[type=file]")
    began = time.perf_counter()
    page.locator("input[type=file]").set_input_files(
        {"name": "flowers.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}
    )
    page.wait_for_selector(PLAYER_DRAWN)
    return page, time.perf_counter() - began


def _time_steps(name: str, page: Page, ready: float) -> None:
    page.wait_for_timeout(3000)
    steps = repeat(page, "step()", 8, 900)
    print_row([name, f"{ready:.2f}", f"{median(steps):.0f}", f"{max(steps):.0f}"])
    page.close()


def _time_saving(page: Page) -> None:
    steps = page.get_by_role("slider", name="Step").get_attribute("max")
    print_head(f"Saving a run of {steps} steps on 5,000 points", "What", "Seconds", "MB")
    for item in ("This step", "All steps in one figure", "Animation", "Run that plays offline"):
        page.wait_for_timeout(1000)
        page.locator("summary", has_text="Save").click()
        began = time.perf_counter()
        with page.expect_download() as event:
            page.get_by_role("button", name=item).click()
        size = Path(event.value.path()).stat().st_size
        print_row([item, f"{time.perf_counter() - began:.1f}", f"{size / 1e6:.1f}"])


if __name__ == "__main__":
    main()
