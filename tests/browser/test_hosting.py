import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.hosting import behind_nginx, course_site, in_frame, printed
from tests.browser.visitor import SEGMENTS

HOMEWORK = "data=typed&points=0_0~0_4~3_2~6_2~8_0~7_4&start=2_3~5_1"
TABLE = b"a,b\n1.5,2\n3.5,7\n4.5,1\n9.5,3\n"
TRUSTING = {"permissions": ["clipboard-read", "clipboard-write"]}


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with behind_nginx(tmp_path_factory.mktemp("nginx")) as url:
        yield url


@pytest.fixture(scope="module")
def lab_for_other_sites(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/config.toml").write_text(printed("toml"))
    with behind_nginx(folder) as url:
        yield url


@pytest.fixture
def course(new_visitor, tmp_path):
    """Opens a course page. To the app at 127.0.0.1, localhost is another site."""
    with course_site(tmp_path) as port:

        def visit(host, address):
            frame = printed("html").replace("https://example.edu/lab/?embed=true", address)
            head = '<link rel="icon" href="data:,"><a href="#week-2">Week 2</a>'
            (tmp_path / "index.html").write_text(f"<!doctype html>{head}{frame}")
            outside = new_visitor(viewport={"width": 1366, "height": 800}, **TRUSTING)
            outside.page.goto(f"https://{host}:{port}/")
            return outside, in_frame(outside.page)

        yield visit


def copied_link(visitor, page):
    visitor.press("Copy link")
    visitor.shows("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def test_links_and_the_menu_behind_nginx(new_visitor, lab):
    visitor = new_visitor(lab, **TRUSTING)
    page = visitor.page
    for address in ("/tour", "/tour/"):
        visitor.open(address).shows("How many groups do you see?")
        assert page.url.startswith(f"{lab}/tour?")
    visitor.open("/compare?data=iris&k=4").press("Next")
    assert len(visitor.drawn("centroids")) == 4

    visitor.open("?k=3").press("Next", 2)
    centroids, link = visitor.drawn("centroids"), copied_link(visitor, page)
    assert link.startswith(f"{lab}/?")
    visitor.turn_to("Load a table", "Paste")
    assert page.url.startswith(f"{lab}/data?")
    for come_back in (page.go_back, page.reload, lambda: page.goto(link)):
        come_back()
        expect(visitor.player).to_have_attribute("data-step", "2")
        assert visitor.settle().drawn("centroids") == centroids


def test_files_both_ways_behind_nginx(new_visitor, lab):
    visitor = new_visitor(lab, **TRUSTING).open("/data/", player=False)
    table = b"a,b,note\n" + b"".join(b"%d.5,%d,%b\n" % (i, i % 7, b"x" * 5000) for i in range(300))
    assert len(table) > 2**20
    visitor.upload(table).shows("Ready to cluster: 300 rows")
    visitor.turn_to("Results", SEGMENTS).tab("Download")
    assert visitor.download("Rows (CSV)").count(b"\n") == 301

    noise = np.random.default_rng(0).integers(256, size=(30, 40, 3), dtype=np.uint8)
    Image.fromarray(noise).save(photo := io.BytesIO(), "PNG")
    visitor.open("/?data=photo&photo=own&k=2", player=False)
    visitor.upload(photo.getvalue(), "holiday.png").shows("1 bit a pixel")

    visitor.open(f"/?{HOMEWORK}")
    assert visitor.saved("Animation").startswith(b"GIF89a")
    assert b"kmeansPlayer" in visitor.saved("Run that plays offline")


@pytest.mark.parametrize("embed", ["&embed=true", ""])
def test_inside_another_sites_course_page(course, lab_for_other_sites, embed):
    outside, visitor = course("localhost", f"{lab_for_other_sites}/?{HOMEWORK}{embed}")
    page = outside.page
    visitor.press("Next", 2)
    assert visitor.step == 2
    with visitor.new_run():
        visitor.drag(visitor.pixel(7, 2), visitor.pixel(4, 3.5))
    np.testing.assert_allclose(visitor.drawn("centroids"), [[1, 2], [4, 3.5]], atol=0.05)
    page.get_by_text("Week 2").click()
    with visitor.new_run():
        visitor.press("Undo")
    assert (visitor.step, visitor.drawn("centroids")) == (2, [[1, 2], [7, 2]])
    assert page.url.endswith("/#week-2")
    expect(visitor.button("Undo")).to_be_hidden()

    link = copied_link(visitor, page)
    assert link.startswith(f"{lab_for_other_sites}/?") and "~5_1" in link and "embed" not in link
    visitor.press("Present")
    page.wait_for_function("document.fullscreenElement?.tagName === 'IFRAME'")
    page.keyboard.press("Escape")

    visitor.choose("Data", "Your own file")
    visitor.shows("No file is loaded").upload(TABLE).shows("4 rows, 2 columns")
    visitor.turn_to("Results", "Download").tab("Download")
    assert visitor.download("Rows (CSV)").count(b"\n") == 5


def test_by_default_only_the_same_sites_frames_can_upload(course, lab):
    _, visitor = course("127.0.0.1", f"{lab}/data")
    visitor.shows("Paste").upload(TABLE).shows("Ready to cluster: 4 rows")

    outside, visitor = course("localhost", f"{lab}/data")
    with outside.page.expect_response(lambda response: response.request.method == "PUT") as sent:
        visitor.shows("Paste").upload(TABLE)
    assert sent.value.status == 403
    visitor.page.get_by_text("Paste").first.click()
    visitor.page.locator("textarea").fill(TABLE.decode())
    visitor.page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    visitor.shows("Ready to cluster: 4 rows")
