import copy
import json
import pickle
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kmeans_core import InputError, Segments, segment
from kmeans_core.segments import storing

# Never write this file anew: people have files like it.
EXAMPLE = Path(__file__).with_name("version-1.json")


def edited(path, value):
    document = json.loads(EXAMPLE.read_bytes())
    reduce(getitem, path[:-1], document)[path[-1]] = copy.deepcopy(value)
    return json.dumps(document).encode()


def paths_in(node, path=()):
    items = node.items() if isinstance(node, dict) else enumerate(node)
    for key, value in items:
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from paths_in(value, (*path, key))


def test_a_file_of_version_1_still_labels_rows():
    loaded = Segments.load(EXAMPLE)
    other = pd.DataFrame(
        {"Spend": [150, np.nan, 3000], "Age": [30, 60, 45], "Visits": [10, 20, 30]}
    )
    rows = loaded.rows(other)
    assert rows["segment"].tolist() == ["Young", "1", "お得意様"]
    assert (rows["distance"] < 0.2).all()
    assert (loaded.sizes.tolist(), loaded.verdict) == ([149, 100, 50], "good")


def test_saving_and_loading_change_nothing(found, tmp_path, refusal):
    named = found.renamed(["a", "", "c"])
    named.save(tmp_path / "segments.json")
    loaded = Segments.load(str(tmp_path / "segments.json"))
    assert loaded.to_bytes() == named.to_bytes()
    assert np.array_equal(loaded.stability, found.stability)
    assert loaded.centroids.equals(found.centroids)
    assert refusal(lambda: loaded.labels).code == "segments_without_rows"


def test_the_file_holds_no_rows(found):
    assert len(found.to_bytes()) < 2_000
    assert b"Shop" not in found.to_bytes()


def test_a_segment_of_one_row_is_saved_only_when_allowed(customers, tmp_path, refusal):
    customers.loc[7, "Age"] = 4000
    found, path = segment(customers, 3), tmp_path / "segments.json"
    assert refusal(found.save, path).code == "segment_of_one_row"
    assert not path.exists()
    found.save(path, allow_single_rows=True)
    assert Segments.load(path).outliers == (2,)


@pytest.mark.parametrize(
    ("code", "content"),
    [
        ("not_a_segments_file", b""),
        ("not_a_segments_file", b"x,y\n1,2\n"),
        ("not_a_segments_file", b'{"version": 1}'),
        ("not_a_segments_file", b"[" * 100_000),
        ("not_a_segments_file", pickle.dumps([1])),
        ("segments_file_damaged", EXAMPLE.read_bytes()[:-40]),
        ("segments_file_newer", b'{"format": "kmeans-lab-segments", "version": 2}'),
        ("segments_file_too_large", b" " * (storing.MAX_BYTES + 1)),
        ("same_segment_name", edited(("segments", 1, "name"), "Young")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(refusal, code, content):
    assert refusal(Segments.from_bytes, content).code == code


@pytest.mark.parametrize(
    ("path", "value", "part"),
    [
        (("version",), "1", "version"),
        (("columns", 0, "scale"), 0, "scale"),
        (("columns", 0, "offset"), float("nan"), "offset"),
        (("columns", 0, "fill"), None, "fill"),
        (("columns", 0, "log_unit"), True, "log_unit"),
        (("columns", 0, "name"), "Age", "columns"),
        (("segments",), [], "segments"),
        (("segments", 0, "centroid"), [0, 0], "centroid"),
        (("segments", 0, "stability"), 1.5, "stability"),
        (("borders", 0, "between"), [0, 3], "between"),
    ],
)
def test_an_invalid_field_is_named(refusal, path, value, part):
    error = refusal(Segments.from_bytes, edited(path, value))
    assert (error.code, error.details) == ("segments_file_damaged", {"part": part})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "value",
    [None, True, -1, 1e308, 10**400, "\ud800", [], [[]], {}],
    ids=lambda value: ascii(value)[:8],
)
def test_any_edit_is_refused_or_still_works(next_month, value):
    for path in paths_in(json.loads(EXAMPLE.read_bytes())):
        try:
            loaded = Segments.from_bytes(edited(path, value))
            labels = loaded.assign(next_month)
        except InputError:
            continue
        assert labels.between(0, 2).all(), path
