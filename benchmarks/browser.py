"""Times the player in Chromium, beside a page that reruns for each step."""

import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import PLAYER, ROOT, Server, launch, serve, streamlit_command

_HERE = Path(__file__).parent
_K = 8
_CLICKS = 10
PLAYER_DRAWN = f"{PLAYER}[data-step]"
_CHART_DRAWN = ".js-plotly-plot .main-svg"


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with serve() as ours, _serve_peer("rerun_page.py") as peer:
            print("| Points | Step, ms | Slowest step | Rerun page, ms | Times faster | Jump, ms "
                  "| Glide, frames/s | New seed, ms | New K, ms |")  # fmt: skip
            print("|---:" * 9 + "|")
            for n in (500, 5_000, 100_000, 1_000_000):
                print(_row(browser, ours.url, peer.url, n), flush=True)
            print(f"\nDrop to new run painted, 20,000 points: {_drag(browser, ours.url):.0f} ms\n")
            crowded = open_page(browser, f"{ours.url}/?n=100000&k=100&step=20", PLAYER_DRAWN)
            steps = repeat(crowded, "step()", 2 * _CLICKS)
            for phase, times in (("assign", steps[::2]), ("update", steps[1::2])):
                spread = f"{median(times):.0f} ms, slowest {max(times):.0f}"
                print(f"An {phase} at K = 100, 100,000 points: {spread}\n")
            crowded.close()
        _start_up(browser)


def _serve_peer(script: str) -> AbstractContextManager[Server]:
    """With Streamlit's own defaults, away from this app's configuration, but as private."""
    private = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    return serve([*streamlit_command(_HERE / script), *private], _HERE, {"PYTHONPATH": str(ROOT)})


def open_page(browser: Browser, url: str, drawn: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.add_init_script(path=_HERE / "timing.js")
    page.goto(url)
    page.wait_for_selector(drawn, state="attached")
    return page


def repeat(page: Page, call: str, times: int, pause_ms: int = 700) -> list[float]:
    results = []
    for _ in range(times):
        page.wait_for_timeout(pause_ms)
        results.append(float(page.evaluate(f"timing.{call}")))
    return results


def _row(browser: Browser, ours: str, peer: str, n: int) -> str:
    page = open_page(browser, f"{ours}/?n={n}&k={_K}", PLAYER_DRAWN)
    page.wait_for_timeout(2000)
    steps = repeat(page, "step()", _CLICKS)
    jumps = [repeat(page, f"jump({share})", 1, 200)[0] for share in (1, 0.1, 0.9, 0.3, 0.6, 0)]
    glides = repeat(page, "framesPerSecond()", 6, 400)[1::2]  # every other step is an update
    seeds = repeat(page, "newStart()", 5)
    ks = [_new_k(page, k) for k in (9, 10, 7)]
    page.close()
    peer_columns = "– | –"
    if n <= 100_000:
        page = open_page(browser, f"{peer}/?n={n}&k={_K}", _CHART_DRAWN)
        rerun = median(repeat(page, "rerunStep()", _CLICKS, 1200))
        page.close()
        peer_columns = f"{rerun:,.0f} | {rerun / median(steps):.1f}"
    return (
        f"| {n:,} | {median(steps):.0f} | {max(steps):.0f} | {peer_columns} | {median(jumps):.0f} "
        f"| {median(glides):.0f} | {median(seeds):,.0f} | {median(ks):,.0f} |"
    )


def _new_k(page: Page, k: int) -> float:
    field = page.get_by_role("spinbutton", name="Clusters, K")
    field.fill(str(k))
    page.wait_for_timeout(700)
    page.evaluate("timing.armRun('keydown')")
    field.press("Enter")
    return float(page.evaluate("runPainted"))


def _drag(browser: Browser, url: str) -> float:
    page = open_page(browser, f"{url}/?n=20000&k={_K}&step=4", PLAYER_DRAWN)
    times = []
    for cluster in range(5):
        page.wait_for_timeout(700)
        box = page.locator(".km-stage .textpoint").nth(cluster).bounding_box()
        assert box
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 25, y + 15, steps=4)
        page.evaluate("timing.armRun('pointerup')")
        page.mouse.up()
        times.append(float(page.evaluate("runPainted")))
    page.close()
    return median(times)


def _start_up(browser: Browser) -> None:
    def seconds(starting: AbstractContextManager[Server], drawn: str) -> float:
        began = time.perf_counter()
        with starting as server:
            page = open_page(browser, server.url, drawn)
            took = time.perf_counter() - began
            page.close()
        return took

    pairs = [
        (seconds(_serve_peer("first_chart_page.py"), _CHART_DRAWN), seconds(serve(), PLAYER_DRAWN))
        for _ in range(3)
    ]
    with tempfile.TemporaryDirectory() as empty:
        first = seconds(serve(environment={"NUMBA_CACHE_DIR": empty}), PLAYER_DRAWN)
    plain, usual = map(median, zip(*pairs, strict=True))
    print("| Command to first picture | Seconds |\n|---|---:|")
    print(f"| A Streamlit page with one Plotly chart | {plain:.1f} |")
    print(f"| k-means lab | {usual:.1f} |\n| k-means lab, nothing compiled | {first:.1f} |")


if __name__ == "__main__":
    main()
