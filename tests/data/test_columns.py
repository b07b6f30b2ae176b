from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kmeans_core.data.columns import select_rows, suggest_columns
from kmeans_core.data.tables import read_table
from kmeans_core.errors import InputError

ROWS = 40
RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(2, ROWS)).round(2)
SCATTERED = RNG.choice(np.arange(100, 900), ROWS, replace=False)


def table_of(columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode(), "file.csv")


def cycle(*values):
    return np.resize(values, ROWS)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("CustomerID", SCATTERED, "id"),
        ("学籍番号", SCATTERED, "id"),
        ("member", [f"{value:05}" for value in SCATTERED], "id"),
        ("card", SCATTERED + 4 * 10**15, "id"),
        ("", range(ROWS), "row_number"),
        ("entry", RNG.permutation(ROWS), "row_number"),
        ("same", cycle(0.1), "constant"),
        ("built", cycle(1999, 2004, 2010), "year"),
        ("order date", SCATTERED + 45_000, "date"),
        ("zip", cycle(90210, 10001), "code"),
        ("shop", cycle(1, 2), "code"),
        ("region", cycle(1, 2, 3), "code"),
        ("client", RNG.integers(100_000, 999_999, ROWS), "id"),
        ("ticket", np.sort(SCATTERED) + 5000, "id"),
        ("OrderNo", np.repeat(SCATTERED[:20], 2) + 5000, "id"),
        (
            "contact",
            [f"+{code}5550{n}" for code, n in zip(cycle(1415, 44), SCATTERED, strict=True)],
            "id",
        ),
        ("contact", cycle(212, 415, 917) * 10**7 + 5_550_000 + SCATTERED, "id"),
        ("change", [f"{value:+.0f}" for value in X * 3_000_000], None),
        ("period", cycle(202311, 202312, 202401), "date"),
        ("reliability", [8] * (ROWS - 2) + [5, 4], "flag"),
        ("temp_qc", cycle(0, 0, 1, 2), "flag"),
        ("taste", cycle(1, 2, 3, 4, 5), None),
        ("food quality", cycle(1, 2, 3, 4, 5), None),
        ("stars", [5] * (ROWS - 3) + [4, 4, 3], None),
        ("complaints", [0] * (ROWS - 3) + [1, 2, 1], None),
        ("visits per month", cycle(1, 5, 12, 7), None),
        ("age", range(18, 18 + ROWS), None),
        ("price", SCATTERED * 1000, None),
        ("turnover", np.rint(X * 90_000 + 500_000), None),
        ("target", cycle(*range(10)), "class"),
        ("rare", cycle(1.5, np.nan, np.nan, 2.5, np.nan), "mostly_empty"),
        ("income", SCATTERED + 45_000, None),
        ("lipid", SCATTERED, None),
        ("number of visits", SCATTERED, None),
        ("years at school", cycle(9, 12, 16), None),
        ("children", cycle(0, 1, 2, 3), None),
        ("bedrooms", cycle(1, 2, 3), None),
        ("患者数", cycle(1, 2, 3), None),
    ],
)
def test_reasons(name, values, reason):
    suggestion = suggest_columns(table_of({name: values, "x": X, "y": Y}))
    assert list(suggestion.left_out.values()) == [reason] * (reason is not None)
    assert suggestion.features == ((name,) if reason is None else ()) + ("x", "y")


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda rng, x: rng.choice(rng.integers(10_115, 14_200, 30), len(x)), "code"),
        (lambda rng, x: rng.integers(10_000, 100_000, len(x)), "code"),
        (lambda rng, x: rng.integers(20_000, 100_000, len(x)), None),  # incomes
        (lambda rng, x: rng.normal(52_000, 12_000, len(x)).round(), None),
        (lambda rng, x: rng.normal(99_000, 20, len(x)).round(), None),  # air pressure
        (lambda rng, x: rng.choice([12_999, 15_499, 24_999], len(x)), None),  # prices
        (lambda rng, x: 40_000 + 1_237 * np.rint(3 * x), None),  # pay, by a scale
    ],
)
def test_postcodes_are_told_from_amounts_without_a_name(draw, reason, is_first):
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 300)).round(2)
    columns = {"Gebiet": draw(rng, x).astype(int), "x": x, "y": y}
    table = table_of(columns if is_first else dict(reversed(columns.items())))
    assert suggest_columns(table).left_out.get("Gebiet") == reason


def test_likely_codes_stay_unless_two_other_columns_remain():
    suggestion = suggest_columns(table_of({"id": SCATTERED, "shop": cycle(1, 2), "x": X}))
    assert (suggestion.features, suggestion.left_out) == (("shop", "x"), {"id": "id"})


def test_a_surveys_answers_are_its_features():
    rng = np.random.default_rng(0)
    answers = {f"q{number}": rng.integers(1, 6, ROWS) for number in range(6)}
    answers["agree"] = cycle(1, 2)  # a code, outside a survey
    assert len(suggest_columns(table_of({"x": X, "y": Y, **answers})).features) == 9


def test_label_and_row_name():
    names = [f"bird {number}" for number in range(ROWS)]
    columns = {"species": cycle("a", "b"), "bird": names, "x": X, "y": Y, "sex": cycle("f", "m")}
    suggestion = suggest_columns(table_of(columns))
    assert (suggestion.label, suggestion.row_name) == ("species", "bird")


def test_only_a_gap_in_a_chosen_column_drops_a_row():
    table = read_table(b"name,x,y,z\n,1,2,\nb,,4,5\nc,6,7,\n", "file.csv")
    selection = select_rows(table, ["y", "x"])
    assert selection.points.tolist() == [[2, 1], [7, 6]]
    assert (selection.kept.tolist(), selection.dropped.tolist()) == ([0, 2], [1])
    for features, code in [
        ([], "no_features"),
        (["name"], "not_a_number_column"),
        (["x", "z"], "no_complete_rows"),
    ]:
        with pytest.raises(InputError) as refusal:
            select_rows(table, features)
        assert refusal.value.code == code


def test_evenly_spread_coordinates_are_no_ids():
    east, north = np.random.default_rng(0).integers(100_000, 999_999, (2, 500))
    assert suggest_columns(table_of({"x": east, "y": north})).features == ("x", "y")


@pytest.mark.parametrize("name", [None, "store"])
def test_the_index_that_pandas_stored_is_not_clustered(name):
    frame = pd.DataFrame({"x": X, "y": Y}, index=pd.Index(SCATTERED, name=name))
    assert suggest_columns(read_table(frame.to_parquet(), "f")).features == ("x", "y")


def test_a_frame_may_have_any_index():
    table = table_of({"client": SCATTERED * 1001 + 7, "x": X, "y": Y})
    frame = table.frame.set_axis(cycle("a", "b"))
    frame.iloc[0, 0] = frame.iloc[1, 0]
    assert suggest_columns(replace(table, frame=frame)).left_out == {"client": "id"}
