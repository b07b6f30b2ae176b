"""Data with known groups: blobs, shapes that defeat k-means, and classic tables."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Sample:
    """Points of shape (n, d) and, where there are any, their true groups numbered from 0."""

    points: NDArray[np.float64]
    truth: NDArray[np.intp] | None
    columns: tuple[str, ...] = ("x", "y")
    classes: tuple[str, ...] = ()


def _random(seed: int) -> np.random.Generator:
    # A stream of its own: with equal seeds, data and start would otherwise share their draws.
    return np.random.default_rng([seed, *b"data"])


def blobs(n: int, centres: int = 5, spread: float = 1.0, seed: int = 0) -> Sample:
    """Equally large round Gaussian groups, their centres uniform in [-10, 10] on both axes."""
    random = _random(seed)
    middles = random.uniform(-10, 10, (centres, 2))
    truth = np.arange(n) % centres
    return Sample(middles[truth] + random.normal(0, spread, (n, 2)), truth)


def moons(n: int, seed: int = 0) -> Sample:
    random = _random(seed)
    truth = np.arange(n) % 2
    arcs = _on_circle(random.uniform(0, np.pi, n))
    points = np.where(truth[:, None] == 0, arcs, np.array([1.0, 0.5]) - arcs)
    return Sample(points + random.normal(0, 0.06, (n, 2)), truth)


def rings(n: int, seed: int = 0) -> Sample:
    random = _random(seed)
    truth = np.arange(n) % 2
    points = _on_circle(random.uniform(0, 2 * np.pi, n)) * np.array([0.4, 1.0])[truth, None]
    return Sample(points + random.normal(0, 0.05, (n, 2)), truth)


def stretched(n: int, seed: int = 0) -> Sample:
    truth = np.arange(n) % 3
    along, across = _random(seed).normal(0, [[3.0], [0.3]], (2, n))
    across += 2.0 * (truth - 1)
    return Sample(np.column_stack([0.8 * along - 0.6 * across, 0.6 * along + 0.8 * across]), truth)


def unequal_spread(n: int, seed: int = 0) -> Sample:
    return _groups(np.arange(n) % 3, [(-5.5, -1), (0, 0), (5.5, 1)], [0.4, 2.4, 0.4], seed)


def unequal_size(n: int, seed: int = 0) -> Sample:
    truth = np.maximum(np.arange(n)[::-1] % 30 - 27, 0)  # 28 : 1 : 1
    return _groups(truth, [(0, 0), (6, 1.3), (6, -1.3)], [1.4, 0.35, 0.35], seed)


def uniform(n: int, seed: int = 0) -> Sample:
    return Sample(_random(seed).uniform(-1, 1, (n, 2)), None)


SHAPES: dict[str, Callable[[int, int], Sample]] = {
    "moons": moons,
    "rings": rings,
    "stretched": stretched,
    "unequal-spread": unequal_spread,
    "unequal-size": unequal_size,
    "uniform": uniform,
}


def classic(name: str) -> Sample:
    """Our "faithful" or "penguins", or scikit-learn's "iris", "wine" or "digits"."""
    if name == "penguins":
        return penguins()
    if name == "faithful":
        columns, *rows = _read("faithful.csv")
        return Sample(np.array(rows, dtype=np.float64), None, tuple(columns))
    from sklearn import datasets  # slow to import, and the first picture does not need it

    bunch = getattr(datasets, f"load_{name}")()
    return Sample(
        np.asarray(bunch.data, dtype=np.float64),
        np.asarray(bunch.target, dtype=np.intp),
        tuple(map(str, bunch.feature_names)),
        tuple(map(str, bunch.target_names)),
    )


def penguins(columns: tuple[int, ...] = (0, 1)) -> Sample:
    """Columns 0, 1 and 2 are bill length, flipper length and body mass."""
    names, *rows = _read("penguins.csv")
    species, truth = np.unique([row[-1] for row in rows], return_inverse=True)
    points = np.array([[row[column] for column in columns] for row in rows], dtype=np.float64)
    return Sample(points, truth, tuple(names[each] for each in columns), tuple(species.tolist()))


def _read(name: str) -> list[list[str]]:
    return list(
        csv.reader((Path(__file__).parent / "samples" / name).read_text("utf-8").splitlines())
    )


def _on_circle(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _groups(
    truth: NDArray[np.intp], middles: list[tuple[float, float]], spreads: list[float], seed: int
) -> Sample:
    noise = _random(seed).normal(size=(len(truth), 2)) * np.array(spreads)[truth, None]
    return Sample(np.array(middles)[truth] + noise, truth)
