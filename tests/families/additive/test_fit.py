"""What the additive model finds, and what it promises."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook.families.additive import family
from foldbook.families.additive.knots import needed


def table(n, seed=0):
    """Predictors and the true mean: a bend, a slope, levels, one interaction, two of no use."""
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.uniform(0, 10, (n, 6)), columns=[*"abcdef"])
    x["kind"] = random.choice([*"pqrs"], n)
    levels = x.kind.map({"p": 0, "q": 1, "r": 3, "s": -2})
    truth = 2 * (x.a - 6).clip(lower=0) + x.b + levels + (x.c - 5) * (x.d - 5) / 4
    return x, truth.to_numpy(), truth.to_numpy() + random.normal(0, 0.5, n)


X, TRUTH, Y = table(800)
NEW, NEW_TRUTH, _ = table(500, seed=1)


@pytest.fixture(scope="module")
def fit():
    return fb.Additive().fit(X, Y)


def test_it_finds_the_truth_and_little_else(fit):
    assert np.std(fit.predict(NEW) - NEW_TRUTH) < 0.15
    sizes = {(p.first, p.second): np.ptp(p.values) for p in fit.interactions}
    assert sizes.pop((2, 3)) == pytest.approx(12.5, rel=0.05)
    assert max(sizes.values(), default=0) < 0.6
    bent = next(effect for effect in fit.effects if effect.input == 0)
    assert_allclose(np.diff(bent.at(np.array([1.0, 5, 7, 9]))), [0, 2, 4], atol=0.25)
    assert np.ptp(fit.predict(NEW.assign(e=NEW.f, f=NEW.e)) - fit.predict(NEW)) < 0.6


def test_its_terms_add_up_to_its_predictions_even_outside_the_data(fit):
    new = NEW.head(40).copy()
    new[[*"abcdef"]] = new[[*"abcdef"]] * 2 - 5

    def value(factor):
        column = new[factor.input.column.name]
        if factor.input.level is not None:
            return column == factor.input.level
        return (column - factor.origin).clip(lower=0 if factor.side else None)

    terms = fit.terms(fit.preparation.inputs)
    total = sum(c * np.prod([value(f) for f in factors], axis=0) for c, factors in terms)
    assert_allclose(total, fit.predict(new), atol=1e-9)


@pytest.mark.parametrize(("per_x", "per_y", "per_weight"), [(1e-60, 1e70, 1e12), (1e60, -1e-70, 1)])
def test_units_change_nothing(per_x, per_y, per_weight):
    x, weights = np.exp(X[[*"abcd"]].to_numpy() / 3) - [0, 0, 5, 0], 1 + X.e.to_numpy()
    plain = fb.Additive().fit(x, Y, weights=weights).predict(2 * x)
    scaled = fb.Additive().fit(x * per_x, Y * per_y, weights=weights * per_weight)
    assert_allclose(scaled.predict(2 * x * per_x) / per_y, plain, rtol=1e-7, atol=1e-7)


def test_rows_of_little_weight_have_little_say():
    spoilt = np.arange(len(Y)) % 4 == 0
    fit = fb.Additive().fit(X, Y + 30 * spoilt, weights=np.where(spoilt, 1e-5, 1))
    assert np.abs(fit.predict(NEW) - NEW_TRUTH).mean() < 0.15


def test_pasted_rows_count_once(fit):
    pasted = fb.Additive().fit(pd.concat([X] * 3), np.tile(Y, 3))
    assert_allclose(pasted.predict(NEW), fit.predict(NEW), atol=1e-8)


def test_honest_ties_all_count():
    random = np.random.default_rng(0)
    x = random.integers(0, 6, 3000)
    fit = fb.Additive().fit(x, random.poisson(2 + 0.1 * x))
    assert fit.row_count == 3000


def test_beyond_the_data_a_line_goes_on_and_a_curve_gets_no_steeper():
    random = np.random.default_rng(0)
    x, noise = random.uniform(0, 10, 300), random.normal(0, 0.2, 300)
    assert_allclose(fb.Additive().fit(x, 3 * x + noise).predict([-10, 20]), [-30, 60], rtol=0.05)
    far = fb.Additive().fit(x, x**2 + noise).predict([20, 30, 40])
    assert 0 < far[1] - far[0] <= 200 and far[2] - far[1] == pytest.approx(far[1] - far[0])


def test_large_terms_that_cancel_go_on_cancelling_beyond_the_data():
    random = np.random.default_rng(0)
    baseline, peak = random.lognormal(0, 0.4, (200, 1)), random.normal(size=200)
    x = baseline + random.normal(0, 1e-4, (200, 12)) + np.outer(peak, np.linspace(0, 0.01, 12))
    fit = fb.Additive().fit(x, peak + baseline[:, 0] ** 2 / 4 + random.normal(0, 0.1, 200))
    far = baseline.max() + 0.5
    assert fit.predict(np.full((1, 12), far))[0] == pytest.approx(far**2 / 4, abs=1)


def test_it_does_not_swing_between_a_few_doses():
    doses = np.repeat([0.05, 0.2, 0.4, 0.8, 1.6, 3, 6, 12.5], 10)
    y = 2 * doses / (doses + 3) + np.random.default_rng(0).normal(0, 0.01, 80)
    curve = fb.Additive().fit(doses, y).predict(np.linspace(0.05, 12.5, 500))
    assert (np.diff(curve) > 0).all() and curve[-1] == pytest.approx(25 / 15.5, abs=0.02)


def test_values_that_differ_by_rounding_share_a_knot():
    random = np.random.default_rng(0)
    x = random.integers(0, 5, 400) / 10 + random.integers(0, 5, 400) / 10
    (effect,) = fb.Additive().fit(x, np.abs(x - 0.3) + random.normal(0, 0.001, 400)).effects
    assert_allclose(np.abs(effect.slopes), 1, atol=0.02)


def test_hundreds_of_levels_are_shrunk():
    random = np.random.default_rng(0)
    amounts, codes = random.normal(size=300), np.arange(900) % 300
    y = amounts[codes] + random.normal(0, 2, 900)
    names = pd.DataFrame({"shop": [f"shop {code}" for code in codes]})
    error = np.mean((fb.Additive().fit(names, y).predict(names[:300]) - amounts) ** 2)
    assert error == pytest.approx(1 / (1 + 3 / 4), rel=0.2)  # Raw means would give 4/3.


def test_more_predictors_than_rows():
    x = np.random.default_rng(0).normal(size=(300, 400))
    y = 3 * x[:, 7] + 2 * x[:, 390] + np.random.default_rng(1).normal(0, 0.5, 300)
    assert np.std(fb.Additive().fit(x[:100], y[:100]).predict(x[100:]) - y[100:]) < 1


@pytest.mark.parametrize("n", [2, 3, 5, 60])
def test_tiny_tables_exact_fits_and_constant_columns(n):
    x = np.column_stack([np.arange(n), np.ones(n), np.arange(n) * 2, np.arange(n) % 2])
    found = fb.Additive().fit(x, 5 + x[:, 0]).predict(x)
    assert np.abs(found - 5 - x[:, 0]).max() < (0.01 if n == 60 else n / 2)


def test_a_large_table_is_sampled_throughout(monkeypatch):
    monkeypatch.setattr(family, "MAX_ROWS", 300)
    x = np.linspace(0, 10, 2000)
    fit = fb.Additive().fit(x, np.abs(x - 8) + np.random.default_rng(0).normal(0, 0.1, 2000))
    assert fit.row_count == 300
    assert_allclose(fit.predict([1, 9.5]), [7, 1.5], atol=0.1)


def test_predictions_are_less_sure_far_from_the_data(fit):
    middle = np.array([[5.0, 5, 5, 5, 5, 5, 0]] * 3)
    middle[:, 0] = 5, 10, 30
    inside, edge, far = fit.variance(middle)
    assert inside < edge < far / 5


@pytest.mark.parametrize(("field", "value"), [("input", 99), ("knots", [1.0]), ("values", [1.0])])
def test_a_damaged_effect_is_refused(fit, field, value):
    stored = json.loads(json.dumps(fit.to_dict()))
    stored["effects"][0][field] = value
    with pytest.raises(ValueError, match=r"Expected|length"):
        fb.AdditiveFit.from_dict(stored)


def test_knots_far_closer_to_each_other_than_to_the_rest_are_told_apart():
    knots, values = np.array([-1e18, 0, 1, 2]), np.array([[0.0], [5], [9], [0]])
    assert needed(knots, values, 0.1).all()


def test_a_few_wild_rows_sway_it_little():
    wild = np.where(np.arange(len(Y)) % 40 == 0, 8.0, 0) * (-1) ** (np.arange(len(Y)) // 40)
    assert np.std(fb.Additive().fit(X, Y + wild).predict(NEW) - NEW_TRUTH) < 0.25


def test_on_the_log_scale_it_finds_the_mean_where_the_noise_is_uneven():
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, 20_000)
    y = np.exp(x + random.normal(size=len(x)) * 0.6 * x)
    study = fb.study({"x": x, "y": y}, y="y", models="additive", scale="log", folds=2)
    low, high = study.families["additive"].models[0].at(np.array([[0.1], [0.9]]))
    # The mean is exp(x + 0.18 x²). Least squares on the logarithms would give 0.8.
    assert np.log(high / low) == pytest.approx(0.8 + 0.18 * 0.8, abs=0.05)


def test_a_power_law_is_followed_across_a_gap_in_a_long_tail():
    random = np.random.default_rng(0)
    x = np.append(random.lognormal(size=200), 400)
    fit = fb.Additive().fit(x, np.log(x) + random.normal(0, 0.02, len(x)))
    between = np.array([30.0, 60, 150])
    assert_allclose(fit.predict(between), np.log(between), atol=0.1)
