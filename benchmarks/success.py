"""How often each start finds every true cluster: python -m benchmarks.success FOLDER."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.labelled import read_sets
from kmeans_core.comparison import compare

SETTINGS = [
    ("random-partition", "keep"),
    ("random-partition", "farthest"),
    ("random-points", "keep"),
    ("farthest-first", "keep"),
    ("k-means++", "keep"),
    ("greedy-k-means++", "keep"),
]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="CSV files with the columns x, y, label")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--max-rows", type=int, default=10_000, help="skip larger sets")
    options = parser.parse_args(arguments)
    sets = read_sets(options.folder)
    names = [name for name, (points, _) in sets.items() if len(points) <= options.max_rows]
    if not names:
        parser.error(f"{options.folder} has no CSV file of up to {options.max_rows} rows")

    print(f"Percent of {options.runs:,} runs with centroid index 0\n")
    print("| `init`, `on_empty` |", " | ".join(names), "|")
    print("|---" * (len(names) + 1) + "|")
    for init, on_empty in SETTINGS:
        cells = []
        for points, truth in map(sets.__getitem__, names):
            k = len(np.unique(truth))
            runs = compare(points, k, [init], range(options.runs), on_empty, truth)
            cells.append(f"{100 * (runs.centroid_index == 0).mean():.0f}")
        print(f"| {init}, {on_empty} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
