"""Every page, for every reader: axe, and windows of every shape."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from kmeans_ui.session.settings import SCREENS
from tests.browser.visitor import SEGMENTS
from tests.ui.pages import customers

AXE = ROOT / "node_modules/axe-core/axe.min.js"
OURS = ".stBidiComponent, .stHtml, .st-key-lesson, .st-key-title"
RACE = "/compare?racers=random-points,greedy-k-means%2B%2B,random-partition,farthest-first"
PLAYERS = [
    *(
        "/?step=3&explain=maths",
        "/?seed=4&step=last&explain=code",
        "/?data=photo&k=2",
        "/?data=digits",
    ),
    *("/?data=typed&start=1_1~90_90&step=1", "/empty_clusters", RACE),
    *(
        f"/{page}?part={part}&step=last&placed=0_0~1_1~2_2"
        for page in ("tour", "limits")
        for part in SCREENS[page]
    ),
]
STILLS = ["/compare?compare=seeds&seeds=20", "/choose_k?max_k=4", "/results?data=digits"]


def serious_faults(page, selector=OURS):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is missing: run `npm ci`.")
    page.add_script_tag(path=AXE)
    found = page.evaluate("(selector) => axe.run(selector)", selector)["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]


@pytest.mark.parametrize("address", PLAYERS + STILLS)
def test_axe_finds_nothing_serious_in_light_or_dark(visitor, address):
    for scheme in ("light", "dark"):
        visitor.page.emulate_media(color_scheme=scheme)
        visitor.open(address, player=address in PLAYERS)
        if address in STILLS:
            visitor.page.wait_for_selector(".js-plotly-plot")
        for menu in visitor.settle().player.locator(".km-menu > summary").all()[:1]:
            menu.click()
        assert serious_faults(visitor.page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_from_a_file_to_its_segments(new_visitor, scheme):
    visitor = new_visitor(color_scheme=scheme).open("/data", player=False)
    visitor.upload(customers()).shows("Ready to cluster")
    assert serious_faults(visitor.page, ".stHtml") == []
    assert serious_faults(visitor.turn_to("Results", SEGMENTS).page, ".stHtml") == []
    expect(visitor.tab("Profiles")).to_contain_text("Weight")
    assert serious_faults(visitor.page, ".stHtml") == []


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("size", [(1366, 657), (820, 1180), (390, 664), (844, 390)], ids=str)
def test_nothing_overprints_or_is_cut_off(new_visitor, size, language):
    visitor = new_visitor(viewport=dict(zip(("width", "height"), size, strict=True)))
    for address in (
        RACE,
        "/?seed=4&step=last",
        "/?data=photo&k=2",
        "/limits?part=collapse&copies=1&step=last",
    ):
        visitor.open(f"{address}&lang={language}")
        visitor.page.add_script_tag(path=ROOT / "tests/browser/layout_faults.js")
        assert visitor.player.evaluate("(root) => layoutFaults(root)") == [], address
        if size[0] == 1366:
            expect(visitor.player.locator(".km-transport")).to_be_in_viewport(ratio=1)
