"""What a browser is sent: every script once, and the points only when they change."""

import pytest


def test_one_plotly_serves_every_page_and_comes_from_the_cache_afterwards(visitor):
    replies = []
    visitor.page.on("response", lambda reply: replies.append(reply))
    visitor.open().turn_to("Choose K", "Here is how they split")
    visitor.page.wait_for_selector(".km-still .point")
    [plotly] = (reply for reply in replies if "plotly" in reply.url.lower())
    assert (
        plotly.headers["content-encoding"] == "gzip"
        and "immutable" in plotly.headers["cache-control"]
    )
    visitor.open()
    files = visitor.page.evaluate("performance.getEntriesByType('resource').map((e) => e.toJSON())")
    assert {file["transferSize"] for file in files if "/kmeans/" in file["name"]} == {0}


def test_a_new_start_sends_neither_the_script_nor_the_points(visitor):
    frames = []
    visitor.page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda frame: frames.append(len(frame))),
    )
    visitor.open("/?n=5000&k=8&step=last").shows("known")
    frames.clear()
    with visitor.new_run():
        visitor.press("New start")
    assert 0 < sum(frames) < 60_000


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_file_is_whole_with_or_without_compression(visitor, encoding):
    visitor.open()
    [url] = visitor.page.evaluate(
        "Object.keys(kmeansParts).filter((url) => url.endsWith('/tab.js'))"
    )
    reply = visitor.page.request.get(f"{visitor.url}/{url}", headers={"Accept-Encoding": encoding})
    assert (
        reply.headers.get("content-encoding", "identity") == encoding
        and "class Tab" in reply.text()
    )
