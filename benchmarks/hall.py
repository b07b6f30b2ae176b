"""A lecture hall on one server, where everybody does the same thing at the same time."""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.harness import PLAYER, Server, launch, serve
from benchmarks.protocol import errors_in, fetch, visit
from benchmarks.segments import customers
from benchmarks.timers import print_head, print_row

_CLASS, _HALL, _CHANGES = 30, 200, 4
_KEEP_MINUTES = 1  # with less, the server would sweep more often than it usually does
# Each gets a number that makes its work new to the server.
_PAGES: dict[str, tuple[str, Callable[[int], Mapping[str, object]]]] = {
    "Many seeds": ("compare", lambda fresh: {"compare": "seeds", "data_seed": fresh}),
    "How often?": ("empty_clusters", lambda fresh: {"part": "rates", "rate_runs": 1000 - fresh}),
    "Choose K": ("choose_k", lambda fresh: {"n": 5000, "data_seed": fresh}),
    "1,000,000 points": ("", lambda fresh: {"n": 1_000_000, "data_seed": fresh}),
}


def main(parts: Sequence[str]) -> None:
    for part in parts or _PARTS:
        with serve(environment={"KMEANS_LAB_KEEP_MINUTES": str(_KEEP_MINUTES)}) as server:
            asyncio.run(_warm_up(server.url))
            _PARTS[part](server)
            assert "Traceback" not in server.log.read_text()


async def _warm_up(url: str) -> None:
    """The teacher comes early."""
    await _open(url, "", {"n": 100_000})
    await asyncio.sleep(15)
    await _open(url, "results", {})


async def _timed(work: Awaitable[object], delay: float = 0) -> float:
    await asyncio.sleep(delay)
    began = time.monotonic()
    await work
    return time.monotonic() - began


async def _open(url: str, page: str, settings: Mapping[str, object]) -> None:
    async with visit(url) as visitor:
        assert not errors_in(await visitor.rerun(settings, page))


async def _same_page(url: str) -> None:
    print_head(
        "Thirty open one page within a second",
        "Page",
        "One, s",
        "Slowest of 30, s",
        "A bystander's slowest click, s",
    )
    async with visit(url) as bystander:
        for name, (page, settings) in _PAGES.items():
            await bystander.rerun({"seed": 0})
            alone = await _timed(_open(url, page, settings(1)))
            crowd = asyncio.gather(
                *(_timed(_open(url, page, settings(2)), i / _CLASS) for i in range(_CLASS))
            )
            clicks: list[float] = []
            while not crowd.done():
                clicks.append(await _timed(bystander.rerun({"seed": len(clicks) + 1}), 0.5))
            print_row([name, *(f"{each:.1f}" for each in (alone, max(await crowd), max(clicks)))])


def _page_files(url: str) -> list[str]:
    """What a browser asks for, up to the first picture."""
    paths = []
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.on("response", lambda reply: paths.append(reply.url))
        page.goto(url)
        page.wait_for_selector(f"{PLAYER}[data-step]")
    return [urlsplit(each).path for each in paths if each.startswith(url)]


async def _full_hall(url: str, files: Sequence[str]) -> None:
    pictures, changes = [], []

    async def student(number: int) -> None:
        chance, settings = random.Random(number), {"n": 500, "data_seed": 77, "k": 5, "seed": 1}
        await asyncio.sleep(chance.uniform(0, 10))
        began = time.monotonic()
        await fetch(url, files)
        async with visit(url) as visitor:
            await visitor.rerun(settings)
            pictures.append(time.monotonic() - began)
            for _ in range(_CHANGES):
                settings |= chance.choice(
                    [{"k": chance.randint(2, 10)}, {"seed": chance.randrange(10**6)}]
                )
                changes.append(await _timed(visitor.rerun(settings), chance.uniform(9, 11)))

    await asyncio.gather(*map(student, range(_HALL)))
    print_head(
        f"{_HALL} open a link in 10 s, and change a setting every 10 s",
        "What",
        "Median, s",
        "95%, s",
    )
    for name, seconds in (
        (f"First picture, with its {len(files)} files", pictures),
        ("A change", changes),
    ):
        print_row([name, *(f"{each:.2f}" for each in np.percentile(seconds, [50, 95]))])


async def _uploads(server: Server) -> None:
    async def student(content: bytes) -> None:
        async with visit(server.url) as visitor:
            settings = {"data": "upload", "k": 4}
            elements = await visitor.rerun(settings, "results")
            uploader = next(each.file_uploader.id for each in elements if each.file_uploader.id)
            state = await visitor.upload(uploader, "mine.csv", content)
            assert any(
                "km-traits" in each.html.body
                for each in await visitor.rerun(settings, "results", state)
            )

    def megabytes() -> int:
        return int(psutil.Process(server.pid).memory_info().rss // 10**6)

    tables = (customers(72_000, 10, 4, seed) for seed in range(_CLASS + 2))
    first, second, *files = (
        each.to_csv(index=False, float_format="%.2f").encode() for each in tables
    )
    await student(first)
    alone, before = await _timed(student(second)), megabytes()
    slowest = max(
        await asyncio.gather(*(_timed(student(each), i / _CLASS) for i, each in enumerate(files)))
    )
    held = megabytes()
    await asyncio.sleep(60 * _KEEP_MINUTES + 20)
    title = f"Thirty each upload {len(first) / 1e6:.0f} MB and open Results"
    print_head(title, "One, s", "Slowest of 30, s", "MB before", "MB when done", "MB once expired")
    print_row([f"{alone:.1f}", f"{slowest:.1f}", before, held, megabytes()])


def _bytes(server: Server) -> None:
    print_head("Sent to one browser", "What", "kB")
    with sync_playwright() as playwright:
        page, sizes = launch(playwright).new_page(), []
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.on(
            "Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"])
        )
        page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))),
        )

        def report(name: str) -> None:
            page.wait_for_timeout(2000)
            print_row([name, f"{sum(sizes) / 1000:,.0f}"])
            sizes.clear()

        for name in ("`/` and Choose K", "The same again"):
            for address, drawn in (
                ("/", f"{PLAYER}[data-step]"),
                ("/choose_k", ".km-still .point"),
            ):
                page.goto(server.url + address)
                page.wait_for_selector(drawn)
            report(name)
        page.goto(f"{server.url}/?n=5000&k=8")
        page.wait_for_timeout(5000)
        sizes.clear()
        page.get_by_role("button", name="New start").click()
        report("A new seed at 5,000 points")


_PARTS: dict[str, Callable[[Server], None]] = {
    "pages": lambda server: asyncio.run(_same_page(server.url)),
    "hall": lambda server: asyncio.run(_full_hall(server.url, _page_files(server.url))),
    "uploads": lambda server: asyncio.run(_uploads(server)),
    "bytes": _bytes,
}

if __name__ == "__main__":
    main(sys.argv[1:])
