import numpy as np
import pytest


@pytest.fixture
def grid_blobs():
    """A function that gives points and labels of round blobs, ten deviations apart on a grid."""

    def make(k, each=60, seed=0):
        side = int(np.ceil(k**0.5))
        labels = np.repeat(np.arange(k), each)
        noise = np.random.default_rng(seed).normal(size=(len(labels), 2))
        return 10 * np.column_stack(np.divmod(labels, side)) + noise, labels

    return make
