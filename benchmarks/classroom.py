"""A class on one server: thirty visitors change settings while one more runs a large comparison."""

import asyncio
import gzip
import json
import random
import struct
import sys
import time
from dataclasses import dataclass, field

import numpy as np
import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.harness import Server, serve
from benchmarks.protocol import errors_in, visit
from kmeans_core import run
from kmeans_core.data.generators import blobs

_VISITORS = 30
_POINTS = 5_000
# A small store, so that the class fills it and memory must level off in time. The limits stay.
_START = (
    "from kmeans_ui.compute.store import STORE; STORE.budget = 60_000_000;"
    "from streamlit.web.cli import main; main()"
)
_COMPARISON = {"data": "blobs", "n": 1_000_000, "k": 20, "compare": "seeds"}


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    answers: list[tuple[dict[str, int], bytes]] = field(default_factory=list)
    errors: int = 0
    comparing_seconds: float = 0


def main(minutes: float = 5) -> None:
    with serve([sys.executable, "-c", _START, "run", "app.py"]) as server:
        tally, megabytes = asyncio.run(_lesson(server, 60 * minutes))
        errors = tally.errors + server.log.read_text().count("Traceback")
    wrong = sum(centroids != _expected(settings) for settings, centroids in tally.answers)
    middle, high, worst = np.percentile(tally.seconds, [50, 95, 100])
    print("| Changes | Errors | Wrong runs | Median, s | 95%, s | Slowest, s | Comparing, s |")
    print("|---:" * 7 + "|")
    times = f"{middle:.2f} | {high:.2f} | {worst:.2f} | {tally.comparing_seconds:.0f}"
    print(f"| {len(tally.seconds):,} | {errors} | {wrong} | {times} |")
    print(f"\nServer memory at each tenth of the time, MB: {', '.join(map(str, megabytes))}")


async def _lesson(server: Server, seconds: float) -> tuple[Tally, list[int]]:
    url = server.url
    async with visit(url) as first:
        await first.rerun({"n": 100_000})
        await asyncio.sleep(15)  # the teacher comes early, and the engine compiles
    tally, end, megabytes = Tally(), time.monotonic() + seconds, []
    students = asyncio.gather(*(_student(url, number, end, tally) for number in range(_VISITORS)))
    comparer = asyncio.create_task(_comparer(url, tally))
    for _ in range(10):
        await asyncio.sleep(seconds / 10)
        megabytes.append(psutil.Process(server.pid).memory_info().rss // 10**6)
    await students
    comparer.cancel()
    await asyncio.gather(comparer, return_exceptions=True)
    return tally, megabytes


async def _student(url: str, number: int, end: float, tally: Tally) -> None:
    chance = random.Random(number)
    settings = {"n": _POINTS, "data_seed": number, "k": 5, "seed": 0}
    async with visit(url) as visitor:
        await asyncio.sleep(chance.uniform(0, 5))
        while time.monotonic() < end:
            settings = settings | {"k": chance.randint(2, 10), "seed": settings["seed"] + 1}
            began = time.monotonic()
            elements = await visitor.rerun(settings)
            tally.seconds.append(time.monotonic() - began)
            tally.errors += errors_in(elements)
            *_, payload = (
                each.bidi_component.bytes for each in elements if each.bidi_component.bytes
            )
            tally.answers.append((settings, _last_centroids(gzip.decompress(payload))))
            await asyncio.sleep(chance.uniform(4, 6))


async def _comparer(url: str, tally: Tally) -> None:
    async with visit(url) as visitor:
        for data_seed in range(1000):
            settings = _COMPARISON | {"data_seed": data_seed}
            elements = await visitor.rerun(settings, "compare")
            start = next(each.button.id for each in elements if each.button.label == "Start")
            began = time.monotonic()
            try:
                elements = await visitor.rerun(
                    settings, "compare", WidgetState(id=start, trigger_value=True)
                )
            finally:
                tally.comparing_seconds += time.monotonic() - began
            tally.errors += errors_in(elements)


def _last_centroids(payload: bytes) -> bytes:
    [length] = struct.unpack_from("<I", payload)
    array = json.loads(payload[8 : 8 + length])["reels"][0]["frames"][-1]["centroids"]
    return payload[8 + length + array["at"] :][: 8 * array["length"]]


def _expected(settings: dict[str, int]) -> bytes:
    points = blobs(_POINTS, seed=settings["data_seed"]).points
    return run(points, settings["k"], "random-points", seed=settings["seed"]).centroids.tobytes()


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
