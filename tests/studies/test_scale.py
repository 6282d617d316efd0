"""How the scale of y is chosen."""

import numpy as np
import pytest

from foldbook.core.rows import Rows
from foldbook.studies.scale import choose_scale

random = np.random.default_rng(0)
X, NOISE = random.uniform(0, 1, (400, 5)), random.normal(size=400)
SUM = X.sum(axis=1)


@pytest.mark.parametrize(
    ("y", "scale"),
    [
        (3 * SUM + NOISE / 5, "linear"),
        ((SUM + NOISE / 20) ** 2, "sqrt"),
        (np.exp(SUM + NOISE / 10), "log"),
        (np.exp(SUM + NOISE / 10) - 5, "linear"),
        (np.maximum(np.exp(SUM + NOISE / 10) - 3, 0), "sqrt"),
        (np.exp(NOISE / 2), "linear"),
        (1e6 + SUM + NOISE, "linear"),
        (np.ones(400), "linear"),
    ],
)
def test_it_finds_the_scale_on_which_effects_add(y, scale):
    assert choose_scale(Rows(X, y)) == scale
    assert choose_scale(Rows(X * 1e-50, y * 1e100, np.full(400, 1e12))) == scale


def test_rows_of_little_weight_do_not_choose_it():
    slight = np.arange(400) % 2 == 0
    y = np.where(slight, 5 * SUM, np.exp(SUM + NOISE / 10))
    assert choose_scale(Rows(X, y, np.where(slight, 1e-6, 1))) == "log"


def test_the_gas_bills_stay_linear_in_every_fold(gas):
    rows = Rows(gas[["temp"]].to_numpy(float), gas.ccf.to_numpy(float))
    for seed in range(20):
        some = np.random.default_rng(seed).permutation(len(rows))[:70]
        assert choose_scale(rows.take(some)) == "linear"
