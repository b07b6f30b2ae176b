"""Labelled data for the benchmarks: read from a folder, or generated."""

from pathlib import Path

import numpy as np

from kmeans_core.checks import Floats, Integers

Labelled = tuple[Floats, Integers]


def read_sets(folder: Path) -> dict[str, Labelled]:
    """Every CSV file of a folder, by name. Each has a header, and its labels last."""
    tables = {
        path.stem: np.loadtxt(path, delimiter=",", skiprows=1)
        for path in sorted(folder.glob("*.csv"))
    }
    return {
        name: (np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(np.intp))
        for name, table in tables.items()
    }


def spaced_blobs(n: int, d: int, k: int, *, uneven: bool = False, seed: int = 0) -> Labelled:
    """Round clusters of deviation 1, with centres 5 or more apart. Uneven sizes vary tenfold."""
    rng = np.random.default_rng(seed)
    side = 7 * k ** (1 / d) if d < 6 else 6
    centres = np.empty((0, d))
    while len(centres) < k:
        centre = rng.uniform(0, side, d)
        if (np.linalg.norm(centres - centre, axis=1) >= 5).all():
            centres = np.vstack([centres, centre])
    weights = np.geomspace(1, 10 if uneven else 1, k)
    labels = rng.choice(k, n, p=weights / weights.sum())
    return centres[labels] + rng.normal(size=(n, d)), labels
