"""R's segmented and glmnet, whose answers r_values.R wrote to r_values.json."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import foldbook as fb

R = json.loads((Path(__file__).parents[1] / "r_values.json").read_text())
NUMERIC = ["displacement", "horsepower", "weight", "year"]


def bends_and_rss(family, x, y, covariates=None, weights=None):
    fit = family.fit(x, y, covariates, weights)
    squares = (y - fit.predict(x, covariates)) ** 2
    return fit.bends, np.sum(squares if weights is None else weights * squares)


def test_weights(gas):
    bends, rss = bends_and_rss(fb.BentLine(), gas.temp, gas.ccf, weights=gas.billingDays)
    assert_allclose([*bends, rss], [*R["weights"]["bends"], R["weights"]["rss"]], rtol=1e-9)


def test_a_heating_model_per_day(gas):
    study = fb.study(gas, y="ccf", x="temp", per="billingDays", flat="right")
    assert -study.bend.bends[0].estimate == pytest.approx(R["per_day"]["bends"][0], rel=1e-9)
    rss = gas.billingDays @ (gas.ccf / gas.billingDays - study.fit.predict(gas.temp)) ** 2
    assert rss == pytest.approx(R["per_day"]["rss"], rel=1e-9)


def test_covariates(cars):
    """segmented stops just short of the optimum, which is on a data point."""
    covariates = cars[["year", "origin"]].astype({"origin": "category"})
    bends, rss = bends_and_rss(fb.BentLine(), cars.weight, cars.mpg, covariates)
    assert bends == pytest.approx(R["covariates"]["bends"], rel=0.002)
    assert R["covariates"]["rss"] * (1 - 1e-5) < rss <= R["covariates"]["rss"]


def test_where_segmented_stops_at_a_local_optimum_the_search_does_better(gas, cars):
    for name, found in {
        "flat_left": bends_and_rss(fb.BentLine(flat="left"), gas.temp, gas.kwh),
        "two_bends": bends_and_rss(fb.BentLine(n_bends=2), cars.horsepower, cars.mpg),
    }.items():
        assert 0.99 * R[name]["rss"] < found[1] < R[name]["rss"]
    at_theirs = fb.BentLine(R["flat_left"]["bends"], flat="left")
    assert bends_and_rss(at_theirs, gas.temp, gas.kwh)[1] == pytest.approx(R["flat_left"]["rss"])


def test_weighted_ridge(cars):
    fit = fb.Ridge([25]).fit(cars[NUMERIC], cars.mpg, weights=cars.cylinders)
    assert_allclose(fit.coefficients, R["ridge_weights"], rtol=1e-6)


def test_ridge_with_categories(cars):
    x = cars[[*NUMERIC, "origin"]].astype({"origin": "category"})
    assert_allclose(fb.Ridge([25]).fit(x, cars.mpg).coefficients, R["ridge_categories"], rtol=1e-6)
