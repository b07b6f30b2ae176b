"""How often a cluster goes empty, and from which starts."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_core import check_points, run
from kmeans_core.checks import Floats
from kmeans_core.data.generators import blobs
from kmeans_core.proportions import Share, share_of
from kmeans_core.reporting import Progress
from kmeans_core.trace import Trace


@dataclass(frozen=True)
class Failure:
    seed: int
    step: int  # the first assign that leaves a cluster empty: the same under every policy


@dataclass(frozen=True)
class Experiment:
    """K clusters for n points in K blobs. Run i takes i as the seed of its data and its start."""

    init: str
    k: int
    n: int


@dataclass(frozen=True)
class Rate:
    experiment: Experiment
    share: Share
    example: Failure | None


def first_empty_step(trace: Trace) -> int | None:
    steps = enumerate(trace.steps)
    return next((i for i, step in steps if step.phase == "assign" and len(step.empty)), None)


def find_failure(
    points: Floats, k: int, init: str, seeds: Sequence[int], max_iter: int, progress: Progress
) -> Failure | None:
    """The first of the seeds whose run empties a cluster."""
    checked, done = check_points(points), 0

    def report(*_: object) -> None:
        progress(done / len(seeds))

    for seed in seeds:
        trace = run(checked, k, init, "stop", max_iter, seed, progress=report)
        if failure := _failure(trace, seed):
            return failure
        done += 1
        report()
    return None


def measure_rates(experiments: Sequence[Experiment], runs: int, progress: Progress) -> list[Rate]:
    found: dict[Experiment, list[Failure]] = {experiment: [] for experiment in experiments}
    sizes = {(experiment.n, experiment.k) for experiment in experiments}
    for seed in range(runs):
        points = {(n, k): check_points(blobs(n, k, seed=seed).points) for n, k in sizes}
        for each, failures in found.items():
            trace = run(points[each.n, each.k], each.k, each.init, "stop", seed=seed)
            if failure := _failure(trace, seed):
                failures.append(failure)
        progress((seed + 1) / runs)
    return [
        Rate(experiment, share_of(len(failures), runs), next(iter(failures), None))
        for experiment, failures in found.items()
    ]


def _failure(stopping: Trace, seed: int) -> Failure | None:
    return Failure(seed, len(stopping.steps) - 1) if stopping.stop == "empty_cluster" else None
