import numpy as np
import pytest
from scipy.signal import lfilter

from foldbook.inference.shifts import find_shift


def searched(times, x, y):
    free = np.column_stack([np.ones(len(x)), x])
    return find_shift(np.asarray(times, float), y, free, free[:, :0])


@pytest.mark.parametrize(("rows", "ties"), [(80, 1), (400, 10), (5_000, 1)])
def test_a_plain_shift_is_dated_exactly(rows, ties):
    random = np.random.default_rng(0)
    times, x = np.arange(rows) // ties, random.uniform(1, 10, rows)
    moment = times[int(0.6 * rows) + 7]
    found = searched(times, x, x + (times >= moment) * (8 + x) + random.normal(size=rows))
    assert found.found
    assert found.interval[0] <= found.time == moment <= found.interval[1]


def test_wandering_noise_is_seldom_taken_for_a_shift():
    """A search that assumed independent rows would raise an alarm in most of these."""
    random, alarms = np.random.default_rng(1), 0
    for _ in range(60):
        x, noise = random.uniform(0, 10, 50), lfilter([1], [1, -0.85], random.normal(size=50))
        alarms += searched(range(50), x, x + noise).found
    assert alarms <= 6


def test_a_steady_drift_has_no_date():
    random = np.random.default_rng(2)
    x = random.uniform(0, 10, 100)
    found = searched(range(100), x, x * np.linspace(1, 2, 100) + random.normal(size=100))
    assert found.gradual
    assert not found.found


def test_too_few_rows_or_no_noise_allow_no_test():
    x = np.random.default_rng(3).normal(size=50)
    assert searched(range(12), x[:12], x[12:24]) is None
    assert searched(range(50), x, 2 * x) is None
