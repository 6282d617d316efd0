"""The additive solver, against brute force and mgcv."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose

from foldbook.families.additive import design as designs
from foldbook.families.additive.basis import Basis, at_places, level_shapes, locate
from foldbook.families.additive.design import Design, Kind
from foldbook.families.additive.solver import solve

MGCV = json.loads(Path(__file__).with_name("mgcv_values.json").read_text())


def penalised(x, y, ratios):
    """Least squares, with a made-up row for each penalty."""
    return oracle.least_squares(np.vstack([x, np.diag(ratios**-0.5)]), np.append(y, 0 * ratios))


@pytest.mark.parametrize("with_gram", [True, False])
@pytest.mark.parametrize("shape", [(40, 7), (9, 25)])
def test_fixed_penalties_against_refitting(shape, with_gram):
    random = np.random.default_rng(0)
    x, y = random.normal(size=shape), random.normal(size=shape[0])
    ratios = random.uniform(0.05, 5, shape[1])
    fitted = solve(x.T, x.T @ x if with_gram else None, y, x.T @ y, ratios)
    residuals = y - x @ penalised(x, y, ratios)
    assert_allclose(fitted.coefficients, penalised(x, y, ratios))
    assert fitted.rss == pytest.approx(residuals @ residuals)
    omitted = [
        y[i] - x[i] @ penalised(np.delete(x, i, axis=0), np.delete(y, i), ratios)
        for i in range(len(y))
    ]
    assert_allclose(residuals / (1 - fitted.leverage(x.T)), omitted)
    assert_allclose(fitted.diagonal(), np.linalg.inv(x.T @ x + np.diag(1 / ratios)).diagonal())


@pytest.fixture
def design(cars):
    """As in mgcv_values.R: hinges in horsepower, and an amount for each year."""
    design = Design(cars.cylinders.to_numpy() / cars.cylinders.mean())
    knots = np.array([46.0, 70, 100, 150, 230])
    hinges = (knots - knots[:-1, None]).clip(0) / 100
    years = cars.year.to_numpy() - 70.0
    for basis, x, kind in [
        (Basis(knots, hinges, np.arange(1.0, 5) ** -2, np.ones(4)), cars.horsepower, Kind.BENDS),
        (level_shapes(years, 13).alone, years, Kind.LEVELS),
    ]:
        columns = partial(at_places, basis.shapes, locate(basis.knots, x))
        design.offer((0,), (basis,), columns, kind, 1.0)
    design.build(np.ones(17, bool))
    return design


def check(design, fitted, mean, unit, expected, tolerance):
    found = mean + unit * fitted.coefficients @ design.columns / design.roots
    leverage = fitted.leverage(design.columns) + design.weights / len(found)
    assert_allclose(found[:12], expected["fitted"], rtol=tolerance)
    assert_allclose(leverage[:12], expected["leverage"], rtol=tolerance)
    assert 1 + fitted.freedom.sum() == pytest.approx(expected["freedom"], rel=tolerance)


def test_fixed_penalties_against_mgcv(cars, design):
    mean = np.average(cars.mpg, weights=design.weights)
    y = (cars.mpg.to_numpy() - mean) * design.roots
    ratios = design.relative / np.where(design.kinds == Kind.BENDS, 0.3, 7)
    fitted = solve(design.columns, design.gram, y, design.columns @ y, ratios)
    check(design, fitted, mean, 1, MGCV["fixed"], 1e-9)


def test_without_scepticism_the_steps_reach_mgcvs_reml_fit(cars, design, monkeypatch):
    monkeypatch.setattr(designs, "SCEPTICISM", 0)
    mean, unit = np.average(cars.mpg, weights=design.weights), cars.mpg.std()
    fitted = design.learn((cars.mpg.to_numpy() - mean) / unit * design.roots, 60)
    check(design, fitted, mean, unit, MGCV["reml"], 1e-4)
