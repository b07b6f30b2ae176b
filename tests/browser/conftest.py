import os

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import find_chromium, launch, serve
from tests.browser.visitor import Visitor
from tests.browser.wire import Wire

# The first run of a fresh checkout compiles the engine.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", "60000"))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            reason = "Chromium is missing: install it, or run `playwright install chromium`."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        expect.set_options(timeout=PATIENCE_MS / 2)
        # For nginx's test certificate. A context's own option misses a download in a frame.
        yield launch(playwright, "--allow-insecure-localhost")


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors with browsers of their own. No page of theirs may log an error."""
    visitors = []

    def make(url=server.url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        context.set_default_timeout(PATIENCE_MS)
        visitors.append(Visitor(context.new_page(), url))
        return visitors[-1]

    yield make
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.page.context.close()
    assert errors == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@pytest.fixture
def wired(new_visitor):
    wires = []

    def connect(server, **options):
        wires.append(Wire(server.url))
        return new_visitor(wires[-1].url, **options), wires[-1]

    yield connect
    for wire in wires:
        wire.close()
