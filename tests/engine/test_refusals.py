import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from kmeans_core import InputError, nearest, run

FOUR = [[1], [2], [9], [10]]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"points": []}, "no_rows", "no rows"),
        ({"points": np.empty((0, 2))}, "no_rows", "no rows"),
        ({"points": np.empty((3, 0))}, "no_columns", "no columns"),
        ({"points": [1, 2, 3]}, "not_a_table", "2-D"),
        ({"points": 5}, "not_a_table", "2-D"),
        ({"points": [[1, 2], [3]]}, "not_numbers", "equal length"),
        ({"points": [["a"], ["b"]]}, "not_numbers", "real numbers"),
        ({"points": [[1j], [2]]}, "not_numbers", "complex"),
        ({"points": sparse.eye(3)}, "not_numbers", "dense"),
        ({"points": [[1, 2], [3, np.nan]]}, "nan", "NaN .* row 1, column 1"),
        ({"points": [[1], [None]]}, "nan", "missing"),
        ({"points": np.ma.masked_equal(FOUR, 9)}, "nan", "row 2"),
        ({"points": [[1], [-np.inf]]}, "infinite", "infinity"),
        ({"points": np.multiply(FOUR, 1e200)}, "too_large", "range"),
        ({"points": np.multiply(FOUR, 1e-200)}, "too_small", "range"),
        ({"points": [[1], [1], [1], [5], [5], [5]], "k": 3}, "k_above_distinct", "2 distinct"),
        ({"points": [[0.0], [-0.0]]}, "k_above_distinct", "1 distinct"),
        ({"points": [[1], [1], [5]], "k": 10**12}, "k_above_rows", "2 distinct"),
        ({"k": 0}, "not_whole", "at least 1"),
        ({"k": 2.5}, "not_whole", "whole number"),
        ({"k": True}, "not_whole", "whole number"),
        ({"max_iter": -1}, "not_whole", "max_iter"),
        ({"seed": -1}, "not_whole", "seed"),
        ({"init": "kmeans++"}, "unknown_choice", "pca-split"),
        ({"on_empty": "ignore"}, "unknown_choice", "farthest"),
        ({"init": [[1, 2], [3, 4]]}, "centroids_shape", r"\(2, 1\)"),
        ({"init": [[1], [np.nan]]}, "nan", "centroids"),
    ],
)
def test_bad_input_is_named(arguments, code, words):
    with pytest.raises(InputError, match=words) as refusal:
        run(**{"points": FOUR, "k": 2} | arguments)
    assert refusal.value.code == code


@pytest.mark.parametrize("centroids", [[], 3, [1, 2], [[1, 2]], [[np.nan]], [[np.inf]], [["a"]]])
def test_nearest_refuses_unusable_centroids(centroids):
    with pytest.raises(InputError):
        nearest(FOUR, centroids)


def test_the_last_row_of_a_large_table_is_checked():
    points = np.zeros((700_000, 2))
    points[-1] = 1
    assert run(points, 2, "random-points").inertia == 0
    points[-1, 1] = np.nan
    with pytest.raises(InputError) as refusal:
        run(points, 2)
    assert refusal.value.details == {"what": "points", "row": 699_999, "column": 1}


def test_any_array_like_gives_the_same_run():
    table = np.random.default_rng(0).integers(200, size=(90, 3))
    expected = run(table.astype(float), 4).centroid_history
    forms = [table.tolist(), table.astype(np.uint8), table.astype(">f4"), pd.DataFrame(table)]
    forms += [np.asfortranarray(table, float), table.astype(float).repeat(2, axis=1)[:, ::2]]
    for points in forms:
        np.testing.assert_array_equal(run(points, np.int64(4)).centroid_history, expected)
