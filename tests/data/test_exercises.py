import hashlib
import math
from fractions import Fraction

import pytest

from kmeans_core import run
from kmeans_core.data.exercises import exercise
from kmeans_core.errors import InputError

SEEDS = [*range(1000), 999_999_999]


def by_hand(points, centroids, rounded=lambda value: value):
    """Each round's squared distances and labels, by Lloyd's algorithm in fractions."""
    before = None
    while True:
        squared = [[(x - a) ** 2 + (y - b) ** 2 for a, b in centroids] for x, y in points]
        labels = [row.index(min(row)) for row in squared]
        yield squared, labels
        if labels == before:
            return
        clusters = [
            [point for point, label in zip(points, labels, strict=True) if label == cluster]
            for cluster in range(len(centroids))
        ]
        assert all(clusters)
        centroids = [
            [rounded(Fraction(sum(column), len(members))) for column in zip(*members, strict=True)]
            for members in clusters
        ]
        before = labels


def test_every_exercise_is_small_and_whole_and_starts_on_its_points():
    for points, names, start in map(exercise, SEEDS):
        assert len(set(points)) == 8 and "".join(names) == "ABCDEFGH"
        assert all(type(value) is int and 1 <= value <= 9 for point in points for value in point)
        assert len(set(start)) == len(start) in (2, 3) and set(start) <= set(points)


def test_the_engine_and_exact_arithmetic_agree_on_two_to_four_updates_without_a_tie():
    kinds = set()
    for points, _, start in map(exercise, SEEDS):
        rounds, trace = list(by_hand(points, start)), run(points, len(start), start)
        assert [labels for _, labels in rounds] == [s.labels.tolist() for s in trace.steps[1::2]]
        assert all(sorted(row)[1] - min(row) >= 1 for squared, _ in rounds for row in squared)
        assert trace.stop == "converged" and not trace.had_empty
        kinds.add((trace.k, trace.n_iter))
    assert kinds == {(k, updates) for k in (2, 3) for updates in (2, 3, 4)}


def test_rounding_to_two_decimals_changes_no_cluster():
    for points, _, start in map(exercise, SEEDS):
        rough = by_hand(points, start, lambda value: round(value, 2))
        for (_, labels), (squared, _) in zip(by_hand(points, start), rough, strict=True):
            for label, row in zip(labels, squared, strict=True):
                distances = [round(math.sqrt(value), 2) for value in row]
                assert distances.pop(label) < min(distances)


def test_each_seed_has_its_own_points():
    assert len({exercise(seed).points for seed in SEEDS}) == len(SEEDS)


def test_exercises_that_were_handed_out_never_change():
    assert exercise(1).points == ((2, 2), (2, 4), (3, 2), (3, 5), (4, 3), (6, 3), (9, 1), (9, 7))
    assert exercise(1).start == ((2, 4), (3, 5), (4, 3))
    assert exercise(17).points == ((1, 7), (1, 9), (3, 8), (5, 9), (8, 1), (8, 2), (8, 3), (9, 1))
    assert exercise(17).start == ((8, 2), (8, 3))
    every = repr([tuple(exercise(seed)) for seed in SEEDS])
    assert hashlib.sha256(every.encode()).hexdigest()[:16] == "c68c2c06ac4a39f2"


@pytest.mark.parametrize("seed", [-1, 1.5, "1"])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(InputError):
        exercise(seed)
