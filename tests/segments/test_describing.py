import numpy as np
import pandas as pd
import pytest

from kmeans_core import segment
from kmeans_core.segments import CategoryTrait, Preparation


def test_traits_are_in_own_units_and_include_categories(found, customers):
    *numbers, plan = found.description.traits[2]
    assert {trait.column: trait.level for trait in numbers} == {"Spend": 2, "Visits": 2}
    spend = next(trait for trait in numbers if trait.column == "Spend")
    assert spend.median == customers["Spend"][250:].median()
    assert spend.overall_median == customers["Spend"].median()
    assert plan == CategoryTrait("Plan", "gold", 1.0, 50 / 300)


def test_describing_columns_tell_but_do_not_cluster(customers):
    customers["Region"] = np.where(customers.index < 250, 1.0, 40.0)
    customers.loc[::2, "Spend"] = np.nan
    customers.loc[150:249, "Spend"] = np.nan
    choices = Preparation(("Age", "Visits"), ("Spend", "Region"), label="Plan", coded=("Region",))
    description = segment(customers, 3, choices).description
    traits = {trait.column: trait for trait in description.traits[2]}
    assert (traits["Spend"].clustered, traits["Spend"].level) == (False, 2)
    assert (traits["Region"].category, traits["Plan"].category) == ("40", "gold")
    assert description.numbers["Spend"].means[0] == pytest.approx(customers["Spend"][:150].mean())
    assert np.isnan(description.numbers["Spend"].means[1])
    assert (
        list(description.influence)
        == sorted(choices.clustered, key=description.influence.get)[::-1]
    )


def test_chance_differences_in_a_small_segment_are_not_traits():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(212, 10))).add_prefix("noise")
    table["colour"] = rng.choice(list("abcdef"), 212)
    table["tag"] = [f"tag {row}" for row in range(212)]
    choices = Preparation(("x",), tuple(table))
    table["x"] = np.repeat([0, 20], [200, 12]) + rng.normal(size=212)
    description = segment(table, 2, choices).description
    assert [trait.column for trait in description.traits[1]] == ["x"]
    assert description.categories["tag"].totals.tolist() == [200, 12]


def test_one_column_that_decides_alone_is_named(found, customers):
    assert found.description.decided_by is None
    assert sum(found.description.influence.values()) == pytest.approx(1)
    unscaled = Preparation(("Age", "Spend", "Visits"), standardise=False)
    assert segment(customers, 3, unscaled).description.decided_by == "Spend"
    assert segment(customers, 3, columns=["Age"]).description.decided_by is None


def test_segments_with_the_same_traits_are_contrasted():
    x = np.repeat([0, 10, 20], [400, 30, 20]) + np.random.default_rng(0).normal(size=450)
    first, second, third = segment(pd.DataFrame({"x": x}), 3).description.contrasts
    assert first is None
    assert (second.other, second.is_higher, third.other, third.is_higher) == (2, False, 1, True)
