"""segment() beside a scikit-learn pipeline: python -m benchmarks.segments."""

from functools import partial
from timeit import repeat

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.timers import seconds
from kmeans_core import segment

# rows, columns, K, and how many groups there really are
CASES = [(5_000, 10, 5, 5), (5_000, 10, 8, 1), (1_000_000, 10, 5, 5), (1_000_000, 10, 8, 1)]


def customers(n: int, d: int, groups: int) -> pd.DataFrame:
    """Log-normal amounts with 1% gaps, and a region that only describes."""
    rng = np.random.default_rng(0)
    logs = rng.normal(6, 1.5, (groups, d))[rng.integers(groups, size=n)] + rng.normal(size=(n, d))
    amounts = np.where(rng.random((n, d)) < 0.01, np.nan, np.exp(logs))
    table = pd.DataFrame(amounts).add_prefix("amount ")
    table.insert(0, "region", rng.choice(["north", "south", "west"], n))
    return table


def pipeline(table: pd.DataFrame, k: int, threads: int | None) -> tuple[float, float]:
    """Seconds and L for the same preparation and ten starts, without stability or descriptions."""
    model = KMeans(k, n_init=10, random_state=0)
    steps = SimpleImputer(strategy="median"), FunctionTransformer(np.log1p), StandardScaler()
    fit = partial(make_pipeline(*steps, model).fit, table.drop(columns="region"))
    with threadpool_limits(threads):
        taken = min(repeat(fit, number=1, repeat=3 if len(table) < 100_000 else 1))
    return taken, float(model.inertia_)


def main() -> None:
    print("| Table | Groups | K | segment(), s | assign(), s | scikit-learn, s | L, ours to its |")
    print("|---|---|---|---|---|---|---|")
    for n, d, k, groups in CASES:
        table = customers(n, d, groups)
        found = segment(table, k)
        ours, again = seconds(partial(segment, table, k)), seconds(partial(found.assign, table))
        peer, inertia = min(pipeline(table, k, threads) for threads in (1, None))
        ratio = float((found.rows()["distance"] ** 2).sum()) / inertia
        figures = f"{ours:.2f} | {again:.2f} | {peer:.2f} | {ratio:.4f}"
        print(f"| {n:,} x {d} | {groups} | {k} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
