import gzip
import json
import re
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.harness import ROOT
from kmeans_core import InputError, Segments, run, segment
from kmeans_core.data.tables import read_table
from kmeans_core.initialisers import INITIALISERS, Initialiser, Start
from kmeans_core.segments import Preparation
from kmeans_ui import show
from kmeans_ui.notebook import playing
from kmeans_ui.texts import Texts
from tests.ui.pages import unpacked

TEXT = Texts()
HOSTILE = '</script></iframe>"><img src=x onerror=alert(1)>@run@'
POINTS = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([0, 6, 12], 30)[:, None]
TABLE = pd.DataFrame(
    {
        "id": range(1, 91),
        "name": [f"Shop {number}" for number in range(90)],
        "age": 40 + POINTS[:, 0],
        "spend": 5000 + 100 * POINTS[:, 1],
    }
)
TRACE = run(POINTS, 3)


class Markup(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.words = {}, ""
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] = dict(attributes)

    def handle_data(self, words):
        self.words += words


def described(shown):
    """What the browser gets."""
    [run] = re.findall(r'unzip\("([^"]+)"\)', Markup(shown).tags["iframe"]["srcdoc"])
    return unpacked(gzip.decompress(b64decode(run)))


def frames(shown):
    return described(shown)["reels"][0]["frames"]


def titles(shown):
    return [reel["title"] for reel in described(shown)["reels"]]


def test_an_array_is_clustered_as_run_does_it():
    options = {"init": "unit-box", "on_empty": "keep", "max_iter": 2, "seed": 3}
    expected = run(POINTS, 3, **options).centroid_history
    assert_array_equal(show(POINTS.tolist(), 3, **options).trace.centroid_history, expected)
    assert show(POINTS, 3).trace.init == "random-points"


def test_a_table_is_prepared_as_segment_does_it():
    table = TABLE.copy()
    table.loc[3, "age"] = table.loc[5, ["age", "spend"]] = np.nan
    shown = show(table, 3)
    assert_array_equal(shown.trace.points, segment(table, 3).fit.prepared.points)
    view = described(shown)["view"]
    assert view["titles"] == ["age, standardised", "spend, standardised"]
    assert described(shown)["caption"] == shown.note
    assert shown.note.startswith("Clustered 89 rows on age, spend. Left out: id, name.")
    assert "A gap in 1 row" in shown.note and "1 row has no segment" in shown.note


def test_a_file_plays_as_its_frame_does():
    table = read_table(TABLE.to_csv(index=False).encode(), "shops.csv")
    assert_allclose(show(table, 3).trace.centroids, show(TABLE, 3).trace.centroids)


def test_columns_and_axes_can_be_chosen():
    shown = show(TABLE, 3, columns=["id", "age", "spend"], axes=["spend", "id"])
    assert described(shown)["view"]["titles"] == ["spend, standardised", "id, standardised"]
    raw = show(TABLE, 3, preparation=Preparation(("age",), standardise=False))
    assert_array_equal(raw.trace.points, TABLE[["age"]])


def test_a_text_index_names_the_rows():
    names = described(show(TABLE.drop(columns="id").set_index("name"), 3))["view"]["rowNames"]
    assert bytes(names).decode().split("\0") == list(TABLE["name"])
    assert described(show(TABLE[["age", "spend"]], 3))["view"]["rowNames"] is None


def test_a_start_for_a_table_is_in_its_own_units():
    rows = TABLE.iloc[[0, 40, 80]]
    for start in (rows[["age", "spend"]].to_numpy().tolist(), rows.iloc[:, ::-1]):
        trace = show(TABLE, 3, init=start).trace
        assert_allclose(trace.steps[0].centroids, trace.points[[0, 40, 80]])


def test_a_trace_tells_its_own_story():
    shown = show(run(pd.DataFrame(POINTS + 50, columns=["x", "y"]), 3, "unit-box", "drop"))
    first, _, third, *_ = frames(shown)
    assert first["sentence"] == TEXT("names.init.unit-box.start")
    assert "has been dropped" in third["note"]
    assert described(shown)["view"]["titles"] == ["x", "y"]


@pytest.mark.parametrize(
    ("init", "key"),
    [
        (POINTS[:3], "names.init.placed.start"),
        (INITIALISERS["pca-split"], "names.init.pca-split.start"),
        (Initialiser(lambda data, k, *_: Start(data.values[:k])), "notebook.own_start_words"),
    ],
)
def test_a_start_without_a_name_is_told_truthfully(init, key):
    assert frames(show(POINTS, 3, init=init, language="ja"))[0]["sentence"] == Texts("ja")(key)


def test_a_run_has_questions_and_a_verdict(monkeypatch):
    monkeypatch.setattr(playing, "UNASKED_SEARCH_SECONDS", 100)  # also without Numba
    corners = [[0, 0], [0, 1], [9, 0], [9, 1]]
    good, stuck = frames(show(TRACE)), frames(show(corners, 2, init=corners[:2]))
    assert good[1]["question"]
    assert (good[-1]["verdict"][0], stuck[-1]["verdict"][0]) == (True, False)


def test_racers_have_titles_that_tell_them_apart():
    assert titles(show(TABLE, 3, init=["pca-split", "unit-box"])) == ["PCA split", "Unit box"]
    assert titles(show(TRACE, run(POINTS, 4, seed=1))) == [
        "Greedy k-means++ · K = 3 · seed 0",
        "Greedy k-means++ · K = 4 · seed 1",
    ]
    assert len(set(titles(show([TRACE] * 4)))) == 4
    assert titles(show({"mine": TRACE, "yours": TRACE})) == ["mine", "yours"]


@pytest.mark.parametrize(
    ("given", "options", "code", "cause"),
    [
        ([POINTS], {}, "no_k", "needs a K"),
        ([POINTS, 101], {}, "k_above_player", "101"),
        ([run(np.arange(200)[:, None], 101)], {}, "k_above_player", "101"),
        ([POINTS, 2.5], {}, "not_whole", "2.5"),
        ([POINTS, 3, "k-means++"], {}, "needless_option", "by name"),
        ([POINTS, 3], {"columns": ["x"]}, "needless_option", "columns"),
        ([POINTS, 3], {"language": "fr"}, "unknown_choice", "en, ja"),
        ([POINTS, 3], {"height": '1"><b>'}, "not_whole", "height"),
        ([POINTS, 3], {"init": ["unit-box"] * 5}, "race_size", "not 5"),
        ([TRACE, 3], {}, "needless_option", "k does not apply"),
        ([TRACE], {"seed": 0}, "needless_option", "seed"),
        ([TRACE] * 5, {}, "race_size", "not 5"),
        ([[TRACE, POINTS]], {}, "not_traces", "ndarray"),
        ([TRACE, run(POINTS[1:], 3)], {}, "race_on_other_data", r"\(89, 2\)"),
        ([TRACE, run(POINTS + 1, 3)], {}, "race_on_other_data", "values"),
        ([TABLE, 3], {"axes": ["age", "name"]}, "bad_axes", "name"),
        ([TABLE, 3], {"init": [[1, 2, 3]] * 3}, "centroids_shape", r"\(3, 2\)"),
        ([TABLE, 3], {"columns": ["height"]}, "missing_columns", "height"),
        ([TABLE, 3], {"preparation": "raw"}, "not_a_preparation", "not str"),
        ([TABLE[["name"]], 3], {}, "no_features", "numbers"),
        ([TABLE[:0], 3], {}, "no_rows", "empty"),
        (["shops.csv", 3], {}, "not_numbers", "shops.csv"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, options, code, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        show(*given, **options)
    assert refusal.value.code == code and Texts("ja").refusal(refusal.value)


def test_large_data_is_sampled_and_a_huge_output_is_refused(monkeypatch):
    monkeypatch.setattr(playing, "MOST_DRAWN", 40)
    sent = described(show(TABLE, 3))
    assert len(sent["view"]["x"]) == 40 and "a random 40 of the 90 rows" in sent["caption"]
    monkeypatch.setattr(playing, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="MB"):
        show(TRACE)


def test_the_output_is_small_and_is_the_page_that_is_saved(tmp_path):
    shown = show(TABLE, 3)
    assert len(json.dumps(shown._repr_html_())) < 2_500_000 and len(repr(shown)) < 100
    shown.save(tmp_path / "run.html")
    assert (tmp_path / "run.html").read_text("utf-8") == Markup(shown).tags["iframe"]["srcdoc"]


def test_a_users_text_stays_text(tmp_path):
    table = TABLE.rename(columns={"age": HOSTILE}).assign(kind=np.repeat([HOSTILE, "b"], 45))
    player = show(table, 3)
    assert Markup(player).tags.keys() == {"div", "iframe"}
    assert "onerror" not in Markup(player).tags["iframe"]["srcdoc"]
    assert HOSTILE in described(player)["view"]["titles"][0]
    found = segment(table, 3).renamed({0: HOSTILE})
    for segments in (found, Segments.from_bytes(found.to_bytes())):
        summary = Markup(show(segments))
        assert summary.words.count(HOSTILE) >= 2 and not {"img", "script"} & summary.tags.keys()
        show(segments).save(tmp_path / "segments.html")
        assert "<img" not in (tmp_path / "segments.html").read_text("utf-8")


def test_segments_are_summed_up_even_when_loaded():
    found = segment(TABLE, 3)
    own, loaded = (Markup(show(s)).words for s in (found, Segments.from_bytes(found.to_bytes())))
    assert "very high spend" in own and "hold no rows" in loaded
    assert f"{found.centroids['spend'][0]:,.0f}" in loaded
    assert all(words.count("30 rows (33%) solid") == 3 for words in (own, loaded))
    assert "セグメント 0" in Markup(show(found, language="ja")).words


def test_nothing_heavy_is_imported_without_need():
    script = """
import sys
import kmeans_core, kmeans_ui.player
trace = kmeans_core.run([[0], [1]], 2)
str(trace)
assert not {"pandas", "kmeans_ui.notebook"} & sys.modules.keys()
from kmeans_ui import show
show(trace)._repr_html_()
assert not {"streamlit", "IPython"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_the_example_notebook_runs(monkeypatch, tmp_path):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples/k-means.ipynb", 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": ROOT}}).execute()
    outputs = [output for cell in cells for output in cell.outputs]
    markup = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert sum("<iframe" in each for each in markup) == 4 and "km-report" in markup[-1]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
