"""show() in a real JupyterLab, in the notebook that it saves, and in that notebook's export."""

import subprocess
import sys
from itertools import count

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER
from tests.browser.conftest import PATIENCE_MS
from tests.browser.jupyter import environment, jupyter

HOSTILE = '</script></iframe>"><img src=x onerror=alert(1)> $a$'
CELLS = [
    f"""import sys
import numpy as np, pandas as pd
from kmeans_core import run, segment
from kmeans_ui import show
hostile = {HOSTILE!r}
points = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([0, 6, 12], 30)[:, None]
table = pd.DataFrame(points, columns=[hostile, "b"]).assign(kind=np.repeat([hostile, "c"], 45))
show(table, 3)""",
    "show(run([[0], [2], [3], [10]], 2, init=[[0], [2]]))",
    "show(segment(table, 3).renamed({0: hostile}))",
    'print("Streamlit:", "streamlit" in sys.modules)',
]
_NUMBERS = count()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyter")
    (folder / "notebooks").mkdir()
    return folder


@pytest.fixture(scope="module")
def lab(browser, home):
    with jupyter(home, home / "notebooks") as server:
        yield server


@pytest.fixture
def page(browser, lab):
    """It can reach nothing but JupyterLab. No script of a user's may run, nor a player ask."""
    context = browser.new_context(viewport={"width": 1300, "height": 1000})
    context.set_default_timeout(PATIENCE_MS)
    context.route(lambda url: not url.startswith((lab[0], "file:")), lambda route: route.abort())
    page, faults = context.new_page(), []
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.accept()))
    page.on("request", lambda asked: asked.frame.parent_frame and faults.append(asked.url))
    yield page
    context.close()
    assert [fault for fault in faults if fault and not fault.startswith("blob:")] == []


@pytest.fixture(scope="module")
def saved(browser, lab, home):
    """A notebook that was run and saved in JupyterLab."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        file = run_all(page, lab, home / "notebooks/saved.ipynb")
        command(page, "docmanager:save")
    return file


def command(page, name, **arguments):
    page.evaluate("async (c) => { await jupyterapp.commands.execute(...c) }", [name, arguments])


def open_notebook(page, lab, file):
    url, token = lab
    page.goto(f"{url}lab/workspaces/w{next(_NUMBERS)}/tree/{file.name}?token={token}")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.ready }")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


def run_all(page, lab, file):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), file)
    open_notebook(page, lab, file)
    command(page, "notebook:run-all-cells")
    expect(page.get_by_text("Streamlit: False")).to_be_attached()
    return file


def players(page):
    frames = page.locator("iframe[srcdoc]")
    expect(frames).to_have_count(2)
    return [frames.nth(number).content_frame.locator(PLAYER) for number in range(2)]


def focus(page, number):
    page.locator("iframe[srcdoc]").nth(number).scroll_into_view_if_needed()
    expect(players(page)[number]).to_have_attribute("data-step", "0")
    players(page)[number].locator(".km-stage").click()


def expect_steps(page, *steps):
    for player, step in zip(players(page), steps, strict=True):
        expect(player).to_have_attribute("data-step", str(step))


def expect_it_all_to_work(page):
    focus(page, 0)
    page.keyboard.press("ArrowRight")
    expect_steps(page, 1, 0)
    first = players(page)[0]
    expect(first.locator(".km-caption")).to_contain_text(f"Clustered 90 rows on {HOSTILE}, b.")
    expect(first.locator(".xtitle")).to_have_text(f"{HOSTILE}, standardised")
    focus(page, 1)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect_steps(page, 1, 2)
    expect(page.locator(".km-report h3").first).to_contain_text(HOSTILE)
    expect(page.locator(".km-report :is(img, mjx-container)")).to_have_count(0)


def test_players_step_and_only_the_focused_one_gets_keys(page, lab, home):
    run_all(page, lab, home / "notebooks/live.ipynb")
    expect_it_all_to_work(page)

    page.locator(".jp-Cell .cm-content").nth(1).click()
    for key in (
        "ArrowRight",
        "Space",
        "Escape",
        "ArrowLeft",
        "b",
    ):  # b is JupyterLab's key for a new cell
        page.keyboard.press(key)
    expect(page.locator(".jp-Cell")).to_have_count(len(CELLS) + 1)
    expect_steps(page, 1, 2)

    second = players(page)[1]
    page.locator("iframe[srcdoc]").nth(1).scroll_into_view_if_needed()
    second.get_by_text("Save", exact=True).click()
    with page.expect_download() as download:
        second.locator(".km-menu[open] button").first.click()
    assert download.value.suggested_filename == "k-means-step-2.png"
    second.get_by_role("button", name="Present").click()
    page.wait_for_function("document.fullscreenElement?.srcdoc")


def test_a_saved_notebook_plays_without_being_run_again(page, lab, saved):
    assert 2_000_000 < saved.stat().st_size < 2 * 2_500_000
    open_notebook(page, lab, saved)
    expect_it_all_to_work(page)


def test_the_summary_is_readable_on_a_dark_theme(page, lab, saved):
    open_notebook(page, lab, saved)
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    try:
        page.wait_for_function("""() => {
            const traits = document.querySelector(".km-report .km-traits");
            return traits && getComputedStyle(traits).color.match(/\\d+/)[0] > 200;
        }""")
    finally:
        command(page, "apputils:change-theme", theme="JupyterLab Light")


def test_an_untrusted_notebook_says_what_to_do(page, lab, saved):
    notebook, file = nbformat.read(saved, 4), saved.with_name("untrusted.ipynb")
    notebook.cells[0].source += "\n# Changed elsewhere, so that the signature no longer holds."
    nbformat.write(notebook, file)
    open_notebook(page, lab, file)
    fallback = page.get_by_text("once the notebook is trusted").first
    expect(fallback).to_be_visible()
    expect(fallback).to_contain_text(f"Clustered 90 rows on {HOSTILE}")


def test_an_html_export_plays_offline(page, home, saved):
    export = [sys.executable, "-m", "nbconvert", "--to", "html", saved]
    subprocess.run(export, env=environment(home), check=True, capture_output=True)
    page.context.set_offline(True)
    page.goto(saved.with_suffix(".html").as_uri())
    expect_it_all_to_work(page)
