"""Kinds of input on which regression tools commonly fail."""

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb

EVERY_FAMILY = [fb.Line(), fb.Polynomial(range(1, 6)), fb.BentLine(max_bends=2), fb.Ridge()]


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


@pytest.mark.parametrize("seed", range(3))
def test_a_zigzag_gets_the_global_bend_in_any_row_order(seed):
    x = np.random.default_rng(seed).permutation(np.linspace(0, 10, 101))
    y = np.interp(x, [0, 2.5, 7.5, 10], [0, 3, -2, 0.5])
    (bend,) = fb.BentLine().fit(x, y).bends
    assert (
        bend
        == pytest.approx(oracle.best_bends(x[:, None], y, 1)[1][0])
        == pytest.approx(1.9, abs=0.1)
    )


def test_an_exact_line_has_no_bend_and_ties_go_to_the_simpler_model():
    x = np.arange(40.0) / 7
    assert len(fb.BentLine(n_bends=2).fit(x, x).bends) == 0
    curves = [fb.cross_validate(family, x, x) for family in EVERY_FAMILY]
    assert [curve.best for curve in curves] == [1, 1, 1, 0]
    assert all(np.isfinite(curve.mse).all() for curve in curves)


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_constant_y_is_refused(family):
    with pytest.raises(fb.FoldbookError, match="y does not vary"):
        family.fit(range(20), [0.1] * 20)


@pytest.mark.parametrize("bend", [4.0, 4.321])
def test_a_noiseless_hinge_is_found_exactly(bend):
    x = np.arange(50) / 5
    fit = fb.BentLine(max_bends=3).fit(x, 3 - x + 2.5 * np.maximum(x - bend, 0))
    assert_allclose(fit.bends, [bend], rtol=1e-7)
    assert bend == pytest.approx(fit.outline(0, 10)[1], rel=1e-7)


@pytest.mark.parametrize("least", [2, 3, 5])
def test_no_segment_rests_on_a_last_outlier(least):
    x = np.arange(12.0)
    y = x + 0.01 * noise(12) + 20 * (x == 11)
    assert fb.BentLine(min_segment=least).fit(x, y).bends.tolist() == [12 - least]


def test_distinct_values_limit_segments_and_degrees():
    x = np.r_[np.zeros(80), np.arange(1.0, 21)]
    y = np.where(x == 0, 9, x) + noise(100)
    assert fb.BentLine().fit(x, y).bends[0] >= 2
    assert fb.cross_validate(fb.BentLine([0.5, 1, 10]), x, y).left_out.tolist() == [0.5, 1]
    x = np.arange(60) % 3
    curve = fb.cross_validate(fb.Polynomial(range(1, 6)), x, x**2 + noise(60))
    assert (curve.candidates.tolist(), curve.left_out.tolist()) == ([1, 2], [3, 4, 5])
    with pytest.raises(fb.FoldbookError, match="fewer than 3 distinct"):
        fb.BentLine().fit(x, noise(60))


@pytest.mark.parametrize("seed", range(5))
def test_three_bends_allowed_and_one_present(seed):
    x = np.linspace(0, 10, 60)
    y = 2 * np.abs(x - 4) + 0.5 * noise(60, seed)
    assert fb.BentLine(max_bends=3).fit(x, y).bends == pytest.approx([4], abs=0.4)


@pytest.mark.parametrize("family", [fb.Polynomial(), *EVERY_FAMILY[2:]])
@pytest.mark.parametrize("change", ["years", "1e14", "dates", "tiny", "large y"])
def test_shifting_and_scaling_change_nothing(family, change):
    t = np.arange(35.0)
    y = np.round(0.01 * (t - 15) ** 3 + noise(35) * 1024) / 1024 + 0.01 * (t - 15) ** 3
    x = {
        "years": t + 1990,
        "1e14": t + 1e14,
        "dates": pd.Series(pd.date_range("2020-01-01", periods=35, freq="7D")),
        "tiny": t * 2.0**-70,
    }.get(change, t)
    offset = 1e9 * (change == "large y")
    moved, plain = (
        fb.cross_validate(family, x, y + offset),
        fb.cross_validate(family, t, y + offset - offset),
    )
    assert_allclose(moved.mse, plain.mse, rtol=1e-7)
    assert_allclose(moved.fit().predict(x) - offset, plain.fit().predict(t), atol=1e-6)
    if isinstance(family, fb.Polynomial):
        assert (np.diff(moved.train_mse) <= 0).all()


@pytest.mark.parametrize(
    ("family", "model", "curve"),
    [
        (fb.Polynomial([2, 3, 5]), oracle.polynomial, lambda x: x**2),
        (fb.BentLine([3, 5]), lambda c: oracle.bent_line([c]), lambda x: np.abs(x - 5)),
        (fb.BentLine(), oracle.searched_line, lambda x: np.abs(x - 5.05)),
        (fb.Ridge([0, 1e-6, 1]), oracle.ridge, lambda x: 2 * x),
    ],
)
def test_nearly_noiseless_errors_do_not_cancel(family, model, curve):
    x, folds = np.linspace(0, 10, 60), fb.kfold(60, 5)
    y = curve(x) + 1e-6 * curve(x).std() * noise(60)
    found = fb.cross_validate(family, x, y, folds)
    train, held = oracle.fold_errors([model(c) for c in found.candidates], x, y, folds)
    assert_allclose(found.mse, held.mean(axis=0), rtol=1e-8)
    assert_allclose(found.train_mse, train.mean(axis=0), rtol=1e-8)


@pytest.mark.parametrize("family", [fb.Polynomial(), fb.BentLine([3, 5]), *EVERY_FAMILY[2:]])
@pytest.mark.parametrize("far", [1e3, -1e3, 1e9])
def test_a_far_held_out_row_leaves_its_fold_alone(family, far):
    x, folds = np.linspace(0, 10, 80), np.arange(80) % 5
    y = np.abs(x - 4) + noise(80)
    before = fb.cross_validate(family, x, y, folds)
    after = fb.cross_validate(
        family, np.where(x == 0, 10 * far, x), np.where(x == 0, far, y), folds
    )
    assert_allclose(after.fold_train_mse[0], before.fold_train_mse[0], rtol=1e-8)


@pytest.mark.parametrize("folds", [fb.kfold(30, 3), fb.leave_one_out(30)])
@pytest.mark.parametrize("shape", ["outlier", "skewed"])
def test_high_degrees_match_exact_arithmetic(shape, folds):
    x = np.r_[np.arange(29) / 8, 3000] if shape == "outlier" else np.exp(1.5 * noise(30)).round(3)
    y = np.round(np.log1p(x) + noise(30, 1), 2)
    curve = fb.cross_validate(fb.Polynomial([4, 12]), x, y, folds)
    _, held = oracle.fold_errors([oracle.exact_polynomial(d) for d in (4, 12)], x, y, folds)
    assert_allclose(curve.fold_mse, held, rtol=1e-8)


def test_bends_beside_a_far_outlier_match_refitting():
    x, folds = np.r_[np.linspace(0, 10, 29), 1e4], fb.kfold(30, 3)
    y = np.abs(np.minimum(x, 12) - 4) + noise(30)
    curve = fb.cross_validate(fb.BentLine(max_bends=2), x, y, folds)
    _, held = oracle.fold_errors([oracle.searched_line(k) for k in (1, 2)], x, y, folds)
    assert_allclose(curve.fold_mse, held, rtol=1e-8)


@pytest.mark.parametrize("penalty", [0, 1])
def test_constant_tiny_and_twin_columns(penalty):
    small, twin = noise(50, 1), noise(50, 2)
    x, y = np.column_stack([np.full(50, 0.1), 1e-12 * small, twin, twin]), small + 2 * twin
    fit = fb.Ridge([penalty]).fit(x, y)
    assert_allclose(fit.slopes, [0, 1e12, 1, 1], rtol=0.03)
    assert fit.slopes[2] == pytest.approx(fit.slopes[3], rel=1e-9)
    line = fb.Line().fit(noise(50, 3), y, covariates=x)
    assert_allclose(line.slopes, [0, 0, 1e12, 1, 1], rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_lone_category_is_scored_and_a_new_one_falls_between_the_others(family):
    table = pd.DataFrame({"x": np.linspace(0, 5, 41), "kind": ["a", "b"] * 20 + ["lone"]})
    y = table.x + 4 * (table.kind == "b") + 0.1 * noise(41)
    for folds in (5, fb.leave_one_out(41)):
        curve = fb.cross_validate(family, table, y, folds)
        assert curve.best_mse < 0.3
    a, b, new = curve.fit().predict(pd.DataFrame({"kind": ["a", "b", "new"], "x": 2.0}))
    assert a + 1 < new < b - 1


def test_wide_leave_one_out_equals_refitting_with_the_same_scaling():
    x, y, folds = noise(1000).reshape(20, 50), noise(20, 1), fb.leave_one_out(20)
    curve = fb.cross_validate(fb.Ridge([0, 1e-14, 1e-8, 1e-2, 10]), x, y, folds)
    models = [oracle.ridge(penalty, x.std(axis=0)) for penalty in curve.candidates]
    assert_allclose(curve.fold_mse, oracle.fold_errors(models, x, y, folds)[1], rtol=1e-8)


@pytest.mark.parametrize("p", [19, 50, 300])
def test_wide_k_fold_equals_refitting(p):
    x, y, folds = noise(20 * p).reshape(20, p), noise(20, 1), fb.kfold(20, 4)
    curve = fb.cross_validate(fb.Ridge([0, 1e-14, 1e-2, 10]), x, y, folds)
    models = [oracle.ridge(penalty) for penalty in curve.candidates]
    assert_allclose(curve.fold_mse, oracle.fold_errors(models, x, y, folds)[1], rtol=1e-8)


def test_leave_one_out_rescales_without_a_row_that_dominates_a_column():
    x, y, folds = noise(90).reshape(30, 3), noise(30, 1), fb.leave_one_out(30)
    x[7, 1] = 1000
    curve = fb.cross_validate(fb.Ridge([0.1, 30]), x, y, folds)
    _, held = oracle.fold_errors([oracle.ridge(0.1), oracle.ridge(30)], x, y, folds)
    assert_allclose(curve.fold_mse[7], held[7], rtol=1e-8)


def test_nearly_dependent_columns_match_refitting():
    x, y, folds = noise(120).reshape(40, 3), noise(40, 1), fb.kfold(40, 4)
    x[:, 2] = x[:, 1] + 1e-5 * x[:, 2]
    curve = fb.cross_validate(fb.Ridge([0, 1]), x, y, folds)
    _, held = oracle.fold_errors([oracle.ridge(0), oracle.ridge(1)], x, y, folds)
    assert_allclose(curve.fold_mse, held, rtol=1e-8)


def test_the_default_penalties_span_least_squares_to_the_mean():
    x = noise(500).reshape(100, 5)
    assert fb.cross_validate(fb.Ridge(), x, x.sum(axis=1)).best == 0
    freedom = fb.Ridge().path(x, noise(100, 1)).degrees_of_freedom
    assert (freedom[0], freedom[-1]) == pytest.approx((5, 0), abs=0.002)


@pytest.mark.parametrize("order", [1, -1])
def test_one_standard_error_moves_to_the_simpler_model_in_any_grid_order(order):
    x, y = np.linspace(0, 1, 200), noise(200)
    assert fb.cross_validate(fb.Polynomial([1, 2, 3][::order]), x, y, rule="one-se").best == 1
    assert fb.cross_validate(fb.Ridge([0, 1, 9][::order]), x, y + x, rule="one-se").best == 9


def test_a_leverage_of_one_is_found():
    x, y = np.array([1.0] * 5 + [2.0] * 5 + [3.0]), noise(11)
    curve = fb.cross_validate(fb.Polynomial([1, 2]), x, y, fb.leave_one_out(11))
    assert curve.left_out.tolist() == [2]
    _, held = oracle.fold_errors([oracle.polynomial(1)], x, y, fb.leave_one_out(11))
    assert_allclose(curve.mse, held.mean(axis=0))
