"""A fresh process, before anything is compiled."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

from kmeans_core import run, warm_up

ROOT = Path(__file__).parents[2]
SCRIPT = """
import pickle, sys
import numba.core.caching, numba.core.dispatcher
numba.core.caching.CacheImpl._locator_classes = []  # as when no folder can be written
numba.core.dispatcher.Dispatcher.compile = None
from kmeans_core import run
points, settings = pickle.load(sys.stdin.buffer)
traces = [run(points, 4, *setting) for setting in settings]
results = [(t.centroid_history, t.labels, t.inertia_curve) for t in traces]
pickle.dump((results, {"sklearn", "pandas", "scipy.linalg"} & set(sys.modules)), sys.stdout.buffer)
"""


WARM_SCRIPT = """
import numba.core.dispatcher, numpy as np
from kmeans_core import empty_clusters, initialisers, nearest, run, warm_up
warm_up()
numba.core.dispatcher.Dispatcher.compile = None
points = np.random.default_rng(0).normal(9, size=(50_000, 9))
for init in initialisers.INITIALISERS:
    run(points[:5000], 5, init, max_iter=2).inertia_curve
    run(points, 3, init, max_iter=1)
for policy in empty_clusters.POLICIES:
    nearest(points, run(points, 3, "unit-box", policy, 2).steps[1].centroids)
"""


def test_nothing_is_left_to_compile_after_warm_up():
    assert subprocess.run([sys.executable, "-c", WARM_SCRIPT], cwd=ROOT).returncode == 0


def test_small_runs_need_no_compiler_cache_or_slow_import_and_give_the_same_bits():
    points = np.random.default_rng(0).normal(5, size=(120, 2))
    settings = [("random-points",), ("greedy-k-means++",), ("random-partition", "drop")]
    settings += [("unit-box", "split"), ("unit-box", "nan")]
    output = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", SCRIPT],
        input=pickle.dumps((points, settings)),
        cwd=ROOT,
    )
    results, slow_imports = pickle.loads(output)
    assert not slow_imports
    warm_up()
    for setting, result in zip(settings, results, strict=True):
        trace = run(points, 4, *setting)
        np.testing.assert_equal(result, (trace.centroid_history, trace.labels, trace.inertia_curve))
