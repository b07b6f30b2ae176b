from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kmeans_core import Segments, segment
from kmeans_core.segments import Preparation, suggest_preparation

KINDS = [0] * 20 + [1] * 30 + [2] * 40


def test_other_rows_keep_the_numbers_and_names(found, next_month):
    assert found.assign(next_month).tolist() == KINDS
    rows = found.renamed({2: " Big  spenders"}).rows(next_month[-45:])
    assert rows["segment"].tolist() == ["1"] * 5 + ["Big spenders"] * 40
    assert rows["distance"].equals(found.rows(next_month)["distance"][-45:])


@pytest.mark.parametrize("seed", range(12))
def test_the_same_table_gets_the_same_rows_after_saving(seed):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(size=(80, 3)).round(seed % 3) + 1.7e12 * (seed % 4 == 0)
    table = pd.DataFrame(values, rng.integers(9, size=80)).mask(rng.random((80, 3)) < 0.15)
    choices = replace(
        suggest_preparation(table, [0, 1, 2]),
        logged=[seed % 3],
        fill_gaps=seed % 2 == 0,
        standardise=seed % 5 > 0,
        set_aside=rng.integers(80, size=seed % 3),
    )
    found = segment(table, 2 + seed % 4, choices)
    loaded = Segments.from_bytes(found.to_bytes(allow_single_rows=True))
    assert loaded.assign(table).equals(found.labels)
    assert loaded.rows(table).equals(found.rows())
    assert loaded.columns == found.columns == (0, 1, 2)
    assert found.sizes.tolist() == sorted(found.labels.value_counts(), reverse=True)


def test_rows_are_set_aside_only_in_their_own_table(customers, next_month):
    found = segment(customers, 3, suggest_preparation(customers).setting_aside([0, 299]))
    assert found.assign(next_month).tolist() == KINDS


def test_columns_match_by_name(found, next_month, refusal):
    shuffled = next_month[["Visits", "Age", "Spend"]].set_axis([" VISITS", "age ", "Spend"], axis=1)
    assert found.assign(shuffled.assign(spend=0)).tolist() == KINDS
    assert refusal(found.assign, shuffled.assign(AGE=1)).details == {"column": "Age"}
    missing = refusal(found.assign, next_month[["Age"]])
    assert (missing.code, missing.details) == ("missing_columns", {"columns": "Spend, Visits"})


def test_one_column_cannot_stand_for_two(customers, refusal):
    found = segment(customers.rename(columns={"Visits": "AGE"}), 3)
    assert (
        refusal(found.assign, customers.rename(columns={"Age": "age"})).code == "ambiguous_column"
    )


def test_odd_cells_are_marked_and_stop_nothing(found):
    other = pd.DataFrame(
        {
            "Spend": ["3,000.50", "150", "-900", "n/a", "see note", "150", None],
            "Age": [45, 30, 30, 60, 60, 1e290, None],
            "Visits": [30, 10, 10, 20, 20, 10, 10],
        }
    )
    rows = found.rows(other)
    assert rows["cluster"][:5].tolist() == [2, 0, 0, 1, 1]
    assert rows["far"][:6].tolist() == [False, False, True, False, False, True]
    assert rows["filled"][:6].tolist() == [False, False, False, True, True, False]
    assert rows.iloc[6].isna().all()


def test_a_column_of_text_is_refused(found, next_month, refusal):
    error = refusal(found.assign, next_month.assign(Age=next_month["Plan"]))
    assert (error.code, error.details) == ("not_a_number_column", {"column": "Age"})


def test_tables_without_usable_rows(found, next_month):
    assert found.rows(next_month[:0]).shape == (0, 6)
    assert found.assign(next_month.astype(str)[:0]).empty
    assert found.assign(next_month.assign(Age=None, Spend="")).isna().all()


def test_distance_and_borderline():
    table = pd.DataFrame({"x": [-4.0, 4] * 6 + [6, 14] * 5})
    found = segment(table, 2, Preparation(("x",), standardise=False))
    centres = found.centroids["x"].to_numpy()
    places = centres[0] + (centres[1] - centres[0]) * np.array([0, 0.39, 0.41, 0.59, 0.61])
    rows = found.rows(pd.DataFrame({"x": places}))
    assert rows["borderline"].tolist() == [False, False, True, True, False]
    assert rows["distance"].tolist() == pytest.approx(np.abs(places[:, None] - centres).min(axis=1))


@pytest.mark.parametrize(
    ("names", "code"),
    [
        (["a", "b"], "names_mismatch"),
        ("abc", "names_mismatch"),
        ({3: "a"}, "names_mismatch"),
        (["a", "b", "a "], "same_segment_name"),
        ({0: "1"}, "same_segment_name"),
        ({0: "x" * 81}, "bad_segment_name"),
        ({0: "\ud800"}, "bad_segment_name"),
        ({0: None}, "bad_segment_name"),
    ],
)
def test_bad_names_are_refused(found, refusal, names, code):
    assert refusal(found.renamed, names).code == code
