"""The server's peak memory for files just under and over the limits of a small host. Linux only.

python -m benchmarks.memory [the host's megabytes]
"""

import io
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.harness import PLAYER, launch, serve
from kmeans_core.data.export import to_excel
from kmeans_core.data.limits import Limits
from kmeans_ui.compute.budget import MEGABYTE, default_budget, limits_for

_IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
_REFUSED = "[data-testid=stAlertContentError], [data-testid=stFileUploader] [role=alert]"


def _numbers(rows: float, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(50, 5, (int(rows), columns))
    values[::3] += 20
    return pd.DataFrame(values.round(3)).add_prefix("c")


def _files(limits: Limits) -> Iterator[tuple[str, Callable[[float], bytes]]]:
    """Each kind, and what makes a file of it at some share of the limit that it meets first."""
    size = limits.megabytes * MEGABYTE

    def untidy(share: float) -> bytes:
        cells = _numbers(share * size / 110, 10).astype(str) + " €"
        return f"売上\r\n\r\n{cells.to_csv(index=False, sep=';')}Note\r\n".encode()

    def ratings(share: float) -> bytes:
        cells = (_numbers(share * limits.cells / 20, 20) % 5).astype(int)
        return cells.to_csv(index=False).encode()

    def parquet(share: float) -> bytes:
        return _numbers(share * limits.cells / 20, 20).round().astype("float32").to_parquet()

    def photo(share: float) -> bytes:
        side = int((share * limits.pixels) ** 0.5)
        image = Image.radial_gradient("L").resize((side, side)).convert("RGBA")
        image.save(file := io.BytesIO(), "WEBP", method=0)
        return file.getvalue()

    yield "Tidy CSV", lambda share: _numbers(share * size / 69, 10).to_csv(index=False).encode()
    yield "CSV with a title and signs", untidy
    yield "CSV of ratings", ratings
    yield "Parquet", parquet
    yield "Excel", lambda share: to_excel(_numbers(share * limits.nbytes / 365, 10))
    yield "WebP", photo


def _upload(page: Page, content: bytes, success: str) -> bool:
    page.locator("input[type=file]").set_input_files(
        {"name": "file", "mimeType": "text/csv", "buffer": content}
    )
    page.locator(success).or_(page.locator(_REFUSED)).first.wait_for()
    return not page.locator(_REFUSED).count()


def _segment_and_download(page: Page, url: str) -> None:
    page.goto(f"{url}/results?data=upload&tab=download")
    start, rows = (page.get_by_role("button", name=re.compile(n)) for n in ("^Start$", "CSV"))
    while not rows.count():
        rows.or_(start).first.wait_for()
        if start.count():
            start.click()
            expect(start).to_be_hidden()
    page.wait_for_selector(_IDLE)
    with page.expect_download():
        rows.first.click()


def _peak(pid: int) -> int:
    """The most megabytes that were resident since the last call."""
    kilobytes = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return int(kilobytes) * 1024 // MEGABYTE


def main(host_megabytes: int = 1074) -> None:
    budget = default_budget(host_megabytes * MEGABYTE) // MEGABYTE
    limits = limits_for(budget * MEGABYTE)
    environment = {"KMEANS_LAB_MEMORY_MB": str(budget)}
    with sync_playwright() as playwright, serve(environment=environment) as server:
        browser = launch(playwright)
        with browser.new_page() as page:
            page.goto(f"{server.url}/?n=100000")
            page.wait_for_timeout(15_000)  # the libraries load
        print(f"Budget {budget} MB, {limits}. Before any file: {_peak(server.pid)} MB.\n")
        print("| File | Share of the limit | MB | Outcome | Peak, MB | With segments, MB |")
        print("|---|---:|---:|---|---:|---:|")
        for kind, make in _files(limits):
            for share in (1.08, 0.97):
                content, is_photo = make(share), kind == "WebP"
                page = browser.new_page()  # a tab remembers its last refusal
                page.set_default_timeout(60_000)
                page.goto(server.url + ("/?data=photo&photo=own" if is_photo else "/data"))
                page.wait_for_function("globalThis.kmeansTab?.outbox.length === 0")
                page.wait_for_selector(_IDLE)
                _peak(server.pid)
                is_read = _upload(page, content, PLAYER if is_photo else "text=Ready to cluster")
                peak, later = _peak(server.pid), ""
                if is_read and not is_photo:
                    _segment_and_download(page, server.url)
                    later = str(_peak(server.pid))
                    page.goto(f"{server.url}/data?data=upload")
                    page.get_by_role("button", name="Forget this file").click()
                    page.get_by_text("Up to ").wait_for()
                page.close()
                outcome = f"{'read' if is_read else 'refused'} | {peak} | {later}"
                size = len(content) / MEGABYTE
                print(f"| {kind} | {share:.0%} | {size:.1f} | {outcome} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
