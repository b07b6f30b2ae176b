from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine

from kmeans_core import segment
from kmeans_core.data.tables import read_table
from kmeans_core.segments import ROLES, Preparation, prepare, suggest_preparation


def test_default_roles(customers):
    choices = suggest_preparation(customers)
    roles = [choices.role(column) for column in customers]
    assert roles == ["ignored", "name", "clustered", "clustered", "describing", "clustered"]
    assert choices.logged == ("Spend",)


def test_a_frame_is_prepared_as_its_file_is(customers):
    customers.loc[::9, "Age"] = np.nan
    customers.insert(5, "Region", np.arange(300) % 3 + 1)
    table = read_table(customers.to_csv(index=False).encode(), "customers.csv")
    choices = suggest_preparation(table)
    assert choices == suggest_preparation(customers)
    assert (choices.describing, choices.coded) == (("Plan", "Region"), ("Region",))
    assert np.array_equal(prepare(table, choices).points, prepare(customers, choices).points)


def test_equal_choices_are_one_cache_key():
    first = Preparation(["x", 0], logged=["x", 0], set_aside=np.array([4, 2, 4]))
    second = Preparation(("x", "0"), logged=("0", "x"), set_aside=(4,)).setting_aside([2])
    assert (first, hash(first), repr(first)) == (second, hash(second), repr(second))


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("column", "abcde")
def test_any_column_can_take_any_role(column, role):
    assert Preparation(("a",), ("b",), "c", "d").with_role(column, role).role(column) == role


AMOUNTS = {
    "log-normal": (True, lambda rng: rng.lognormal(5, 1, 500)),
    "tiny": (True, lambda rng: rng.lognormal(-9, 1, 500)),
    "many zeros": (True, lambda rng: rng.lognormal(5, 1, 500) * (rng.random(500) < 0.4)),
    "one refund": (True, lambda rng: np.append(rng.lognormal(5, 1, 500), -80)),
    "mild": (False, lambda rng: rng.lognormal(5, 0.3, 500)),
    "one typo": (False, lambda rng: np.append(rng.normal(40, 10, 500).clip(1), 4000)),
    "rare flag": (False, lambda rng: (rng.random(500) < 0.08) * 1.0),
    "signed": (False, lambda rng: rng.lognormal(5, 1, 500) - 100),
    "distant group": (False, lambda rng: rng.normal(np.repeat([150, 500], [460, 40]), 15)),
}


@pytest.mark.parametrize("kind", AMOUNTS)
def test_only_heavily_skewed_amounts_get_a_logarithm(kind):
    is_logged, draw = AMOUNTS[kind]
    table = pd.DataFrame({"x": draw(np.random.default_rng(0))})
    prepared = prepare(table, suggest_preparation(table, ["x"]))
    assert prepared.transform.logged == (("x",) if is_logged else ())
    if is_logged:
        assert abs(np.mean(prepared.points**3)) < 2


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_the_classic_tables_get_no_logarithm(load):
    assert suggest_preparation(load(as_frame=True).data).logged == ()


def test_points_are_the_standardised_logarithm_and_map_back(customers):
    prepared = prepare(customers, suggest_preparation(customers))
    own = customers[["Spend", "Age", "Visits"]].to_numpy()
    logs = np.column_stack([np.log1p(own[:, 0]), own[:, 1:]])
    assert np.allclose(prepared.points, (logs - logs.mean(axis=0)) / logs.std(axis=0))
    assert np.allclose(prepared.to_original(prepared.points), own)
    assert np.allclose(prepared.to_original(prepared.from_original([-50, 0, 0])), [-50, 0, 0])


def test_each_default_can_be_undone(customers):
    customers.loc[3, "Age"] = np.nan
    choices = suggest_preparation(customers).with_logarithm("Spend", False)
    prepared = prepare(customers, replace(choices, fill_gaps=False, standardise=False))
    assert np.array_equal(prepared.points, customers[["Spend", "Age", "Visits"]].dropna())
    assert prepared.dropped.tolist() == [3]


def test_gaps_get_the_median_of_the_kept_rows():
    nan = np.nan
    rows = [
        [1, 1, 1],
        [2, 5, 2],
        [3, 6, 9],
        [4, np.inf, 4],
        [nan, 90, nan],
        [nan] * 3,
        [9, 99, nan],
    ]
    choices = Preparation(("0", "1", "2"), standardise=False, set_aside=(6,))
    prepared = prepare(pd.DataFrame(rows), choices)
    assert prepared.points[3].tolist() == [4, 5, 4]
    assert prepared.filled.tolist() == [False, False, False, True]
    assert (prepared.kept.tolist(), prepared.dropped.tolist()) == ([0, 1, 2, 3], [4, 5])


def test_the_column_with_most_gaps_is_named_without_the_rows_set_aside(refusal):
    table = pd.DataFrame({"x": [np.nan, 1, 2, np.nan, np.nan], "y": [1, np.nan, np.nan, 2, 3]})
    choices = Preparation(("x", "y"), fill_gaps=False)
    assert refusal(prepare, table, choices).details == {"column": "x"}
    assert refusal(prepare, table, choices.setting_aside([3, 4])).details == {"column": "y"}


def test_any_dtype_index_and_column_name(customers):
    n = len(customers)
    odd = pd.DataFrame(
        {
            0: customers["Age"].astype("Float32").mask(customers.index == 5),
            ("a", 1): customers["Visits"].round().astype("Int64"),
            "typed": customers["Spend"].map("${:,.2f}".format),
            "decimal": customers["Age"].map(lambda age: Decimal(str(age))),
            "flag": pd.array([True, False, None] * (n // 3), "boolean"),
            "tier": pd.Categorical(np.arange(n) % 4 * 10),
            "when": pd.date_range("2024-01-01", periods=n, tz="UTC"),
            "wait": pd.to_timedelta(np.arange(n), "h"),
            "lists": [[i] for i in range(n)],
            "key": [bytes([255, i % 256]) for i in range(n)],
            "boxed": customers["Visits"].astype(object).mask(customers.index == 5, pd.NA),
            "nothing": np.nan,
            "none": None,
        }
    ).set_axis(["a", "b"] * (n // 2))
    before, found = odd.copy(), segment(odd, 3)
    assert found.columns == (0, ("a", 1), "typed", "decimal", "boxed")
    assert set(found.description.categories) == {"flag", "tier"}
    assert found.labels.index.equals(odd.index)
    assert found.labels.tolist() == [0] * 150 + [1] * 100 + [2] * 50
    assert found.assign(odd).equals(found.labels)
    assert segment(odd, 2, columns=["flag", "tier"]).sizes.sum() == n
    assert odd.equals(before)


def test_repeated_column_names_are_told_apart(customers):
    twins = customers[["Age", "Visits"]].set_axis(["x", "x"], axis=1)
    found = segment(twins, 3)
    assert found.columns == ("x", "x (2)")
    assert found.assign(twins).equals(found.labels)


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("not_a_frame", lambda t: segment(t.to_numpy(), 2)),
        ("no_rows", lambda t: segment(t[:0], 2)),
        ("no_features", lambda t: segment(t[["Name", "Plan"]], 2)),
        ("no_features", lambda t: segment(t[[]], 2)),
        ("missing_columns", lambda t: segment(t, 2, columns=["Age", "Height"])),
        ("missing_columns", lambda t: segment(t, 2, Preparation(("Age",), logged=("Spent",)))),
        ("not_a_number_column", lambda t: segment(t, 2, columns=["Age", "Plan"])),
        ("not_a_number_column", lambda t: segment(t.assign(x=np.nan), 2, columns=["Age", "x"])),
        ("no_complete_rows", lambda t: segment(t.assign(x=np.nan), 2, columns=["x"])),
        ("no_such_row", lambda t: segment(t, 2, Preparation(("Age",), set_aside=(300,)))),
        ("no_rows", lambda t: segment(t, 2, Preparation(("Age",), set_aside=range(300)))),
        ("not_whole", lambda t: Preparation(("Age",), set_aside=t["Age"] > 50)),
        ("two_roles", lambda t: Preparation(("Age",), label="Age")),
        ("unknown_choice", lambda t: Preparation(("Age",)).with_role("Age", "feature")),
        ("columns_and_preparation", lambda t: segment(t, 2, Preparation(("Age",)), columns=["x"])),
        ("k_above_rows", lambda t: segment(t, 301)),
        ("not_whole", lambda t: segment(t, 0)),
    ],
)
def test_refusals_name_their_cause(customers, refusal, code, call):
    assert refusal(call, customers).code == code
