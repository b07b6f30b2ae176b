import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine, make_blobs

from kmeans_core import run
from kmeans_core.choosing_k import choose_k
from kmeans_core.errors import InputError


@pytest.mark.parametrize("k", [2, 4, 9])
def test_all_measures_find_clear_blobs(grid_blobs, k):
    suggestion = choose_k(grid_blobs(k, 100)[0]).suggestion
    assert (suggestion.finding, suggestion.k) == ("agree", k)


@pytest.mark.parametrize("draw", ["random", "standard_normal"])
@pytest.mark.parametrize("shape", [(60, 2), (400, 1), (1500, 2), (400, 8)])
def test_no_sign_of_clusters(draw, shape):
    suggestion = choose_k(getattr(np.random.default_rng(1), draw)(shape)).suggestion
    assert (suggestion.finding, suggestion.k) == ("no_clusters", None)


def test_wine_has_three():
    wine = load_wine().data
    assert choose_k((wine - wine.mean(axis=0)) / wine.std(axis=0)).suggestion.k == 3


def test_measures_disagree_on_iris_and_each_k_can_be_opened():
    iris = load_iris().data
    choice = choose_k(iris)
    assert choice.suggestion.finding == "disagree"
    assert choice.suggestion.k in (2, 3)
    assert choice.candidates[2].inertia == pytest.approx(78.851441)
    for candidate in choice.candidates:
        opened = run(iris, candidate.k, init=candidate.centroids)
        assert opened.inertia == pytest.approx(candidate.inertia)


def test_one_column_on_a_large_offset():
    points = 1.7e12 + make_blobs(300, centers=[[0], [10], [20]], random_state=0)[0]
    assert choose_k(points).suggestion.k == 3


@pytest.mark.parametrize(
    ("values", "ks", "k"),
    [([7], [1], None), ([1, 2, 6], [1, 2, 3], None), ([1] * 9 + [5] * 9, [1, 2], 2)],
)
def test_tiny_tables_stop_at_their_distinct_rows(values, ks, k):
    choice = choose_k(np.array(values)[:, None])
    assert [candidate.k for candidate in choice.candidates] == ks
    assert choice.suggestion.k == k


def test_says_when_the_range_is_too_short(grid_blobs):
    assert choose_k(grid_blobs(9)[0], max_k=8).suggestion.at_limit


def test_large_data_is_sampled_and_says_so(grid_blobs):
    choice = choose_k(grid_blobs(3, 20_000)[0], max_k=4)
    assert (choice.sampled, choice.total_rows, choice.suggestion.k) == (True, 60_000, 3)


def test_refuses_a_range_without_a_choice():
    with pytest.raises(InputError) as refusal:
        choose_k([[1], [2]], max_k=1)
    assert refusal.value.code == "not_whole"


CLOUDS = {
    "log-normal": lambda rng, shape: rng.lognormal(size=shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "pareto": lambda rng, shape: rng.pareto(2, shape),
    "heavy-tailed": lambda rng, shape: rng.standard_t(2, shape),
    "correlated": lambda rng, shape: np.exp(
        rng.normal(size=shape) / 2 + rng.normal(size=(shape[0], 1))
    ),
    "counts": lambda rng, shape: rng.poisson(1.5, shape),
    "log-counts": lambda rng, shape: np.log1p(rng.geometric(0.4, shape) - 1),
    "ratings": lambda rng, shape: 1 + rng.binomial(4, 0.7, shape),
}


@pytest.mark.parametrize("cloud", CLOUDS)
@pytest.mark.parametrize("shape", [(100, 2), (600, 1), (600, 5)])
def test_one_cloud_of_any_shape_gets_no_k(cloud, shape):
    suggestion = choose_k(CLOUDS[cloud](np.random.default_rng(2), shape), max_k=6).suggestion
    assert (suggestion.finding, suggestion.k) == ("no_clusters", None)


def test_groups_in_ratings_are_still_found():
    rng = np.random.default_rng(0)
    tastes = np.array([[1.5, 1.5, 4.5, 4.5], [4.5, 1.5, 1.5, 4.5], [4.5, 4.5, 4.5, 1.5]])
    answers = np.rint(tastes.repeat(80, axis=0) + rng.normal(0, 0.6, (240, 4))).clip(1, 5)
    assert choose_k(answers, max_k=6).suggestion.k == 3


def test_a_table_too_small_to_show_a_valley_goes_by_the_gap(grid_blobs):
    assert choose_k(grid_blobs(4, 4)[0], max_k=6).suggestion.k == 4
