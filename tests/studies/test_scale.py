"""How the scale of y is chosen."""

import numpy as np
import pytest

import foldbook as fb
from foldbook.core.rows import Rows
from foldbook.studies.scale import choose_curve_scales, choose_scale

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
    sets = [np.random.default_rng(seed).permutation(len(rows))[:70] for seed in range(20)]
    assert set(choose_curve_scales(rows, sets)) == {"linear"}


EVEN, LONG = 10 + 80 * X[:, 0], random.lognormal(0, 2, 400)


@pytest.mark.parametrize(
    ("x", "y", "scale"),
    [
        (EVEN, np.exp(EVEN / 20 + NOISE / 10), "log"),
        (LONG, LONG**1.6 * np.exp(NOISE / 20), "log"),
        (EVEN, np.exp(EVEN / 20 + NOISE / 10) - 5, "linear"),
        (EVEN, 20 + EVEN + NOISE, "linear"),
        (EVEN, 10 + 4 * np.maximum(57 - EVEN, 0), "linear"),
        (EVEN, EVEN**2, "linear"),
        (LONG, LONG, "linear"),
        (EVEN, np.zeros(400), "linear"),
        (np.ones(400), LONG, "linear"),
    ],
)
def test_one_number_leaves_the_linear_scale_only_for_a_law_that_needs_it(x, y, scale):
    for rows in Rows(x[:, None], y), Rows(x[:, None] * 1e-50, y * 1e100, np.full(400, 1e12)):
        assert list(choose_curve_scales(rows, [np.arange(400)])) == [scale]


def test_a_set_of_rows_is_judged_without_the_others():
    y = np.exp(EVEN / 20 + NOISE / 10)
    y[300:] = -1e9
    sets = [np.arange(400), np.arange(300), np.arange(10), np.arange(20, 300)]
    found = choose_curve_scales(Rows(np.where(y < 0, 1e30, EVEN)[:, None], y), sets)
    assert [scale == "linear" for scale in found] == [True, False, True, False]


def test_an_interval_reaches_past_the_ceiling_to_a_true_power_law():
    random = np.random.default_rng(0)
    a, b = random.uniform(1, 10, (2, 200))
    table = {"a": a, "b": b, "y": a**2 * b * random.lognormal(0, 0.05, 200)}
    study = fb.study(table, y="y", models="additive", scale="log")
    (found,) = study.predict({"a": [13], "b": [13]}).itertuples()
    assert found.prediction == study.model.target.ceiling < 13**3 < found.upper
