"""A fresh process: which backend it uses, and that the choice changes nothing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from kmeans_core.backend import PLAIN, fastest, warm_up

ROOT = Path(__file__).parents[2]
needs_numba = pytest.mark.skipif(fastest() is PLAIN, reason="Numba is not installed")
PRELUDE = """
import sys
import numpy as np
from kmeans_core import backend, check_points, nearest, run, warm_up
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
points = np.random.default_rng(0).normal(5, size=(120, 2))
"""


def in_new_process(script, **environment):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", PRELUDE + script]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_small_runs_need_no_slow_import_and_give_the_same_bits_as_later():
    in_new_process("""
def results():
    traces = [run(points, 4, init, policy) for init in INITIALISERS for policy in POLICIES]
    return [(t.centroid_history, t.labels, t.inertia_curve) for t in traces]
first = results()
assert not {"numba", "llvmlite", "sklearn", "pandas", "scipy"} & set(sys.modules)
warm_up()
assert backend.backend_for(1) is backend.fastest()
np.testing.assert_equal(results(), first)
""")


def test_a_column_of_huge_range_gives_the_same_bits_as_later():
    in_new_process("""
angles = np.arange(24) * np.pi / 12
points = np.column_stack([np.cos(angles), np.sin(angles)])  # with 6e-17 for 0
first = [run(points, k, "random-partition").centroid_history for k in range(1, 9)]
warm_up()
later = [run(points, k, "random-partition").centroid_history for k in range(1, 9)]
np.testing.assert_equal(first, later)
""")


@needs_numba
@pytest.mark.parametrize(
    "work",
    ["run(points.repeat(2000, axis=0), 9)", "for seed in range(1000): run(points, 9, seed=seed)"],
)
def test_a_large_job_or_many_small_ones_load_numba(work):
    warm_up()  # which fills the disk cache
    in_new_process(f"{work}\nassert backend.backend_for(1) is not backend.PLAIN")


@needs_numba
def test_with_an_empty_cache_middling_jobs_do_not_wait_for_the_compiler(tmp_path):
    script = """
from kmeans_core import search
from kmeans_core.silhouettes import silhouettes
points = np.random.default_rng(0).normal(5, size=(5000, 30))
run(points, 15, max_iter=30).inertia_curve
silhouettes(points[:500], search(points[:, :2], 3).labels[:500])
assert backend.needs_compiling()
assert backend.backend_for(10**10) is not backend.PLAIN
"""
    in_new_process(script, NUMBA_CACHE_DIR=str(tmp_path))
    assert not list(tmp_path.rglob("*.nbc"))


@needs_numba
def test_code_cached_for_another_processor_does_not_count_as_compiled():
    warm_up()
    in_new_process("assert not backend.needs_compiling()")
    in_new_process("assert backend.needs_compiling()", NUMBA_CPU_NAME="generic")


@needs_numba
def test_nothing_is_left_to_compile_after_warm_up():
    in_new_process("""
import numba.core.dispatcher
from kmeans_core import search, silhouettes
warm_up()
numba.core.dispatcher.Dispatcher.compile = None
silhouettes.silhouettes(points, search(points, 3).labels)
points = np.random.default_rng(0).normal(9, size=(50_000, 9))
for init in INITIALISERS:
    run(points[:5000], 5, init, max_iter=2).inertia_curve
    run(points, 3, init, max_iter=1)
for policy in POLICIES:
    nearest(points, run(points, 3, "unit-box", policy, 2).steps[1].centroids)
""")


def test_numba_is_used_wherever_it_is_installed():
    pytest.importorskip("numba")
    assert fastest() is not PLAIN


LARGE_RUN = """
warm_up()
assert backend.fastest() is backend.PLAIN
assert run(points.repeat(2000, axis=0), 3).stop == "converged"
"""


@pytest.mark.parametrize(
    "environment", [{"PYTHONPATH": str(ROOT / "tests/without_numba")}, {"NUMBA_DISABLE_JIT": "1"}]
)
def test_without_numba_it_runs_quietly(environment):
    assert in_new_process(LARGE_RUN, **environment) == ""


def test_a_broken_numba_is_named_and_done_without(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs NumPy 1 or less')")
    assert "Numba needs NumPy 1" in in_new_process(LARGE_RUN, PYTHONPATH=str(tmp_path))
