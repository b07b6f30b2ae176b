"""A visitor's rows reach nobody else, and leave the server when the docs say."""

import sys
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from benchmarks.harness import ROOT, serve
from tests.browser import probed
from tests.browser.visitor import SEGMENTS


def visits(name, rows=70_000):
    """Files that differ only in one name, away from the start, the middle and the end."""
    lines = [f"visitor {row:06},{row % 97}.5,{row * 7 % 89}.25" for row in range(rows)]
    lines[rows // 4] = f"{name:.<20},1.5,2.25"
    return "\n".join(["name,a,b", *lines]).encode()


def open_downloads(visitor, content):
    visitor.open("/results?data=upload&tab=download", player=False).upload(content, "visits.csv")
    visitor.shows("Rows (CSV)")
    return visitor


def fetch(visitor):
    with visitor.page.expect_download() as event:
        visitor.button("Rows (CSV)").click()
    return event.value.path().read_bytes(), event.value.url


def is_served(url):
    try:
        return urlopen(url).status == 200
    except HTTPError as error:
        assert error.code == 404
        return False


def test_each_click_gets_the_bytes_that_were_built_for_it(new_visitor):
    ann, bob = (open_downloads(new_visitor(), visits(name)) for name in ("Ann", "Bob"))
    (hers, her_url), (his, his_url) = fetch(ann), fetch(bob)
    assert b"Ann" in hers and b"Bob" not in hers and b"Bob" in his and b"Ann" not in his
    assert len({her_url, his_url, fetch(ann)[1]}) == 3


def test_a_download_outlasts_other_visitors_reruns_but_not_forget(new_visitor):
    owner, other = open_downloads(new_visitor(), visits("Ann", 40)), new_visitor().open()
    _, url = fetch(owner)
    for _ in range(3):
        with other.new_run():
            other.press("New start")
    assert is_served(url)
    owner.turn_to("Load a table", "Forget this file")
    owner.press("Forget this file")
    owner.shows("Cluster your own table")
    assert not is_served(url)
    owner.page.go_back()
    owner.shows("no longer holds visits.csv")


@pytest.mark.parametrize(("way_out", "minutes"), [("leaves", "0.1"), ("forgets", "60")])
def test_an_idle_server_lets_go_of_all_that_it_counted(new_visitor, tmp_path, way_out, minutes):
    command = [sys.executable, probed.__file__, str(tmp_path), "run", str(ROOT / "app.py")]
    with serve(command, environment={"KMEANS_LAB_KEEP_MINUTES": minutes}) as server:
        content = visits(probed.SECRET)
        visitor = open_downloads(new_visitor(server.url), content)
        rows, url = fetch(visitor)
        held = probed.ask(tmp_path)
        assert held["tables"] and held["files"] and held["counted"] > len(content) + len(rows)
        visitor.page.reload()  # which leaves a session behind
        visitor.shows("CSV")
        for page, words in (("Step through", "Next"), ("Load a table", "Forget this file")):
            visitor.turn_to(page, words)
        if way_out == "leaves":
            visitor.page.close()
        else:
            visitor.press("Forget this file")
        deadline = time.monotonic() + 40
        while (held := probed.ask(tmp_path))["tables"] + held["files"]:
            assert time.monotonic() < deadline, held
            time.sleep(1)
        assert held["counted"] < 500_000 and not is_served(url)
        visitor.page.close()


def test_neither_a_link_nor_another_tab_reaches_the_file(new_visitor):
    owner = new_visitor().open("/?data=upload", player=False).upload(visits("Ann", 40))
    owner.shows("Next")
    key = owner.page.evaluate("history.state.entry.withheld.file")
    assert key not in owner.page.url
    neighbour = type(owner)(owner.page.context.new_page(), "")
    neighbour.open(f"{owner.page.url}&file={key}", player=False).shows("No file is loaded")
    owner.open("/results?data=upload", player=False).shows(SEGMENTS)


def test_a_refused_file_gives_way_to_the_next_in_the_same_tab(visitor):
    visitor.open("/data", player=False).upload(b"a\tb\n1,234\t5\n2,345\t9\n").shows("not loaded")
    token = visitor.page.evaluate("sessionStorage['kmeans-tab']")
    visitor.upload(visits("Ann", 40), "next.csv").shows("Ready to cluster")
    assert visitor.page.evaluate("sessionStorage['kmeans-tab']") == token


def test_a_duplicated_tab_cannot_replace_the_originals_file(new_visitor):
    owner = new_visitor().open("/data", player=False).upload(visits("Ann", 40), "first.csv")
    owner.shows("Ready to cluster")
    with owner.page.expect_popup() as popup:
        owner.page.evaluate("open(location.href)")  # copies the tab's storage, as Duplicate does
    twin = type(owner)(popup.value, "")
    twin.shows("first.csv")
    twin.upload(visits("Bob", 30), "second.csv").shows("Ready to cluster: 30 rows")
    owner.page.reload()
    owner.shows("Ready to cluster: 40 rows")
