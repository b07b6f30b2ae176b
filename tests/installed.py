"""Checks that `kmeans-lab` works from another folder, installed from a wheel and from a git URL.

Too slow for every test run, so CI calls it by itself: python -m tests.installed
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.harness import ROOT, launch, serve
from kmeans_ui.session.settings import HOME, PAGES
from tests.browser.visitor import Visitor


def check(browser, folder, requirement):
    home = folder / "venv"
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "uninstall", "-qy", "kmeans-lab"], check=True, capture_output=True)
    subprocess.run([*pip, "install", "-q", requirement], check=True)
    [packages] = home.glob("lib/*/site-packages")
    assert not {"app.py", "pages", "tests"} & {path.name for path in packages.iterdir()}
    with serve([str(home / "bin/kmeans-lab")], folder) as server:
        listening = [
            c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        visitor = Visitor(browser.new_page(), server.url)
        visitor.page.set_default_timeout(120_000)
        visitor.open().press("Next")
        assert visitor.step == 1
        for page in sorted(set(PAGES) - {HOME}):
            visitor.open(f"/{page}", player=False)
        assert visitor.errors == [] and "Traceback" not in server.log.read_text()
        visitor.page.close()
    print(f"kmeans-lab works from {requirement}")


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        venv.create(folder / "venv")
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT],
            check=True,
        )
        browser = launch(playwright)
        for requirement in (*folder.glob("*.whl"), f"git+{ROOT.as_uri()}"):
            check(browser, folder, requirement)


if __name__ == "__main__":
    main()
