"""segment() beside a scikit-learn pipeline: python -m benchmarks.segments."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from benchmarks.comparison import seconds, seconds_at_best_threads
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


def pipeline_inertia(table: pd.DataFrame, k: int) -> float:
    """The same preparation and ten starts, without stability or descriptions."""
    model = KMeans(k, n_init=10, random_state=0)
    steps = SimpleImputer(strategy="median"), FunctionTransformer(np.log1p), StandardScaler()
    make_pipeline(*steps, model).fit(table.drop(columns="region"))
    return float(model.inertia_)


def main() -> None:
    print("| Table | Groups | K | segment(), s | assign(), s | scikit-learn, s | L, ours to its |")
    print("|---|---|---|---|---|---|---|")
    for n, d, k, groups in CASES:
        table = customers(n, d, groups)
        found = segment(table, k)
        ratio = float((found.rows()["distance"] ** 2).sum()) / pipeline_inertia(table, k)
        ours, again = seconds(partial(segment, table, k)), seconds(partial(found.assign, table))
        peer = seconds_at_best_threads(partial(pipeline_inertia, table, k))
        figures = f"{ours:.2f} | {again:.2f} | {peer:.2f} | {ratio:.4f}"
        print(f"| {n:,} x {d} | {groups} | {k} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
