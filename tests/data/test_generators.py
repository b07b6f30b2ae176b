import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_core import KMeans
from kmeans_core.data.generators import SHAPES, blobs


def test_blobs_have_the_asked_size_groups_and_spread():
    sample = blobs(9000, centres=3, spread=0.5, seed=4)
    assert np.bincount(sample.truth).tolist() == [3000] * 3
    np.testing.assert_allclose(sample.points[sample.truth == 1].std(axis=0), 0.5, rtol=0.05)
    np.testing.assert_array_equal(sample.points, blobs(9000, 3, 0.5, 4).points)
    assert not np.array_equal(sample.points, blobs(9000, 3, 0.5, 5).points)


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "uniform"])
@pytest.mark.parametrize("seed", range(3))
def test_even_a_well_optimised_run_fails_on_each_shape(name, seed):
    sample = SHAPES[name](300, seed)
    found = KMeans(len(set(sample.truth)), random_state=0).fit_predict(sample.points)
    assert adjusted_rand_score(sample.truth, found) < 0.8


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_can_have_one_point(name):
    assert SHAPES[name](1, 0).points.shape == (1, 2)


def test_generated_data_does_not_wait_for_the_table_libraries():
    check = "assert not {'pandas', 'pyarrow', 'sklearn'} & set(sys.modules)"
    script = f"import sys, kmeans_core.data.generators; {check}"
    subprocess.run([sys.executable, "-c", script], check=True)
