import numpy as np
import pandas as pd
import pytest

from foldbook.datasets import prepare
from foldbook.options import Options
from foldbook.studies.new_rows import as_table
from foldbook.teaching.handout.kit import make_kit


@pytest.fixture(scope="session")
def table_of():
    """A noisy bent line, a second number, a category and a date."""

    def table(n=60, signal=1.0):
        random = np.random.default_rng(n)
        x = random.uniform(0, 10, n).round(2)
        return pd.DataFrame(
            {
                "y": (signal * 3 * abs(x - 4) + random.normal(size=n)).round(3),
                "x": x,
                "z": random.normal(size=n).round(3),
                "kind": random.choice(["1", "02", "=b"], n),
                "day": pd.Timestamp("2020-03-01") + pd.to_timedelta((x * 100).round(), "D"),
            }
        )

    return table


@pytest.fixture(scope="session")
def dataset_of():
    return lambda frame, **options: prepare(as_table(frame), Options.parse(**{"y": "y"} | options))


@pytest.fixture(scope="session")
def kit_of(dataset_of):
    return lambda frame, variants=1, **options: make_kit(dataset_of(frame, **options), variants)
