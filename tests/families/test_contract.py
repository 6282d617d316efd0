"""What every family's fit promises."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook import registry

FAMILIES = [
    *(registry.family_class(name)() for name in registry.FAMILIES),
    fb.Polynomial([3]),
    fb.Polynomial([12]),
    fb.BentLine([1995.5]),
    fb.BentLine(n_bends=3),
    *(fb.BentLine(flat=flat) for flat in ("left", "right", "middle", "auto")),
]
random = np.random.default_rng(0)
X = np.column_stack([random.uniform(1990, 2024, 80), random.normal(50, 5, 80)])
Y = np.abs(X[:, 0] - 2005) - 0.3 * X[:, 1] + random.normal(size=80)
pytestmark = pytest.mark.parametrize("family", FAMILIES, ids=repr)


def as_python(equation):
    powers = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"**{found[0]}", equation.split(" = ")[1])
    return powers.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹−×", "0123456789-*"))


def test_the_written_equation_gives_the_predictions(family):
    fit = family.fit(X, Y)
    written = [eval(as_python(fit.equation()), {"x1": x1, "x2": x2}) for x1, x2 in X]
    assert_allclose(written, fit.predict(X), atol=1e-3 * np.ptp(Y))


def test_a_stored_fit_predicts_the_same(family):
    fit = family.fit(X, Y)
    stored = family.fit_type.from_dict(json.loads(json.dumps(fit.to_dict())))
    assert stored.predict(X).tolist() == fit.predict(X).tolist()


def test_covariates_are_further_columns_and_inputs_are_left_alone(family):
    x, y = X.copy(), Y.copy()
    apart = family.fit(x[:, 0], y, covariates=x[:, 1]).predict(x[:, 0], x[:, 1])
    assert_allclose(apart, family.fit(x, y).predict(x))
    assert (x == X).all() and (y == Y).all()


def test_whole_weights_are_repeated_rows(family):
    weights = np.arange(80) % 3 + 1
    candidate = fb.cross_validate(family, X, Y).candidates[0].item()
    weighted = fb.cross_validate(family, X, Y, weights=weights).fit(candidate)
    repeated = fb.cross_validate(family, X.repeat(weights, axis=0), Y.repeat(weights)).fit(
        candidate
    )
    assert_allclose(weighted.predict(X), repeated.predict(X), atol=1e-4)
