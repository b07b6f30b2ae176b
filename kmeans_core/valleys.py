"""Whether the rows thin out between neighbouring clusters, as they do not within one cloud."""

from dataclasses import dataclass

import numpy as np

from kmeans_core.checks import Floats, Integers
from kmeans_core.metrics import rows_by_cluster

_HALF_WINDOW = 0.2  # of the distance between the two centroids
_MIDDLES = (0.4, 0.5, 0.6)  # a valley lies nearer to the tighter cluster
_TUBE = 0.9  # the share of the two clusters' rows that the tube around their line holds
_DEPTH = 0.8  # of the lower peak: on many rows, the slightest dip would be significant
_SIGNIFICANCE = 0.035  # five rows at each end and none between them just pass
_SIDES, _SIDE_SIGNIFICANCE = np.array([-0.4, -0.2, 0.2]), 0.001
FEWEST_ROWS = 50  # a smaller table may have clear clusters and still show no valley


@dataclass(frozen=True)
class Border:
    """Two neighbouring clusters. Without a valley, they are slices of one cloud."""

    clusters: tuple[int, int]
    has_valley: bool


def borders(points: Floats, labels: Integers) -> list[Border]:
    """The borders along the minimum spanning tree of the clusters' means.

    Other pairs prove nothing: two tails of one cloud have empty space between them.
    """
    spread = _unrounded(points)
    groups = rows_by_cluster(labels, int(labels.max()) + 1)
    clusters = [cluster for cluster, rows in enumerate(groups) if len(rows)]
    means = np.array([spread[groups[cluster]].mean(axis=0) for cluster in clusters])
    pairs = [(clusters[a], clusters[b]) for a, b in _spanning_tree(means)]
    return [Border((a, b), _has_valley(spread, groups[a], groups[b])) for a, b in pairs]


def _unrounded(points: Floats) -> Floats:
    """Spread each value towards its neighbours, or every step of a rating would be a valley."""
    rng = np.random.default_rng(0)
    spread: Floats = points - points[0]
    for column in spread.T:
        levels, at = np.unique(column, return_inverse=True)
        if len(levels) > 2:
            steps = np.pad(np.diff(levels), 1, mode="edge")
            # A step of over twice the one beside it is a real gap, and stays open.
            down, up = np.minimum(steps[:-1], 2 * steps[1:]), np.minimum(steps[1:], 2 * steps[:-1])
            column += rng.uniform(-down[at], up[at]) / 2
    return spread


def _spanning_tree(means: Floats) -> list[tuple[int, int]]:
    """Prim's algorithm."""
    apart, partner = np.full(len(means), np.inf), np.zeros(len(means), dtype=np.intp)
    waiting, newest, edges = np.arange(1, len(means)), 0, []
    while len(waiting):
        distances = np.square(means - means[newest]).sum(axis=1)
        partner[distances < apart] = newest
        apart = np.minimum(apart, distances)
        newest = int(waiting[apart[waiting].argmin()])
        waiting = waiting[waiting != newest]
        edges.append((int(partner[newest]), newest))
    return [(min(edge), max(edge)) for edge in edges]


def _has_valley(points: Floats, first: Integers, second: Integers) -> bool:
    """Count the rows along the line between two means: at either end, and in the middle."""
    from scipy.special import bdtr  # slow to import

    start = points[first].mean(axis=0)
    line = points[second].mean(axis=0) - start
    length = line @ line
    if min(len(first), len(second)) < 2 or length == 0:
        return False
    offsets = points - start
    along = offsets @ line / length
    across = np.einsum("ij,ij->i", offsets, offsets) / length - along**2
    # Each row pulls the line towards itself, which would open a valley in a short, wide table.
    along[first] += across[first] / (len(first) - 1)
    along[second] -= across[second] / (len(second) - 1)
    # Rows of other clusters count too: two cells of one cloud narrow towards their shared side.
    reach = max(np.quantile(across[rows], _TUBE) for rows in (first, second))
    along = along[across <= reach + 1e-9]

    def rows_near(*places: float) -> list[int]:
        return [int(np.count_nonzero(np.abs(along - place) < _HALF_WINDOW)) for place in places]

    valley = min(rows_near(*_MIDDLES))
    at_means = min(rows_near(0, 1))
    # A cluster that holds two groups has its mean between them, and its peaks to the sides.
    beside_means = min(max(rows_near(*(end + _SIDES))) for end in (0, 1))
    return any(
        valley < _DEPTH * peak and bdtr(valley, valley + peak, 0.5) < significance
        for peak, significance in ((at_means, _SIGNIFICANCE), (beside_means, _SIDE_SIGNIFICANCE))
    )
