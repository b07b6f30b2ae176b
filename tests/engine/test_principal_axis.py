import numpy as np
import pytest

from kmeans_core import principal_axis as module
from kmeans_core.principal_axis import principal_axis


def centred(points):
    offsets = points - points.mean(axis=0)
    return offsets / np.linalg.norm(offsets)


@pytest.mark.parametrize("rank", [1, 3, 1000])
@pytest.mark.parametrize("shape", [(90, 4), (4, 90), (700, 520), (520, 700)])
def test_it_is_the_first_singular_vector(shape, rank, monkeypatch):
    monkeypatch.setattr(module, "_PRODUCTS_A_TICK", 1)
    rng = np.random.default_rng(0)
    offsets = centred(rng.normal(size=(shape[0], rank)) @ rng.normal(size=(rank, shape[1])))
    axis, expected = principal_axis(offsets, lambda: None), np.linalg.svd(offsets)[2][0]
    expected *= np.sign(expected[np.abs(expected).argmax()])
    np.testing.assert_allclose(axis / np.linalg.norm(axis), expected, atol=1e-8)


def test_of_tied_axes_it_always_takes_the_same():
    offsets = centred(np.eye(600))
    axis = principal_axis(offsets, lambda: None)
    assert np.linalg.norm(offsets @ axis) == pytest.approx(np.linalg.norm(offsets, 2))
    np.testing.assert_array_equal(principal_axis(offsets, lambda: None), axis)


def test_a_wide_table_can_be_cancelled_all_along(monkeypatch):
    monkeypatch.setattr(module, "_PRODUCTS_A_TICK", 1)
    ticks = []
    principal_axis(centred(np.random.default_rng(0).random((640, 520))), lambda: ticks.append(1))
    assert len(ticks) == 640 // 64 + module._LANCZOS_STEPS
