"""Seeded property tests: summaries give what refitting every fold from its rows gives."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import ShuffleSplit, TimeSeriesSplit

import foldbook as fb
from foldbook.families.bent_line import pairs

FAMILIES = {
    "polynomial": (fb.Polynomial(range(1, 8)), oracle.polynomial),
    "line": (fb.Line(), oracle.polynomial),
    "grid": (fb.BentLine([4, 4.7, 5, 6.1]), lambda c: oracle.bent_line([c])),
    "flat grid": (fb.BentLine([4, 6.1], flat="right"), lambda c: oracle.bent_line([c], "right")),
    "searched": (fb.BentLine(), oracle.searched_line),
    "flat searched": (fb.BentLine(flat="left"), lambda k: oracle.searched_line(k, "left")),
    "ridge": (fb.Ridge([0, 0.1, 5, 1e4]), oracle.ridge),
}
DESIGNS = [
    lambda n: fb.kfold(n, 5, seed=n),
    lambda n: fb.kfold(n, 3, repeats=2),
    lambda n: fb.group_kfold(np.arange(n) // 3, 4),
    lambda n: fb.forward_folds(np.arange(n), 3),
    lambda n: list(ShuffleSplit(3, test_size=0.2, train_size=0.7, random_state=0).split(range(n))),
    lambda n: list(TimeSeriesSplit(2, test_size=8, gap=2).split(range(n))),
]


def problem(seed, n=None):
    """Ties, covariates and weights come and go with the seed."""
    random = np.random.default_rng(seed)
    n = n or int(random.integers(44, 60))
    x = random.uniform(0, 10, n).round(1 if seed % 2 else 12)
    covariates = random.normal(3, 2, (n, seed % 3))
    y = 2 * np.abs(x - random.uniform(2, 8)) * (seed % 5 > 0) + covariates.sum(axis=1)
    weights = random.uniform(0.2, 4, n) if seed % 4 > 1 else None
    return np.column_stack([x, covariates]), y + random.standard_t(4, n), weights


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", FAMILIES)
def test_every_fold_and_candidate(name, seed):
    family, model = FAMILIES[name]
    x, y, weights = problem(seed)
    folds = DESIGNS[seed // 2](len(y))
    curve = fb.cross_validate(family, x, y, folds, weights=weights)
    train, validate = oracle.fold_errors(map_models(model, curve), x, y, folds, weights)
    assert len(curve.left_out) == 0
    assert_allclose(curve.fold_train_mse, train, rtol=1e-8)
    assert_allclose(curve.fold_mse, validate, rtol=1e-8)
    assert_allclose(curve.mse, validate.mean(axis=0), rtol=1e-8)


def map_models(model, curve):
    return [model(candidate) for candidate in curve.candidates]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["polynomial", "grid", "flat grid", "searched"])
def test_leave_one_out(name, seed):
    family, model = FAMILIES[name]
    x, y, weights = problem(seed, n=43)
    curve = fb.cross_validate(family, x, y, fb.leave_one_out(43), weights=weights)
    _, errors = oracle.fold_errors(map_models(model, curve), x, y, fb.leave_one_out(43), weights)
    assert_allclose(curve.mse, np.average(errors, axis=0, weights=weights), rtol=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_ridge_leave_one_out_holds_the_scaling(seed):
    x, y, _ = problem(seed)
    folds = fb.leave_one_out(len(y))
    curve = fb.cross_validate(fb.Ridge([0, 0.1, 50]), x, y, folds)
    models = [oracle.ridge(penalty, x.std(axis=0)) for penalty in curve.candidates]
    assert_allclose(curve.fold_mse, oracle.fold_errors(models, x, y, folds)[1], rtol=1e-8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["polynomial", "grid", "flat grid", "ridge"])
def test_many_rows_are_summarised_in_pieces(name, seed):
    family, model = FAMILIES[name]
    x, y, weights = problem(seed, n=30_000)
    folds = fb.kfold(len(y), 2)
    curve = fb.cross_validate(family, x, y, folds, weights=weights)
    expected = oracle.fold_errors(map_models(model, curve), x, y, folds, weights)
    assert_allclose([curve.fold_train_mse, curve.fold_mse], expected, rtol=1e-8)


def test_ridge_leave_one_out_on_many_rows():
    random = np.random.default_rng(0)
    x = random.normal(size=(2100, 40)) @ (
        np.geomspace(1, 0.01, 40)[:, None] * random.normal(size=(40, 40))
    )
    y = x.sum(axis=1) + random.normal(size=2100)
    curve = fb.cross_validate(fb.Ridge(), x, y, fb.leave_one_out(2100))
    models = [oracle.ridge(penalty, x.std(axis=0)) for penalty in curve.candidates[::14]]
    some = [(np.delete(np.arange(2100), row), [row]) for row in (0, 1500, 2099)]
    assert_allclose(
        curve.fold_mse[[0, 1500, 2099], ::14], oracle.fold_errors(models, x, y, some)[1], rtol=1e-8
    )


@pytest.mark.parametrize("flat", [None, "left", "right", "middle"])
@pytest.mark.parametrize("seed", range(10))
def test_two_bends_are_the_global_optimum(seed, flat):
    x, y, weights = problem(seed, n=24)
    fit = fb.BentLine(n_bends=2, flat=flat).fit(x, y, weights=weights)
    expected, bends = oracle.best_bends(x, y, 2, weights, flat)
    found = np.sum((1 if weights is None else weights) * (y - fit.predict(x)) ** 2)
    assert found == pytest.approx(expected, rel=1e-9)
    assert_allclose(fit.bends, bends, rtol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_the_bound_on_pairs_rules_out_no_winner(seed, monkeypatch):
    x, y, weights = problem(seed, n=366)
    family = fb.BentLine(n_bends=2, flat=[None, None, "left", "middle"][seed % 4])
    pruned = fb.cross_validate(family, x, y, 3, weights=weights).fold_train_mse
    monkeypatch.setattr(
        pairs, "_inverse_lengths", lambda _, __, allowed, bar: [allowed * np.nan] * 2
    )
    assert_allclose(
        pruned, fb.cross_validate(family, x, y, 3, weights=weights).fold_train_mse, rtol=1e-11
    )


@pytest.mark.parametrize("seed", range(6))
def test_three_bends_reach_the_optimum_of_a_small_problem(seed):
    x, y, weights = problem(seed, n=18)
    fit = fb.BentLine(n_bends=3).fit(x, y, weights=weights)
    found = np.sum((1 if weights is None else weights) * (y - fit.predict(x)) ** 2)
    assert found == pytest.approx(oracle.best_bends(x, y, 3, weights)[0], rel=1e-8)


@pytest.mark.parametrize("seed", range(6))
def test_pruning_keeps_the_exact_bend_among_many_values(seed):
    x, y, weights = problem(2 * seed, n=1500)
    fit = fb.BentLine().fit(x, y, weights=weights)
    assert_allclose(fit.bends, oracle.best_bends(x, y, 1, weights)[1], rtol=1e-7)


@pytest.mark.parametrize(("n", "most"), [(60, 3), (430, 2), (900, 2)])
def test_folds_search_as_a_fit_to_their_rows_does(n, most):
    x, y, _ = problem(6, n)
    folds = fb.kfold(n, 10)
    curve = fb.cross_validate(fb.BentLine(max_bends=most), x, y, folds)
    for errors, (train, held) in zip(curve.fold_mse, folds, strict=True):
        fits = [fb.BentLine(n_bends=k).fit(x[train], y[train]) for k in curve.candidates]
        assert_allclose(errors, [fit.score(x[held], y[held]).mse for fit in fits], rtol=1e-6)


def test_degree_zero_keeps_its_covariates_in_the_folds_and_in_the_refit():
    x, y, _ = problem(5)  # y depends on the two covariates, and not on x
    folds = fb.kfold(len(y), 5)
    _, errors = oracle.fold_errors([oracle.polynomial(0)], x, y, folds)
    expected = oracle.least_squares(np.column_stack([np.ones(len(y)), x[:, 1:]]), y)
    for degrees in ([0], [0, 1, 2]):
        curve = fb.cross_validate(fb.Polynomial(degrees), x, y, folds)
        assert curve.mse[0] == pytest.approx(errors.mean())
        assert_allclose(curve.fit(0).coefficients, expected)
        assert_allclose(
            [c.estimate for c in fb.diagnose(curve.fit(0), x, y).coefficients], expected
        )
    assert_allclose(fb.Mean().fit(x, y).coefficients, [y.mean()])
