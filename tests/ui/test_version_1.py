"""Links and a script that were saved at commit 1c2059f, with what they gave then."""

import json
import runpy
import shutil
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.ui.pages import alerts, frames_of

SAVED = Path(__file__).with_name("version-1")
LINKS = json.loads((SAVED / "links.json").read_bytes())


@pytest.mark.parametrize("link", LINKS)
def test_a_link_gives_the_same_run(open_app, link):
    app = open_app(**dict(parse_qsl(link)))
    frames = frames_of(app)
    assert {"steps": len(frames), "sizes": frames[-1]["sizes"].tolist()} == LINKS[link]
    assert not alerts(app)


def test_a_script_writes_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAVED / "shops.csv", tmp_path)
    runpy.run_path(SAVED / "cluster_rows.txt")
    assert Path("shops-clusters.csv").read_bytes() == (SAVED / "shops-clusters.csv").read_bytes()
