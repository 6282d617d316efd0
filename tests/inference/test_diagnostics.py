"""Against statsmodels' formula interface, on a design written out by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

import foldbook as fb


def assert_same_table(checks, model):
    ours = sorted((c.estimate, c.se, c.p_value) for c in checks.coefficients)
    assert_allclose(
        ours, sorted(zip(model.params, model.bse, model.pvalues, strict=True)), rtol=1e-6
    )


@pytest.mark.parametrize(
    ("family", "formula"),
    [
        (fb.Mean(), "1"),
        (fb.Polynomial([3]), "temp + I(temp**2) + I(temp**3)"),
        (fb.BentLine([40]), "temp + np.maximum(temp - 40, 0)"),
        (fb.BentLine([60], flat="right"), "np.maximum(60 - temp, 0)"),
    ],
)
def test_every_diagnostic(gas, family, formula):
    checks = fb.diagnose(family.fit(gas.temp, gas.ccf), gas.temp, gas.ccf)
    model = smf.ols(f"ccf ~ {formula}", gas)
    influence, residuals = model.fit().get_influence(), model.fit().resid
    assert_same_table(checks, model.fit(cov_type="HC3", use_t=True))
    assert_allclose(checks.leverage, influence.hat_matrix_diag)
    assert_allclose(checks.studentised, influence.resid_studentized_external)
    assert_allclose(checks.cooks_distance, influence.cooks_distance[0])
    assert checks.durbin_watson == pytest.approx(durbin_watson(residuals))
    expected = het_breuschpagan(residuals, np.column_stack([np.ones(97), gas.temp]))[1]
    assert checks.breusch_pagan == pytest.approx(expected, rel=1e-6, abs=0)


def test_categories_weights_and_inflation(cars):
    options = {"x": "weight", "features": "displacement,origin", "categorical": "origin"}
    study = fb.study(cars, y="mpg", models="line", scale="linear", weights="cylinders", **options)
    model = smf.wls("mpg ~ weight + displacement + C(origin)", cars, weights=cars.cylinders)
    assert_same_table(study.diagnostics, model.fit(cov_type="HC3", use_t=True))
    written = sorted(term.coefficient for term in study.model.terms())
    assert_allclose(written, sorted(model.fit().params))
    inflation = 1 / (1 - cars.weight.corr(cars.displacement) ** 2)
    assert study.diagnostics.vif == pytest.approx({"weight": inflation, "displacement": inflation})


def test_years_at_degree_twelve_keep_their_leverage():
    years, y = np.arange(1990.0, 2025), np.random.default_rng(0).normal(size=35)
    checks = fb.diagnose(fb.Polynomial([12]).fit(years, y), years, y)
    axes = np.linalg.qr(np.polynomial.chebyshev.chebvander((years - 2007) / 17, 12)).Q
    assert_allclose(checks.leverage, (axes**2).sum(axis=1))


def test_ridge_has_its_own_leverage_and_no_p_values(cars):
    x = cars.drop(columns="mpg")
    fit = fb.Ridge([100]).fit(x, cars.mpg)
    checks, z = fb.diagnose(fit, x, cars.mpg), ((x - x.mean()) / x.std(ddof=0)).to_numpy()
    hat = pd.DataFrame(z @ np.linalg.solve(z.T @ z + 100 * np.eye(7), z.T))
    assert_allclose(checks.leverage, np.diag(hat) + 1 / 392)
    assert fit.degrees_of_freedom == pytest.approx(np.trace(hat))
    assert {c.p_value for c in checks.coefficients} == {None}
