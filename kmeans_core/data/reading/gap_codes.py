"""Numbers such as 9999 and -9 that stand for a gap."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_core.data.records import Table, row_doubts

_NINES = [round(10**n - less, 2) for n in range(2, 10) for less in (0.01, 0.1, 1, 2, 3)]
_ROUND = [*_NINES, *(digit * (10**n // 9) for digit in (7, 8) for n in range(2, 10))]
_CODES = frozenset([*_ROUND, *(-code for code in (*_ROUND, 1, 7, 8, 9, 9.9, 9.99, 1000, 32768))])


def without_gap_codes(table: Table) -> Table:
    """Gaps in place of each code that the table repeats, and a doubt that names it."""
    found = {
        (name, code): np.flatnonzero(table.frame[name] == code)
        for name in table.number_columns
        for code in _far_codes(table.frame[name].to_numpy())
    }
    uses = Counter(code for (_, code), rows in found.items() for _ in rows[:2])
    frame, doubts = table.frame.copy(deep=False), table.doubts
    for (name, code), rows in found.items():
        if uses[code] > 1:
            frame[name] = frame[name].mask(frame[name] == code)
            details = {"column": name, "value": f"{code:.12g}"}
            doubts += row_doubts("gap_code", table.row_numbers[rows], **details)
    return replace(table, frame=frame, doubts=doubts)


def _far_codes(column: NDArray[np.float64]) -> list[float]:
    if not {np.fmin.reduce(column), np.fmax.reduce(column)} & _CODES:
        return []
    values = np.sort(pd.unique(column[~np.isnan(column)]))
    is_code = np.isin(values, list(_CODES))
    if len(others := values[~is_code]) < 2:
        return []
    low, high = float(others[0]), float(others[-1])
    margin = max(2 * (high - low), high / 2, 5)
    # Among amounts that are never negative, the sign alone sets a code apart.
    is_far = (values > high + margin) | (values < (min(low - 5, 0) if low >= 0 else low - margin))
    return [float(code) for code in values[is_code & is_far]]
