"""Records the README's screenshot and animation from the running app."""

import io

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.harness import PLAYER, ROOT, launch, serve

_FRAMES_A_GLIDE = 5


def main() -> None:
    with sync_playwright() as playwright, serve() as server:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/?step=7")
        page.wait_for_selector(f"{PLAYER}[data-step]")
        page.wait_for_timeout(1000)
        page.screenshot(path=ROOT / "docs/screenshot.png")

        player = page.locator(PLAYER)
        frames, durations = [], []

        def record(milliseconds: int) -> None:
            picture = Image.open(io.BytesIO(page.screenshot(clip=player.bounding_box())))
            frames.append(
                picture.convert("RGB").resize((780, 780 * picture.height // picture.width))
            )
            durations.append(milliseconds)

        page.get_by_label("First step").click()
        # Screenshots are slower than a glide, so the page's clock moves only between them.
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        record(900)
        for _ in range(int(page.get_by_role("slider").get_attribute("max") or 0)):
            page.keyboard.press("ArrowRight")
            while page.locator("[data-moving]").count():
                record(70)
                page.clock.run_for(600 // _FRAMES_A_GLIDE)
            page.wait_for_timeout(350)
            record(700)
        durations[-1] = 2500
    first, *rest = frames
    first.save(ROOT / "docs/run.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
