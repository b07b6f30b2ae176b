import numpy as np
import pandas as pd
import pytest

from kmeans_core import InputError, segment


def make_customers(seed=0, sizes=(150, 100, 50)):
    """Three kinds of customer, largest first, with skewed spending."""
    rng = np.random.default_rng(seed)
    kind = np.repeat(np.arange(3), sizes)
    n = len(kind)
    return pd.DataFrame(
        {
            "Customer ID": rng.permutation(n) + 7001,
            "Name": [f"Shop {'abcdefghij'[i % 10]}{i}" for i in range(n)],
            "Spend": np.exp(rng.normal(np.array([5, 5, 8])[kind], 0.35)).round(2),
            "Age": rng.normal(np.array([30, 60, 45])[kind], 3).round(1),
            "Plan": np.where(kind == 2, "gold", rng.choice(["basic", "plus"], n)),
            "Visits": rng.normal(np.array([10, 20, 30])[kind], 2).round(1),
        }
    )


@pytest.fixture
def customers():
    return make_customers()


@pytest.fixture
def next_month():
    return make_customers(1, (20, 30, 40))


@pytest.fixture(scope="session")
def found():
    return segment(make_customers(), 3)


@pytest.fixture
def refusal():
    """A function that gives the InputError that a call raises."""

    def catch(function, *arguments, **options):
        with pytest.raises(InputError) as caught:
            function(*arguments, **options)
        return caught.value

    return catch
