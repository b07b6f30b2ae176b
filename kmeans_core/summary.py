"""What many runs say about each initialiser, and which initialiser to use."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.comparison import REFERENCE, Outcome
from kmeans_core.proportions import CONFIDENCE, Share, restarts_needed, share_of

GOOD_EXCESS = 0.01  # a run is good if its L is within this share of the best known
_ENOUGH_GOOD_RUNS = 10  # with fewer, the share of good runs is too rough to rank by
_RARE = 0.5  # good runs are rare if their share is surely below this
_SAME_TO_DECIMALS = 9  # L differs in its last digits with the path that led to a partition


def excess_over(best: float, inertia: float) -> float:
    """L above the best known, as a share of it. Anything above a best of 0 is infinitely so."""
    if best == 0:
        return math.inf if inertia > 0 else inertia
    return round(inertia / best - 1, _SAME_TO_DECIMALS)


def best_known(outcomes: Iterable[Outcome], *others: float) -> float:
    """The lowest L of these runs and of other sources, such as search(). NaN if there is none."""
    known = [outcome.inertia for outcome in outcomes if not outcome.failed] + list(others)
    return min((inertia for inertia in known if not math.isnan(inertia)), default=math.nan)


@dataclass(frozen=True)
class Spread:
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float


@dataclass(frozen=True, eq=False)
class Summary:
    """One initialiser's runs. A failed run counts as the worst, in all but the iterations."""

    init: str
    seeds: tuple[int, ...]
    excess: Floats  # for each seed, L above the best known as a share of it; NaN if it failed
    spread: Spread  # of `excess`, with a failed run as infinite
    good: Share  # within GOOD_EXCESS of the best known
    restarts: int | None  # for a 95% chance of a good run; None if no run was good
    mean_iterations: float | None
    went_empty: Share | None  # None for scikit-learn, which does not tell
    failed: Share
    mean_adjusted_rand: float | None
    found_all: Share | None  # centroid index 0
    deterministic: bool  # every seed gives the same run, so shares are exact and restarts futile


def summarise(outcomes: Iterable[Outcome], best: float = math.inf) -> list[Summary]:
    """A summary an initialiser, against `best` or, if it is lower, the lowest L of these runs."""
    outcomes = list(outcomes)
    best = best_known(outcomes, best)
    by_init: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        by_init.setdefault(outcome.init, []).append(outcome)
    return [_summary(init, runs, best) for init, runs in by_init.items()]


def _summary(init: str, runs: list[Outcome], best: float) -> Summary:
    deterministic = not any(run.depends_on_seed for run in runs)

    def share(flags: Iterable[bool | None]) -> Share:
        return share_of(sum(map(bool, flags)), len(runs), certain=deterministic)

    finished = [run for run in runs if not run.failed]
    excess = np.array([math.nan if run.failed else excess_over(best, run.inertia) for run in runs])
    good = share(excess <= GOOD_EXCESS)
    # Quartiles are values that occurred, as there is no interpolating towards infinity.
    quartiles = np.linspace(0, 1, 5)
    scored = runs[0].centroid_index is not None
    return Summary(
        init=init,
        seeds=tuple(run.seed for run in runs),
        excess=excess,
        spread=Spread(*np.quantile(_ranked(excess), quartiles, method="higher").tolist()),
        good=good,
        restarts=restarts_needed(good.value),
        mean_iterations=_mean(run.n_iter for run in finished),
        went_empty=None if init == REFERENCE else share(run.had_empty for run in runs),
        failed=share(run.failed for run in runs),
        mean_adjusted_rand=_mean(0.0 if run.failed else run.adjusted_rand for run in runs)
        if scored
        else None,
        found_all=share(run.centroid_index == 0 for run in finished) if scored else None,
        deterministic=deterministic,
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


@dataclass(frozen=True)
class Verdict:
    """The initialiser to use. `basis` is the share of good runs or, if those are rare, L.

    With "too_few", the runs cannot even tell whether they are rare.
    """

    best: str
    tied: tuple[str, ...]  # those that the runs cannot tell from the best
    worse: tuple[str, ...]
    basis: Literal["good", "inertia", "too_few"]


def verdict(summaries: Sequence[Summary]) -> Verdict | None:
    """Rank the initialisers, leaving out the reference row. None if no run finished."""
    entrants = [summary for summary in summaries if summary.init != REFERENCE]
    if all(summary.failed.value == 1 for summary in entrants):
        return None
    by_good = max(summary.good.count for summary in entrants) >= _ENOUGH_GOOD_RUNS

    def standing(summary: Summary) -> tuple[float, ...]:
        typical = summary.spread.median
        measures = (-summary.good.value, typical) if by_good else (typical, -summary.good.value)
        return (*measures, summary.failed.value, summary.mean_iterations or 0)

    best, *others = sorted(entrants, key=standing)

    def scores(summary: Summary) -> Floats:
        excess = _ranked(summary.excess)
        return (excess > GOOD_EXCESS).astype(np.float64) if by_good else excess

    # Bonferroni's correction: the winner was picked from among them after the fact.
    level = (1 - CONFIDENCE) / max(len(others), 1)
    worse = tuple(
        other.init for other in others if _p_lower(scores(best), scores(other)) < level / 2
    )
    tied = tuple(other.init for other in others if other.init not in worse)
    is_rare = all(
        each.good.total >= _ENOUGH_GOOD_RUNS and each.good.high < _RARE for each in entrants
    )
    return Verdict(
        best.init, tied, worse, "good" if by_good else "inertia" if is_rare else "too_few"
    )


def _p_lower(lower: Floats, higher: Floats) -> float:
    """The one-sided rank-sum test that `lower` tends to lie below `higher`."""
    from scipy.stats import mannwhitneyu  # slow to import

    return float(mannwhitneyu(lower, higher, alternative="less", method="asymptotic").pvalue)


def _ranked(excess: Floats) -> Floats:
    """Excess, with a failed run worse than any other."""
    return np.where(np.isnan(excess), math.inf, excess)
