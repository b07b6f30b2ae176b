"""read_table beside pandas, which is told each file's dialect. Run: python -m benchmarks.tables"""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from kmeans_core.data.export import to_excel
from kmeans_core.data.tables import read_table

Case = tuple[str, bytes, Callable[[io.BytesIO], object]]

REPEATS = 3
BLOCK_ROWS = 10_000


def _frame(rows: int, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(500, 200, (rows, columns)).round(4)
    return pd.DataFrame(values).add_prefix("x")


def _csv(block: pd.DataFrame, megabytes: int, separator: str = ",", decimal: str = ".") -> bytes:
    """The block's rows over and over, which is far quicker to write than fresh ones."""
    text = block.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\n")
    header, _, rows = text.encode().partition(b"\n")
    return header + b"\n" + rows * max(round(megabytes * 1e6 / len(rows)), 1)


def cases() -> Iterator[Case]:
    numbers = _frame(BLOCK_ROWS, 10)
    mixed = numbers.assign(x0=np.arange(BLOCK_ROWS), x1="Kyoto", x2=numbers["x2"].astype(int))
    gappy = mixed.mask(np.random.default_rng(1).random(mixed.shape) < 0.02)
    yield "Clean, 10 number columns", _csv(numbers, 100), pd.read_csv
    yield "Clean, with text, CRLF", _csv(mixed, 100).replace(b"\n", b"\r\n"), pd.read_csv
    yield "Clean, 500 columns", _csv(_frame(200, 500), 100), pd.read_csv
    yield "Clean, 5,000 rows", _csv(numbers.head(5_000), 0), pd.read_csv
    yield "Clean, 150 rows", _csv(numbers.head(150), 0), pd.read_csv
    yield "2% gaps", _csv(gappy, 20), pd.read_csv
    yield (
        "Title, semicolons, decimal commas",
        b"Survey\n\n" + _csv(gappy, 20, ";", ","),
        partial(pd.read_csv, sep=";", decimal=",", skiprows=2),
    )
    yield "Spaces", _csv(numbers, 20, " "), partial(pd.read_csv, sep=r"\s+")
    yield "Excel, 10,000 rows", to_excel(mixed), partial(pd.read_excel, engine="calamine")
    yield "Parquet, 1,000,000 rows", _frame(1_000_000, 10).to_parquet(), pd.read_parquet


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main() -> None:
    print("| File | MB | read_table (ms) | pandas (ms) | Times as fast |")
    print("|---|--:|--:|--:|--:|")
    for name, content, peer in cases():
        pairs = [
            (_seconds(read_table, content, name), _seconds(peer, io.BytesIO(content)))
            for _ in range(REPEATS)
        ]
        ours, theirs = np.min(pairs, axis=0)
        size = len(content) / 1e6
        print(
            f"| {name} | {size:.2f} | {ours * 1e3:.0f} | {theirs * 1e3:.0f} | {theirs / ours:.2f} |"
        )


if __name__ == "__main__":
    main()
