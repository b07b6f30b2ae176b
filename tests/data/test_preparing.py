import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

from kmeans_core.data.preparing import principal_components, standardise


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1.7e12, 1), (0, 1e200), (0, 1e-200)])
def test_standardising_ignores_offset_and_unit(offset, unit):
    plain = np.array([[1.0], [2.0], [6.0]])
    scaled = standardise(offset + unit * plain)
    np.testing.assert_allclose(scaled.points, (plain - 3) / plain.std(), rtol=1e-14)
    np.testing.assert_allclose(scaled.to_original(scaled.points), offset + unit * plain)


def test_a_constant_column_becomes_zeros():
    assert standardise(np.full((3, 1), 0.1)).points.tolist() == [[0], [0], [0]]


def test_the_projection_is_pca_and_takes_means_to_means():
    points = standardise(load_wine().data).points + 5
    projection, oracle = principal_components(points), PCA(2).fit(points)
    flat = projection.apply(points)
    np.testing.assert_allclose(abs(flat), abs(oracle.transform(points)), atol=1e-9)
    assert projection.share == pytest.approx(oracle.explained_variance_ratio_.sum())
    mean = points[:9].mean(axis=0, keepdims=True)
    np.testing.assert_allclose(projection.apply(mean)[0], flat[:9].mean(axis=0))
