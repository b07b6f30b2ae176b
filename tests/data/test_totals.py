"""Totals are found by their figures, and ordinary rows are never taken for them."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from kmeans_core.data.tables import read_table

RNG = np.random.default_rng(0)
DATA = RNG.integers(20, 900, (24, 3)).astype(float)
GROUPS = np.split(DATA, [5, 9, 15, 16, 20])


def set_aside(rows, labels=None):
    """The positions of the rows that are set aside. No label gives them away, unless given."""
    names = [(labels or {}).get(row, f"Ort {row}") for row in range(len(rows))]
    table = read_table(
        pd.DataFrame(rows, names).to_csv(header=[*"abcdefghijkl"][: len(rows[0])]).encode(), "f"
    )
    return (table.set_aside.row_numbers - 2).tolist()


def closed(group):
    return np.vstack([group, group.sum(axis=0)])


@pytest.mark.parametrize("at", [0, 7, 24])
def test_a_total_anywhere_with_a_rate_and_rounding(at):
    total = [DATA[:, 0].sum() + 2, DATA[:, 1].sum() - 1, DATA[:, 2].mean()]
    assert set_aside(np.insert(DATA, at, total, axis=0)) == [at]


def test_a_total_of_losses():
    assert set_aside(-np.insert(DATA, 3, DATA.sum(axis=0), axis=0)) == [3]


def test_subtotals_below_or_above_their_rows_with_a_grand_total():
    rows = np.vstack([*map(closed, GROUPS), DATA.sum(axis=0)])
    totals = [5, 10, 17, 19, 24, 29, 30]
    assert set_aside(rows) == totals
    assert set_aside(rows[::-1]) == [30 - row for row in reversed(totals)]
    assert set_aside(np.roll(rows, 1, axis=0)) == [0, *(row + 1 for row in totals[:-1])]


def test_a_near_miss_does_not_break_a_long_chain_of_subtotals():
    groups = np.random.default_rng(0).integers(10, 999, (2_000, 4, 3))
    assert set_aside(np.vstack([*map(closed, groups)])) == list(range(4, 10_000, 5))


def test_subtotals_of_subtotals():
    halves = [GROUPS[:2], GROUPS[2:]]
    blocks = [np.vstack([*map(closed, half), np.vstack(half).sum(axis=0)]) for half in halves]
    rows = np.vstack([*blocks, DATA.sum(axis=0)])
    assert np.delete(rows, set_aside(rows), axis=0).tolist() == DATA.tolist()


def test_statistics_below_the_data():
    statistics = [DATA.min(axis=0), DATA.mean(axis=0).round(2), DATA.std(axis=0, ddof=1).round(1)]
    assert set_aside(np.vstack([DATA, *statistics])) == [24, 25, 26]
    assert set_aside(np.vstack([closed(DATA), DATA.max(axis=0)])) == [24, 25]


def test_rows_added_below_a_total_are_data():
    assert set_aside(np.vstack([closed(DATA), DATA[:3] + 1])) == [24]


def test_a_label_makes_less_evidence_enough():
    for rows, at in [
        (closed(DATA[:, :1]), 24),  # one column
        (np.vstack([DATA, 2 * DATA.sum(axis=0)]), 24),  # the total of a longer list
        (np.insert(DATA, 12, DATA[8:12].sum(axis=0), axis=0), 12),  # of a few rows only
    ]:
        assert (set_aside(rows), set_aside(rows, {at: "Total"})) == ([], [at])


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_have_no_totals(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([6, 12, 40, 400]), rng.choice([2, 3, 5, 12])
    for rows in (
        rng.integers(1, 6, shape),
        rng.poisson(0.5, shape),
        rng.normal(size=shape).round(2),
        rng.lognormal(5, 2, shape).round(),
    ):
        assert set_aside(rows) == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_clean_data_raises_no_doubt(name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    table = read_table(frame.to_csv(index=False).encode(), "f")
    assert table.doubts == ()
    np.testing.assert_array_equal(table.frame, frame)


@pytest.mark.filterwarnings("error")
def test_the_largest_figures_raise_no_warning():
    assert set_aside(np.insert(DATA, [2, 9], 1e308, axis=0)) == []
