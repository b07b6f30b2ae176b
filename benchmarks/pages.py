"""Times the other pages in Chromium, from the click until their result is on the screen."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import PLAYER, launch, serve
from benchmarks.segments import customers

_CHART = ".km-still .trace .point"
# A name, the settings, the link to click, and what must then be drawn.
_PAGES = (
    ("Compare: race", "", "Compare starts", f"{PLAYER}[data-step][data-side=curve]"),
    ("Compare: 200 seeds of each start", "compare=seeds", "Compare starts", _CHART),
    ("Compare: local optima", "compare=optima", "Compare starts", _CHART),
    ("Lesson: how often", "part=rates", "Empty clusters", f"{_CHART} >> nth=8"),
    ("Choose K, 5,000 points", "n=5000", "Choose K", _CHART),
    ("Results, 5,000 points", "n=5000", "Results", _CHART),
    ("Results, 1,000,000 points", "n=1000000", "Results", _CHART),
)


def main() -> None:
    seconds: dict[str, list[float]] = {name: [] for name, *_ in _PAGES}
    with sync_playwright() as playwright, serve() as server:
        browser = launch(playwright)
        _open(browser, server.url).wait_for_timeout(20_000)  # the server warms up
        for attempt in range(3):
            for number, (name, settings, link, drawn) in enumerate(_PAGES):
                # Other data and another count each time, so that no result comes from the cache.
                fresh = f"data_seed={10 * attempt + number}&rate_runs={1000 - attempt}"
                page = _open(browser, f"{server.url}/?{fresh}&{settings}")
                page.wait_for_timeout(500)
                group = "Your data" if link in ("Choose K", "Results") else "Learn"
                page.get_by_test_id("stHeader").get_by_text(group).click()
                began = time.perf_counter()
                page.get_by_role("menuitem", name=link).click()
                page.wait_for_selector(drawn, state="attached")
                seconds[name].append(time.perf_counter() - began)
                page.wait_for_selector("[data-test-script-state=notRunning]")
                page.close()
            for rows in (5_000, 1_000_000):
                name = f"Upload to segments, {rows:,} x 10"
                seconds.setdefault(name, []).append(_upload(browser, server.url, rows, attempt))
    print("| Page | Seconds |\n|---|---:|")
    for name, times in seconds.items():
        print(f"| {name} | {median(times):.1f} |")


def _upload(browser: Browser, url: str, rows: int, seed: int) -> float:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{url}/results?data=upload&k=5")
    page.wait_for_selector("input[type=file]", state="attached")
    page.wait_for_timeout(4000)  # as long as it takes to pick a file
    with TemporaryDirectory() as folder:
        path = Path(folder, "customers.csv")
        customers(rows, 10, 5, seed).to_csv(path, index=False, float_format="%.2f")
        began = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_selector(".km-traits >> nth=4")
        page.wait_for_selector(_CHART, state="attached")
        seconds = time.perf_counter() - began
    page.close()
    return seconds


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(url)
    page.wait_for_selector(f"{PLAYER}[data-step]")
    return page


if __name__ == "__main__":
    main()
