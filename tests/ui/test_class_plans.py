"""The first lecture and the plan on k-means' limits say what their screens say."""

import re
from urllib.parse import parse_qsl

import pytest

from benchmarks.harness import ROOT
from kmeans_ui.session.settings import SCREENS
from tests.ui.pages import alerts, played

ROWS = re.findall(
    r"/(tour|limits)\?(.*?)\) \|.*\| (.*) \|", (ROOT / "docs/teaching.md").read_text("utf-8")
)


def test_every_screen_is_in_a_plan():
    assert [dict(parse_qsl(query))["part"] for _, query, _ in ROWS] == [
        *SCREENS["tour"],
        *SCREENS["limits"],
    ]


@pytest.mark.parametrize(("page", "query", "answer"), ROWS, ids=[query for _, query, _ in ROWS])
def test_a_link_opens_and_its_figures_are_on_its_screen(open_app, page, query, answer):
    app = open_app(page, **dict(parse_qsl(query)), placed="0_0~1_1~2_2", earlier="0_0~1_1~2_3")
    frames = [frame for reel in played(app)["reels"] for frame in reel["frames"]]
    said = " ".join(
        [*(frame["sentence"] for frame in frames), *(each.value for each in app.markdown)]
    )
    assert not alerts(app) and set(re.findall(r"\d{2,}", answer)) <= set(re.findall(r"\d+", said))
