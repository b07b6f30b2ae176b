"""Starts the app and Chromium, for the benchmarks and the browser tests alike."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parent.parent
PLAYER = "[data-testid=kmeans-player]"
_QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path


def streamlit_command(script: Path = ROOT / "app.py") -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", str(script)]


@contextmanager
def serve(
    command: Sequence[str] = (), folder: Path = ROOT, environment: dict[str, str] | None = None
) -> Iterator[Server]:
    """Run a Streamlit command on a free port until the block ends."""
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true"]
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen(
            [*(command or streamlit_command()), *flags],
            cwd=folder,
            env=os.environ | (environment or {}),
            stdout=log,
            stderr=log,
        )
        try:
            wait_for_port(port, process, Path(log.name))
            yield Server(f"http://127.0.0.1:{port}", process.pid, Path(log.name))
        finally:
            process.kill()
            process.wait()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for_port(port: int, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + 60
    while not _is_listening(port):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"The server did not start:\n{log.read_text()}")
        time.sleep(0.02)


def find_chromium(playwright: Playwright) -> str | None:
    """The program named by $CHROMIUM, one on the PATH, or Playwright's own."""
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(
        filter(None, map(shutil.which, (*names, playwright.chromium.executable_path))), None
    )


def launch(playwright: Playwright, *flags: str) -> Browser:
    program = find_chromium(playwright)
    return playwright.chromium.launch(executable_path=program, args=[*_QUIET, *flags])


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
