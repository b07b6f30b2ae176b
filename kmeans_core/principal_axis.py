"""The direction in which points vary most, found in pieces between which a job can stop."""

from collections.abc import Callable

import numpy as np

from kmeans_core.points import Floats

_PRODUCTS_A_TICK = 1_000_000_000
_LARGEST_FOR_LAPACK = 500  # it cannot be interrupted, and takes seconds on 2,000 columns
_LANCZOS_STEPS = 150


def principal_axis(offsets: Floats, tick: Callable[[], None]) -> Floats:
    """Of centred points whose squares add up to 1. Its largest number is positive."""
    is_tall = len(offsets) >= offsets.shape[1]
    axis = _top_eigenvector(_gram(offsets if is_tall else offsets.T, tick), tick)
    if not is_tall:
        axis = axis @ offsets
    signed: Floats = axis * np.sign(axis[np.abs(axis).argmax()])
    return signed


def _gram(table: Floats, tick: Callable[[], None]) -> Floats:
    n, d = table.shape
    gram, rows = np.zeros((d, d)), max(64, _PRODUCTS_A_TICK // d**2)
    for first in range(0, n, rows):
        tick()
        block = table[first : first + rows]
        gram += block.T @ block
    return gram


def _top_eigenvector(gram: Floats, tick: Callable[[], None]) -> Floats:
    if len(gram) <= _LARGEST_FOR_LAPACK:
        return np.linalg.eigh(gram)[1][:, -1]
    # Lanczos's method. SciPy's restarts at random, so tied axes would differ from call to call.
    basis, images = np.empty((2, _LANCZOS_STEPS, len(gram)))
    vector, size = np.random.default_rng(0).normal(size=len(gram)), 0
    while size < _LANCZOS_STEPS and (length := np.linalg.norm(vector)) > 1e-12:
        tick()
        basis[size] = vector / length
        vector = images[size] = gram @ basis[size]
        size += 1
        for _ in range(2):  # once leaves rounding errors that grow
            vector = vector - basis[:size] @ vector @ basis[:size]
    found: Floats = _top_eigenvector(basis[:size] @ images[:size].T, tick) @ basis[:size]
    return found
