import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_core.errors import InputError
from kmeans_core.metrics import adjusted_rand, centroid_index, classes_of, confusion, find_faults


@pytest.mark.parametrize("n", [1, 2, 7, 300, 200_000])
def test_adjusted_rand_matches_scikit_learn(n):
    rng = np.random.default_rng(n)
    truth = rng.integers(3, size=n)
    labels = np.where(rng.random(n) < 0.6, truth, rng.integers(5, size=n))
    assert adjusted_rand(truth, labels) == pytest.approx(adjusted_rand_score(truth, labels))


def test_rows_without_a_class_are_left_out():
    truth = ["a", "a", None, "b", "b", float("nan")]
    assert adjusted_rand(truth, [1, 1, 0, 0, 0, 1]) == 1
    classes = classes_of(truth, 6)
    assert classes.names == ("a", "b")
    assert classes.means(np.arange(6.0)[:, None]).tolist() == [[0.5], [3.5]]


def test_confusion_puts_agreement_on_the_diagonal():
    table = confusion(list("aaabbbc"), [2, 2, 0, 0, 0, 0, 3], k=4)
    assert (table.classes, table.clusters) == (("a", "b", "c"), (2, 0, 3, 1))
    assert table.counts.tolist() == [[2, 1, 0, 0], [0, 3, 0, 0], [0, 0, 1, 0]]
    assert table.accuracy == 6 / 7


def test_confusion_lists_unmatched_classes_last():
    table = confusion(list("abbcc"), [0, 1, 1, 0, 0])
    assert (table.classes, table.clusters) == (("b", "c", "a"), (1, 0))


def test_faults_name_who_shares_and_who_straddles():
    faults = find_faults([[-1], [1], [14]], [[0], [10], [20]])
    assert faults.sharing == {0: (0, 1)}
    assert faults.straddling == {2: (1, 2)}
    assert (faults.missed, faults.centroid_index) == ((2,), 1)


@pytest.mark.parametrize(
    ("found", "index"),
    [([21, 1, 9], 0), ([0, 10, 20, 21, 22], 2), ([0, np.nan, 20], 1), ([np.nan] * 3, 3)],
)
def test_centroid_index(found, index):
    assert centroid_index(np.array(found)[:, None], [[0], [10], [20]]) == index


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: adjusted_rand([0, 1], [0, 1, 1]), "labels_shape"),
        (lambda: adjusted_rand([None, None], [0, 1]), "truth_missing"),
        (lambda: adjusted_rand([0, 1], [0, -1]), "labels_not_clusters"),
        (lambda: confusion([0, 1], [0, 2], k=2), "labels_not_clusters"),
        (lambda: confusion(range(5000), range(5000)), "too_many_classes"),
        (lambda: find_faults([[0, 1]], [[0]]), "centroids_mismatch"),
    ],
)
def test_refusals(call, code):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.code == code
